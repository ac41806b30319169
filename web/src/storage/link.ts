// A sheet in a URL's fragment: `#v1=`, then its JSON, deflated and in base64url.

import type { Sheet } from "../sheet/sheet";
import { fromStored, toStored } from "./format";

/** Of the JSON. A short link could otherwise unpack to gigabytes. */
const MOST_BYTES = 1 << 20;

export type LinkFault = "damaged" | "huge" | "newer";

/** Gives null if the sheet is too large for a link. */
export async function toFragment(sheet: Sheet): Promise<string | null> {
  const json = new Blob([JSON.stringify(toStored(sheet))]);
  if (json.size > MOST_BYTES) return null;
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function fromFragment(fragment: string): Promise<Sheet | LinkFault> {
  const [, version, payload = ""] = fragment.match(/^#v(\d+)=(.*)$/) ?? [];
  if (version !== "1") return Number(version) > 1 ? "newer" : "damaged";
  if (payload.length > 2 * MOST_BYTES) return "huge";
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  try {
    const binary = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]).stream();
    const json = packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    return fromStored(await new Response(json).json());
  } catch {
    return size > MOST_BYTES ? "huge" : "damaged";
  }
}
