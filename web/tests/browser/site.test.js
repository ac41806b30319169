import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import {
  count,
  eventually,
  linkTo,
  PHONE,
  press,
  rulesOf,
  SITE,
  scenario,
  setRules,
  shows,
  showTab,
  TAKE,
} from "./harness.js";

scenario(
  "the first load proves Wythoff's law, in under 3 MB from one origin",
  async (open, context) => {
    const requested = [];
    context.on(
      "request",
      (request) => request.url().startsWith("http") && requested.push(request.url()),
    );
    const page = await open();
    await shows(page, ".card.answer", /Proved\s+P exactly when .*isqrt\(5.*\s+Proved, by automata/);
    assert.match(await rulesOf(page), /def moves\(a, b\)/);
    await page.locator(".sketch canvas").waitFor();

    const sizes = { all: 0, page: 0 };
    for (const url of requested) {
      const bytes = await (await fetch(url)).arrayBuffer();
      const size = url.endsWith(".bin") ? bytes.byteLength : gzipSync(bytes).length;
      sizes.all += size;
      if (/\.(js|css)$/.test(url)) sizes.page += size;
    }
    assert.equal(requested.filter((url) => url.endsWith(".bin")).length, 1);
    assert.ok(
      sizes.page > 0 && sizes.page < 170_000,
      `the script and styles take ${sizes.page} bytes`,
    );
    assert.ok(sizes.all < 3_000_000, `the first load takes ${sizes.all} bytes`);

    const policy = await page.locator("meta[http-equiv]").getAttribute("content");
    assert.match(policy, /default-src 'none'.*connect-src 'self'/);
    const licences = await (await fetch(`${SITE}licences.txt`)).text();
    for (const part of [
      /^preact .*MIT/m,
      /^@codemirror\/view /m,
      /^num-bigint /m,
      /Marijn Haverbeke/,
    ]) {
      assert.match(licences, part);
    }

    await press(page, "Explore the table");
    await page.locator(".explorer canvas").waitFor();
  },
);

scenario(
  "a solver that is missing or cut short is reported, and the editor works",
  async (open, context) => {
    await context.route("**/*.bin", (route) => route.fulfill({ status: 404 }));
    const page = await open();
    await shows(page, ".failure", /The solver failed[\s\S]*HTTP 404/);
    await setRules(page, TAKE);
    assert.equal(await rulesOf(page), TAKE);

    await context.route("**/*.bin", async (route) => {
      const whole = await (await route.fetch()).body();
      await route.fulfill({ body: whole.subarray(0, 100_000) });
    });
    await page.reload();
    await shows(page, ".failure", /The solver failed[\s\S]*bin: (?!Error: HTTP)/);
    assert.equal(await rulesOf(page), TAKE);
  },
);

scenario(
  "theme and language follow the system, and a choice lasts",
  async (open) => {
    const page = await open(linkTo({ rules: TAKE, solve: "7" }));
    const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    await shows(page, ".card", /先手必败\s+The nimber is 0/);
    const dark = await ground();
    await page.emulateMedia({ colorScheme: "light" });
    await eventually(async () => assert.equal(await ground(), "rgb(255, 255, 255)"));
    assert.notEqual(dark, await ground());

    await press(page, "深色主题");
    await press(page, "English");
    await page.reload();
    await shows(page, "[role=tab]", /Solve\nTable\nLaw\nPlay/);
    assert.equal(await ground(), dark);
    assert.equal(await page.locator("html").getAttribute("lang"), "en");
  },
  { locale: "zh-CN", colorScheme: "dark" },
);

scenario(
  "on a phone nothing overflows, and a tap shows a cell",
  async (open) => {
    const huge = "10^60";
    const page = await open(linkTo({ rules: TAKE, solve: huge, table: "0..99", play: huge }));
    const results = {
      Solve: ".nimber",
      Law: ".statement",
      Play: ".part",
      Table: ".explorer canvas",
    };
    for (const [tab, result] of Object.entries(results)) {
      await showTab(page, tab);
      await page.locator(result).waitFor();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, tab);
      if (tab !== "Solve") assert.ok((await page.locator(".tabs").boundingBox()).y < 1, tab);
    }
    await page.locator("canvas").tap();
    await shows(page, ".inspector", /The player to move/);
  },
  PHONE,
);

scenario("the keyboard passes through the editor, and works the tabs", async (open) => {
  const page = await open(linkTo({ rules: TAKE, solve: "7", table: "0..9" }));
  const inEditor = () => count(page, ".cm-content:focus");
  await page.getByRole("button", { name: "Dark theme" }).focus();
  await page.keyboard.press("Tab");
  assert.equal(await inEditor(), 1);
  await page.keyboard.press("Tab");
  assert.equal(await inEditor(), 0);
  assert.equal(await rulesOf(page), TAKE);

  await setRules(page, "x");
  await page.keyboard.press("Tab");
  assert.equal(await rulesOf(page), "    x");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  assert.equal(await inEditor(), 0);

  await setRules(page, "def moves(n): return range(n)");
  await page.keyboard.press("Control+Enter");
  await shows(page, ".result > [role=status]", /Computed.*The nimber is 7/);

  await page.getByRole("tab", { name: "Solve" }).focus();
  await page.keyboard.press("ArrowRight");
  await shows(page, "[role=tab][aria-selected=true]:focus", /Table/);
  await page.locator("canvas").waitFor();
});

scenario("text typed through an input method arrives whole", async (open, context) => {
  const page = await open(linkTo({ rules: "# " }));
  const devtools = await context.newCDPSession(page);
  await page.locator(".cm-content").click();
  for (const text of ["s", "shi", "shi'zi"]) {
    await devtools.send("Input.imeSetComposition", {
      text,
      selectionStart: text.length,
      selectionEnd: text.length,
    });
    await page.locator(".reading.failed").waitFor();
  }
  await devtools.send("Input.insertText", { text: "石子" });
  await eventually(async () => assert.equal(await rulesOf(page), "# 石子"));
  await page.reload();
  await shows(page, ".cm-line", /^# 石子$/);
});
