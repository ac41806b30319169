"""Each kernel workload of the benchmark keeps its kernel and its values in three other spellings."""

import json
import re
import unittest

from harness import ROOT, ProgramTest

# For each workload: a small table, its kernel, and bodies for `moves`, which may end with helpers.
WORKLOADS = {
    "wythoff": (
        "0..60 0..70",
        "bitset for each ray",
        """
    rows = [(x, b) for x in range(a)] + [(a, y) for y in range(b)]
    return rows + [(a - k, b - k) for k in range(min(a, b), 0, -1)]""",
        """
    for dx, dy in (1, 0), (0, 1), (1, 1):
        x, y = a - dx, b - dy
        while x >= 0 and y >= 0:
            yield x, y
            x, y = x - dx, y - dy""",
        """
    yield from ((x, b) for x in down(a))
    yield from ((a, y) for y in down(b))
    yield from zip(down(a), down(b))
def down(n):
    return range(n - 1, -1, -1)""",
    ),
    "three_heaps": (
        "0..20 0..22 0..24 --outcome",
        "sieve of P-positions",
        """
    for k in range(1, max(a, b, c) + 1):
        if k <= a: yield a - k, b, c
        if k <= b: yield a, b - k, c
        if k <= c: yield a, b, c - k
        if k <= a and k <= b and k <= c: yield a - k, b - k, c - k""",
        """
    found = [(x, b, c) for x in range(a)]
    found += [(a, y, c) for y in range(b)]
    found += [(a, b, z) for z in range(c)]
    while a and b and c:
        a, b, c = a - 1, b - 1, c - 1
        found.append((a, b, c))
    return found""",
        """
    for step in (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1):
        yield from slide(a, b, c, *step)
def slide(x, y, z, dx, dy, dz):
    while x >= dx and y >= dy and z >= dz:
        x, y, z = x - dx, y - dy, z - dz
        yield x, y, z""",
    ),
    "subtract_square": (
        "0..5000",
        "sieve of a fixed set",
        """
    k = 1
    while k * k <= n:
        yield n - k * k
        k += 1""",
        """
    return [n - k**2 for k in range(isqrt(n), 0, -1)]""",
        """
    yield from (n - square for square in squares(n))
def squares(most):
    for k in range(1, most + 1):
        if k * k > most:
            return
        yield k * k""",
    ),
    "subtract_semiprime": (
        "0..3000 --set LIMIT=3000",
        "sieve of a fixed set",
        """
    return [n - k for k in STEPS if k <= n]""",
        """
    i = 0
    while i < len(STEPS) and STEPS[i] <= n:
        yield n - STEPS[i]
        i += 1""",
        """
    for left in range(n - 1):
        if COUNTS[n - left] <= 2 and n - left != FORBIDDEN:
            yield left""",
    ),
    "take_half": (
        "0..3000",
        "union",
        """
    yield from range((n + 1) // 2, n)""",
        """
    left = n - 1
    while 2 * left >= n:
        yield left
        left -= 1""",
        """
    return [n - k for k in takes(n)]
def takes(n):
    return range(n >> 1, 0, -1)""",
    ),
    "paper_cutting": (
        "2..70 2..80",
        "equal rows",
        """
    across = [[(k, h), (w - k, h)] for k in range(2, w // 2 + 1)]
    return across + [[(w, k), (w, h - k)] for k in range(2, h // 2 + 1)]""",
        """
    left, right = 2, w - 2
    while right >= 2:
        yield [(left, h), (right, h)]
        left, right = left + 1, right - 1
    for top in range(h - 2, 1, -1):
        yield [(w, top), (w, h - top)]""",
        """
    yield from ([(x, h), (y, h)] for x, y in cuts(w))
    yield from ([(w, x), (w, y)] for x, y in cuts(h))
def cuts(side):
    for k in range(side):
        if k >= 2 and side - k >= 2:
            yield k, side - k""",
    ),
    "grundys_game": (
        "0..3000",
        "splits",
        """
    for k in range(1, n):
        if k != n - k:
            yield [k, n - k]""",
        """
    return [[n - k, k] for k in range(n - 1, n // 2, -1)]""",
        """
    small, large = 1, n - 1
    while small < large:
        yield [small, large]
        small, large = small + 1, large - 1""",
    ),
    "officers": (
        "0..3000",
        "splits",
        """
    for k in range(n - 1):
        yield [k, n - 1 - k] if k else [n - 1]""",
        """
    found = [n - 1] if n > 1 else []
    return found + [[n - 1 - k, k] for k in range((n - 1) // 2, 0, -1)]""",
        """
    if n < 2:
        return
    yield n - 1
    yield from halves(n - 1)
def halves(total):
    k = 1
    while 2 * k <= total:
        yield [k, total - k]
        k += 1""",
    ),
}


class Spellings(ProgramTest):
    def test_every_kernel_workload_is_listed(self):
        suite = json.loads((ROOT / "bench/suite.json").read_text())
        self.assertEqual({w["name"] for w in suite if w["class"] == "kernel"}, WORKLOADS.keys())

    def test_other_spellings_keep_the_kernel_and_the_values(self):
        for name, (table, kernel, *bodies) in WORKLOADS.items():
            original = (ROOT / f"bench/{name}.py").read_text()
            head = re.match(r".*^def moves\(.*?\):", original, re.DOTALL | re.MULTILINE)[0]
            words = ["table", "rules.py", *table.split()]
            self.save("rules.py", original)
            expected = self.answer(*words, "--plain")["values"]
            for text in [original, *(f"{head}{body}\n" for body in bodies)]:
                with self.subTest(workload=name, moves=text[len(head) :]):
                    self.save("rules.py", text)
                    run = self.run_grundy(*words, "--json", "--explain")
                    self.assertRegex(run.stderr, f"kernel: .*{kernel}")
                    self.assertNotIn("opaque", run.stderr)
                    self.assertEqual(json.loads(run.stdout)["values"], expected)


if __name__ == "__main__":
    unittest.main()
