"""The GIL, Ctrl-C, progress and the `grundy` command."""

import json
import os
import signal
import subprocess
import sys
import threading
import unittest
from pathlib import Path

from support import PATIENCE, ROOT, FolderTest, unix_only

import grundy

ENDLESS = "def moves(n):\n    print('started')\n    while n >= 0: n = (n * 5 + 1) % 64\n    yield 0"


class Process(FolderTest):
    def interrupt(self, *words):
        """Runs Python, and presses Ctrl-C once the rules have started."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = self.enterContext(subprocess.Popen([sys.executable, *words], **pipes))
        self.addCleanup(process.kill)
        self.assertEqual(process.stderr.readline(), "started\n")
        process.send_signal(signal.SIGINT)
        return *process.communicate(timeout=PATIENCE), process.returncode

    @unittest.skipUnless(sys.platform == "linux", "it counts threads in /proc")
    def test_ctrl_c_stops_the_work_and_python_goes_on(self):
        Path("main.py").write_text(f"""
import grundy, numpy, os, time
threads = len(os.listdir('/proc/self/task'))
try:
    grundy.Game.from_source({ENDLESS!r}).table(range(1))
except KeyboardInterrupt:
    while len(os.listdir('/proc/self/task')) > threads:
        time.sleep(0.01)
    print(grundy.Game("nim").solve(5).nimber)
""")
        printed, _, status = self.interrupt("main.py")
        self.assertEqual((printed, status), ("5\n", 0))

    def test_other_threads_run_meanwhile(self):
        has_begun, has_run = threading.Event(), threading.Event()
        threading.Thread(target=lambda: has_begun.wait(PATIENCE) and has_run.set()).start()
        # The other thread can then run only if the GIL is given up.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(PATIENCE)

        def progress(done, total):
            if has_run.is_set():
                raise EOFError
            has_begun.set()

        with self.assertRaises(EOFError):
            grundy.Game("0.007").table(range(10**8), progress=progress, time=20)

    @unix_only
    def test_a_terminal_shows_progress(self):
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        script = "import grundy; grundy.Game('0.007').table(range(10**8), time={})"
        words = [sys.executable, "-c", script.format(PATIENCE)]
        process = self.enterContext(subprocess.Popen(words, stderr=theirs))
        self.addCleanup(process.kill)
        os.close(theirs)
        shown = b""
        # Reading fails once the process has ended.
        while b" of 100,000,000 positions" not in shown:
            shown += os.read(ours, 1 << 16)
        self.assertNotIn("positions", self.python("-c", script.format(1)).stderr)

    def test_the_command(self):
        run = self.python("-m", "grundy", "solve", ROOT / "examples/wythoff.py", "3,5", "--json")
        self.assertEqual((run.returncode, json.loads(run.stdout)["outcome"]), (0, "P"))
        self.assertEqual(self.python("-m", "grundy", "solve", "nim", "x").returncode, 2)
        self.assertEqual(self.python("-m", "grundy", "-V").stdout, f"grundy {grundy.__version__}\n")

    @unix_only
    def test_ctrl_c_ends_the_command(self):
        Path("endless.py").write_text(ENDLESS)
        _, said, status = self.interrupt("-m", "grundy", "table", "endless.py", "0")
        self.assertEqual(status, 130)
        self.assertNotIn("Traceback", said)
