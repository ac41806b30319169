import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { WEB } from "../../tools/paths.js";

const SERVE = join(WEB, "tools/serve.js");

test("the server gives the site and nothing else, and says when its port is taken", async (t) => {
  const server = spawn(process.execPath, [SERVE, "0"]);
  t.after(() => server.kill());
  const [url, port] = String(await once(server.stdout, "data")).match(/http:\S+:(\d+)\//);
  assert.match(await (await fetch(url)).text(), /<title>grundy playground/);
  assert.equal((await fetch(`${url}..%2Fgrundy.js`)).status, 404);

  const second = spawnSync(process.execPath, [SERVE, port], { encoding: "utf8" });
  assert.equal(second.status, 2);
  assert.match(second.stderr, /give a free port/);
});
