import assert from "node:assert/strict";
import { ask, eventually, inSharedTab, linkTo, press, shows, showTab, TAKE } from "./harness.js";

const TWO_HEAPS = `def moves(a, b):
    yield from ((k, b) for k in range(a))
    yield from ((a, k) for k in range(b))
`;

/** The picture as rows of text, with `#` for each cell in full orange, and each cell's place. */
async function read(page, rows, columns) {
  return page.locator("canvas").evaluate(
    (canvas, [rows, columns]) => {
      const { width, height } = canvas;
      const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
      const cell = (height - 20) / rows;
      const [left, top] = [width - columns * cell, 20];
      const pixel = (row, column) => {
        const at =
          4 * (Math.floor(top + row * cell + 5) * width + Math.floor(left + column * cell + 5));
        return data.slice(at, at + 3).join();
      };
      const pixels = Array.from({ length: rows }, (_, row) =>
        Array.from({ length: columns }, (_, column) => pixel(row, column)),
      );
      const orange = pixels.map((row) =>
        row.map((rgb) => (rgb === "230,97,0" ? "#" : ".")).join(""),
      );
      return { pixels, orange, left, top, cell };
    },
    [rows, columns],
  );
}

const looks = (page, rows) =>
  eventually(async () =>
    assert.deepEqual((await read(page, rows.length, rows[0].length)).orange, rows),
  );

inSharedTab("a cell shows its value and moves, by pointer or keys", async (open) => {
  const page = await open(linkTo({ rules: TWO_HEAPS, tab: "table", table: "0..3 0..4" }));
  await looks(page, ["#....", ".#...", "..#..", "...#."]);
  await shows(page, ".legend", /0: the player to move loses\s+1\s+7/);

  const before = await read(page, 4, 5);
  const position = { x: before.left + 3.5 * before.cell, y: before.top + 2.5 * before.cell };
  await page.locator("canvas").hover({ position });
  await shows(page, ".inspector p", /^1\s+\(2, 3\)\s+The player to move wins/);
  await shows(page, ".inspector .wins", /^wins\s+\(2, 2\)\s+0$/);
  const { pixels } = await read(page, 4, 5);
  const kept = (row, column) => pixels[row][column] === before.pixels[row][column];
  assert.deepEqual([kept(0, 3), kept(2, 0), kept(0, 0), kept(3, 3)], [true, true, false, false]);

  await page.mouse.move(0, 0);
  await page.locator(".picture").focus();
  for (const key of ["ArrowDown", "ArrowDown", "End", "ArrowRight"]) await page.keyboard.press(key);
  await shows(page, ".inspector p", /^5\s+\(1, 4\)/);
  await press(page, "Play from here");
  await shows(page, ".part h4", /^\(1, 4\)$/);
});

inSharedTab("a sequence is folded until its period shows", async (open) => {
  const page = await open(linkTo({ rules: TAKE, tab: "table", table: "0..20", fold: 8 }));
  await looks(page, ["#.#....#", ".#....#.", "#......."]);
  const slider = page.getByRole("slider");
  await slider.press("ArrowLeft");
  await looks(page, ["#.#....", "#.#....", "#.#...."]);

  const { x, y, width, height } = await slider.boundingBox();
  await page.mouse.move(x + 0.3 * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width, y + height / 2, { steps: 3 });
  await page.mouse.up();
  await looks(page, ["#.#....#.#....#.#...."]);

  await showTab(page, "Law");
  await page.locator(".statement").waitFor();
  await showTab(page, "Table");
  await press(page, "Period 7");
  assert.equal(await slider.inputValue(), "7");

  await ask(page, "0..10^6");
  await eventually(async () => assert.equal(await slider.getAttribute("max"), "120"));
  await page.locator(".picture").evaluate((box) => box.scrollTo(0, box.scrollHeight));
  await page.locator("canvas").click();
  await shows(page, ".inspector code", /^999\d\d\d$/);
  await shows(page, ".inspector .chip", /^(wins\s+)?999\d\d\d/);
});

inSharedTab("a third axis is sliced, and invalid cells are told apart", async (open) => {
  const rules = `def valid(a, b, c):
    return a + b < 3
def moves(a, b, c):
    return [(0, 0, 0)] * ((a + b + c) % 2)
`;
  const page = await open(linkTo({ rules, tab: "table", table: "0..1 0..2 0..1" }));
  await looks(page, ["#.#", ".#."]);
  await page.getByRole("slider").press("ArrowRight");
  await looks(page, [".#.", "#.."]);
  await page.locator(".picture").focus();
  for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  await shows(page, ".inspector", /^0\s+\(1, 0, 1\)[\s\S]*There is no move/);
  await page.keyboard.press("End");
  await shows(page, ".inspector", /Not a position/);
});

inSharedTab("an empty field gets ranges that suit the rules", async (open) => {
  const page = await open(linkTo({ rules: TWO_HEAPS, tab: "table" }));
  await page.locator("canvas").waitFor();
  assert.equal(await page.locator("#words").getAttribute("placeholder"), "0..20 0..35");
  assert.ok(await page.getByLabel("Zoom out").isDisabled());
});

inSharedTab("zooming out ends when a large table shows whole", async (open) => {
  const rules = "def moves(a, b):\n    if a:\n        yield a - 1, b\n";
  const page = await open(linkTo({ rules, tab: "table", table: "0..999 0..999" }));
  const hidden = () =>
    page
      .locator(".picture")
      .evaluate((box) => box.scrollHeight - box.clientHeight + box.scrollWidth - box.clientWidth);
  const out = page.getByLabel("Zoom out");
  await eventually(async () => assert.ok(await out.isEnabled()));
  while (await out.isEnabled()) {
    assert.ok((await hidden()) > 0);
    await out.click();
  }
  assert.equal(await hidden(), 0);
});
