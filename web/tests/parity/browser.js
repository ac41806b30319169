// The solver in a worker of Chromium, as the page has it, with no page around it.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { launchChromium } from "../../tools/chromium.js";
import { WEB } from "../../tools/paths.js";

/** Every request to it is answered from memory. */
const ORIGIN = "http://localhost";

export async function launch() {
  const entryPoints = [join(WEB, "src/solver/worker.ts")];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false });
  const files = {
    "/": { contentType: "text/html", body: "" },
    "/worker.js": { contentType: "text/javascript", body: outputFiles[0].text },
    "/grundy.wasm": { body: await readFile(join(WEB, "build/grundy.wasm")) },
  };
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.route("**", (route) => route.fulfill(files[new URL(route.request().url()).pathname]));
  await page.goto(ORIGIN);
  await page.evaluate(prepare);
  return {
    /** The reply, with the seconds that it took. */
    ask: async (question) => JSON.parse(await page.evaluate((it) => ask(it), question)),
    /** Forgets all values. The engine keeps the code that it has compiled. */
    restart: () => page.evaluate(() => restart()),
    close: () => browser.close(),
  };
}

/** Runs in the page. */
async function prepare() {
  const module = await WebAssembly.compile(await (await fetch("grundy.wasm")).arrayBuffer());
  let worker;
  const put = (question) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => {
        if (data.crash) reject(new Error(data.crash));
        if (data.reply) resolve(data.reply);
      };
      worker.postMessage(question);
    });
  globalThis.restart = () => {
    worker.terminate();
    worker = null;
  };
  globalThis.ask = async (question) => {
    if (!worker) {
      worker = new Worker("worker.js");
      worker.postMessage(module);
      await put({ ask: "words", line: "" });
    }
    const start = performance.now();
    const reply = await put(question);
    if (reply.failure?.kind === "crash") restart();
    return JSON.stringify({ ...reply, seconds: (performance.now() - start) / 1000 });
  };
}
