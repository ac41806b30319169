"""Runs the `pycon` blocks of README.md and docs/, each page as one session."""

import doctest
import re
import shutil
import sys

from support import DASK_WORKS, ROOT, FolderTest

BLOCK = re.compile(r"^```pycon\n(.*?)^```", re.MULTILINE | re.DOTALL)


class Checker(doctest.OutputChecker):
    def check_output(self, want, got, flags):
        # NumPy 1 shows this on Windows, where its own ints have 32 bits.
        if sys.platform == "win32":
            got = got.replace(", dtype=int64", "")
        return super().check_output(want, got, flags)


class Documents(FolderTest):
    def test_sessions_print_what_is_shown(self):
        shutil.copytree(ROOT / "examples", "examples")
        runner = doctest.DocTestRunner(Checker(), verbose=False, optionflags=doctest.ELLIPSIS)
        said = []
        for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
            session = "\n".join(BLOCK.findall(page.read_text()))
            if not DASK_WORKS:
                session = session.partition(">>> from distributed")[0]
            runner.run(
                doctest.DocTestParser().get_doctest(session, {}, page.name, None, 0),
                out=said.append,
            )
        self.assertFalse(said, "".join(said))
        self.assertGreater(runner.tries, 10)
