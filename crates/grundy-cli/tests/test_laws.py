"""`grundy law`, and `solve` at positions that only a law reaches."""

import json
import shutil
import unittest
from functools import reduce
from operator import xor

from harness import EMULATOR, ROOT, SLOWNESS, ProgramTest

CORPUS, GAMES = ROOT / "testdata/corpus", ROOT / "crates/grundy-games/src/games"
HUGE = 10**18


class LawTest(ProgramTest):
    def function(self, *words):
        """The law, as emitted Python."""
        scope = {}
        exec(self.text("law", *words, "--emit", "python"), scope)
        return scope.get("grundy") or scope["first_wins"]

    def report(self, *words, stdin=""):
        return json.loads(self.run_grundy("law", *words, "--json", stdin=stdin).stdout)


class Finding(LawTest):
    def test_each_finder(self):
        kayles = self.answer("law", "0.77")
        figures = [kayles[key] for key in ("kind", "status", "preperiod", "period", "saltus")]
        self.assertEqual(figures, ["period", "proved", 71, 12, 0])
        self.assertEqual(self.function("bash.py", "--over", "M=1..12")(HUGE, 6), HUGE % 7)
        self.assertEqual(self.function(GAMES / "take_half.py")(2**50 * 7 - 1), 3)
        self.assertEqual(self.function(GAMES / "staircase_nim.py")([HUGE, 5, 9]), HUGE ^ 9)
        self.assertEqual(self.answer("law", "wythoff.py", "--outcome")["kind"], "beatty")

    def test_a_law_reads_as_people_write_it(self):
        self.assertEqual(
            self.answer("law", "sub:1,2", "--outcome")["text"], "P exactly when n % 3 == 0"
        )
        self.save(
            "ruler.py",
            "def valid(n): return n\ndef moves(n): return [list(range(k, n)) for k in range(1, n + 1)]",
        )
        self.assertEqual(self.answer("law", "ruler.py")["text"], "g(n) = n & -n")

    def test_with_no_law_it_says_what_is_known(self):
        run = self.run_grundy("law", "grundys_game.py", "--time", 1)
        self.assertEqual(run.returncode, 1, run.stderr)
        for part in ["No law", "Tried: period", "largest nimber", "P-positions"]:
            self.assertIn(part, run.stdout)

    def test_a_period_that_ends_late_is_not_proved(self):
        factorials = ROOT / "testdata/published/subtract_a_factorial.py"
        for game, early, late, period in [("0.F6", 1800, 3000, 43), (factorials, 200, 6000, 25)]:
            law = self.report(game, f"0..{early}", "--time", 1)
            self.assertFalse(law["status"] == "proved" and law.get("period") == period)
            self.assertNotEqual(self.report(game, f"0..{late}", "--time", 1).get("period"), period)


