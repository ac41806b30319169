"""Pictures, read back pixel by pixel."""

import base64
import struct
import unittest
import zlib
from itertools import product
from xml.etree import ElementTree

from harness import ProgramTest

ORANGE, GREY, WHITE = (230, 97, 0), (170, 170, 170), (255, 255, 255)
ROOKS = '''"""<script>alert("x & y")</script> \\x07"""
def moves(a, b, *rest):
    yield from ((k, b, *rest) for k in range(a))
    yield from ((a, k, *rest) for k in range(b))
    if rest and rest[0]:
        yield a, b, 0
'''


def decode(png):
    """The rows of an RGB image."""
    at, chunks = 8, {}
    while at < len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        chunks[kind] = chunks.get(kind, b"") + png[at + 8 : at + 8 + length]
        at += length + 12
    size = 3 * int.from_bytes(chunks[b"IHDR"][:4])
    data, above, rows = zlib.decompress(chunks[b"IDAT"]), [0] * (size + 3), []
    for start in range(0, len(data), size + 1):
        row, method = [0, 0, 0], data[start]
        for i, byte in enumerate(data[start + 1 : start + 1 + size]):
            a, b, c = row[i], above[i + 3], above[i]
            near = min(a, b, c, key=lambda v: abs(a + b - c - v)) if method == 4 else (a + b) // 2
            row.append((byte + (0, a, b, near, near)[method]) % 256)
        rows.append(list(zip(row[3::3], row[4::3], row[5::3])))
        above = row
    return rows


def where(colour, rows):
    return {(y, x) for y, row in enumerate(rows) for x, pixel in enumerate(row) if pixel == colour}


class Pictures(ProgramTest):
    def draw(self, *words):
        """The images and the texts of an SVG."""
        root = ElementTree.fromstring(self.text("table", *words, "--format", "svg"))
        self.assertLessEqual({e.tag.split("}")[1] for e in root}, {"rect", "text", "image"})
        links = [image.get("href").split(",")[1] for image in root.findall("{*}image")]
        images = [decode(base64.b64decode(link)) for link in links]
        return images, [text.text for text in root.findall("{*}text")]

    def test_a_grid_darkens_with_the_nimber_and_marks_zeros(self):
        self.save("rooks.py", ROOKS)
        (grid, _), texts = self.draw("rooks.py", "0..11", "0..19")
        self.assertEqual(where(ORANGE, grid), {(n, n) for n in range(12)})
        shades = sorted({(a ^ b, -sum(grid[a][b])) for a, b in product(range(12), range(20))})[1:]
        self.assertEqual([shade for _, shade in shades], sorted({shade for _, shade in shades}))
        title = '<script>alert("x & y")</script>  '
        self.assertLessEqual({title, "a", "b", "0: P-position", "27"}, set(texts))

    def test_each_further_value_gets_a_grid(self):
        self.save("rooks.py", ROOKS)
        (first, second, *_), texts = self.draw("rooks.py", "0..3", "0..3", "0..1", "--outcome")
        self.assertEqual(where(ORANGE, first), {(n, n) for n in range(4)})
        self.assertEqual(where(ORANGE, second), {(n, n ^ 1) for n in range(4)})
        self.assertIn("rest[0] = 1", texts)

    def test_a_fold_shows_the_period(self):
        (grid,), _ = self.draw("bash.py", "2..19", "--wrap", 4)
        self.assertEqual(where(ORANGE, grid), {(row, 2) for row in range(4)})
        self.assertEqual(where(WHITE, grid), {(4, 2), (4, 3)})

    def test_rare_zeros_survive_where_cells_share_a_pixel(self):
        self.save("rare.py", "def moves(n):\n    return [n - n % 777] if n % 777 else []\n")
        (grid,), _ = self.draw("rare.py", "0..7999", "--wrap", 4000)
        zeros = {(n // 4000, n % 4000 // 4) for n in range(0, 8000, 777)}
        self.assertEqual(where(ORANGE, grid), zeros)

    def test_a_thin_ray_is_drawn_thick(self):
        self.save("rooks.py", ROOKS)
        svg = self.text("table", "rooks.py", "0..599", "0..599", "--outcome", "--format", "svg")
        self.assertEqual(svg.count('width="3" height="3" fill="#e66100"'), 600)

    def test_a_title_in_another_script_is_drawn_or_reported(self):
        for titles in [("Игра", "Куча"), ("取石子", "巴什博")]:
            pictures, warnings = [], ""
            for title in titles:
                self.save("t.py", f'"""{title}"""\ndef moves(n): return range(n)\n')
                warnings += self.run_grundy(
                    "table", "t.py", "0..3", "--wrap=2", "--out=t.png"
                ).stderr
                png = (self.folder / "t.png").read_bytes()
                self.assertIn(title.encode(), png)
                self.assertIn(title, self.draw("t.py", "0..3", "--wrap=2")[1])
                pictures.append(decode(png))
            # Which holds depends on the fonts of the system.
            self.assertEqual(pictures[0] == pictures[1], "no font has" in warnings)

    def test_a_sequence_is_dots(self):
        (dots,), _ = self.draw("bash.py", "0..8")
        columns = {x // 100 for _, x in where(ORANGE, dots)}
        self.assertEqual(columns, {0, 4, 8})

    def test_a_png_holds_the_same_cells(self):
        self.text("table", "chomp.py", "0..2", "1..3", "--out", "t.PNG")
        self.assertGreater(len(where(GREY, decode((self.folder / "t.PNG").read_bytes()))), 2500)

    def test_odd_tables_are_drawn(self):
        self.save("none.py", "def valid(n): return False\ndef moves(n): pass\n")
        for words in [
            ["nim", 0],
            ["nim", "10^400..10^400+9"],
            ["none.py", "-5..5"],
            ["none.py", "-5..5", "--wrap", 10**18],
            ["coins.py", "str:0..3:HT"],
            ["colouring", "1..100", "1..100"],
            ["wythoff.py", 3, "0..9"],
            ["bash.py", "0..9", "--over", "M=1..3", "--misere"],
        ]:
            self.text("table", *words, "--out", "t.png")
            self.assertEqual((self.folder / "t.png").read_bytes()[1:4], b"PNG")

    def test_what_cannot_be_drawn_is_refused(self):
        self.save("rooks.py", ROOKS)
        self.refused(["table", "rooks.py", *["0..100"] * 3, "--out", "t.png"], "at most 100 grids")
        self.refused(["table", "bash.py", "0..9", "--summary", "--out", "t.svg"], "cannot be drawn")


if __name__ == "__main__":
    unittest.main()
