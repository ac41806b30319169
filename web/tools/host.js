// A static host as plain as any that the site must work on: it compresses nothing.

import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { SITE } from "./paths.js";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
};

/** Serves the built site to this machine alone, under the path `base`. Port 0 is any free one. */
export async function host(port, base = "/") {
  const server = createServer(async (request, response) => {
    const path = request.url.split("?")[0];
    const wanted = path === base ? `${base}index.html` : path;
    try {
      const name = (await readdir(SITE)).find((name) => base + name === wanted);
      const content = await readFile(join(SITE, name));
      const type = TYPES[extname(name)] ?? "application/octet-stream";
      response.writeHead(200, { "Content-Type": type }).end(content);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { server, url: `http://127.0.0.1:${server.address().port}${base}` };
}
