import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { ROOT } from "../../tools/paths.js";
import {
  count,
  eventually,
  inSharedTab,
  linkTo,
  pick,
  press,
  rulesOf,
  shows,
  TAKE,
} from "./harness.js";

const START = linkTo({ rules: TAKE });

inSharedTab("every game of the gallery opens on an answer", async (open) => {
  const page = await open(START);
  await press(page, "Gallery");
  await shows(page, "[aria-label=Catalogue]", /digital-nim/);
  const examples = (await readdir(join(ROOT, "examples"))).filter((file) => file.endsWith(".py"));
  assert.equal(await count(page, "[aria-label=Examples] .pick"), examples.length);
  assert.ok((await count(page, "[aria-label=Recipes] .pick")) >= 8);
  const titles = await page.locator(".pick").allInnerTexts();
  await page.keyboard.press("Escape");

  for (const [i, title] of titles.entries()) {
    // Plain events spare the waits for animation frames, which would be most of the time.
    await page.locator(".header .button").first().dispatchEvent("click");
    await page.locator(".pick").nth(i).dispatchEvent("click");
    await page.locator(".card, .explorer").first().waitFor();
    assert.deepEqual(await page.locator(".failure, .conjecture").allInnerTexts(), [], title);
  }
});

inSharedTab("a recipe is the document's own, with its question", async (open) => {
  const page = await open(START);
  await pick(page, "Recipes", "An array");
  await shows(page, ".winning", /\(0, 2, 1, 3\) to \(0, 3, 0, 3\)/);
  const recipes = await readFile(join(ROOT, "docs/recipes.md"), "utf8");
  assert.ok(recipes.includes(`python stairs.py\n${await rulesOf(page)}\`\`\``));
});

inSharedTab("a catalogue game is asked by name until its file is edited", async (open) => {
  const page = await open(START);
  await pick(page, "Catalogue", /^bash /);
  await shows(page, ".verdict", /Proved[\s\S]*Nimber\s+5/);
  assert.equal(await page.getByLabel("Constant M").inputValue(), "7");

  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("MISERE = True");
  assert.equal(await count(page, ".about"), 0);
  await page.keyboard.press("Control+z");
  assert.equal(await page.getByLabel("Game", { exact: true }).inputValue(), "bash");
  await page.keyboard.insertText("def moves(n): return []");
  await press(page, "Solve");
  await shows(page, ".nimber dd", /^0$/);
});

inSharedTab("octal codes and subtraction sets open by name", async (open) => {
  const page = await open(linkTo({ name: "0.77", solve: "9" }));
  await shows(page, ".nimber dd", /^4$/);
  await page.getByLabel("Game", { exact: true }).fill("sub:1,2,3");
  await press(page, "Solve");
  await shows(page, ".nimber dd", /^1$/);

  await press(page, "Gallery");
  await page.getByPlaceholder("Search").fill("0.137");
  await page.keyboard.press("Enter");
  await page.locator(".explorer canvas").waitFor();
  await eventually(async () =>
    assert.equal(await page.locator(".bar input").inputValue(), "0.137"),
  );
});

inSharedTab("a search finds games by their Chinese names", async (open) => {
  const page = await open(START);
  await press(page, "Gallery");
  const names = { 尼姆游戏: "nim", 威佐夫博弈: "wythoff", 巴什: "bash", 阶梯博弈: "staircase-nim" };
  for (const [chinese, name] of Object.entries(names)) {
    await page.getByPlaceholder("Search").fill(chinese);
    await shows(page, "[aria-label=Catalogue] strong", new RegExp(`^${name}$`, "m"));
  }
});
