"""What the package's tests share."""

import contextlib
import functools
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
EMULATOR = os.environ.get("GRUNDY_EMULATOR")
PATIENCE = 960 if EMULATOR else 120
# Dask waits for ever for Wine's clock to tick as that of Windows does.
DASK_WORKS = EMULATOR != "wine"

unix_only = unittest.skipIf(sys.platform == "win32", "it needs the links, signals or tools of Unix")
needs_dask = unittest.skipUnless(DASK_WORKS, "Dask does not start under Wine")


def naive(moves):
    """The nimber of a tuple of arguments, with `moves` run by CPython."""

    @functools.cache
    def nimber(*position):
        seen = set()
        for move in moves(*position):
            total = 0
            for part in move if isinstance(move, list) else [move]:
                total ^= nimber(*part) if isinstance(part, tuple) else nimber(part)
            seen.add(total)
        return min(set(range(len(seen) + 1)) - seen)

    return nimber


class FolderTest(unittest.TestCase):
    """Runs in a scratch folder."""

    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(contextlib.chdir(self.folder))

    def python(self, *words, **options):
        options = {"capture_output": True, "text": True, "timeout": PATIENCE} | options
        return subprocess.run([sys.executable, *words], **options)

    def refused(self, kind, mention, function, *arguments, **keywords):
        with self.subTest(mention=mention), self.assertRaises(kind) as caught:
            function(*arguments, **keywords)
        with self.subTest(mention=mention):
            self.assertIn(mention, str(caught.exception))
