import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import {
  ask,
  clipboard,
  count,
  ENDLESS,
  eventually,
  linkTo,
  pick,
  press,
  rulesOf,
  SITE,
  scenario,
  setRules,
  shows,
  showTab,
  TAKE,
} from "./harness.js";

const START = linkTo({ rules: TAKE });
const fixture = async (name) =>
  (await readFile(new URL(`../fixtures/${name}`, import.meta.url), "utf8")).trim();
const holds = (page, rules) => eventually(async () => assert.equal(await rulesOf(page), rules));

async function holdsTheFixture(page) {
  await shows(page, ".card h3", /loses/);
  await holds(
    page,
    '"""取石子: take up to M."""\n\nM = 3\n\n\ndef moves(n):\n    return range(max(0, n - M), n)\n',
  );
  assert.equal(await page.getByLabel("Constant M").inputValue(), "4");
  assert.equal(await page.getByLabel("Time limit").inputValue(), "30");
  assert.equal(await count(page, ".settings :checked"), 4);
  for (const [tab, words] of Object.entries({ Solve: "11", Law: "0..99", Table: "0..49" })) {
    await showTab(page, tab);
    assert.equal(await page.locator("#words").inputValue(), words);
    assert.ok(await page.getByLabel("Only who wins").isChecked());
  }
  assert.equal(await page.getByRole("slider").inputValue(), "5");
  await showTab(page, "Play");
  await shows(page, ".history", /^grundy\s+9 to 6$/);
}

scenario("a link of version 1 opens whole, and so does the link made from it", async (open) => {
  const page = await open(SITE + (await fixture("link-1.txt")));
  await press(page, "Share");
  await press(page, "Copy");
  const link = await clipboard(page);
  await page.keyboard.press("Escape");
  await holdsTheFixture(page);
  await holdsTheFixture(await open(link));
});

scenario("a draft of version 1 opens whole, and unreadable ones are left alone", async (open) => {
  const stored = {
    "grundy.draft.12-34": await fixture("draft-1.json"),
    "grundy.draft.later": '{"version":2,"id":"later","saved":2e12,"sheet":{"rules":""}}',
    "grundy.draft.broken": "{",
  };
  const first = await open(START);
  await first.evaluate((stored) => void Object.assign(localStorage, stored), stored);
  const page = await open();
  await holdsTheFixture(page);
  assert.deepEqual(await page.evaluate(() => ({ ...localStorage })), stored);
});

scenario("a damaged, huge or newer link gets a message, and changes nothing", async (open) => {
  const page = await open(START.slice(0, -5));
  await shows(page, ".notice", /damaged/);
  await setRules(page, "# mine");
  for (const [link, message] of [
    [linkTo({ rules: "#".repeat(5e7) }), /holds more/],
    [linkTo({ rules: TAKE, set: "M=3" }), /damaged/],
    [`${SITE}#v2=abc`, /newer/],
    [linkTo({ rules: TAKE, tab: "constructor" }), /damaged/],
  ]) {
    await page.goto(link);
    await shows(page, ".notice", message);
    assert.equal(await rulesOf(page), "# mine");
  }
});

scenario("text from a link stays text", async (open) => {
  const markup = "<img src=x onerror=alert(1)><b id=made>";
  const rules = `"""${markup}"""\r\ndef moves(s: str):\r\n    return [""] * bool(s)\r\n`;
  const word = `'${markup}'`;
  const page = await open(linkTo({ rules, solve: word, play: word, table: word }));
  const literal = new RegExp(markup.replace(/[()]/g, "\\$&"));
  const staysText = async (selector) => {
    await shows(page, selector, literal);
    assert.equal(await count(page, "#made, img[src=x]"), 0);
  };
  await staysText(".winning");
  await showTab(page, "Play");
  await staysText(".part h4");
  await ask(page, markup);
  await press(page, "Gallery");
  await staysText("[aria-label='Your drafts']");
});

scenario("a draft survives a reload, a link, Back and the gallery", async (open) => {
  const page = await open(START);
  await setRules(page, ENDLESS);
  await shows(page, ".reading", /No errors/);
  await ask(page, "12");
  await page.reload();
  await holds(page, ENDLESS);
  await shows(page, ".note", /Stopped/);
  assert.equal(await page.locator("#words").inputValue(), "12");

  await page.goto(START);
  await holds(page, TAKE);
  await page.goBack();
  await holds(page, ENDLESS);
  await page.goForward();
  await holds(page, TAKE);
  await press(page, "Back to my draft");
  await holds(page, ENDLESS);

  await pick(page, "Recipes", "A tree");
  await setRules(page, "# second");
  await pick(page, "Your drafts", "while True");
  await holds(page, ENDLESS);

  await press(page, "Gallery");
  await page.getByRole("listitem").filter({ hasText: "second" }).getByLabel("Delete").click();
  await press(page, "Delete for good?");
  await shows(page, "[aria-label='Your drafts'] strong", /^moves\(n\): while True: pass yield 0$/);
});

scenario("two tabs keep their own text, even from one draft", async (open) => {
  const first = await open(START);
  await setRules(first, "# shared");
  const second = await open();
  await holds(second, "# shared");
  await pick(second, "Your drafts", "shared");
  await setRules(second, "# second");
  await first.reload();
  await holds(first, "# shared");
  await setRules(first, "# first");
  await second.reload();
  await holds(second, "# second");

  await first.close();
  await press(second, "Gallery");
  await shows(second, "[aria-label='Your drafts'] strong", /^first\nsecond$/);
});

const BROKEN_STORAGE = {
  full() {
    Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  },
  forbidden() {
    const get = () => {
      throw new DOMException("", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  },
};

for (const [state, script] of Object.entries(BROKEN_STORAGE)) {
  scenario(`the page works, and warns, when storage is ${state}`, async (open, context) => {
    await context.addInitScript(`(function ${script})()`);
    const page = await open(START);
    await ask(page, "5");
    await shows(page, ".nimber dd", /^3$/);
    await shows(page, ".notice", /storage is full or turned off/);
    await pick(page, "Recipes", "A tree");
    await pick(page, "Your drafts", "for k in (1, 3, 4)");
    await holds(page, TAKE);
  });
}
