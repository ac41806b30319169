// The solver is shipped as xz, which is a third smaller than gzip. Python has a compressor for it.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";

// The page's decoder knows only CRC32, and allocates the whole dictionary.
const COMPRESS = `
import lzma, sys
lzma2 = {"id": lzma.FILTER_LZMA2, "preset": 9 | lzma.PRESET_EXTREME, "dict_size": 1 << 24, "pb": 0}
sys.stdout.buffer.write(lzma.compress(sys.stdin.buffer.read(), check=lzma.CHECK_CRC32, filters=[lzma2]))
`;

/** The file at `path`, compressed. That takes seconds, so the last result is kept beside it. */
export async function xz(path) {
  const input = await readFile(path);
  const key = createHash("sha256").update(COMPRESS).update(input).digest();
  const kept = await readFile(`${path}.packed`).catch(() => Buffer.alloc(0));
  if (key.equals(kept.subarray(0, key.length))) return kept.subarray(key.length);
  const packed = execFileSync("python3", ["-c", COMPRESS], { input, maxBuffer: 1e8 });
  await writeFile(`${path}.packed`, Buffer.concat([key, packed]));
  return packed;
}
