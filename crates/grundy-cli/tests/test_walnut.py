"""The script that `law --walnut` writes."""

import re
import shutil
import unittest

from harness import ROOT, ProgramTest
from walnut import decide

GAMES = ROOT / "crates/grundy-games/src/games"
CONDITIONS = ["exactness", "start", "closure", "termination", "recursion", "agreement"]
LATE = "def moves(n):\n    if n: yield n - 1\n    if n == {}: yield n - 3\n"
RULES = {
    "two heaps": """
def moves(a, b):
    yield from ((left, b) for left in range(a))
    yield from ((a, left) for left in range(b))
""",
    "an idle argument": "def moves(a, b):\n    if a: yield a - 1, b\n",
    "a measure of two steps": """
def moves(a, b):
    if b: yield a, b - 1
    elif a: yield a - 1, 8 * a
""",
    "a start": """
def valid(a, b): return a <= b
def start(a, b): return a + 1, b
def moves(a, b):
    assert a > 0
    if a > 1: yield a - 1, b
    if b: yield a, b - 1
""",
    **{constant: LATE.format(constant) for constant in ["2**31 - 1", "2**31 + 1", "10**15 + 1"]},
}


class Scripts(ProgramTest):
    def written(self, rules, *flags):
        self.save("game.py", rules)
        shutil.rmtree(self.folder / "w", ignore_errors=True)
        self.text("law", "game.py", *flags, "--walnut", "w")
        return self.folder / "w"

    def test_every_condition_is_true(self):
        cases = [(name, rules, []) for name, rules in RULES.items()]
        cases.append(("take half", (GAMES / "take_half.py").read_text(), ["--outcome"]))
        cases.append(("misère", RULES["two heaps"], ["--misere"]))
        for name, rules, flags in cases:
            with self.subTest(name):
                truths = decide(self.written(rules, *flags))
                self.assertEqual(truths, dict.fromkeys(CONDITIONS, True))

    def test_conditions_rest_on_the_moves(self):
        folder = self.written(LATE.format("10**15 + 1"))
        for pattern, other, false in [
            (r"v0=(v\d+)\+1\b", r"v0+1=\1", "termination"),
            (r"v0=(v\d+)\+3\b", r"v0=\1", "termination"),
            (r"v0>=1\b", "v0>=0", "closure"),
        ]:
            with self.subTest(pattern):
                truths = decide(folder, lambda text, p=pattern, o=other: re.sub(p, o, text))
                self.assertEqual([c for c in truths if not truths[c]], [false])

    def test_a_large_constant_keeps_its_value(self):
        folder, is_round = self.written(LATE.format("10**15 + 1")), "x9=1000000000"
        for power in range(9, 15):
            is_round = f"(E x{power} ({is_round} & x{power + 1}=10*x{power}))"
        for units in range(3):
            asked = (
                f'eval asked "?msd_2 (E c,x15 ($grundy_number_0(c) & {is_round} & c=x15+{units}))":'
            )
            truths = decide(folder, lambda script, asked=asked: script + asked)
            self.assertEqual(truths["asked"], units == 1)


if __name__ == "__main__":
    unittest.main()
