// A worker that is sent the solver's URL, and unpacks and compiles it as it arrives.

import { XzReadableStream } from "xz-decompress";

export type Unpacked = { module: WebAssembly.Module } | { error: string };

async function compile(url: string) {
  const { ok, status, body } = await fetch(url);
  if (!ok || !body) throw new Error(`HTTP ${status}`);
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(new XzReadableStream(body), { headers }));
}

self.onmessage = async ({ data: url }: MessageEvent<string>) => {
  try {
    postMessage({ module: await compile(url) } satisfies Unpacked);
  } catch (error) {
    postMessage({ error: `${url}: ${error}` } satisfies Unpacked);
  }
};
