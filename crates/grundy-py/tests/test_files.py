"""Which files the package replaces."""

import stat
from pathlib import Path

from support import FolderTest, unix_only

import grundy
from grundy import InputError

RULES = "def moves(n): return range(max(0, n - 3), n)"


class Files(FolderTest):
    def setUp(self):
        super().setUp()
        Path("rules.py").write_text(RULES)
        self.game = grundy.Game("rules.py")
        self.law, self.picture = self.game.law(), self.game.plot(range(9))

    @unix_only
    def test_rules_and_checkpoints_are_kept(self):
        self.game.table(range(9), checkpoint="kept.png")
        kept = Path("kept.png").read_bytes()
        Path("notes.py").write_text("pass")
        Path("link.svg").symlink_to("notes.py")
        self.refused(InputError, "an input", self.law.save, "rules.py")
        self.refused(InputError, "not a saved law", self.law.save, "notes.py")
        self.refused(InputError, "another format", self.picture.save, "link.svg")
        for thing in (self.law, self.picture):
            self.refused(InputError, "checkpoint", thing.save, "kept.png")
            self.refused(FileNotFoundError, "missing", thing.save, "missing/t.png")
        self.assertEqual(Path("rules.py").read_text(), RULES)
        self.assertEqual(Path("kept.png").read_bytes(), kept)

    @unix_only
    def test_a_file_is_replaced_in_one_step_and_keeps_its_mode(self):
        for thing, path in [(self.law, Path("t.law")), (self.picture, Path("t.svg"))]:
            thing.save(path)
            path.chmod(0o600)
            old = path.stat()
            thing.save(path)
            self.assertNotEqual(path.stat().st_ino, old.st_ino)
            self.assertEqual(
                (stat.S_IMODE(path.stat().st_mode), path.stat().st_size), (0o600, old.st_size)
            )
