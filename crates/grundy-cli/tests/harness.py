"""Runs the program named by $GRUNDY in a scratch folder that holds the examples."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
GRUNDY = str(Path(os.environ.get("GRUNDY", ROOT / "target/debug/grundy")).absolute())
PATIENCE = 120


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
