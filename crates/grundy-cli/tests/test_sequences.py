"""Laws of strings, trees, grids and several arrays, and laws that the user brings."""

import itertools
import json
import shutil
import sys
import unittest
from collections import Counter
from functools import reduce
from operator import xor

from harness import GRUNDY, PYTHON_WORD, ROOT, ProgramTest

sys.path.insert(0, str(ROOT / "testdata/laws"))
from rewrites import verdicts  # noqa: E402

CONTESTS, PAPERS = ROOT / "testdata/corpus/contests", ROOT / "testdata/corpus/papers"
SAVED, FRESH = ROOT / "testdata/laws/saved-2", ROOT / "testdata/laws/fresh"
NIM = """
def moves(a):
    for i, x in enumerate(a):
        for y in range(x):
            yield a[:i] + (y,) + a[i + 1:]
"""
SQUARES = """
def moves(n): return [n - k * k for k in range(1, n + 1) if k * k <= n]
def start(a, b): return [a, b + 1, 5]
"""
PRINTS = (
    "import sys\nfor line in sys.stdin:\n    a = [int(x) for x in line.split()]\n    print({})\n"
)


class Sequences(ProgramTest):
    def predicts_all(self, path, *flags):
        large = json.loads(path.with_suffix(".json").read_text())["large"]
        words = ["solve", path.with_suffix(".py"), "-", "--each", "--moves=0", "--unproved", *flags]
        answers = self.answers(*words, stdin="\n".join(position for position, _ in large))
        key = "outcome" if "--outcome" in flags else "nimber"
        self.assertEqual([answer[key] for answer in answers], [value for _, value in large])

    def test_arrays_strings_trees_and_grids(self):
        for name in [
            "cf1747c_swap_game",
            "arc064d_ordinary_game",
            "agc010f_tree_game",
            "cf1451f_nullify",
        ]:
            with self.subTest(name):
                self.predicts_all(CONTESTS / name, "--outcome")

    def test_cases_places_stacks_and_level_trees(self):
        for path in [
            PAPERS / "silver_dollar",
            CONTESTS / "cf812e_apple_tree",
            FRESH / "cf1104b_game_with_string",
            FRESH / "cf1363c_game_on_leaves",
        ]:
            with self.subTest(path.name):
                self.predicts_all(path, "--outcome")

    def test_lines_and_nim_products(self):
        self.predicts_all(PAPERS / "rat", "--outcome")
        self.predicts_all(PAPERS / "turning_corners")
        law = self.answer("law", PAPERS / "wythoff_cone_thin.py", "--outcome")
        self.assertEqual((law["text"], law["status"]), ("P exactly when a == 10 * b", "proved"))

    def test_a_case_that_sampling_seldom_meets_is_not_rare(self):
        self.predicts_all(PAPERS / "node_kayles_ladder")

    def test_a_rewritten_game_keeps_its_law(self):
        found = verdicts(GRUNDY, ["contests/cf1382b_sequential_nim", "contests/cf1972b_coin_games"])
        self.assertEqual([result for _, _, result in found], ["proved"] * 5)

    def test_runs_are_a_hidden_sum(self):
        scope = {}
        exec(self.text("law", CONTESTS / "lc294_flip_game.py", "'+-'", "--emit=python"), scope)
        runs = [1000, 52, 7, 35]
        dawson = self.answer("solve", "0.07", *runs)["nimber"]
        self.assertEqual(scope["grundy"]("-".join("+" * run for run in runs)), dawson)
        self.assertRaises(ValueError, scope["grundy"], "+?+")

    def test_a_long_position_gets_a_move(self):
        self.save("nim.py", NIM)
        heaps = [i * 7919 % 1000 + 1 for i in range(5000)]
        heaps[4321] = 10**9
        said = self.run_grundy("solve", "nim.py", "-", stdin=",".join(map(str, heaps))).stdout
        self.assertIn(f"moving entry [4321] from {10**9} to {reduce(xor, heaps) ^ 10**9}.", said)

    def test_a_saved_law_finds_the_one_move_in_a_very_long_position(self):
        by_index = NIM.replace("i, x in enumerate(a)", "i in range(len(a))").replace(
            "(x)", "(a[i])"
        )
        heaps = [i * 7919 % 1000 for i in range(200_000)]
        heaps[-7] = 10**9
        for rules in [NIM, by_index]:
            self.save("nim.py", rules)
            self.text("law", "nim.py", "1,0,3", "--save", "nim.law")
            words = ["solve", "nim.py", "-", "--law", "nim.law", "--unproved"]
            said = self.text(*words, stdin=",".join(map(str, heaps)))
            self.assertIn(f"entry [199993] from {10**9} to {reduce(xor, heaps) ^ 10**9}.", said)

    def test_laws_of_format_2_are_read(self):
        shutil.copytree(SAVED, self.folder, dirs_exist_ok=True)
        chain = ",".join(f"({v},{v + 1})" for v in range(1, 90))
        for name, position, outcome in [
            ("string", "UD" * 101, "N"),
            ("carry", "1,1,1,10^9,5", "P"),
            ("tree", f"({chain})", "N"),
            ("rows", "((10^9,7,1,1),(10^9,7,2,0))", "P"),
            ("linear", "10^17,10^17+1", "N"),
        ]:
            with self.subTest(name):
                words = [f"{name}.py", position, "--law", f"{name}.law", "--outcome", "--unproved"]
                self.assertEqual(self.answer("solve", *words, "--moves=0")["outcome"], outcome)

    def test_a_sum_of_heaps_is_counted_from_histograms(self):
        self.save("squares.py", SQUARES)
        self.save("one.py", SQUARES.split("def start")[0])
        g = self.answer("table", "one.py", "0..3001")["values"]
        first, second, counts = Counter(g[7:3001]), Counter(g[3:2002]), Counter()
        for a, b in itertools.product(first, second):
            counts[a ^ b ^ g[5]] += first[a] * second[b]
        run = self.run_grundy(
            "table", "squares.py", "7..3000", "2..2000", "--histogram", "--json", "--explain"
        )
        self.assertIn("the answer comes from adding the histograms", run.stderr)
        self.assertEqual(dict(json.loads(run.stdout)["histogram"]), counts)

    def test_heaps_in_order_are_counted_as_a_multiset(self):
        rules = SQUARES.split("def start")[0]
        self.save("one.py", rules)
        g = self.answer("table", "one.py", "0..200")["values"]
        for valid, parts, ranges, is_quick in [
            ("0 <= a <= b <= c", "a, b, c", [(3, 170)] * 3, True),
            ("a >= c", "a + 1, b, c + 1, 7", [(2, 180), (5, 160), (2, 180)], True),
            ("a <= b <= c <= d", "a, b, c, d, 5", [(4, 50)] * 4, True),
            ("a <= b and d <= c", "a, b, c, d", [(4, 50)] * 2 + [(2, 47)] * 2, True),
            ("a <= b <= c", "a, b + 1, c", [(3, 170)] * 3, False),
            ("a <= b <= c", "a, b, c", [(3, 170), (3, 171), (3, 170)], False),
            ("a <= b and a <= c", "a, b, c", [(3, 170)] * 3, False),
        ]:
            with self.subTest(valid=valid, parts=parts):
                names = ", ".join("abcd"[: len(ranges)])
                hooks = f"def valid({names}): return {valid}\ndef start({names}): return [{parts}]"
                self.save("heaps.py", rules + hooks)
                nimber = " ^ ".join(f"g[{part}]" for part in parts.split(", "))
                box = itertools.product(*(range(low, high + 1) for low, high in ranges))
                scope = {"g": g, "box": box}
                counts = Counter(eval(f"({nimber} for {names} in box if {valid})", scope))
                words = [f"{low}..{high}" for low, high in ranges]
                run = self.run_grundy(
                    "table", "heaps.py", *words, "--histogram", "--json", "--explain"
                )
                self.assertEqual("comes from adding the histograms" in run.stderr, is_quick)
                self.assertEqual(dict(json.loads(run.stdout)["histogram"]), counts)


