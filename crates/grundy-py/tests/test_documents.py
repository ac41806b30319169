"""Runs the `pycon` blocks of README.md and docs/, each page as one session."""

import doctest
import re
import shutil

from support import DASK_WORKS, ROOT, FolderTest

BLOCK = re.compile(r"^```pycon\n(.*?)^```", re.MULTILINE | re.DOTALL)


class Documents(FolderTest):
    def test_sessions_print_what_is_shown(self):
        shutil.copytree(ROOT / "examples", "examples")
        runner, said = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS), []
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