class Solving(LawTest):
    def test_moves_are_found_by_an_unproved_law(self):
        heaps = (HUGE, 3, HUGE // 7, 12345, 999)
        stairs = ROOT / "testdata/laws/unproved/stairs.py"
        answer = self.answer("solve", stairs, ",".join(map(str, heaps)), "--unproved")
        self.assertEqual((answer["nimber"], answer["status"]), (reduce(xor, heaps[::2]), "checked"))
        self.assertEqual(reduce(xor, answer["moves"][0]["to"][0][::2]), 0)
        words = ["solve", stairs, ",".join(map(str, heaps)), "--proved", "--time", 10 * SLOWNESS]
        self.refused(words, "not proved", 3)

    def test_moves_are_found_by_a_recurrence(self):
        answer = self.answer("solve", GAMES / "euclid.py", f"{HUGE},12345", "--outcome")
        self.assertEqual(answer["moves"][0]["to"], [[12345, 18235]])

    def test_a_sum_takes_the_weakest_status(self):
        answer = self.answer("solve", "0.77", HUGE, "+", "bash.py", 7)
        self.assertEqual((answer["nimber"], answer["status"]), (1 ^ 3, "proved"))
        self.assertTrue(answer["moves"])

    def test_many_ints_that_move_in_step_are_searched(self):
        body = "return [p[1:], tuple(x - 1 for x in p if x > 1)] if p else []"
        self.save("edges.py", f"def moves(p):\n    {body}")
        row = [0] * 302
        for _ in range(200):
            for width in range(1, len(row)):
                row[width] = min({0, 1, 2} - {row[width], row[width - 1]})
        answer = self.answer("solve", "edges.py", ",".join(["301"] * 200), "--time=40")
        self.assertEqual((answer["nimber"], answer["status"]), (row[301], "computed"))

    @unittest.skipIf(EMULATOR == "qemu", "with more time, this search only plans more work")
    def test_a_one_way_guard_keeps_a_law_within_its_range(self):
        most = "math.gcd(n**17 + 9, (n + 1) ** 17 + 9)"
        self.save("late.py", f"import math\ndef moves(n): return range(max(0, n - {most}), n)")
        self.refused(["solve", "late.py", HUGE + 1, "--time", 2], "only one way", 3)

    def test_rules_that_change_for_long_tuples_get_no_answer(self):
        lower = "yield from (h[:i] + (k,) + h[i + 1 :] for i, x in enumerate(%s) for k in range(x))"
        both = "if len(h) > 12 and h[0] and h[1]: yield (h[0] - 1, h[1] - 1) + h[2:]"
        for body in [lower % "h[:20]", lower % "h" + f"\n    {both}"]:
            self.save("long.py", f"def moves(h):\n    {body}")
            heaps = ",".join(map(str, [HUGE, HUGE, *[0] * 21, 5]))
            self.refused(["solve", "long.py", heaps, "--time", 2], "", 3)


class Saving(LawTest):
    def test_a_saved_law_serves_its_own_game_alone(self):
        self.text("law", "bash.py", "--set", "M=4", "--save", "bash.law")
        use = ["solve", "bash.py", HUGE + 2, "--law", "bash.law"]
        answer = self.answer(*use, "--set", "M=4")
        self.assertEqual((answer["nimber"], answer["status"]), (2, "proved"))
        self.refused([*use, "--set", "M=5"], "M=4")
        self.refused([*use, "--set", "M=4", "--misere"], "normal play")
        self.refused(["solve", "sub:1,2", HUGE, "--law", "bash.law"], "other rules")
        saved = (self.folder / "bash.law").read_text()
        for damaged, mention in [
            (saved.replace('"length":5', '"length":4'), "checksum"),
            (saved.replace('"version":2', '"version":9'), "version 9"),
            (saved[:-30], "not a saved law"),
        ]:
            self.save("bash.law", damaged)
            self.refused([*use, "--set", "M=4"], mention)

    def test_a_law_over_a_constant_serves_each_value(self):
        self.text("law", "bash.py", "--over", "M=1..12", "--save", "bash.law")
        answer = self.answer(
            "solve", "bash.py", HUGE, "--law", "bash.law", "--set", "M=6", "--unproved"
        )
        self.assertEqual(
            (answer["nimber"], answer["moves"][0]["to"]), (HUGE % 7, [HUGE - HUGE % 7])
        )

    def test_laws_of_format_1_are_read(self):
        shutil.copytree(ROOT / "testdata/laws/saved-1", self.folder, dirs_exist_ok=True)
        for game, position, outcome, status in [
            ("0.77", HUGE, "N", "proved"),
            ("beatty.py", "1618033988749894848,2618033988749894848", "P", "proved"),
            ("automaton.py", 2**59 + 2**57, "P", "proved"),
            ("fold.py", f"{HUGE},7,{HUGE},5,3,2,3", "P", "proved"),
            ("recurrence.py", f"{HUGE},5", "N", "proved"),
        ]:
            with self.subTest(game=game):
                law = "period.law" if game == "0.77" else game.replace(".py", ".law")
                words = ["solve", game, position, "--law", law, "--moves=0"]
                # Jumps would settle the outcome of the last game, with no law.
                words += ["--outcome"] * (game != "recurrence.py")
                answer = self.answer(*words, "--unproved")
                self.assertEqual((answer["outcome"], answer["status"]), (outcome, status))


class Values(LawTest):
    def test_a_sequence_as_people_save_it(self):
        values = [[0, 1, 0, 1, 2, 3, 2][n % 7] for n in range(100)]
        rows = [values[start : start + 12] for start in range(0, 100, 12)]
        for name, text in {
            "line.txt": " ".join(map(str, values)),
            "list.txt": f"{values}\n",
            "oeis.txt": ",\n".join(", ".join(map(str, row)) for row in rows) + ", ...",
            "wrapped.txt": "\n".join(" ".join(map(str, row)) for row in rows),
            "column.txt": "\ufeffMy nimbers\r\n\r\n" + "\r\n".join(map(str, values)),
            "b.txt": "# A000000\n" + "".join(f"{n} {value}\n" for n, value in enumerate(values)),
            "ours.txt": self.text("table", "sub:1,3,4", "0..99", "--wrap", 12),
            "spare.csv": "n,,g,\n" + "".join(f"{n},,{v},\n" for n, v in enumerate(values)),
            "dict.txt": str(dict(enumerate(values))),
            "printed.txt": "".join(f"sg[{n}] = {value}\n" for n, value in enumerate(values)),
            "ours.csv": self.text("table", "sub:1,3,4", "0..99", "--format", "csv"),
            "sheet.csv": '"n";"g(n)"\n' + "".join(f'"{n}";"{v}"\n' for n, v in enumerate(values)),
        }.items():
            with self.subTest(name=name):
                self.save(name, text)
                law = self.answer("law", "--values", name)
                self.assertEqual(
                    (law["period"], law["status"], law["checked"]), (7, "checked", [[0, 99]])
                )

    def test_positions_count_from_the_first_given(self):
        self.save("b.txt", "".join(f"{n}\t{'PNN'[n % 3]}\n" for n in range(1, 60)))
        self.assertEqual(
            self.answer("law", "--values", "b.txt")["text"], "P exactly when n % 3 == 0"
        )

    def test_a_grid_with_and_without_headings(self):
        sides = range(1, 33)
        self.save(
            "headed.csv",
            "a/b,"
            + ",".join(map(str, sides))
            + "\n"
            + "".join(f"{a}," + ",".join(str(a ^ b) for b in sides) + "\n" for a in sides),
        )
        self.save(
            "bare.csv", "".join(",".join(str(a ^ b) for b in range(32)) + "\n" for a in range(32))
        )
        self.save(
            "long.csv", "a,b,g\n" + "".join(f"{a},{b},{a ^ b}\n" for a in sides for b in sides)
        )
        for name in ["headed.csv", "bare.csv", "long.csv"]:
            self.assertEqual(self.answer("law", "--values", name)["text"], "g(a, b) = a ^ b")

    def test_our_own_tables_with_blanks(self):
        rules = "def valid(a, b): return a < b\ndef moves(a, b): return [(k, b) for k in range(a + 1, b)]"
        self.save("gap.py", rules)
        for form in ["text", "csv"]:
            self.save("gap.txt", self.text("table", "gap.py", "0..30", "0..30", "--format", form))
            self.assertEqual(self.function("--values", "gap.txt")(5, HUGE), HUGE - 6)

    def test_a_slip_is_shown(self):
        for text, mention in [
            ("", "no row"),
            ("0 1 2\n0 x 2\n", ":2:3"),
            ("0 1 2 0 1 2 O 1 2\n0 1 2 0 1 2 0 1 2", ":1:13"),
            ("n,g\nNaN,0\n1,1\n2,0\n", ":2:1"),
            ("n,g\n0,#REF!\n1,1\n2,0\n", ":2:3"),
            ("0 1 -2 3", "from 0"),
            ("0 0\n1 1\n2 0\n3 1\n4 0\n4 1\n", "must go up"),
            ("0 0\n1 1\n2\n3 1\n", "1 cell,"),
            (f"0 0\n1 1\n{10**15} 0\n", "2^26"),
        ]:
            self.save("bad.txt", text)
            self.refused(["law", "--values", "bad.txt"], mention)


if __name__ == "__main__":
    unittest.main()
