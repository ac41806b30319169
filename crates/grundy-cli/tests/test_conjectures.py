"""An unproved law gives a conjecture and never the answer; a false one should not give even that."""

import json
import subprocess
import unittest

from harness import ROOT, SLOWNESS, ProgramTest, unix_only

GAMES = ROOT / "crates/grundy-games/src/games"
HUGE = 10**18
# A short tuple would be proved, as so many ints.
STAIRS = f"{HUGE},3,{HUGE // 7},5,0,9,0"
# No prover reads a function that calls itself, so this law of n % 4 stays unproved.
UNPROVED = """
def down(n, steps):
    return [n - 1, *down(n - 1, steps - 1)] if n and steps else []
def moves(n):
    return sorted(set(down(n, 3)), key=str)
"""
FACTORIALS = """
def moves(n):
    yield from range(max(0, n - 12), n)
    f = i = 1
    while f < n:
        i += 1
        f *= i
    if f == n:
        yield 0
"""
PAIRS = """
def moves(heaps):
    for i, heap in enumerate(heaps):
        yield from (heaps[:i] + (left,) + heaps[i + 1 :] for left in range(heap))
    if sum(heap > 0 for heap in heaps) % 14 == 13:
        yield tuple(max(heap - 1, 0) for heap in heaps)
"""


class ConjectureTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.save("unproved.py", UNPROVED)

    def unsettled(self, *words, stdin=""):
        run = self.run_grundy(*words, stdin=stdin)
        self.assertEqual(run.returncode, 3, run.stderr)
        return run.stdout

    def function(self, *words):
        scope = {}
        exec(self.text("law", *words, "--emit", "python"), scope)
        return scope.get("grundy") or scope["first_wins"]


