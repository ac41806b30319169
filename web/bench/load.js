// The time of a first visit, until Wythoff's proved law shows. Each visit has a new browser, and the
// host is on this machine.

import { launchChromium } from "../tools/chromium.js";
import { host } from "../tools/host.js";

const VISITS = 5;

const { server, url } = await host(0);
for (let visit = 0; visit < VISITS; visit++) {
  const browser = await launchChromium();
  const page = await browser.newPage({ locale: "en-GB" });
  await page.goto(url, { waitUntil: "commit" });
  const isProved = () =>
    document.querySelector("main")?.textContent.includes("Proved, by") && performance.now();
  const milliseconds = await (
    await page.waitForFunction(isProved, null, { polling: 20 })
  ).jsonValue();
  console.log(`${(milliseconds / 1000).toFixed(2)} s from the first request to the proved law`);
  await browser.close();
}
server.close();
