"""Hidden sums: independent entries, and boards that their rules or random play show to split."""

import json
import re
import unittest
from functools import cache, reduce
from operator import xor

from harness import ProgramTest

NIM = """
def moves(heaps):
    for i, heap in enumerate(heaps):
        for left in range(heap):
            yield heaps[:i] + (left,) + heaps[i + 1 :]
"""
KAYLES = """
def moves(most, rows):
    for row in set(rows):
        for hit in range(1, most + 1):
            for left in range(row - hit + 1):
                rest = list(rows)
                rest.remove(row)
                rest += [left, row - hit - left]
                yield most, tuple(sorted(x for x in rest if x))
"""
ENDS = """
def moves(heaps):
    if ENDING:
        return
    for i, heap in enumerate(heaps):
        for left in range(max(heap - 3, 0), heap):
            yield heaps[:i] + (left,) + heaps[i + 1 :]
"""
SPACED = """
def moves(s: str):
    for i in range(len(s)):
        if "x" not in s[max(i - 1, 0) : i + 2]:
            yield s[:i] + "x" + s[i + 1 :]
"""
TREBLECROSS = """
def moves(s: str):
    if "xxx" not in s:
        for i in range(len(s)):
            if s[i] == ".":
                yield s[:i] + "x" + s[i + 1 :]
"""
ROOK = """
def start(n):
    return frozenset((r, c) for r in range(n) for c in range(n)) - {(0, 0)}, (0, 0)
def moves(free, at):
    for cell in sorted(free):
        if abs(cell[0] - at[0]) + abs(cell[1] - at[1]) == 1:
            yield free - {cell}, cell
"""


def unread(rules):
    return re.sub(r"def moves\((\w+).*\n", r"\g<0>    assert repr(len(\1))\n", rules)


def mex(values):
    return min(set(range(len(values) + 1)) - set(values))


@cache
def kayles(n):
    return mex([kayles(a) ^ kayles(n - hit - a) for hit in (1, 2) for a in range(n - hit + 1)])


@cache
def spaced(n, gap):
    return mex([spaced(i - gap, gap) ^ spaced(n - 1 - i - gap, gap) for i in range(n)])


class Entries(ProgramTest):
    def test_a_tuple_of_heaps_is_proved_by_the_law_of_one(self):
        self.save("nim.py", NIM)
        heaps = [10**18, 5, 10**9, 7, 7, 0, 3, 12]
        answer = self.answer("solve", "nim.py", ",".join(map(str, heaps)))
        self.assertEqual((answer["status"], answer["nimber"]), ("proved", reduce(xor, heaps)))
        (move,) = answer["moves"]
        self.assertEqual((move["part"], move["from"]), (0, heaps))
        self.assertEqual(move["to"], [[reduce(xor, heaps[1:]), *heaps[1:]]])

    def test_moves_are_those_of_the_rules_and_in_the_right_part(self):
        self.save("kayles.py", KAYLES)
        rows, scope = (40, 41, 41, 58, 70), {}
        exec(KAYLES, scope)
        words = "solve", "kayles.py", "2,(1,)", f"2,{rows}", "--moves", "1000"
        answer = self.answer(*words)
        self.assertEqual(answer["nimber"], reduce(xor, map(kayles, rows), 1))
        self.assertIn(answer["status"], ("computed", "proved"))
        winning = {to for _, to in scope["moves"](2, rows) if reduce(xor, map(kayles, to)) == 1}
        found = [tuple(move["to"][0][1]) for move in answer["moves"] if move["part"] == 1]
        self.assertEqual(sorted(found), sorted(winning))
        self.assertTrue(winning)
        explained = self.run_grundy(*words, "--explain").stderr
        self.assertIn("the sum (1, 2) + (40, 2) + (41, 2)", explained)

    def test_an_entry_that_ends_the_game_leaves_the_outcome(self):
        for ending in ("0 in heaps", "any(heap < 1 for heap in heaps)"):
            self.save("ends.py", ENDS.replace("ENDING", ending))
            # Nobody leaves 1 to 3, so a heap is worth (heap - 4) % 4, unless it can be emptied now.
            for last, outcome in ((53, "P"), (54, "N"), (3, "N")):
                heaps = f"61,62,63,72,81,92,{last}"
                answer = self.answer("solve", "ends.py", heaps, "--outcome")
                self.assertEqual((answer["outcome"], answer["status"]), (outcome, "computed"))

    def test_an_entry_at_which_the_rules_fail_gives_no_answer(self):
        self.save("faulty.py", NIM.replace("(left,)", "(left if heap != 90 else left / 2,)"))
        run = self.run_grundy("solve", "faulty.py", "30,31,32,33,34,35,90", "--time", "2")
        self.assertEqual(run.stdout, "")
        self.assertIn("error:", run.stderr)


