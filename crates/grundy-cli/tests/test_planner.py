"""Every question goes to the method that suits it, and gets the same answer with any threads."""

import json
import os
import sys
import unittest
from functools import cache, reduce
from itertools import count
from math import isqrt
from operator import xor
from unittest import mock

from harness import GRUNDY, ROOT, ProgramTest

CORPUS = ROOT / "testdata/corpus"
sys.path.insert(0, str(CORPUS))
from run import verdict  # noqa: E402

HUGE = 10**18
TAKE_THREE = "def moves(n): return range(max(0, n - 3), n)"
ANY_HEAPS = """
from itertools import product
def moves(a):
    for takes in product(*[(0, 1) if x else (0,) for x in a]):
        if any(takes):
            yield tuple(x - t for x, t in zip(a, takes))
"""
ROOTS = """
from math import isqrt
def moves(x): return range(isqrt(isqrt(x)), min(x, isqrt(x) + 1))
"""
# The status that each problem's huge positions must reach.
AT_HUGE_POSITIONS = {
    "abc297g_constrained_nim2": "proved",
    "arc072d_alice_brown": "proved",
    "cf1194d_one_two_k": "proved",
    "cf603c_lieges_of_legendre": "proved",
    "hdu2897_last_coin_loses": "proved",
    "hdu3032_lasker": "proved",
    "hdu3537_mock_turtles": "proved",
}


@cache
def roots_nimber(heap):
    seen = {roots_nimber(left) for left in range(isqrt(isqrt(heap)), min(heap, isqrt(heap) + 1))}
    return next(value for value in count() if value not in seen)


class Planner(ProgramTest):
    def setUp(self):
        super().setUp()
        self.save("three.py", TAKE_THREE)

    def test_a_far_table_comes_from_a_proved_law(self):
        table = self.answer("table", "three.py", f"{HUGE}..{HUGE + 5}", "--memory=60M")
        self.assertEqual(table["values"], [0, 1, 2, 3, 0, 1])

    def test_many_far_heaps(self):
        heaps = [HUGE - 7919 * i * i - i % 7 for i in range(3001)]
        answer = self.answer("solve", "three.py", "-", stdin="\n".join(map(str, heaps)))
        self.assertEqual(answer["nimber"], reduce(xor, (heap % 4 for heap in heaps)))
        self.assertEqual(answer["status"], "proved")

    def test_many_small_entries_get_a_law_too(self):
        self.save("any.py", ANY_HEAPS)
        answer = self.answer("solve", "any.py", ",".join("2" * 60), "--outcome", "--unproved")
        self.assertEqual(answer["outcome"], "P")

    def test_explain_names_the_method_that_answered(self):
        said = self.run_grundy("solve", "three.py", HUGE, "--explain").stderr
        self.assertIn("plan: computing would meet more positions than fit", said)
        self.assertIn("plan: the answer comes from the laws in hand", said)
        self.assertNotIn("plan:", self.run_grundy("solve", "three.py", 9, "--explain").stderr)

    def test_a_heap_that_falls_to_its_root_gets_a_kernel(self):
        self.save("roots.py", ROOTS)
        for heap in [10**9 + 7, 6724**2]:
            run = self.run_grundy("solve", "roots.py", heap, "--explain", "--json", "--moves=0")
            self.assertEqual(json.loads(run.stdout)["nimber"], roots_nimber(heap))
            self.assertIn("kernel: the union of sliding windows", run.stderr)

    def test_a_doubted_law_ends_a_very_long_computation(self):
        rules = CORPUS / "decoys/factorial_takes_all.py"
        run = self.run_grundy("solve", rules, 87178291200)
        self.assertEqual(run.returncode, 3)
        self.assertIn("a law was found: g(n) = n % 13", run.stderr)
        self.assertIn("give `--proved`", run.stderr)

    def test_a_faster_clock_changes_no_law(self):
        question = ["law", CORPUS / "cf1370c_number_game.py", "--outcome"]
        usual = self.answer(*question)
        with mock.patch.dict(os.environ, GRUNDY_CLOCK_SPEED="20"):
            self.assertEqual(self.answer(*question), usual)

    def test_threads_change_no_law(self):
        for name in ["hdu3537_mock_turtles", "arc072d_alice_brown"]:
            one, two = (
                self.answer("law", CORPUS / f"{name}.py", "--outcome", f"--threads={threads}")
                for threads in (1, 2)
            )
            self.assertEqual(one, two)


class Corpus(unittest.TestCase):
    def test_huge_positions(self):
        for name, status in AT_HUGE_POSITIONS.items():
            with self.subTest(name):
                problem = json.loads((CORPUS / f"{name}.json").read_text())
                self.assertEqual(verdict(GRUNDY, CORPUS / f"{name}.py", problem, "large"), status)


if __name__ == "__main__":
    unittest.main()
