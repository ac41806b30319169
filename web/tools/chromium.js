import { chromium } from "playwright-core";

/** The browser that CHROMIUM names, or else Debian's. */
export const launchChromium = () =>
  chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
