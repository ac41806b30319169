import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ROOT } from "../../tools/paths.js";
import {
  ask,
  clipboard,
  count,
  ENDLESS,
  eventually,
  inSharedTab,
  linkTo,
  press,
  rulesOf,
  scenario,
  setRules,
  shows,
  showTab,
  TAKE,
} from "./harness.js";

/** No prover reads a function that calls itself, so its law stays a conjecture. */
const STAIRS = await readFile(join(ROOT, "testdata/laws/unproved/stairs.py"), "utf8");

inSharedTab("solve gives the winner, the moves and the working", async (open) => {
  const page = await open(linkTo({ rules: TAKE, solve: "5" }));
  await shows(page, ".card.answer", /Computed\s+The player to move wins[\s\S]*Nimber\s+3/);
  await shows(page, ".verdict p", /^By moving 5 to 2\./);
  await shows(page, ".winning", /^5 to 2$/);
  await shows(page, ".working", /mex\{0, 1, 2\} = 3/);
  await ask(page, "4 5 10^18");
  await shows(page, ".card.answer", /Proved\s+The player to move loses/);
  await ask(page, "1O");
  await shows(page, ".failure", /1O/);
  assert.equal(await count(page, ".card.answer"), 0);
});

inSharedTab("constants, misère play and outcomes alone have controls", async (open) => {
  const rules = "M = 3\ndef moves(n):\n    return range(max(0, n - M), n)\n";
  const page = await open(linkTo({ rules, solve: "6" }));
  await shows(page, ".nimber dd", /^2$/);
  await page.getByLabel("Constant M").fill("4");
  await press(page, "Solve");
  await shows(page, ".nimber dd", /^1$/);
  await page.getByLabel("Misère").check();
  await press(page, "Run again");
  await shows(page, ".card h3", /loses/);

  await page.getByLabel("Misère").uncheck();
  await showTab(page, "Law");
  await shows(page, ".statement", /^g\(n\) = n % 5/);
  await page.getByLabel("Only who wins").check();
  await shows(page, ".statement", /^P exactly when n % 5/);
});

inSharedTab("a law comes with its proof and its code", async (open) => {
  const page = await open(linkTo({ rules: TAKE, tab: "law" }));
  await shows(page, ".statement", /^g\(n\) = \[0, 1, 0, 1, 2, 3, 2\]\[n % 7\]$/);
  await shows(page, ".sought", /^Sought over 0\.\.\d+$/);
  await page.getByText("The proof").click();
  await shows(page, ".proof", /By induction/);
  await page.getByText("Code", { exact: true }).click();
  await press(page, "Copy Python");
  const program = `${await clipboard(page)}\nprint(grundy(12))`;
  assert.equal(execFileSync("python3", ["-c", program], { encoding: "utf8" }), "3\n");
  for (const [language, sign] of [
    ["C++", /long long grundy/],
    ["Rust", /fn grundy/],
  ]) {
    await page.getByRole("radio", { name: language }).check();
    await press(page, `Copy ${language}`);
    assert.match(await clipboard(page), sign);
    assert.equal(await page.locator(".code pre").textContent(), await clipboard(page));
  }
});

inSharedTab("a conjecture differs from an answer in words and in shape", async (open) => {
  const page = await open(linkTo({ rules: STAIRS, solve: "1,2,3", law: "seq:1..4:0..5" }));
  const border = () => page.locator(".card").evaluate((card) => getComputedStyle(card).borderStyle);
  await shows(page, ".card", /^Computed/);
  assert.equal(await border(), "solid");
  await ask(page, "10^9,7,10^9,5,0,2,1");
  await shows(page, ".card", /^Conjecture\s+The player to move wins\?[\s\S]*not an answer/);
  assert.equal(await border(), "dashed");
  await showTab(page, "Law");
  await shows(page, ".card", /^Conjecture\s+g\(steps\) = xor[\s\S]*not proved/);
  assert.equal(await border(), "dashed");
});

