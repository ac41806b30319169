"""The program among files, pipes, signals and terminals."""

import json
import os
import select
import signal
import stat
import subprocess
import time
import unittest

from harness import EMULATOR, PATIENCE, PYTHON_WORD, STOPS, WINDOWS, ProgramTest, send, unix_only

if not WINDOWS:
    import resource
    import termios

SPIN = "def moves(n):\n    print('begun')\n    while True:\n        pass\n"
SLOW = """
import sys, time
print("begun", file=sys.stderr, flush=True)
for _ in range(9999):
    with open("alive", "a") as file:
        file.write(".")
    time.sleep(0.01)
"""
# A title for the window, a C1 control, and an override of direction.
ODD = "\x1b]0;x\x07\x9b\u202e"


def size_of(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


class Process(ProgramTest):
    def on_terminal(self, *words, until=None, **variables):
        """What a terminal shows, and the status. Ctrl-C is sent once `until` has appeared."""
        master, slave = os.openpty()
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

    @unix_only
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

    def test_out_may_be_a_device(self):
        before = sorted(self.folder.iterdir())
        self.assertEqual(self.text("table", "bash.py", "0..4", "--out", os.devnull), "")
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_out_is_checked_before_the_work(self):
        self.save("spin.py", SPIN)
        self.refused(["table", "spin.py", "0..9", "--out", "missing/t.csv"], "missing/t.csv")
        self.refused(["table", "spin.py", "0..9", "--out", "."], "cannot write .")

    @unix_only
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

    def test_a_closed_pipe_changes_no_status(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for words, status in [
            ("check bash.py 0..9 --formula n", 1),
            ("check bash.py 0..9 --formula n --json", 1),
            ("check bash.py 0..9 --formula n%4", 0),
            ("law 0.06 0..300 --time 3", 1),
            ("law wythoff.py --outcome --proof --walnut w", 0),
            ("survey sub:{a} 0..99 --over a=1..10^6", 0),
        ]:
            with self.subTest(words):
                self.assertEqual(self.start(*words.split(), stdout=writer).wait(PATIENCE), status)
        self.assertTrue((self.folder / "w/Command Files/grundy.txt").exists())

    def test_time_bounds_waiting_for_input(self):
        process = self.start("solve", "bash.py", "-", "--time", "0.1", stdin=subprocess.PIPE)
        self.assertEqual(process.wait(PATIENCE), 3)

    def test_ctrl_c_ends_an_endless_loop(self):
        self.save("spin.py", SPIN)
        process = self.start("solve", "spin.py", "1")
        self.assertEqual(process.stderr.readline(), b"begun\n")
        send(process, signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE), 130)
        self.assertIn(b"interrupted", process.stderr.read())

    def test_each_signal_saves_the_checkpoint(self):
        rules = "def moves(n):\n    if n == 9: print('begun')\n    while n == 9: pass\n    return range(n)"
        self.save("stuck.py", rules)
        for stop in STOPS:
            words = ["table", "stuck.py", "--plain", "--checkpoint", stop.name]
            process = self.start(*words, "0..99")
            self.assertEqual(process.stderr.readline(), b"begun\n")
            begun = size_of(self.folder / stop.name)
            send(process, stop)
            self.assertEqual(process.wait(PATIENCE), 130)
            self.assertGreater(size_of(self.folder / stop.name), begun)
            self.assertEqual(self.answer(*words, "0..8")["values"], list(range(9)))

    def test_each_signal_removes_the_draft(self):
        for stop in STOPS:
            process = self.start("table", "sub:1", "0..10^8", "--out", "t.csv")
            while not any(size_of(draft) for draft in self.folder.glob(".grundy-*")):
                self.assertIsNone(process.poll())
                time.sleep(0.001)
            send(process, stop)
            self.assertEqual(process.wait(PATIENCE), 130)
            self.assertEqual([*self.folder.glob(".*"), *self.folder.glob("t.csv")], [])

    def test_each_signal_ends_a_checked_program(self):
        self.save("slow.py", SLOW)
        for stop in STOPS:
            process = self.start("check", "bash.py", "0..9", "--program", f"{PYTHON_WORD} slow.py")
            self.assertEqual(process.stderr.readline().strip(), b"begun")
            send(process, stop)
            self.assertEqual(process.wait(PATIENCE), 130)
            written = size_of(self.folder / "alive")
            time.sleep(0.2)
            self.assertEqual(size_of(self.folder / "alive"), written)

    @unix_only
    @unittest.skipIf(EMULATOR, "qemu shows its own signals in /proc")
    def test_a_hangup_that_was_ignored_stays_ignored(self):
        def nohup():
            signal.signal(signal.SIGHUP, signal.SIG_IGN)

        self.save("spin.py", SPIN)
        process = self.start("solve", "spin.py", "1", "--time", "1", preexec_fn=nohup)
        self.assertEqual(process.stderr.readline(), b"begun\n")
        process.send_signal(signal.SIGHUP)
        self.assertEqual(process.wait(PATIENCE), 3)

    @unix_only
    def test_control_characters_are_escaped(self):
        self.save(f"{ODD}.py", "K = 1\ndef moves(n): return range(n // K % 3)")
        self.save("words.py", "def moves(word):\n    if word: yield word[1:]")
        self.save("prints.py", f"print({ODD!r})\ndef moves(n): return range(n)")
        for words in [
            ["solve", f"{ODD}.py", "1", "--set", "K=0"],
            ["solve", f"no{ODD}.py", "1"],
            ["solve", "nim", "1", "--time", ODD],
            ["solve", "prints.py", "1"],
            ["table", "words.py", f"str:0..1:{ODD[-2:]}"],
            ["table", "bash.py", "0..1", "--out", f"{ODD}/t.csv"],
            ["survey", f"{ODD}.py", "0..9", "--over", "K=0"],
            ["survey", f"{ODD}.py", "0..9", "--over", "K=0", "--json"],
            ["survey", f"{ODD}.py", "0..9", "--over", "K=0", "--format", "csv"],
            ["check", "bash.py", "0..1", "--program", f"echo '{ODD}' >&2; echo '{ODD}'"],
        ]:
            with self.subTest(words):
                shown, _ = self.on_terminal(*words)
                self.assertNotRegex(shown, "\x1b]|[\x07\x9b\u202e]")
                self.assertIn("9b", shown)
        self.assertNotRegex(self.text("play", "nim", "1", stdin=f"{ODD}\n"), "[\x1b\x9b\u202e]")

    @unix_only
    def test_data_keeps_control_characters(self):
        self.save(f"{ODD}.py", "K = 1\ndef moves(n): return range(n)")
        words = ["survey", f"{ODD}.py", "0..9", "--over", "K=1"]
        self.assertEqual(self.answer(*words)["game"], f"{ODD}.py")
        self.assertIn(f"{ODD}.py", self.text(*words, "--format", "csv"))

    @unix_only
    def test_long_work_shows_progress_and_clears_it(self):
        self.save("spin.py", SPIN)
        shown, status = self.on_terminal("table", "spin.py", "1..1000", until="of 1,000 positions")
        self.assertEqual(status, 130)
        self.assertRegex(shown.rpartition("positions")[2], r"(?s)\x1b\[2K.*interrupted")

    @unix_only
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
