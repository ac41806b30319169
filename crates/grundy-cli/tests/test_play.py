"""`grundy play`, through a pseudo-terminal and through pipes."""

import os
import random
import re
import select
import subprocess
import unittest

from harness import GRUNDY, PATIENCE, ROOT, WINDOWS, ProgramTest

# From a, the move to end loses, and the move to b draws.
LOOP = "a last\na b\nb a\nb last\nlast end\n"


class Play(ProgramTest):
    def sit(self, *words):
        """Starts a game on a terminal, and returns what it shows."""
        if WINDOWS:
            self.skipTest("it needs a terminal of Unix")
        self.terminal, other_end = os.openpty()
        self.addCleanup(os.close, self.terminal)
        ends = dict.fromkeys(["stdin", "stdout", "stderr"], other_end)
        words = [GRUNDY, "play", *map(str, words)]
        self.process = self.enterContext(subprocess.Popen(words, cwd=self.folder, env={}, **ends))
        self.addCleanup(self.process.kill)
        os.close(other_end)
        return self.shown()

    def shown(self):
        text = b""
        while not text.endswith(b"\n> ") and select.select([self.terminal], [], [], PATIENCE)[0]:
            try:
                text += os.read(self.terminal, 4096)
            except OSError:
                break
        return text.decode().replace("\r\n", "\n")

    def type(self, line):
        os.write(self.terminal, f"{line}\n".encode())
        return self.shown()

    def test_a_whole_game_with_a_slip_a_hint_and_an_undo(self):
        self.assertIn(
            "Position: 7\n   1) 7 to 4\n   2) 7 to 5\n   3) 7 to 6\n>", self.sit("bash.py", 7)
        )
        self.assertRegex(self.type("to 1"), r"(?s)7 has no move to 1.*it can move to 4; 5; 6")
        self.assertIn("never closed", self.type("to (4"))
        self.assertIn("choose from 1 to 3", self.type("4"))
        self.assertIn("no move to undo", self.type("undo"))
        self.assertIn("You: 7 to 6\ngrundy: 6 to 4\n\nPosition: 4", self.type("3"))
        self.assertIn("Every move loses", self.type("hint"))
        self.assertIn("Position: 7", self.type("undo"))
        self.assertIn("You can win: 7 to 4", self.type("hint"))
        self.assertIn("Position: 1", self.type("7 to 4"))
        self.assertIn("grundy has no move, so you win.", self.type("to 0"))
        self.assertEqual(self.process.wait(PATIENCE), 0)

    def test_a_random_player_never_wins_a_lost_position(self):
        rng = random.Random(1)
        for words in [
            ["wythoff.py", "8,13"],
            ["0.77", 7, 7, "+", "nim", 1, 2, 3],
            ["fibonacci-nim", 21],
            ["nim", 1, 1, 1, 1, 1, "--misere"],
            ["0.77", 4, "--misere"],
            ["chomp", "3,4", "--second"],
            ["game-on-tree", "(1,2),(2,3),(2,4),(4,5)", "--second"],
        ]:
            shown = self.sit(*words)
            while shown.endswith("> "):
                shown = self.type(rng.choice(re.findall(r"^ +(\d+)\) ", shown, re.MULTILINE)))
            self.assertRegex(shown, r"(grundy|it) wins.\n$", words)

    def test_typed_moves_in_a_sum(self):
        self.sit("0.77", 9, "+", "nim", 9)
        self.assertIn("several parts", self.type("9 to 8"))
        self.assertIn("`5` is no part", self.type("5 to 4"))
        self.assertIn("You: 9 to 3 + 5  (part 1)", self.type("to 3 + 5"))
        self.type("undo")
        self.assertIn("You: 9 to 8  (part 2: take 1 from", self.type("part 2 to 8"))

    def test_huge_positions(self):
        shown = self.text("play", "nim", "10^18", "10^18+9", stdin="part 2 to 10^18-50\n")
        self.assertIn(f"Position: {10**18 - 50} + {10**18 - 50}\n", shown)
        shown = self.text("play", "wythoff", "10^18,10^18+7", "--second", stdin="hint\n")
        self.assertIn("Every move loses", shown)

    def test_a_draw_is_kept(self):
        self.save("loop.txt", LOOP)
        shown = self.text("play", "graph:loop.txt", "a", "--second", stdin="hint\nto a\n")
        self.assertEqual(shown.count("grundy: 'a' to 'b'"), 2)
        self.assertIn("You can draw: 'b' to 'a'", shown)

    def test_every_example_of_the_catalogue_can_be_played(self):
        page = (ROOT / "docs/catalogue.md").read_text()
        for name in ["darkraft", "gurdurr", "gra", "pebbles", "northcott", "candy-piles"]:
            words = re.search(rf"`grundy solve ({name} [^`]*)`", page)[1].replace("'", "").split()
            self.assertIn("You: ", self.text("play", *words, stdin="1\n1\n"))

    def test_what_is_refused(self):
        self.refused(["play", "nim", "-"], "neither `--json` nor `-`")
        self.refused(["play", "chomp.py", "0,3"], "is not a position")
        self.refused(["play", "election-promises", "1,2,3,4"], "cannot be played as it stands")


if __name__ == "__main__":
    unittest.main()