inSharedTab("errors are marked in place, and an old answer is out of date", async (open) => {
  const page = await open(linkTo({ rules: TAKE, solve: "5" }));
  await shows(page, ".nimber dd", /^3$/);
  assert.equal(await count(page, ".stale"), 0);
  await setRules(page, "# 取石子 🎲\ndef moves(n):\n    yield n $ 1\n");
  assert.equal(await count(page, ".stale .card"), 1);
  await shows(page, ".note", /Out of date/);
  await shows(page, ".error-mark", /^\$$/);
  await shows(page, ".reading.failed", /\$/);

  await setRules(page, TAKE);
  await shows(page, ".reading", /No errors/);
  assert.equal(await count(page, ".error-mark, .stale"), 0);

  await setRules(page, "def moves(n):\n    yield 7 // (n - 5)\n");
  await press(page, "Solve");
  await shows(page, ".error-mark", /\/\//);
});

scenario(
  "endless work shows progress, blocks nothing, and can be stopped",
  async (open, context) => {
    const page = await open(linkTo({ rules: ENDLESS, solve: "5" }));
    await page.getByRole("progressbar").waitFor();
    await setRules(page, "def moves(n:\n");
    await page.locator(".error-line").waitFor();
    await setRules(page, TAKE);
    await showTab(page, "Law");
    await shows(page, ".statement", /n % 7/);
    await showTab(page, "Solve");
    await shows(page, ".progress", /earlier question/);

    await context.setOffline(true);
    const workers = page.workers().length;
    await press(page, "Stop");
    await shows(page, ".note", /Stopped/);
    await eventually(() => assert.ok(page.workers().length < workers));
    await press(page, "Run again");
    await shows(page, ".nimber dd", /^3$/);
  },
);

scenario("a crashed worker loses no text, and is replaced", async (open) => {
  const page = await open(linkTo({ rules: TAKE, solve: "5" }));
  await shows(page, ".nimber dd", /^3$/);
  await shows(page, ".reading", /No errors/);
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      self.onmessage = () => {
        throw new Error("broken");
      };
    });
  }
  await ask(page, "4");
  await shows(page, ".failure", /The solver failed[\s\S]*broken/);
  assert.equal(await rulesOf(page), TAKE);
  await press(page, "Solve");
  await shows(page, ".nimber dd", /^2$/);
});

inSharedTab("a match is played by clicks, with a hint and undo", async (open) => {
  const page = await open(linkTo({ rules: TAKE, tab: "play", play: "5" }));
  await press(page, "5 to 4");
  await shows(page, ".turn", /grundy wins\s+grundy: 4 to 0/);
  await press(page, "Undo");
  await shows(page, ".part h4", /^5$/);
  await press(page, "Hint");
  await shows(page, ".advice", /You can win: 5 to 2/);

  await page.locator(".part .chip").first().focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await shows(page, ".history", /You\s+5 to 2\s+grundy\s+2 to 1/);
  await page.keyboard.press("Tab");
  await shows(page, ":focus", /^Hint$/);
  await press(page, "1 to 0");
  await shows(page, ".turn h3", /You win/);

  await page.getByRole("radio", { name: "grundy" }).check();
  await shows(page, ".history", /^grundy\s+5 to 2$/);
  await page.getByLabel("Misère").check();
  assert.ok(await page.getByRole("button", { name: "2 to 1" }).isDisabled());
  await ask(page, "1");
  await shows(page, ".turn h3", /You win/);
});

inSharedTab("a move that is not listed can be typed", async (open) => {
  const page = await open(linkTo({ name: "nim", tab: "play", play: "3 1000" }));
  const typed = page.getByLabel("What your move leaves");
  await typed.fill("2000");
  await press(page, "Move");
  await shows(page, ".failure", /2000/);
  await typed.fill("500");
  await press(page, "Move");
  await shows(page, ".part h4", /^3\n3$/);
  assert.equal(await count(page, ".failure"), 0);
});

inSharedTab("finished parts share one line", async (open) => {
  const page = await open(linkTo({ rules: TAKE, tab: "play", play: "0 5 0" }));
  await shows(page, ".finished", /^2 parts have no move: 0 \+ 0$/);
  await shows(page, ".part header", /^Part 2\s+5$/);
});

inSharedTab("a search for a law has a limit of its own, and shows no share", async (open) => {
  const rules = "def moves(n): return [n - int(d) for d in str(n) if d != '0']";
  const page = await open(linkTo({ rules, tab: "law" }));
  const limit = page.getByLabel("Seconds to search");
  assert.equal(await limit.getAttribute("placeholder"), "30");
  await shows(page, ".progress", /can take minutes…\s+\d+ s\s+Stop$/);
  assert.equal(await page.getByRole("progressbar").getAttribute("aria-valuenow"), null);
  await limit.fill("1");
  await press(page, "Find the law");
  await shows(page, ".card", /No law was found[\s\S]*The time ran out/);
});

inSharedTab("a flag in a report is explained", async (open) => {
  const page = await open(linkTo({ rules: ENDLESS, solve: "5", time: 0.1 }));
  await shows(
    page,
    ".failure .flag-help",
    /--time is “Time limit in seconds”, under “More options”/,
  );
  await setRules(page, "import numpy\ndef moves(n): return numpy.arange(n)");
  await press(page, "Solve");
  await shows(page, ".failure .flag-help", /--python is only on the command line/);
});
