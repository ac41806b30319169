// Writes the static site to build/site, from src and the solver in build/grundy.wasm.

import { createHash } from "node:crypto";
import { copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { notices } from "./notices.js";
import { SITE, WEB } from "./paths.js";
import { recipes } from "./recipes.js";
import { xz } from "./xz.js";

const sha256 = (bytes, encoding) => createHash("sha256").update(bytes).digest(encoding);
const inputs = [];

async function bundle(entry, constants = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: WEB,
    entryPoints: [entry],
    define: Object.fromEntries(Object.entries(constants).map(([k, v]) => [k, JSON.stringify(v)])),
    target: ["chrome114", "firefox121", "safari17"],
    bundle: true,
    minify: true,
    charset: "utf8",
    // The solver's bindings mention it only where they would fetch the module themselves.
    logOverride: { "empty-import-meta": "silent" },
    metafile: true,
    write: false,
  });
  inputs.push(...Object.keys(metafile.inputs));
  return outputFiles[0].text;
}

/** Names a file by its content, so that no cache can pair an old file with a new page. */
async function publish(stem, ending, content) {
  const name = `${stem}-${sha256(content, "hex").slice(0, 10)}.${ending}`;
  await writeFile(join(SITE, name), content);
  return name;
}

await rm(SITE, { recursive: true, force: true });
await mkdir(SITE, { recursive: true });

const boot = await bundle("src/boot.ts", {
  // Some hosts refuse an ending that they do not know, and all know .bin.
  SOLVER_URL: await publish("solver", "bin", await xz(join(WEB, "build/grundy.wasm"))),
  UNPACKER_SOURCE: await bundle("src/solver/unpacker.ts"),
});
const script = await bundle("src/main.tsx", {
  WORKER_SOURCE: await bundle("src/solver/worker.ts"),
  RECIPES: await recipes(),
});
const slots = {
  boot,
  bootHash: sha256(boot, "base64"),
  script: await publish("page", "js", script),
  style: await publish("page", "css", await bundle("src/styles/index.css")),
};

const template = await readFile(join(WEB, "src/index.html"), "utf8");
const page = template.replace(/\{\{(\w+)\}\}/g, (_, slot) => slots[slot]);
await writeFile(join(SITE, "index.html"), page);
await copyFile(join(WEB, "src/icon.svg"), join(SITE, "icon.svg"));
await writeFile(join(SITE, "licences.txt"), await notices(inputs));
