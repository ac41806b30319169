"""Runs the program named by $GRUNDY in a scratch folder that holds the examples."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
GRUNDY = str(Path(os.environ.get("GRUNDY", ROOT / "target/debug/grundy")).absolute())
WINDOWS = sys.platform == "win32"
EMULATOR = os.environ.get("GRUNDY_EMULATOR")
# What to multiply a `--time` by, where the program must get somewhere within it.
SLOWNESS = {None: 1, "wine": 8, "qemu": 16}[EMULATOR]
PATIENCE = 120 * SLOWNESS
# The code that qemu translates counts as the program's memory.
LITTLE_MEMORY = "64M" if EMULATOR == "qemu" else "32M"
# As a word of the shell that runs a `--program`.
PYTHON_WORD = f'"{sys.executable}"' if WINDOWS else shlex.quote(sys.executable)
STOPS = [signal.SIGINT, *([signal.SIGBREAK] if WINDOWS else [signal.SIGTERM, signal.SIGHUP])]
# Wine 8 cannot send Ctrl-Break.
if EMULATOR == "wine":
    STOPS.remove(signal.SIGBREAK)
# Only a process that shares a console can press a key there.
PRESS = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
kernel.GenerateConsoleCtrlEvent(["SIGINT", "SIGBREAK"].index(sys.argv[2]), 0)
"""

unix_only = unittest.skipIf(WINDOWS, "it needs the links, terminals or tools of Unix")
sees_peak = unittest.skipUnless(
    sys.platform == "linux" and not EMULATOR,
    "the peak size is read in Linux's unit, and must not be an emulator's",
)


def send(process, stop):
    """Sends one of the `STOPS` to what `ProgramTest.start` gave."""
    if WINDOWS:
        subprocess.run([sys.executable, "-c", PRESS, str(process.pid), stop.name])
    else:
        process.send_signal(stop)


def mutant(text, pairs, rng):
    """With one token changed to the other of its pair."""
    tokens = re.findall(r"\w+|[<>=!]=|//|\W", text)
    swaps = [(i, b) for i, token in enumerate(tokens) for a, b in pairs if token == a]
    swaps += [(i, a) for i, token in enumerate(tokens) for a, b in pairs if token == b]
    place, tokens[place] = rng.choice(swaps)
    return "".join(tokens)


class ProgramTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "examples", self.folder, dirs_exist_ok=True)

    def save(self, name, text):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def run_grundy(self, *words, stdin=""):
        return subprocess.run(
            [GRUNDY, *map(str, words)],
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        )

    def start(self, *words, **how):
        how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | how
        if WINDOWS:
            how["creationflags"] = subprocess.CREATE_NO_WINDOW
        else:
            how.setdefault("preexec_fn", lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
        process = self.enterContext(subprocess.Popen([GRUNDY, *words], cwd=self.folder, **how))
        self.addCleanup(process.kill)
        return process

    def text(self, *words, stdin=""):
        run = self.run_grundy(*words, stdin=stdin)
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout

    def answers(self, *words, stdin=""):
        return list(map(json.loads, self.text(*words, "--json", stdin=stdin).splitlines()))

    def answer(self, *words, stdin=""):
        (only,) = self.answers(*words, stdin=stdin)
        return only

    def refused(self, words, mention, status=2, stdin=""):
        with self.subTest(words=[str(word)[:60] for word in words]):
            run = self.run_grundy(*words, stdin=stdin)
            self.assertEqual((run.returncode, run.stdout), (status, ""), run.stderr)
            self.assertIn(mention, run.stderr)
