"""`grundy survey`."""

import csv
import json
import os
import subprocess
import unittest
import zlib
from itertools import combinations

from harness import GRUNDY, LITTLE_MEMORY, PATIENCE, ROOT, SLOWNESS, ProgramTest, sees_peak

PUBLISHED = json.loads((ROOT / "testdata/published.json").read_text())["periods"]
OCTAL = "survey 0.{a}{b}{c} 0..1200 --over a=0,1 b=0..5 c=1,2,5 --budget 600".split()
SETS = "survey sub:{a},{b},{c} 0..400 --over a=1..6 --over b=1..6 c=1..6 --increasing".split()


def subtraction(takes, count):
    values = []
    for n in range(count):
        seen = {values[n - take] for take in takes if take <= n}
        values.append(min(set(range(len(takes) + 1)) - seen))
    return values


class Rows(ProgramTest):
    def test_codes_agree_with_published_periods_on_any_threads(self):
        rows = self.answers(*OCTAL, "--threads", 1)
        self.assertEqual(self.answers(*OCTAL, "--threads", 2), rows)
        self.assertEqual({json.dumps(row["checked"]) for row in rows}, {"[[0, 1200]]"})
        self.assertIn(None, [row["kind"] for row in rows])
        found = {row["game"]: row for row in rows}
        known = [entry for entry in PUBLISHED if entry["game"] in found]
        self.assertGreater(len(known), 10)
        for entry in known:
            row, keys = found[entry["game"]], ("game", "preperiod", "period", "saltus")
            self.assertEqual([row[key] for key in keys], [entry[key] for key in keys])
            self.assertEqual(row["status"], "proved")

    def test_increasing_sets_against_the_definition(self):
        rows = self.answers(*SETS)
        sets = list(combinations(range(1, 7), 3))
        self.assertEqual([tuple(row["over"].values()) for row in rows], sets)
        for row, takes in zip(rows, sets):
            g, period = subtraction(takes, 1000), row["period"]
            breaks = [n for n in range(900) if g[n] != g[n + period]]
            self.assertEqual(max(breaks, default=-1) + 1, row["preperiod"], takes)

    def test_digits_past_nine_and_whole_sets(self):
        rows = self.answers("survey", "0.3{a}", "0..300", "--over", "a=15")
        self.assertEqual([(row["game"], row["period"]) for row in rows], [("0.3F", 6)])
        rows = self.answers("survey", "sub:{s}", "0..99", "--over", "s=set:1..2")
        self.assertEqual([row["period"] for row in rows], [None, 2, 4, 3])
        self.assertTrue(rows[0]["error"])

    def test_a_range_too_short_for_a_theorem_proves_nothing(self):
        for last, status in [(150, None), (400, "proved")]:
            row = self.answer("survey", "0.7{a}", f"0..{last}", "--over", "a=7")
            self.assertEqual((row["status"], row["checked"]), (status, [[0, last]]))

    def test_laws_that_are_no_periods(self):
        self.save(
            "rook.py",
            "K = 0\ndef moves(a, b):\n    yield from ((x, b) for x in range(a))\n    yield from ((a, y) for y in range(b) if K)",
        )
        rows = self.answers("survey", "rook.py", "0..63", "0..63", "--over", "K=1")
        self.assertEqual(
            [(row["status"], row["text"]) for row in rows], [("checked", "g(a, b) = a ^ b")]
        )
        row = self.answer("survey", "rook.py", "0..63", "0..63", "--over", "K=1", "--proved")
        self.assertIn("not proved", row["error"])

    def test_with_no_range_it_searches(self):
        rows = self.answers("survey", "bash.py", "--over", "M=2,5", "--misere")
        self.assertEqual(
            [(row["status"], row["period"]) for row in rows], [("proved", 3), ("proved", 6)]
        )

    def test_a_failure_is_its_row(self):
        self.save(
            "odd.py",
            """K = 1
def moves(n):
    while K == 2: pass
    yield from [n + 1] if K == 3 else range(max(0, n - 4 // K), n)
""",
        )
        words = ["survey", "odd.py", "0..99", "--over"]
        rows = self.answers(*words, "K=0,3,4", "--memory", LITTLE_MEMORY)
        self.assertRegex(rows[0]["error"], "^odd.py:4:.*zero")
        self.assertEqual([row["error"] for row in rows[1:]], ["odd.py:4:16: out of memory", None])
        self.assertEqual(rows[2]["period"], 2)
        self.assertEqual(self.text(*words, "K=2", "--budget", 0.3), "K=2  failed   out of time\n")
        self.refused([*words, "K=2", "--time", 0.3], "out of time", status=3)

    @sees_peak
    def test_memory_holds_across_games(self):
        def peak(values):
            words = ["survey", "hungry.py", "0..99", "--over", values, "--memory", "40M", "--json"]
            with subprocess.Popen([GRUNDY, *words], cwd=self.folder, stdout=subprocess.PIPE) as run:
                periods = [json.loads(line)["period"] for line in run.stdout]
                return periods, os.wait4(run.pid, 0)[2].ru_maxrss

        self.save(
            "hungry.py",
            """K = 0
def moves(n):
    kept = []
    while K % 4 == 1: kept.append((str(len(kept)), [K]))
    return [n + 1] if K % 4 == 3 else range(max(0, n - 3), n)
""",
        )
        (_, one), (periods, many) = peak("K=1"), peak("K=1..16")
        self.assertEqual(periods, [None, 4] * 8)
        self.assertLess(many, 2 * one)

    def test_columns_have_distinct_names(self):
        over = ["--over", "status=1", "game=2", "a=3"]
        text = self.text("survey", "sub:{status},{game},{a}", "0..99", *over, "--format", "csv")
        (row,) = csv.DictReader(text.splitlines())
        cells = [row[name] for name in ("game", "status", "over.status", "over.game", "a")]
        self.assertEqual(cells, ["sub:1,2,3", "proved", "1", "2", "3"])

    def test_text_stays_text_in_csv(self):
        self.save(
            "=1+1.py", "K = ''\ndef moves(n):\n    assert K != 'x', '=1+1'\n    return range(n % 2)"
        )
        self.text("survey", "=1+1.py", "0..99", "--over", "K='=1+1','x',-1", "--out", "rows.csv")
        with open(self.folder / "rows.csv", newline="") as file:
            rows = list(csv.DictReader(file))
        self.assertEqual([row["K"] for row in rows], ["'=1+1'", "'x'", "-1"])
        self.assertEqual({row["game"] for row in rows}, {"'=1+1.py"})
        self.assertEqual([row["checked"] for row in rows], ["0..99", "", "0..99"])
        self.assertFalse([text for row in rows for text in row.values() if text.startswith("=")])

    def test_bad_input(self):
        for line, mention in [
            ("0.{a}", "--over"),
            ("0.{a}{b} --over a=1", "has no values"),
            ("0.{a} --over a=1 b=1", "no `{b}`"),
            ("0.{a} --over a=1 a=2", "twice"),
            ("0.{a} --over a=16", "cannot be 16"),
            ("0.{a} --over a=1 --set K=1", "no constants"),
            ("0.{a} 0..9 0..9 --over a=1", "range"),
            ("0.{a} seq:1..3:0..3 --over a=1", "ranges of integers"),
            ("x{a} --over a=1", "not a code"),
            ("0.77 --over a=1", "template"),
            ("bash.py --over K=1", "it has M"),
            ("bash.py --over M=HT --increasing", "only integers"),
            ("sub:{a} --over a=1..10^30", "too many"),
            ("sub:{a},{b} --over a=1..10^4 b=1..10^4", "too many"),
            ("sub:{a},{b} --over a=5 b=1..5 --increasing", "no game"),
            ("0.{a} --over a=1 --json --format csv", "disagree"),
            ("0.{a} --over a=1 --out rows.png", "the ending `.png`"),
            ("0.{a} --over a=1 --checkpoint .", "plain file"),
            ("0.{a} --over a=1 --checkpoint same --out same", "replace the checkpoint"),
        ]:
            self.refused(["survey", *line.split()], mention)


