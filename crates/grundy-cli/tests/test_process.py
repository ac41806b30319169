"""The program among files, pipes, signals and terminals."""

import json
import os
import pty
import resource
import select
import signal
import stat
import subprocess
import termios
import unittest

from harness import GRUNDY, PATIENCE, ProgramTest

SPIN = "def moves(n):\n    print('begun')\n    while True:\n        pass\n"


class Process(ProgramTest):
    def start(self, *words, **how):
        how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | how
        process = self.enterContext(subprocess.Popen([GRUNDY, *words], cwd=self.folder, **how))
        self.addCleanup(process.kill)
        return process

    def on_terminal(self, *words, until=None, **variables):
        """What a terminal shows, and the status. Ctrl-C is sent once `until` has appeared."""
        master, slave = pty.openpty()
        self.addCleanup(os.close, master)
        termios.tcsetwinsize(slave, (24, 80))
        variables = {"TERM": "xterm"} | variables
        process = self.start(*words, stdout=slave, stderr=slave, env=variables)
        os.close(slave)
        shown = b""
        while select.select([master], [], [], PATIENCE)[0]:
            try:
                shown += (block := os.read(master, 4096))
            except OSError:
                break
            if not block:
                break
            if until and until.encode() in shown:
                process.send_signal(signal.SIGINT)
                until = None
        return shown.decode(), process.wait(PATIENCE)

    def test_out_picks_the_format_and_keeps_the_mode_and_links(self):
        self.save("t.json", "old")
        (self.folder / "t.json").chmod(0o640)
        (self.folder / "link.json").symlink_to("t.json")
        self.assertEqual(self.text("table", "bash.py", "0..4", "--out", "link.json"), "")
        self.assertEqual(
            json.loads((self.folder / "t.json").read_text())["values"], [0, 1, 2, 3, 0]
        )
        self.assertEqual(stat.S_IMODE((self.folder / "t.json").stat().st_mode), 0o640)
        self.text("table", "bash.py", "3..4", "--out", "t.bfile")
        self.assertEqual((self.folder / "t.bfile").read_text(), "3 3\n4 0\n")

    def test_out_is_checked_before_the_work(self):
        self.save("spin.py", SPIN)
        self.refused(["table", "spin.py", "0..9", "--out", "missing/t.csv"], "missing/t.csv")
        self.refused(["table", "spin.py", "0..9", "--out", "."], "cannot write .")

    def test_a_failure_leaves_the_old_file_and_no_other(self):
        def small_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        self.save("t.csv", "old")
        self.save("fails.py", "def moves(n):\n    return range(1 // (n - 5))\n")
        before = sorted(self.folder.iterdir())
        self.refused(["table", "fails.py", "0..9", "--out", "t.csv"], "fails.py:2")
        process = self.start("table", "bash.py", "0..9999", "--out", "t.csv", preexec_fn=small_disk)
        self.assertIn(b"cannot write t.csv", process.communicate(timeout=PATIENCE)[1])
        self.assertEqual(process.returncode, 2)
        self.assertEqual((self.folder / "t.csv").read_text(), "old")
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_a_closed_pipe_ends_quietly(self):
        process = self.start("table", "sub:1", "0..10^6", "--format", "csv")
        self.assertEqual(process.stdout.readline(), b"n,nimber\n")
        process.stdout.close()
        self.assertEqual((process.wait(PATIENCE), process.stderr.read()), (0, b""))

    def test_time_bounds_waiting_for_input(self):
        process = self.start("solve", "bash.py", "-", "--time", "0.1", stdin=subprocess.PIPE)
        self.assertEqual(process.wait(PATIENCE), 3)

    def test_ctrl_c_ends_an_endless_loop(self):
        self.save("spin.py", SPIN)
        process = self.start("solve", "spin.py", "1")
        self.assertEqual(process.stderr.readline(), b"begun\n")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE), 130)
        self.assertIn(b"interrupted", process.stderr.read())

    def test_long_work_shows_progress_and_clears_it(self):
        self.save("spin.py", SPIN)
        shown, status = self.on_terminal("table", "spin.py", "1..1000", until="of 1,000 positions")
        self.assertEqual(status, 130)
        self.assertRegex(shown.rpartition("positions")[2], r"(?s)\x1b\[2K.*interrupted")

    def test_colour_is_for_terminals_that_want_it(self):
        words = ["table", "bash.py", "0..7"]
        shown, status = self.on_terminal(*words)
        self.assertEqual((status, shown.count("m0\x1b[0m")), (0, 2))
        plain = self.text(*words)
        self.assertNotIn("\x1b", plain)
        self.assertEqual(self.on_terminal(*words, NO_COLOR="1")[0].replace("\r\n", "\n"), plain)
        self.assertIn("\x1b[", self.on_terminal("solve", "bash.py", "(")[0])


if __name__ == "__main__":
    unittest.main()