class ExactBoards(ProgramTest):
    def exact(self, rules, *words):
        self.save("rules.py", rules)
        answer = self.answer("solve", "rules.py", *words)
        self.assertEqual(answer["status"], "computed")
        return answer

    def test_a_sum_of_rows_has_its_nimber_and_every_winning_move(self):
        def value(row):
            return reduce(xor, (spaced(len(run) - 2, 1) for run in f".{row}.".split("x")))

        rows, scope = ["." * 70 + "x" + "." * 55, "." * 91], {}
        exec(SPACED, scope)
        answer = self.exact(SPACED, *rows, "--moves", "300")
        self.assertEqual(answer["nimber"], value(rows[0]) ^ value(rows[1]))
        winning = [
            (part, to)
            for part in (0, 1)
            for to in scope["moves"](rows[part])
            if value(to) == value(rows[1 - part])
        ]
        self.assertEqual([(move["part"], *move["to"]) for move in answer["moves"]], winning)
        self.assertTrue(winning)

    def test_a_pattern_that_ends_the_game_gives_the_outcome(self):
        for n in (88, 89):
            answer = self.exact(TREBLECROSS, "." * n, "--outcome")
            self.assertEqual(answer["outcome"], "PN"[spaced(n, 2) > 0])
        answer = self.exact(TREBLECROSS, "." * 89, "--time", "5")
        self.assertEqual((answer["outcome"], answer["nimber"]), ("N", None))

    def test_outcomes_of_boards_with_endings_are_not_added(self):
        self.save("rules.py", TREBLECROSS)
        run = self.run_grundy("solve", "rules.py", "." * 89, "." * 90, "--outcome", "--time", "1")
        self.assertEqual((run.returncode, run.stdout), (3, ""))

    def test_a_walk_is_won_where_dominoes_tile_the_board(self):
        for n, outcome in ((11, "P"), (12, "N")):
            self.assertEqual(self.exact(ROOK, n, "--outcome")["outcome"], outcome)

    def test_a_rule_that_random_play_never_meets_is_not_missed(self):
        rare = SPACED.replace('if "x" not in', 'if s[:40] != "x..." * 10 and "x" not in')
        self.save("rules.py", rare)
        run = self.run_grundy("solve", "rules.py", "." * 120, "--time", "2", "--json")
        self.assertEqual(run.returncode, 3, run.stdout)


class Boards(ProgramTest):
    """With a test of a kind that is not read, so that only play can show the parts."""

    def conjecture(self, rules, *words):
        self.save("rules.py", unread(rules))
        run = self.run_grundy("solve", "rules.py", *words, "--json")
        self.assertEqual(run.returncode, 3, run.stderr)
        answer = json.loads(run.stdout)
        self.assertIsNone(answer["outcome"])
        return answer["conjecture"]

    def test_marks_that_bar_their_neighbours_leave_runs(self):
        found = self.conjecture(SPACED, "." * 70 + "x" + "." * 55, "--moves", "200")
        self.assertEqual(found["nimber"], spaced(69, 1) ^ spaced(54, 1))
        self.assertTrue(found["moves"])
        for move in found["moves"]:
            runs = f".{move['to'][0]}.".split("x")
            self.assertEqual(reduce(xor, (spaced(len(run) - 2, 1) for run in runs)), 0)

    def test_a_pattern_that_ends_the_game_gives_only_the_outcome(self):
        for n in (88, 89):
            found = self.conjecture(TREBLECROSS, "." * n)
            self.assertEqual((found["outcome"], found["nimber"]), ("PN"[spaced(n, 2) > 0], None))

    def test_a_walk_is_won_where_dominoes_tile_the_board(self):
        for n, outcome in ((11, "P"), (12, "N")):
            found = self.conjecture(ROOK, n, "--outcome")
            self.assertEqual(found["outcome"], outcome)
            self.assertIn(f"graph of {n * n} vertices", found["law"])

    def test_it_is_an_answer_only_if_asked_for_and_then_with_a_warning(self):
        self.save("rook.py", unread(ROOK))
        run = self.run_grundy("solve", "rook.py", 12, "--unproved", "--json")
        self.assertEqual((run.returncode, json.loads(run.stdout)["status"]), (0, "checked"))
        self.assertIn("not proved: a token walks", run.stderr)


if __name__ == "__main__":
    unittest.main()
