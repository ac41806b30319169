// The licence notices of all that the site holds: grundy, the npm packages and the solver's crates.

import { execFileSync } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ROOT, WEB } from "./paths.js";

const TARGET = "wasm32-unknown-unknown";

function cargo(line) {
  return execFileSync("cargo", line.split(" "), { cwd: ROOT, encoding: "utf8", maxBuffer: 1e8 });
}

function crates() {
  const tree = cargo(`tree -p grundy-web --target ${TARGET} -e normal,no-proc-macro --prefix none`);
  const linked = new Set(tree.match(/^\S+ \S+/gm));
  return JSON.parse(cargo(`metadata --format-version 1 --filter-platform ${TARGET}`))
    .packages.filter((crate) => crate.source && linked.has(`${crate.name} v${crate.version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

function packages(inputs) {
  const folders = inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  return Promise.all(
    [...new Set(folders)].sort().map(async (relative) => {
      const folder = join(WEB, relative);
      return { ...JSON.parse(await readFile(join(folder, "package.json"), "utf8")), folder };
    }),
  );
}

/** `inputs` are the paths of the files that were bundled. */
export async function notices(inputs) {
  const grundy = { name: "grundy", license: "MIT OR Apache-2.0", folder: ROOT };
  const list = ["The Rust standard library: MIT OR Apache-2.0, © The Rust Project Developers"];
  const holders = new Map();
  for (const part of [grundy, ...(await packages(inputs)), ...crates()]) {
    const title = [part.name, part.version].join(" ").trim();
    const authors = part.authors?.length ? `, by ${part.authors.join(", ")}` : "";
    list.push(`${title}: ${part.license}${authors}`);
    for (const file of await readdir(part.folder, { withFileTypes: true })) {
      if (file.isDirectory() || !/^(licen[cs]e|copying|copyright|notice)/i.test(file.name))
        continue;
      const text = (await readFile(join(part.folder, file.name), "utf8")).trim();
      holders.set(text, [...(holders.get(text) ?? []), title]);
    }
  }
  // A package may keep its notices in a comment instead.
  for (const path of inputs.filter((path) => path.includes("node_modules"))) {
    const source = await readFile(join(WEB, path), "utf8").catch(() => "");
    for (const comment of source.match(/^\/\*![\s\S]*?\*\//gm) ?? []) holders.set(comment, [path]);
  }
  const texts = [...holders].map(([text, titles]) => `${titles.join(", ")}\n\n${text}`);
  // The byte order mark tells browsers the encoding where the host does not.
  const contents = `\uFEFFThis site holds:\n\n${list.join("\n")}`;
  return `${[contents, ...texts].join(`\n\n${"=".repeat(80)}\n`)}\n`;
}
