"""Runs what the READMEs and docs/ show.

In a `console` block, each line that starts with `$ ` is run, and must print the lines under it, of
which `...` stands for any number. A block opened as `python NAME` must equal that file, or is saved
under that name if there is none.
"""

import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import EMULATOR, GRUNDY, PATIENCE, ROOT, ProgramTest, unix_only

BLOCK = re.compile(r"^```(\w+) *(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").glob("*.md"))]
# Cargo has built the program already.
BUILD_AND_RUN = "cargo run -q --release --"


class Documents(ProgramTest):
    @unix_only
    def test_commands_print_what_is_shown(self):
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        commands = 0
        for page in PAGES:
            for language, name, body in BLOCK.findall(page.read_text()):
                if name and (ROOT / name).exists():
                    self.assertEqual(body, (ROOT / name).read_text(), page.name)
                elif name:
                    self.save(name, body)
                for command, shown in COMMAND.findall(body) if language == "console" else []:
                    commands += 1
                    with self.subTest(page=page.name, command=command):
                        self.compare(command.replace(BUILD_AND_RUN, "grundy"), shown)
        self.assertGreater(commands, 10)

    def compare(self, command, shown):
        if EMULATOR and "--time" in command:
            self.skipTest("what it prints depends on how far it gets")
        printed = subprocess.run(
            ["bash", "-c", command],
            cwd=self.folder,
            env=os.environ | {"PATH": f"{Path(GRUNDY).parent}{os.pathsep}{os.environ['PATH']}"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=PATIENCE,
        ).stdout
        lines = shown.splitlines(keepends=True)
        pattern = "".join("(?:.*\n)*" if line == "...\n" else re.escape(line) for line in lines)
        if not re.fullmatch(pattern, printed):
            self.assertEqual(printed, shown)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text()))
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_the_translated_tutorial_has_the_same_blocks(self):
        english, chinese = (ROOT / "docs" / name for name in ["tutorial.md", "tutorial.zh-CN.md"])
        self.assertEqual(BLOCK.findall(chinese.read_text()), BLOCK.findall(english.read_text()))


if __name__ == "__main__":
    unittest.main()
