"""Runs, forced moves, diagonals and a look ahead give exact answers at huge positions, with no law."""

import json
import random
import sys
import unittest
from math import isqrt

from harness import GRUNDY, ROOT, ProgramTest

TESTDATA = ROOT / "testdata"
sys.path.insert(0, str(TESTDATA / "corpus"))
from run import verdict  # noqa: E402

HUGE = 10**18
LEAVE_ROOT = TESTDATA / "corpus/decoys/leave_root.py"
DIGITS = "def moves(n): return range(n // 100, n // 10 + (n > 0))"
BOXES = """
LOOPY = True
def moves(a, b, n):
    if (a + 1) ** b < n:
        yield a + 1, b, n
    if a == 1 and 2**b >= n:
        yield a, b, n
    elif a ** (b + 1) < n:
        yield a, b + 1, n
"""
ROOK = """
def moves(x, y):
    if (x, y) != (10**12, 5):
        yield from ((k, y) for k in range(x))
        yield from ((x, k) for k in range(y))
"""
# The junk grows with each move that is no pass, so play reaches too many positions to list.
GRAPH = """
LOOPY = True
EDGES = {}
def moves(at, junk):
    for to in EDGES[at]:
        yield to, junk if to == at else 9 * junk + to + 1
"""


def outcomes(edges, misere):
    found = {at: "N" for at, options in enumerate(edges) if misere and not options}
    for _ in edges:
        for at, options in enumerate(edges):
            seen = {found.get(to) for to in options}
            if at not in found and ("P" in seen or seen <= {"N"}):
                found[at] = "N" if "P" in seen else "P"
    return [found.get(at, "D") for at in range(len(edges))]


def boxes_is_won(a, b, n):
    """For a from 2 up. With one item and no room for two, each move adds a box."""
    won = {}
    for items in range(n.bit_length(), b - 1, -1):
        last = isqrt(n) + 1 if items == 1 else int(n ** (1 / items)) + 1
        for boxes in range(last, a - 1, -1):
            if (boxes, items) == (last, 1):
                won[boxes, items] = (n - 1 - boxes) % 2 == 1
            elif boxes**items < n:
                options = [(boxes + 1, items), (boxes, items + 1)]
                won[boxes, items] = not all(won.get(option, True) for option in options)
    return won[a, b]


class Jumps(ProgramTest):
    def computed(self, *words):
        answer = self.answer("solve", *words, "--time=60")
        self.assertEqual(answer["status"], "computed")
        return answer

    def test_games_whose_law_breaks_late(self):
        decoys = [
            f"corpus/decoys/{name}" for name in ("furlo_outcome", "leave_length", "leave_root")
        ]
        for name in [*decoys, "laws/fresh/abc027c_doubling"]:
            with self.subTest(name):
                problem = json.loads((TESTDATA / f"{name}.json").read_text())
                self.assertEqual(
                    verdict(GRUNDY, TESTDATA / f"{name}.py", problem, "large"), "computed"
                )

    def test_the_winning_move_far_past_64_bits(self):
        lost = 1
        while lost < 10**80:
            lost = (lost + 1) ** 2
        self.assertEqual(self.computed(LEAVE_ROOT, lost, "--outcome")["outcome"], "P")
        answer = self.computed(LEAVE_ROOT, 7 * lost, "--outcome", "--moves=5")
        self.assertEqual([[int(to) for to in move["to"]] for move in answer["moves"]], [[lost]])
        self.assertTrue(answer["moves_complete"])

    def test_a_move_in_a_sum_leaves_a_loss(self):
        self.save("digits.py", DIGITS)
        heaps = [HUGE, 3 * 10**14, 77]
        answer = self.computed("digits.py", *heaps)
        self.assertEqual(answer["outcome"], "N")
        (move,) = answer["moves"]
        heaps[heaps.index(int(move["from"]))] = move["to"][0]
        self.assertEqual(self.computed("digits.py", *heaps)["nimber"], 0)

    def test_misere_play(self):
        lost = 2
        while lost < HUGE:
            lost = (lost + 1) ** 2
        self.assertEqual(self.computed(LEAVE_ROOT, lost, "--misere")["outcome"], "P")
        self.assertEqual(self.computed(LEAVE_ROOT, lost - 1, "--misere")["outcome"], "N")

    def test_a_walk_that_ends_in_forced_moves(self):
        self.save("boxes.py", BOXES)
        for a, n in [(1001, 10**9), (1001, 10**9 + 1), (30_001, 10**9 + 7)]:
            outcome = self.computed("boxes.py", f"{a},1,{n}")["outcome"]
            self.assertEqual(outcome, "PN"[boxes_is_won(a, 1, n)])

    def test_contest_problems_that_need_no_law(self):
        for name in [
            "cf1458e_nim_shortcuts",
            "cf1190c_duel",
            "lc294_flip_game",
            "spoj_cot3_combat",
        ]:
            with self.subTest(name):
                path = TESTDATA / f"corpus/contests/{name}.py"
                problem = json.loads(path.with_suffix(".json").read_text())
                self.assertEqual(verdict(GRUNDY, path, problem, "large"), "computed")

    def test_a_special_cell_shifts_the_losses_of_a_rook(self):
        self.save("rook.py", ROOK)
        answer = self.computed("rook.py", f"{HUGE},{HUGE}", "--outcome", "--moves=5")
        self.assertEqual([move["to"] for move in answer["moves"]], [[[HUGE, HUGE - 1]]])
        self.assertEqual(self.computed("rook.py", f"{HUGE},{HUGE - 1}")["nimber"], 0)

    def test_a_look_ahead_agrees_with_retrograde_analysis(self):
        rng, seen = random.Random(0), []
        for game in range(30):
            edges = [rng.sample(range(at), min(at, rng.randrange(3))) for at in range(6)]
            for at in rng.sample(range(6), 2):
                edges[at] += [at, rng.randrange(6)]
            self.save("graph.py", GRAPH.format(edges))
            flags, right = ["--misere"] * (game % 2), outcomes(edges, game % 2)
            run = self.run_grundy("solve", "graph.py", "5,0", "--json", "--time=1", *flags)
            if run.returncode == 0:
                answer = json.loads(run.stdout)
                self.assertEqual(answer["outcome"], right[5], edges)
                self.assertTrue(all(right[move["to"][0][0]] == "P" for move in answer["moves"]))
                seen.append(right[5])
        self.assertEqual(set(seen), set("NPD"))

    def test_a_fault_on_the_way_gives_no_answer(self):
        self.save("hole.py", "def moves(n): return [n - 1] if n > 0 * (1 // (n - 10**12)) else []")
        run = self.run_grundy("solve", "hole.py", HUGE, "--time=3", "--proved")
        self.assertNotEqual(run.returncode, 0, run.stdout)


if __name__ == "__main__":
    unittest.main()
