"""Proofs by automata: `law`, `check --prove`, and the moves and counts that come of them."""

import json
import re
import unittest
from math import isqrt

from harness import ROOT, ProgramTest

CORPUS, GAMES = ROOT / "testdata/corpus", ROOT / "crates/grundy-games/src/games"
TWO_HEAPS = """
def moves(a, b):
    yield from ((left, b) for left in range(a))
    yield from ((a, left) for left in range(b))
"""
LATE = "def moves(n):\n    if n and n != 10**15:\n        yield n - 1\n"


class Proofs(ProgramTest):
    def proved(self, *words):
        with self.subTest(words=words):
            self.assertEqual(self.answer("law", *words)["status"], "proved")

    def unproved(self, rules, formula, mention):
        self.save("game.py", rules)
        self.refused(["check", "game.py", "--prove", "--formula", formula], mention, 3)

    def counterexample(self, *words):
        run = self.run_grundy("check", *words, "--prove", "--json")
        self.assertEqual(run.returncode, 1, run.stderr)
        return tuple(json.loads(run.stdout)["counterexample"].values())

    def test_outcomes(self):
        for name in ["wythoff", "fibonacci_nim", "take_half", "e_and_d", "northcott"]:
            self.proved(GAMES / f"{name}.py", "--outcome")
        for name in ["pe301_nim", "arc072d_alice_brown", "hr_chessboard_game", "mark_three"]:
            self.proved(CORPUS / f"{name}.py", "--outcome")
        self.proved(CORPUS / "hdu6869_slime_and_stones.py", "--outcome")
        self.proved("wythoff.py", "--misere")
        self.proved(ROOT / "bench/three_heaps.py", "--outcome")
        self.proved(GAMES / "yet_another_number_game.py", "seq:3:0..15", "--outcome")

    def test_nimbers(self):
        self.save("two.py", TWO_HEAPS)
        for path in [GAMES / "nim.py", "two.py", "bash.py", CORPUS / "mark.py"]:
            self.proved(path)
        self.proved(CORPUS / "ferguson_even_if_not_all.py")

    def test_a_claim_is_decided_for_all_positions(self):
        self.save("two.py", TWO_HEAPS)
        self.save("late.py", LATE)
        for words in [("two.py", "a ^ b"), ("two.py", "a != b"), ("sub:1,2,4", "n % 3")]:
            answer = self.answer("check", words[0], "--prove", "--formula", words[1])
            self.assertEqual((answer["holds"], answer["status"]), (True, "proved"))
        self.assertEqual(self.counterexample("two.py", "--formula", "a | b"), ([1, 1], 0, 1))
        late = self.counterexample("late.py", "--formula", "n % 2 == 1", "--misere")
        self.assertEqual(late, (0, "N", "P"))
        mixed = "n % 4 != 0 if n < 1500 else n % 4 and 1"
        self.assertIn(
            self.run_grundy("check", "bash.py", "--prove", "--formula", mixed).returncode, (1, 3)
        )
        far = f"n % 4 + (n == {10**15})"
        self.assertEqual(self.counterexample("bash.py", "--formula", far), (10**15, 0, 1))
        self.save("late.py", LATE.replace("**15", "**15 + 1"))
        self.assertEqual(self.counterexample("late.py", "--formula", "n % 2"), (10**15 + 1, 0, 1))

    def test_a_tempting_law_is_not_proved(self):
        endless = "def moves(n):\n    if n: yield n - 1\n    if n > 10**15: yield n + 1"
        self.unproved(endless, "n % 2", "may not end")
        sinking = "def moves(n):\n    if n: yield n - 1\n    if n == 10**15 + 1: yield -2"
        self.unproved(sinking, "n % 2", "cannot be decided")
        failing = "def moves(n):\n    assert n < 10**15\n    if n: yield n - 1"
        self.unproved(failing, "n % 2", "line 2 may fail at 1000000000000000")
        self.unproved(
            "def moves(n):\n    if n: yield n - 1",
            "digit_sum(n * n, 3) % 2",
            "speaks of `digit_sum`",
        )
        self.save("late.py", LATE.replace("**15", "**15 + 1"))
        self.assertNotEqual(
            json.loads(self.run_grundy("law", "late.py", "--json", "--time=1").stdout)["status"],
            "proved",
        )
        # An odd number of forced moves lead to the early end, where n % 2 would say 0.
        self.assertEqual(self.answer("solve", "late.py", "10^18")["nimber"], 1)

    def test_the_proof_is_written_out(self):
        text = self.text("law", "wythoff.py", "--outcome", "--proof", "--walnut", "walnut")
        for part in ["Domain", "a + b", "Fixed point", "digraph", "Zeckendorf"]:
            self.assertIn(part, text)
        known = {path.stem for path in (self.folder / "walnut/Automata Library").iterdir()}
        script = (self.folder / "walnut/Command Files/grundy.txt").read_text()
        for command, name, body in re.findall(r'^(\w+) (\w+) "\?msd_fib (.*)":$', script, re.M):
            self.assertLessEqual(set(re.findall(r"\$(\w+)", body)), known, name)
            self.assertEqual(body.count("("), body.count(")"))
            known |= {name} if command == "def" else set()
        self.assertEqual(len(re.findall("^eval ", script, re.M)), 6)

    def test_all_winning_moves_at_any_size(self):
        def is_lost(a, b):
            return min(a, b) == (abs(a - b) + isqrt(5 * (a - b) ** 2)) // 2

        a, b = 10**30, 13 * 10**29
        answer = self.answer("solve", "wythoff.py", f"{a},{b}", "--outcome", "--moves=all")
        by_theorem = self.answer("solve", "wythoff", f"{a},{b}", "--outcome", "--moves=all")
        moves = sorted(move["to"][0] for move in answer["moves"])
        self.assertEqual((answer["status"], answer["moves_complete"]), ("proved", True))
        self.assertEqual(moves, sorted(move["to"][0] for move in by_theorem["moves"]))
        self.assertTrue(moves and all(is_lost(*move) for move in moves))

    def test_a_law_counts_a_box_too_large_to_fill(self):
        for top, zeros in [("2^30", 2178309), ("2^60", 4052739537881)]:
            answer = self.answer(
                "table", CORPUS / "pe301_nim.py", f"1..{top}", "--outcome", "--summary"
            )
            self.assertEqual((answer["zeros"], answer["status"]), (zeros, "proved"))
        top = 10**18
        answer = self.answer("table", GAMES / "nim.py", f"5..{top}", "--summary")
        self.assertEqual((answer["max"], answer["sum"]), (top, top * (top + 1) // 2 - 10))
        self.refused(["table", GAMES / "nim.py", f"5..{top}", "--histogram"], "too many", 3)
        # Kayles repeats every 12 heaps from 71 on.
        early, lap = (self.answer("table", "0.77", r, "--histogram") for r in ["3..99", "100..111"])
        counts = dict(early["histogram"])
        for nimber, times in lap["histogram"]:
            counts[nimber] += times * top
        answer = self.answer("table", "0.77", f"3..{99 + 12 * top}", "--histogram")
        self.assertEqual(dict(answer["histogram"]), counts)
        self.save("two.py", TWO_HEAPS + "def valid(a, b): return a <= b")
        answer = self.answer("table", "two.py", *["0..2^40-1"] * 2, "--outcome", "--summary")
        self.assertEqual((answer["count"], answer["zeros"]), (2**39 * (2**40 + 1), 2**40))


if __name__ == "__main__":
    unittest.main()
