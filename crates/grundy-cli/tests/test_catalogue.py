"""`grundy games`, `grundy judge`, and catalogue positions in files."""

import re
import shlex
import sys
import unittest

from harness import ROOT, ProgramTest

JUDGE = ROOT / "testdata/judge"
sys.path.insert(0, str(JUDGE))
from check import is_right  # noqa: E402

PAGE = ROOT / "docs/catalogue.md"


class Games(ProgramTest):
    def test_the_page_is_fresh(self):
        advice = "run `grundy games --markdown > docs/catalogue.md`"
        self.assertTrue(self.text("games", "--markdown") == PAGE.read_text(), advice)

    def test_every_example_is_answered(self):
        examples = re.findall(r"`grundy (solve [^`]*)`", PAGE.read_text())
        self.assertEqual(len(examples), len(self.answer("games")["games"]))
        for example in examples:
            self.assertIn("The player to move", self.text(*shlex.split(example)))

    def test_a_copy_of_the_rule_file_is_computed(self):
        self.save("mine.py", self.text("games", "euclid", "--rule-file"))
        for game, status in [("euclid", "proved"), ("mine.py", "computed")]:
            answer = self.answer("solve", game, "25,7", "--outcome")
            self.assertEqual((answer["outcome"], answer["status"]), ("N", status))

    def test_a_file_is_the_same_position_as_its_tuple(self):
        for game, text, word in [
            ("game-on-tree", "4\r\n1 2\r\n2 3\r\n1 4\r\n", "(1,2),(2,3),(1,4)"),
            ("darkraft", "2 3\nLRX\nRXL\n", "LRX,RXL"),
            ("sharti", "a,b,c,d\n2,2,3,3\n1,1,2,5\n", "(2,2,3,3),(1,1,2,5)"),
            ("pebbles", "\ufeff4\n5\n9\n12", "4,5,9,12"),
        ]:
            self.save("p.txt", text)
            self.assertEqual(self.answer("solve", game, "@p.txt"), self.answer("solve", game, word))

    def test_textbook_games_agree_with_their_codes_far_out(self):
        heaps = [f"10^18+{more}" for more in range(36)]
        for name, code in [("kayles", "0.77"), ("dawson", "0.137")]:
            named, coded = (
                self.answers("solve", g, *heaps, "--each", "--moves=0") for g in (name, code)
            )
            self.assertEqual([a["nimber"] for a in named], [a["nimber"] for a in coded])

    def test_textbook_strategies_leave_a_loss_far_out(self):
        for name, words in [
            *((name, ["10^18+3", "10^17+2"]) for name in ["kayles", "lasker", "mock-turtles"]),
            ("dawson", ["10^18", 3]),
            ("moore", ["10^18,10^17,10^16,77,5"]),
        ]:
            moves = self.answer("solve", name, *words, "--moves=3")["moves"]
            self.assertTrue(moves, name)
            for move in moves:
                left = [str(part).strip("[]") for part in move["to"]]
                left += [word for part, word in enumerate(words) if part != move["part"]]
                self.assertEqual(self.answer("solve", name, *left)["outcome"], "P", move)

    def test_what_is_refused(self):
        self.refused(["games", "wytoff"], "did you mean `wythoff`?")
        self.refused(["solve", "colouring", "2,2", "--misere"], "cannot be played misère")
        self.refused(["solve", "election-promises", "1,2,3,4", "+", "nim", 1], "in a sum")


class Judge(ProgramTest):
    def setUp(self):
        super().setUp()
        self.problems = [name for g in self.answer("games")["games"] for name in g["problems"]]

    def test_every_problem_passes_its_cases(self):
        self.assertEqual(set(self.problems), {path.parent.name for path in JUDGE.glob("*/*.in")})
        for path in sorted(JUDGE.glob("*/*.in")):
            with self.subTest(case=str(path)):
                problem, given = path.parent.name, path.read_text()
                output, wanted = self.text("judge", problem, stdin=given), path.with_suffix(".out")
                self.assertTrue(is_right(problem, given, wanted.read_text(), output))

    def test_malformed_input_is_refused_with_its_line(self):
        for problem in self.problems:
            self.refused(["judge", problem], "line 2 of <stdin>: expected", stdin="\n?\n")

    def test_short_or_impossible_input_says_what_was_expected(self):
        for problem, given, mention in [
            ("luogu-p2197", "1\n99999999999999\n1 2", "line 3 of <stdin>: expected a heap"),
            ("loj10243", "2 2 1\n1 2\n2 1\n1\n", "expected an acyclic graph"),
            ("gym102341g", "1\n2\n.I.\n.I.\n", "expected a tower that stands"),
            ("agc017d", "3\n1 2\n1 2\n", "expected a tree"),
        ]:
            self.refused(["judge", problem, "--memory", "64M"], mention, stdin=given)


if __name__ == "__main__":
    unittest.main()