class Conjectures(ConjectureTest):
    def test_json_has_no_answer_beside_a_conjecture(self):
        found = json.loads(self.unsettled("solve", "unproved.py", HUGE + 3, "--json"))
        self.assertEqual([found[key] for key in ("outcome", "nimber", "status")], [None] * 3)
        guess = found["conjecture"]
        self.assertEqual((guess["outcome"], guess["nimber"]), ("N", 3))
        self.assertEqual((guess["moves"][0]["to"], guess["law"]), ([HUGE], "g(n) = n % 4"))
        self.assertEqual(guess["checked"][0][0], 0)
        self.assertIn("all 3 moves", guess["test"])

    def test_text_says_so_first(self):
        lines = self.unsettled("solve", "unproved.py", HUGE).splitlines()
        self.assertTrue(lines[0].startswith("Not settled"))
        self.assertEqual(lines[1], "The player to move loses. The nimber is 0.")
        self.assertIn("Law: g(n) = n % 4", lines)

    def test_unproved_takes_it_and_proved_seeks_none(self):
        words = ["solve", "unproved.py", HUGE + 2]
        answer = self.answer(*words, "--unproved")
        self.assertEqual((answer["nimber"], answer["status"]), (2, "checked"))
        self.assertNotIn("conjecture", answer)
        self.refused([*words, "--proved", "--json", f"--time={3 * SLOWNESS}"], "not proved", 3)
        self.refused([*words, "--proved", "--unproved"], "cannot be used with")

    def test_a_saved_law_is_no_surer(self):
        self.text("law", "unproved.py", "--save", "u.law")
        words = ["solve", "unproved.py", HUGE + 1, "--law", "u.law", "--json"]
        self.assertEqual(json.loads(self.unsettled(*words))["conjecture"]["nimber"], 1)
        near = self.answer("solve", "unproved.py", 200_001, "--law", "u.law")
        self.assertEqual((near["nimber"], near["status"]), (1, "computed"))

    def test_one_unproved_part_unsettles_a_sum(self):
        words = ["solve", "0.77", HUGE, "+", "unproved.py", HUGE + 2, "--json"]
        self.assertEqual(json.loads(self.unsettled(*words))["conjecture"]["nimber"], 1 ^ 2)

    def test_each_line_stands_alone(self):
        words = ["solve", "unproved.py", 5, HUGE, 8, "--each"]
        lines = [json.loads(line) for line in self.unsettled(*words, "--json").splitlines()]
        self.assertEqual([line["nimber"] for line in lines], [1, None, 0])
        self.assertEqual(lines[1]["conjecture"]["nimber"], 0)
        self.assertIn(f"{HUGE}: not settled; conjecture: loss", self.unsettled(*words))

    def test_each_position_has_a_line_when_time_runs_out(self):
        positions = "".join(f"{10**7 + n}\n" for n in range(20_000))
        words = ["solve", "grundys_game.py", "-", "--each", "--time=2"]
        self.assertEqual(len(self.unsettled(*words, stdin=positions).splitlines()), 20_000)

    def test_a_summary(self):
        words = ["table", "unproved.py", f"1..{HUGE}", "--summary"]
        found = json.loads(self.unsettled(*words, "--json"))
        self.assertEqual((found["zeros"], found["status"]), (None, None))
        self.assertEqual(found["conjecture"]["zeros"], HUGE // 4)
        self.assertTrue(self.unsettled(*words).startswith("Not settled"))
        self.refused([*words, "--format=csv"], "not settled", 3)
        self.assertEqual(self.answer(*words, "--unproved")["zeros"], HUGE // 4)

    def test_play(self):
        self.refused(["play", "unproved.py", HUGE + 1], "not settled", 3)
        said = self.text("play", "unproved.py", HUGE + 1, "--second", "--unproved")
        self.assertIn(f"grundy: {HUGE + 1} to {HUGE}", said)

    def test_a_win_is_tested_even_if_no_move_is_asked_for(self):
        words = ["solve", ROOT / "testdata/laws/unproved/stairs.py", STAIRS, "--moves=0", "--json"]
        guess = json.loads(self.unsettled(*words))["conjecture"]
        self.assertEqual((guess["nimber"], guess["moves"]), (HUGE ^ HUGE // 7, []))
        self.assertRegex(guess["test"], r"a sample of \d+ moves\.$")


class FalseLaws(ConjectureTest):
    def has_no_conjecture(self, rules, position, mention, *flags):
        self.save("decoy.py", rules)
        time = 6 * SLOWNESS if mention else 6
        self.refused(["solve", "decoy.py", position, "--json", "--time", time, *flags], mention, 3)

    def test_a_win_that_the_law_leaves_no_move_for(self):
        # No model holds `repr`, so no exact jump settles this.
        self.has_no_conjecture(
            "def moves(n): return range(len(repr(n)), n)", 10**10, "", "--outcome"
        )

    def test_a_row_is_not_extended_from_short_of_its_fixed_argument(self):
        # No prover reads `repr`.
        rules = "def moves(a, b): return [(0, b)] * (a > 0) + [(1, b)] * (a // int(repr(b)))"
        self.save("row.py", rules)
        run = self.run_grundy("law", "row.py", "0..2000", 10**12, "--outcome", "--time=2")
        self.assertIn("a fixed argument is past most of where", run.stderr + run.stdout)

    def test_a_law_that_only_small_values_bear_out(self):
        # One breaks where a winning move leads, and the other where an int argument is larger.
        for name in ("arc134e_modulo_nim", "cf1823e_removing_graph"):
            rules = ROOT / f"testdata/laws/fresh/{name}.py"
            cases = json.loads(rules.with_suffix(".json").read_text())["large"]
            losses = "".join(f"{position}\n" for position, outcome in cases if outcome == "P")
            flags = "--each", "--outcome", "--moves=0", "--json", "--time=8"
            run = self.run_grundy("solve", rules, "-", *flags, stdin=losses)
            self.assertIn(run.returncode, (0, 3), run.stderr)
            for answer in map(json.loads, run.stdout.splitlines()):
                self.assertNotEqual((answer.get("conjecture") or answer).get("outcome"), "N", name)

    def test_a_law_that_fails_only_at_the_position_asked(self):
        # It is won from 17 up to 2^79, which is past all the probes. `str` keeps jumps out.
        rules = "def moves(n): return range(int(str(n)).bit_length() // 5 + (n > 15), n)"
        self.has_no_conjecture(rules, 2**79, f"fails the mex rule at {2**79}", "--outcome")

    def test_a_test_that_comes_true_ever_more_rarely(self):
        self.has_no_conjecture(FACTORIALS, 6227020801, "ever more rarely")

    def test_a_test_that_comes_true_only_at_a_product(self):
        rules = "def moves(n): return range(max(0, n - 1 - (n % 1009 == 0 and n % 99991 == 0)), n)"
        self.has_no_conjecture(rules, 1009 * 99991 * 10**9, "")

    def test_a_tuple_longer_than_a_number_in_the_rules(self):
        self.has_no_conjecture(PAIRS, ",".join([str(HUGE)] * 14), "")

    def test_the_best_guess_names_its_first_failure(self):
        self.save("length.py", "def moves(n): return range(len(str(n)), n)")
        run = self.run_grundy("law", "length.py", "--outcome", "--time", 4 * SLOWNESS)
        self.assertEqual(run.returncode, 1, run.stdout)
        self.assertIn(f"broke at or before {10**10}:", run.stdout)


class Source(ConjectureTest):
    def test_it_stops_past_a_doubt(self):
        self.save("factorials.py", FACTORIALS)
        grundy = self.function("factorials.py", "0..5000")
        self.assertEqual(grundy(5000), 5000 % 13)
        self.assertRaises(ValueError, grundy, 6227020800)

    def test_it_stops_at_another_value_of_a_fixed_argument(self):
        self.save("most.py", "def moves(n, k): return [(m, k) for m in range(max(0, n - k), n)]")
        grundy = self.function("most.py", "0..500", 4)
        self.assertEqual(grundy(HUGE + 2, 4), 2)
        for other in (3, 5):
            self.assertRaises(ValueError, grundy, 12, other)

    @unix_only
    def test_cpp_and_rust_stop_too(self):
        self.save("most.py", "def moves(n, k): return [(m, k) for m in range(max(0, n - k), n)]")
        for language, file, main, compiler in [
            ("cpp", "a.cpp", "int main(int k, char**) { return grundy(7, k + 3); }", "c++"),
            (
                "rust",
                "a.rs",
                "fn main() { std::process::exit(grundy(7, std::env::args().count() as i64 + 3) as i32) }",
                "rustc",
            ),
        ]:
            self.save(file, self.text("law", "most.py", "0..500", 4, "--emit", language) + main)
            subprocess.run([compiler, file, "-o", "a"], cwd=self.folder, check=True)
            ends = [
                subprocess.run([self.folder / "a", *more], capture_output=True)
                for more in ([], ["x"])
            ]
            self.assertEqual(ends[0].returncode, 2)
            self.assertNotIn(ends[1].returncode, range(6))


class Tables(ProgramTest):
    def test_csv_columns_have_distinct_names(self):
        self.save("clash.py", "n = 1\ndef moves(nimber, n): return [(k, n) for k in range(nimber)]")
        text = self.text("table", "clash.py", 1, 2, "--over", "n=3", "--format=csv")
        self.assertEqual(text, "nimber_,n,n_,nimber\n1,2,3,1\n")

    def test_a_b_file_has_consecutive_indices(self):
        self.save("gap.py", "def valid(n): return n not in (0, 4)\ndef moves(n): return range(n)")
        self.assertEqual(self.text("table", "gap.py", "0..4", "--format=bfile"), "1 1\n2 2\n3 3\n")
        self.refused(["table", "gap.py", "0..5", "--out=gap.bfile"], "4 is not a position")
        self.assertFalse((self.folder / "gap.bfile").exists())


if __name__ == "__main__":
    unittest.main()
