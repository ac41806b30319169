"""Tables that are stopped, killed, resumed and extended."""

import random
import signal
import subprocess
import time
import unittest

from harness import PATIENCE, WINDOWS, ProgramTest, unix_only

# No kernel fits these moves.
PILES = """
LEAST = 1
def moves(n):
    for k in range(LEAST, n):
        yield [k] * (n // k) + [n % k]
"""
WORDS = """
def moves(word):
    for i in range(len(word)):
        if word[i] == "a" or word[i - 1] == "b":
            yield word[:i] + word[i + 1:]
"""


class Checkpoints(ProgramTest):
    def setUp(self):
        super().setUp()
        self.save("piles.py", PILES)
        self.file = self.folder / "run.ckpt"

    def begin(self, *words):
        return self.start("table", *words, "--checkpoint", self.file, stdout=subprocess.DEVNULL)

    def resumed(self, *words):
        return self.answer("table", *words, "--checkpoint", self.file)

    def wait_for_values(self):
        deadline = time.monotonic() + PATIENCE
        while not (self.file.exists() and self.file.stat().st_size > 1000):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_a_run_killed_at_random_moments_resumes_to_the_same_table(self):
        rng = random.Random(1)
        for game, endless, asked in [
            ("piles.py", "0..10^6", "0..2500"),
            ("grundys_game.py", "0..10^7", "0..30000"),
        ]:
            whole = self.answer("table", game, asked)
            self.file.unlink(missing_ok=True)
            for _ in range(10):
                if rng.random() < 0.3:
                    self.file.unlink(missing_ok=True)
                process = self.begin(game, endless, "--summary")
                time.sleep(rng.uniform(0, 0.4))
                process.kill()
                self.assertEqual(process.wait(PATIENCE), 1 if WINDOWS else -signal.SIGKILL)
                killed = self.file.read_bytes() if self.file.exists() else None
                self.assertEqual(self.resumed(game, asked), whole)
                # The next run goes on from the kill, not from the finished table.
                self.file.write_bytes(killed) if killed else self.file.unlink()

    def test_the_file_is_held_meanwhile(self):
        self.begin("piles.py", "0..10^6", "--summary")
        self.wait_for_values()
        self.refused(["table", "piles.py", "0..9", "--checkpoint", self.file], "in use")

    @unix_only
    def test_ctrl_c_saves(self):
        process = self.begin("piles.py", "0..10^6", "--summary")
        self.wait_for_values()
        process.send_signal(signal.SIGSTOP)
        before = self.file.read_bytes()
        process.send_signal(signal.SIGINT)
        process.send_signal(signal.SIGCONT)
        self.assertEqual(process.wait(PATIENCE), 130)
        self.assertGreater(len(self.file.read_bytes()), len(before))
        self.assertEqual(
            self.resumed("piles.py", "0..99"), self.answer("table", "piles.py", "0..99")
        )

    def test_what_a_limit_cut_short_is_not_worked_out_again(self):
        self.save(
            "slow.py",
            "def moves(n):\n    print(n)\n    while n == 5: pass\n    yield from range(n)",
        )
        words = ["--checkpoint", self.file]
        self.assertEqual(
            self.run_grundy("table", "slow.py", "0..9", "--time", 0.5, *words).returncode, 3
        )
        run = self.run_grundy("table", "slow.py", "0..4", "--format", "bfile", *words)
        self.assertEqual((run.stdout, run.stderr), ("0 0\n1 1\n2 2\n3 3\n4 4\n", ""))

    def test_tables_of_every_kind_extend(self):
        self.save("words.py", WORDS)
        for game, small, large in [
            (["wythoff.py"], ["0..150", "0..90"], ["3..200", "0..130"]),
            (["wythoff.py", "--outcome"], ["0..150", "0..90"], ["0..200", "0..90"]),
            (["words.py"], ["str:0..10:ab"], ["str:0..12:ab"]),
            (["bash", "--set", "M=5"], ["0..300"], ["0..900"]),
            (["0.77"], ["0..30000"], ["0..50000"]),
            (["0.77", "--misere"], ["0..12"], ["0..16"]),
            (["piles.py", "--plain"], ["0..40"], ["0..60"]),
        ]:
            with self.subTest(game=game):
                self.file.unlink(missing_ok=True)
                for ranges in [small, large, small]:
                    values = self.answer("table", *game, *ranges)["values"]
                    self.assertEqual(self.resumed(*game, *ranges)["values"], values)

    def test_a_file_that_will_not_do_is_refused_and_left_alone(self):
        self.resumed("piles.py", "0..300")
        good = self.file.read_bytes()
        for contents, words, mention in [
            (good, ["bash.py"], "of other rules"),
            (good, ["piles.py", "--set", "LEAST=2"], "other constants"),
            (good, ["piles.py", "--misere"], "for normal play, not misère play"),
            (good, ["piles.py", "--over", "LEAST=1..2"], "one choice of constants"),
            (good[:-1], ["piles.py"], "damaged"),
            (good[:-9] + bytes([good[-9] ^ 1]) + good[-8:], ["piles.py"], "damaged"),
            (b"", ["piles.py"], "not a checkpoint"),
            (PILES.encode(), ["piles.py"], "not a checkpoint"),
        ]:
            self.file.write_bytes(contents)
            self.refused(
                ["table", words[0], "0..9", *words[1:], "--checkpoint", self.file], mention
            )
            self.assertEqual(self.file.read_bytes(), contents)
        for path in [".", "missing/run.ckpt"]:
            self.refused(["table", "piles.py", "0..9", "--checkpoint", path], "cannot use")
        same = ["--checkpoint", "t.txt", "--out", "t.txt"]
        self.refused(["table", "piles.py", "0..9", *same], "replace the checkpoint")

    def test_a_summary_keeps_only_a_window(self):
        words = ["sub:1,2", "0..89999999", "--summary", "--memory", "64M"]
        totals = self.resumed(*words)
        self.assertEqual((totals["zeros"], totals["sum"]), (3 * 10**7, 9 * 10**7))
        words[1] = "0..98999999"
        self.assertEqual(self.resumed(*words)["zeros"], 33 * 10**6)
        self.refused(["table", "sub:1,2", "0..9", "--checkpoint", self.file], "only the totals")


if __name__ == "__main__":
    unittest.main()