class OwnLaws(ProgramTest):
    def test_a_formula_is_proved_saved_and_used(self):
        law = self.answer("law", "bash.py", "--formula", "n % (M + 1)", "--save", "own.law")
        self.assertEqual(law["status"], "proved")
        self.assertEqual(self.answer("solve", "bash.py", 10**18 + 3, "--law=own.law")["nimber"], 3)

    def test_a_formula_of_a_tuple(self):
        swaps = CONTESTS / "cf1747c_swap_game.py"
        law = self.answer("law", swaps, "--formula", "any(x < a[0] for x in a[1:])")
        self.assertEqual(law["text"], "P exactly when not any(x < a[0] for x in a[1:])")
        run = self.run_grundy("law", swaps, "--formula", "a[-1] != min(a)")
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stdout, r"The formula is wrong at \((1, 2|2, 1)\)")

    def test_a_formula_of_groups_or_a_tree_is_read_as_it_is_written(self):
        diagonals = "[x + y for x, y in zip(row_numbers(g), column_numbers(g))]"
        for rules, sample, formula in [
            (
                CONTESTS / "cf1451f_nullify.py",
                "((1,2,0,0),(3,0,0,0))",
                f"any([xor(group) for group in groups({diagonals}, cells(g))])",
            ),
            (
                FRESH / "agc017d_game_on_tree.py",
                "((1,2),(2,3),(2,4))",
                "from_leaves(rooted(cells(edges), 1), "
                "lambda y, children: xor([state + 1 for x, state in children]))",
            ),
            (
                FRESH / "cf1363c_game_on_leaves.py",
                "((1,2,3,4),((1,2),(2,3),(2,4)),2)",
                "len(nodes) % 2 == 0 or degrees(rooted(cells(edges), 1))[x - 1] <= 1",
            ),
        ]:
            with self.subTest(rules.name):
                law = self.answer("law", rules, sample, "--formula", formula)
                self.assertEqual(law["status"], "checked")
                self.assertIn(formula.split(" or ")[-1].removesuffix(" <= 1"), law["text"])
        tree = ["law", FRESH / "agc017d_game_on_tree.py", "((1,2),(2,3))", "--formula"]
        self.refused([*tree, "from_leaves(cells(edges), lambda y: y)"], "write this as")
        self.refused([*tree, "sum(g for g in groups(cells(edges), cells(edges)))"], "whole group")

    def test_a_formula_that_is_no_law_is_marked(self):
        for formula, mention in [
            ("n / 2", "`//` divides"),
            ("m % 2", "`m` is no int"),
            ("n +", "no expression"),
            ("(" * 99, "deep"),
        ]:
            self.refused(["law", "bash.py", "--formula", formula], mention)
        self.refused(["law", "bash.py", "--formula", "n) + (1"], "no expression")
        self.refused(["law", "bash.py", "--formula", "(" * 30 + "n" + " or 1)" * 30], "too large")
        coins = ["law", CONTESTS / "cf1972b_coin_games.py", "UD", "--formula"]
        for formula in ["sum(s) % 2", "s[0] + 1", "sum(x == 85 for x in s) % 2"]:
            self.refused([*coins, formula], "a letter can only be compared")
        self.assertEqual(self.answer(*coins, "s.count('U') % 2")["status"], "proved")

    def test_a_program_gives_the_values(self):
        for value, ranges, text in [
            ("a[0] % 7", ["0..300"], "g(n) = n % 7"),
            ("'P' if a[0] == 3 * a[1] else 'N'", ["0..60", "0..60"], "P exactly when a == 3 * b"),
            ("sum(a) % 2", ["seq:1..4:0..6"], "g(a) = sum(a) % 2"),
        ]:
            self.save("brute.py", PRINTS.format(value))
            law = self.answer("law", "--program", f"{PYTHON_WORD} brute.py", *ranges)
            self.assertEqual(
                (law["text"].replace("xor(a)", "sum(a)"), law["status"]), (text, "checked")
            )
        self.refused(["law", "--program", "echo 1", "0..99"], "printed too little")
        self.refused(["law", "--program", "cat", "bash.py", "0..99"], "no GAME")


if __name__ == "__main__":
    unittest.main()