class Checkpoints(ProgramTest):
    def members(self):
        return [
            int(line.split()[1]) for line in (self.folder / "kept").read_text().splitlines()[1:]
        ]

    def test_a_kill_loses_and_repeats_nothing(self):
        # Standard error is a pipe that nobody reads, so the last game blocks until it is killed.
        self.save(
            "loud.py",
            "M = 1\nprint('.' * (M // 9) * 200000)\ndef moves(n): return range(max(0, n - M), n)",
        )
        words = ["survey", "loud.py", "0..99", "--over", "M=1..9", "--threads", "1"]
        kept = self.folder / "kept"
        run = self.start(*words, "--checkpoint", kept)
        for _ in range(8):
            self.assertIn(b"period", run.stdout.readline())
        self.refused([*words, "--checkpoint", kept], "in use")
        run.kill()
        run.wait(PATIENCE)
        self.assertEqual(self.members(), list(range(8)))
        self.assertEqual(self.text(*words, "--checkpoint", kept), self.text(*words))
        self.assertEqual(self.members(), list(range(9)))

    def test_version_1_is_read(self):
        sample = (ROOT / "testdata/surveys/checkpoint-1.survey").read_bytes()
        self.save("kept", sample)
        words = ["survey", "sub:2,{b},7", "0..200", "--over", "b=0,4,5", "--checkpoint", "kept"]
        self.assertEqual([row["period"] for row in self.answers(*words)], [None, 3, 22])
        self.assertTrue((self.folder / "kept").read_bytes().startswith(sample))
        self.assertEqual(self.members(), [0, 1, 2])

    def test_a_file_cut_anywhere_is_finished(self):
        rows = self.text(*SETS, "--checkpoint", "kept")
        whole = (self.folder / "kept").read_bytes()
        for cut in (0, 9, whole.index(b"\n"), len(whole) // 2, len(whole) - 1, len(whole)):
            self.save("kept", whole[:cut])
            self.assertEqual(self.text(*SETS, "--checkpoint", "kept"), rows)
            self.assertEqual(sorted(self.members()), list(range(20)))

    def test_line_ends_may_change(self):
        rows = self.text(*SETS, "--checkpoint", "kept")
        whole = (self.folder / "kept").read_bytes()
        self.save("kept", whole.replace(b"\n", b" \r\n") + b"\r\n")
        self.assertEqual(self.text(*SETS, "--checkpoint", "kept"), rows)
        self.assertEqual(sorted(self.members()), list(range(20)))

    def test_a_file_of_anything_else_is_left_alone(self):
        words = ["survey", "bash.py", "0..99", "--over", "M=1..3", "--checkpoint", "kept"]
        self.text(*words)
        whole = (self.folder / "kept").read_text()
        for more in (["--misere"], ["--outcome"]):
            self.refused([*words, *more], "other games")
        for text, mention in [
            (whole.replace('"period":3', '"period":5'), "damaged"),
            (whole.replace('"version":1', '"version":2'), "later version"),
            ("notes", "not the checkpoint"),
        ]:
            self.save("kept", text)
            self.refused(words, mention)
            self.assertEqual((self.folder / "kept").read_text(), text)
        self.save("kept", whole)
        self.save("bash.py", "M = 1\ndef moves(n): return range(n // M)")
        self.refused(words, "other games")

    def test_more_time_retries_only_what_it_may_improve(self):
        slow = "M = 1\ndef moves(n):\n    while M == 2:\n        pass\n    return range(max(0, n - M), n)\n"
        self.save("slow.py", slow)
        words = ["survey", "slow.py", "0..99", "--over", "M=1..2", "--checkpoint", "kept"]
        rows = self.answers(*words, f"--budget={0.5 * SLOWNESS}")
        self.assertEqual([row["period"] for row in rows], [2, None])
        # Marked rows show which are read back and which are found again.
        head, *entries = (self.folder / "kept").read_text().splitlines()
        entries = [entry[9:].replace('"warning":null', '"warning":"old"') for entry in entries]
        lines = [head, *(f"{zlib.crc32(entry.encode()):08x} {entry}" for entry in entries)]
        self.save("kept", "\n".join(lines) + "\n")
        for budget, warnings in [(0.4, ["old", "old"]), (0.6, ["old", None]), (0.6, ["old", None])]:
            rows = self.answers(*words, f"--budget={budget * SLOWNESS}")
            self.assertEqual([row["warning"] for row in rows], warnings)


if __name__ == "__main__":
    unittest.main()
