import assert from "node:assert/strict";
import {
  ask,
  count,
  eventually,
  inSharedTab,
  linkTo,
  pick,
  press,
  SITE,
  setRules,
  shows,
  showTab,
  TAKE,
} from "./harness.js";

const asks = (page, words) =>
  eventually(async () => assert.equal(await page.locator("#words").inputValue(), words));

inSharedTab("rules pasted over the example get questions that suit them", async (open) => {
  const page = await open(SITE);
  await setRules(page, TAKE);
  await shows(page, ".statement", /^g\(n\) = .*n % 7/);
  for (const [tab, words, result] of [
    ["Table", "0..239", ".explorer"],
    ["Play", "20", ".part"],
    ["Solve", "20", ".nimber"],
  ]) {
    await showTab(page, tab);
    await asks(page, words);
    await page.locator(result).waitFor();
  }

  // What was typed stays, and a reload does not forget which that is.
  await ask(page, "11");
  await showTab(page, "Table");
  await page.reload();
  for (const [rules, ranges] of [
    ["def moves(a, b, c): return [(0, b, c)] * (a > 0)", "0..5 0..5 0..5"],
    ["def moves(s): return [s[1:]] * s.startswith(('a', 'b'))", "str:1..6:ab"],
    ["def moves(s): return [s[1:]] * (sum(s) > 0)", "seq:1..3:0..5"],
    ["def moves(s): return [s - {x} for x in s]", "set:1..7"],
  ]) {
    await setRules(page, rules);
    await asks(page, ranges);
    await page.locator(".outcome:not(.stale) .explorer").waitFor();
  }
  await showTab(page, "Solve");
  await asks(page, "11");
});

inSharedTab("an edit keeps an example's questions, and another game does not", async (open) => {
  const page = await open(linkTo({ rules: TAKE }));
  await pick(page, "Catalogue", /^bash /);
  await shows(page, ".reading", /No errors/);
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("K = 1");
  await page.getByLabel("Constant K").waitFor();
  await press(page, "Solve");
  await shows(page, ".outcome:not(.stale) .nimber dd", /^5$/);

  await setRules(page, "M = 2\ndef moves(n): return range(max(0, n - M), n)");
  await asks(page, "20");
  await shows(page, ".nimber dd", /^2$/);
});

inSharedTab(
  "a constant's value goes with its constant, and a bad one is reported",
  async (open) => {
    const page = await open(linkTo({ rules: `M = 3\n${TAKE}`, solve: "5" }));
    await page.getByLabel("Constant M").fill("(");
    await shows(page, ".reading.failed", /literal/);
    await page.getByLabel("Constant M").fill("4");
    await setRules(page, TAKE);
    await press(page, "Solve");
    await shows(page, ".outcome:not(.stale) .nimber dd", /^3$/);
    assert.equal(await count(page, ".constants, .failure"), 0);
  },
);
