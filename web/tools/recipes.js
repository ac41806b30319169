// Reads the gallery's rule files from docs/recipes.md and examples/. See `Recipe` in src/gallery.

import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { ROOT } from "./paths.js";

const read = async (path) => (await readFile(join(ROOT, path), "utf8")).replaceAll("\r\n", "\n");

/** A section is a recipe if it solves or tabulates a rule file. */
async function recipe(section) {
  const command = section.match(/^\$ grundy (solve|table) (\S+) (.*)/m);
  if (!command) return [];
  const [, topic, file, words] = command;
  const block = section.match(/^```python \S+\n(.*?)^```/ms);
  // The page has no files, so a row of numbers in one becomes a tuple.
  const row = section.match(/^\$ echo (.*) > (\S+)/m);
  return {
    shelf: "recipes",
    file,
    title: section.split("\n")[0],
    rules: block ? block[1] : await read(file),
    topic,
    words: row ? words.replace(`@${row[2]}`, row[1].replaceAll(" ", ",")) : words,
  };
}

async function example(file) {
  const rules = await read(`examples/${file}`);
  const title = rules.match(/^"""(.*?)(?:"""|$)/m)?.[1] ?? file;
  return { shelf: "examples", file, title, rules, topic: "table", words: "" };
}

export async function recipes() {
  const sections = (await read("docs/recipes.md")).split(/^## /m);
  const files = (await readdir(join(ROOT, "examples"))).filter((file) => file.endsWith(".py"));
  return (await Promise.all([...sections.map(recipe), ...files.sort().map(example)])).flat();
}
