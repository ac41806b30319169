"""`--explain` works a position out as a student would."""

import unittest

from harness import ProgramTest


class Working(ProgramTest):
    def notes(self, *words):
        run = self.run_grundy("solve", *words, "--explain")
        self.assertEqual((run.returncode, run.stdout), (0, self.text("solve", *words)))
        return run.stderr.replace("note: ", "")

    def test_each_move_the_mex_and_the_xor(self):
        self.assertIn(
            "part 1: 5 -> 1 + 4 has nimber 0 xor 0 = 0\n"
            "part 1: 5 -> 2 + 3 has nimber 0 xor 1 = 1, which wins\n"
            "part 1: 5 has nimber mex{0, 1} = 2\n"
            "part 2: 1 -> 0 has nimber 0\n"
            "part 2: 1 has nimber mex{0} = 1\n"
            "10 = 2: part 1\n01 = 1: part 2\n11 = 3: their xor\n",
            self.notes("grundys_game.py", 5, "+", "nim", 1),
        )

    def test_values_come_from_a_law_or_from_behind_a_start(self):
        self.assertIn("000000002 has nimber mex{0, 1, 3} = 2", self.notes("bash.py", "10^18+2"))
        self.assertIn("(2, 2) has nimber mex{0, 1} = 2", self.notes("chomp.py", "2,2"))

    def test_outcomes_where_there_are_no_nimbers(self):
        self.assertIn("4 -> 1 leaves P", self.notes("bash.py", 4, "--misere"))
        self.assertIn("no move, so in misère play this is N", self.notes("bash.py", 0, "--misere"))
        self.save("g.txt", "a b\nb a\n")
        self.assertIn("one leaves D, so this is a draw", self.notes("graph:g.txt", "a"))

    def test_long_working_is_cut_short(self):
        self.assertIn("... and 60 more\n100 has nimber mex{0, 1,", self.notes("nim", 100))
        self.assertIn("too many moves", self.notes("nim", "10^18"))


if __name__ == "__main__":
    unittest.main()
