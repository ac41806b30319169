"""The published values in testdata/published.json that a quick test can reach."""

import json
import re
import unittest

from harness import ROOT, ProgramTest

PUBLISHED = json.loads((ROOT / "testdata/published.json").read_text())
LONGEST_PERIOD_TABLE = 5000

# For each named sequence: the words before its range, and how many of its values to check.
TABLES = {
    "grundys_game": (["grundys_game.py"], None),
    "subtract_a_square": ([ROOT / "bench/subtract_square.py"], None),
    "subtract_a_factorial": ([ROOT / "testdata/published/subtract_a_factorial.py"], None),
    "take_up_to_half": ([ROOT / "crates/grundy-games/src/games/take_half.py"], None),
    "turnips": ([ROOT / "testdata/published/turnips.py"], None),
    "cram 3xn": ([ROOT / "bench/cram.py", 3], 4),
    "cram 4xn": ([ROOT / "bench/cram.py", 4], 2),
    "node_kayles grid 3xn": ([ROOT / "testdata/published/node_kayles.py", 3], 6),
}
OUT_OF_REACH = {"cram 7xn"}


class Published(ProgramTest):
    def values(self, *words):
        values = self.answer("table", *words)["values"]
        return values[0] if isinstance(values[0], list) else values

    def computed(self, name, first, count):
        if name == "wythoff_antidiagonals":
            grid = self.answer("table", "wythoff.py", "0..12", "0..12")["values"]
            return [grid[a][total - a] for total in range(13) for a in range(total + 1)]
        if name == "cram 5xn":
            boards = [f"5,{n}" for n in range(first, 8)]
            answers = self.answers("solve", "cram.py", *boards, "--each")
            return [answer["nimber"] for answer in answers]
        if name == "node_kayles queens":
            rules = ROOT / "testdata/published/node_kayles.py"
            boards = [f"{n},{n}" for n in range(7)]
            answers = self.answers("solve", rules, *boards, "--each", "--set", "QUEENS=True")
            return [answer["nimber"] for answer in answers]
        words, reach = TABLES.get(name, (name.replace("misere", "--misere").split(), None))
        return self.values(*words, f"{first}..{first + (reach or count) - 1}")

    def test_sequences(self):
        for entry in PUBLISHED["sequences"]:
            name, values = entry["game"], entry["values"]
            if name in OUT_OF_REACH:
                continue
            with self.subTest(game=name):
                got = self.computed(name, entry["first"], len(values))
                if name.startswith("misere"):
                    values = ["PN"[value > 0] for value in values]
                self.assertEqual(got, values[: len(got)])

    def test_periods_hold_and_start_no_earlier(self):
        for entry in PUBLISHED["periods"]:
            start, period, saltus = entry["preperiod"], entry["period"], entry["saltus"]
            if (end := start + 3 * period + 100) > LONGEST_PERIOD_TABLE:
                continue
            with self.subTest(game=entry["game"]):
                g = self.values(entry["game"], f"0..{end}")
                breaks = [n for n in range(end - period) if g[n + period] != g[n] + saltus]
                self.assertEqual(max(breaks, default=-1) + 1, start)

    def test_totals_of_a_million_heaps(self):
        pattern = r"(0\.161), heaps (1\.\.1048576): zeros (\d+), max (\d+), sum (\d+)"
        game, heaps, *totals = re.search(pattern, json.dumps(PUBLISHED["facts"])).groups()
        summary = self.answer("table", game, heaps, "--summary")
        self.assertEqual([str(summary[key]) for key in ("zeros", "max", "sum")], totals)


if __name__ == "__main__":
    unittest.main()
