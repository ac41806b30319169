// Serves the built site from a sub-path, and drives Chromium through it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import { launchChromium } from "../../tools/chromium.js";
import { host } from "../../tools/host.js";

const PATIENCE_MS = 45_000;

const { server, url } = await host(0, "/some/folder/");
const browser = await launchChromium();
after(async () => {
  await browser.close();
  server.close();
});

export const SITE = url;
export const TAKE =
  "def moves(n):\n    for k in (1, 3, 4):\n        if k <= n:\n            yield n - k\n";
export const ENDLESS = "def moves(n):\n    while True:\n        pass\n    yield 0\n";
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** The link to a sheet in the stored form. */
export const linkTo = (sheet) =>
  `${url}#v1=${deflateSync(JSON.stringify(sheet)).toString("base64url")}`;

/** A profile. Its faults are uncaught errors, breaches of the page's policy and requests elsewhere. */
async function profile(options) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ locale: "en-GB", permissions, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error()));
  context.on("console", (line) => /Security Policy/.test(line.text()) && faults.push(line.text()));
  context.on("request", (request) => {
    const own = request.url().startsWith(url) || request.url().startsWith("blob:");
    if (!own) faults.push(request.url());
  });
  async function open(address = url) {
    const page = await context.newPage();
    await page.goto(address);
    await page.locator("main").waitFor();
    return page;
  }
  return { context, faults, open };
}

/** A test in a fresh profile. `body` gets `open(url)`, which gives a new tab, and the context. */
export function scenario(name, body, options = {}) {
  test(name, async () => {
    const { context, faults, open } = await profile(options);
    try {
      await body(open, context);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

let shared;

/** A test whose `open(link)` reuses one tab, since a fresh page takes seconds to load the solver. */
export function inSharedTab(name, body) {
  test(name, async () => {
    shared ??= await profile();
    const { context, faults, open } = shared;
    await body(async (link) => {
      const [page] = context.pages();
      if (!page) return open(link);
      await page.keyboard.press("Escape");
      await page.mouse.move(0, 0);
      await follow(page, link);
      return page;
    });
    assert.deepEqual(faults.splice(0), []);
  });
}

/** Opens a link in a tab that shows the page, and waits for its sheet. */
export async function follow(page, link) {
  const earlier = await page.locator(".rules").elementHandle();
  await page.evaluate((hash) => {
    history.replaceState(history.state, "", location.pathname);
    location.hash = hash;
  }, new URL(link).hash);
  await earlier.waitForElementState("hidden");
}

/** Repeats `check` until its assertions hold. */
export async function eventually(check) {
  for (const end = Date.now() + PATIENCE_MS; ; await sleep(30)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

export const shows = (page, selector, pattern) =>
  eventually(async () =>
    assert.match((await page.locator(selector).allInnerTexts()).join("\n"), pattern),
  );

export const count = (page, selector) => page.locator(selector).count();
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const showTab = (page, name) => page.getByRole("tab", { name }).click();
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
export const rulesOf = async (page) =>
  (await page.locator(".cm-line").allTextContents()).join("\n");

export async function setRules(page, text) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

export async function ask(page, words) {
  await page.locator("#words").fill(words);
  await page.keyboard.press("Enter");
}

export async function pick(page, shelf, name) {
  await press(page, "Gallery");
  await page.getByRole("region", { name: shelf }).getByRole("button", { name }).first().click();
}
