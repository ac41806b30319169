"""Every question goes to the method that suits it, and gets the same answer with any threads."""

import json
import sys
import unittest
from functools import reduce
from operator import xor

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
# The status that each problem's huge positions must reach.
AT_HUGE_POSITIONS = {
    "abc297g_constrained_nim2": "checked",
    "arc072d_alice_brown": "proved",
    "cf1194d_one_two_k": "proved",
    "cf603c_lieges_of_legendre": "computed",
    "hdu2897_last_coin_loses": "proved",
    "hdu3032_lasker": "proved",
    "hdu3537_mock_turtles": "checked",
}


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
