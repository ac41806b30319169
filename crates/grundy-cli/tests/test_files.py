"""Which files the program replaces, and how."""

import os
import stat
import subprocess
import unittest

from harness import GRUNDY, PATIENCE, WINDOWS, ProgramTest, unix_only

TABLE = ["table", "bash.py", "0..9"]
SURVEY = ["survey", "bash.py", "0..50", "--over", "M=1..2"]
LAW = ["law", "bash.py"]


class Files(ProgramTest):
    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def kept(self, words, mention):
        before = self.contents()
        self.refused(words, mention)
        self.assertEqual(self.contents(), before)

    def alias(self, name):
        """Another name for a file, which need not exist. On Windows a link takes a privilege."""
        if WINDOWS:
            return name.upper()
        (self.folder / "link").symlink_to(name)
        return "link"

    def test_no_input_is_replaced_under_any_name(self):
        self.save("g.txt", "1 2\n2 3\n")
        os.link(self.folder / "g.txt", self.folder / "hard")
        for name in ["g.txt", "./g.txt", self.folder / "g.txt", self.alias("g.txt"), "hard"]:
            self.kept(["table", "graph:g.txt", "1..3", "--out", name], "an input")
            self.kept(["table", f"graph:{name}", "1..3", "--out", "g.txt"], "an input")
        self.kept(["table", "graph:g.txt", "1..3", "--out", "g.txt/"], "cannot write")
        edges = ["--set", "EDGES=@g.txt"]
        self.kept(["table", "dag-tokens", "1..3", *edges, "--out", "g.txt"], "an input")
        self.kept([*LAW, "--save", "bash.py"], "an input")
        self.kept([*SURVEY, "--format", "csv", "--out", "bash.py"], "an input")

    def test_standard_input_is_an_input(self):
        self.save("g.txt", "1 2\n")
        with open(self.folder / "g.txt") as file:
            words = [GRUNDY, *TABLE, "--out", "g.txt"]
            run = subprocess.run(
                words, cwd=self.folder, stdin=file, capture_output=True, timeout=PATIENCE
            )
        self.assertEqual((run.returncode, (self.folder / "g.txt").read_text()), (2, "1 2\n"))

    def test_no_checkpoint_is_replaced(self):
        self.text(*TABLE, "--checkpoint", "table.txt")
        self.text(*SURVEY, "--checkpoint", "survey.json")
        for name in ["table.txt", "survey.json"]:
            for words in [[*TABLE, "--out"], [*SURVEY, "--out"], [*LAW, "--save"]]:
                self.kept([*words, name], "checkpoint")
        alias = self.alias("new")
        for words in [TABLE, SURVEY]:
            self.kept([*words, "--checkpoint", "new", "--out", alias], "the checkpoint")

    def test_walnut_replaces_only_its_own_files(self):
        words = ["law", "wythoff.py", "--outcome", "--walnut"]
        self.text(*words, "w")
        self.text(*words, "w")
        script = self.folder / "w/Command Files/grundy.txt"
        self.kept(["law", "--values", script, "--walnut", "w"], "an input")
        script.unlink()
        (script.hardlink_to if WINDOWS else script.symlink_to)(self.folder / "wythoff.py")
        self.kept([*words, "w"], "an input")
        self.kept([*words, "bash.py"], "cannot write")

    def test_save_replaces_only_a_law_or_an_empty_file(self):
        self.save("notes.law", "notes")
        for name in ["notes.law", "wythoff.py"]:
            self.kept([*LAW, "--save", name], "not a saved law")
        self.save("law.json", "")
        for most in (3, 4):
            self.text(*LAW, "--set", f"M={most}", "--save", "law.json")
            self.assertIn(f"n % {most + 1}", (self.folder / "law.json").read_text())
        self.kept([*TABLE, "--out", "law.json"], "a saved law")

    def test_out_replaces_no_file_of_another_format(self):
        csv = ["--format", "csv", "--out"]
        for name in ["a.py", "a.law", "a.cpp", "a.PNG", "a.json"]:
            self.save(name, "old")
            for words in [TABLE, SURVEY]:
                self.kept([*words, *csv, name], "another format")
        if not WINDOWS:
            (self.folder / "link.csv").symlink_to("a.py")
            self.kept([*TABLE, "--out", "link.csv"], "another format")
        for name in ["a.csv", "a.txt", "a.dat", "a", "a-0.77"]:
            self.save(name, "old")
            self.text(*TABLE, *csv, name)
            self.assertTrue((self.folder / name).read_text().startswith("n,nimber"))

    @unix_only
    def test_every_save_keeps_the_mode_and_leaves_no_draft(self):
        for index, words in enumerate(
            [[*LAW, "--save"], [*SURVEY, "--out"], [*SURVEY, "--checkpoint"]]
        ):
            self.text(*words, f"file{index}")
            (self.folder / f"file{index}").chmod(0o600)
            self.text(*words, f"file{index}")
        self.text(*TABLE, "--checkpoint", "file3")
        (self.folder / "file3").chmod(0o600)
        self.text("table", "bash.py", "0..999", "--checkpoint", "file3")
        modes = [stat.S_IMODE(path.stat().st_mode) for path in self.folder.glob("file?")]
        self.assertEqual((modes, list(self.folder.glob(".*"))), ([0o600] * 4, []))

    @unix_only
    def test_a_link_to_a_new_file_stays_a_link(self):
        for flag in ["--out", "--checkpoint"]:
            (self.folder / flag[2:]).symlink_to(f"new{flag}")
            self.text(*TABLE, flag, flag[2:])
            self.assertTrue((self.folder / f"new{flag}").is_file())


if __name__ == "__main__":
    unittest.main()
