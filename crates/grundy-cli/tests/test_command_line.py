"""Words, flags and formats. Expected values come from games whose nimbers are known by formula."""

import csv
import json
import re
import subprocess
import unittest
from functools import reduce
from itertools import combinations, product
from operator import xor

from harness import LITTLE_MEMORY, WINDOWS, ProgramTest, unix_only

HEAPS = """
def moves(*heaps):
    for i, heap in enumerate(heaps):
        for left in range(heap):
            yield heaps[:i] + (left,) + heaps[i + 1 :]
"""
PAIRS = """
from collections import namedtuple
from functools import lru_cache
Pair = namedtuple("Pair", "a b")
@lru_cache(typed=True)
def is_bit(x, y):
    return isinstance(x, bool)
def start(a, b):
    return Pair(a, b)
def moves(pair):
    yield from (pair._replace(a=a) for a in range(pair.a))
    if pair.b and is_bit(True, 0) and not is_bit(1, 0):
        yield Pair(pair.a, pair.b - 1)
"""
SHORTEN = "def moves(row: str):\n    return [row[:k] for k in range(len(row))]\n"
SUBSETS = "def moves(s):\n    return [s - {x} for x in s]\n"


class Solve(ProgramTest):
    def test_moves_come_by_part_and_in_order(self):
        answer = self.answer("solve", "bash.py", "[7,7]", "+", "sub:1", 4, 1, "--moves", "all")
        moves = [(move["part"], move["from"], move["to"]) for move in answer["moves"]]
        self.assertEqual(moves, [(0, 7, [6]), (1, 7, [6]), (2, 4, [3]), (3, 1, [0])])
        self.assertEqual((answer["status"], answer["moves_complete"]), ("computed", True))
        self.assertEqual(self.answer("solve", "bash.py", 7, "--moves", 0)["moves"], [])

    def test_flags_go_anywhere(self):
        self.save("up.py", "def moves(n):\n    return range(n + 1, 1)\n")
        words = ["--time", 60, "up.py", "--threads", 1, -9, "--proved", "--memory=1G", "-2^2"]
        self.assertEqual(self.answer("solve", *words)["nimber"], 9 ^ 4)

    def test_positions_in_json(self):
        self.save("end.py", "def moves(p):\n    yield from [()] if p else []\n")
        answer = self.answer("solve", "end.py", "10^30,{2,1},'a\"',(None,)")
        self.assertEqual(answer["moves"][0]["from"], [10**30, {"set": [1, 2]}, 'a"', [None]])

    def test_an_annotation_makes_any_word_a_string(self):
        self.save("shorten.py", SHORTEN)
        for word, length in [("110", 3), ("1e3", 3), ("(,", 2), ("'11'", 2), ("", 0), ("-+-", 3)]:
            self.assertEqual(self.answer("solve", "shorten.py", word)["nimber"], length, word)

    def test_an_annotation_makes_the_items_of_a_tuple_strings(self):
        for hint, first in [("tuple[str, ...]", "10"), ("'Tuple[str]'", "10"), ("tuple", 10)]:
            self.save("rows.py", f"def moves(rows: {hint}):\n    return [()] if rows else []\n")
            self.assertEqual(self.answer("solve", "rows.py", "10,1")["moves"][0]["from"][0], first)

    def test_named_tuples_and_typed_caches_hold_through_long_work(self):
        self.save("pairs.py", PAIRS)
        values = self.answer("table", "pairs.py", "0..99", "0..99")["values"]
        self.assertEqual(values, [[a ^ b % 2 for b in range(100)] for a in range(100)])

    def test_the_empty_sum_is_lost(self):
        self.assertEqual(self.answer("solve", "bash.py", "[]")["outcome"], "P")

    def test_a_setting_goes_to_every_game_that_has_it(self):
        words = ["solve", "bash.py", 1999, "+", "sub:1", 1]
        self.assertEqual(self.answer(*words, "--set", "M=10^3-1")["nimber"], 999 ^ 1)
        self.refused([*words, "--set", "N=1"], "no game has a constant `N`")
        self.refused(["solve", "0.77", 1, "--set", "M=1"], "has no constant `M`")

    def test_standard_input_as_people_save_it(self):
        lines = "\ufeff 7\r\n\r\n[1,2]\t\r\n1e1"
        answers = self.answers("solve", "bash.py", "-", "--each", stdin=lines)
        self.assertEqual([answer["nimber"] for answer in answers], [3, 3, 2])
        self.refused(["solve", "wythoff.py", "-"], "<stdin>:2:1", stdin="1,2\n3 5 7\n")
        self.refused(["solve", "bash.py", "-"], "holds no position")

    def test_each_goes_on_after_a_limit(self):
        self.save(
            "spin.py", "def moves(n):\n    while n == 9:\n        pass\n    return range(n)\n"
        )
        self.save("grow.py", "def moves(n):\n    return [n + 1] if n > 8 else range(n)\n")
        for game, limit in [("spin.py", "--time=3"), ("grow.py", f"--memory={LITTLE_MEMORY}")]:
            run = self.run_grundy("solve", game, 2, 9, 3, "--each", "--json", limit)
            answers = list(map(json.loads, run.stdout.splitlines()))
            self.assertEqual([answer["outcome"] for answer in answers], ["N", None, "N"], game)
            self.assertEqual((run.returncode, answers[2]["nimber"]), (3, 3))

    def test_time_bounds_loading(self):
        self.save("slow.py", "while True:\n    pass\ndef moves(n):\n    pass\n")
        self.refused(["solve", "slow.py", 1, "--time", 0.2], "out of time", status=3)

    def test_explain_shows_a_sum_that_was_meant_as_moves(self):
        self.save("slip.py", "def moves(n):\n    if n > 1:\n        yield [n - 1, n - 2]\n")
        for words in (["solve", "slip.py", 5], ["table", "slip.py", "0..5"]):
            self.assertIn("5 moves to: the sum 4 + 3", self.run_grundy(*words, "--explain").stderr)

    def test_bad_words(self):
        self.save("last.py", "MISERE = True\ndef moves(n):\n    return range(n)\n")
        for words, mention in [
            (["bash.py"], "no position follows"),
            (["bash.py", 1, "+"], "a game must follow"),
            (["bash.py", 1, "+", 2], "no position follows `+ 2`"),
            (["bash.py", "-", "-"], "only once"),
            (["coins", 1], "write `coins.py`"),
            (["./", 1], "cannot read ./"),
            (["bash.py", "1.5"], "not an integer"),
            (["bash.py", "None"], "`None` is not a position"),
            (["bash.py", "9^9^9"], "9^9^9"),
            (["bash.py", "10^10000000"], "at most 100000 digits"),
            (["bash.py", "(" * 50_000], "nest at most 200 deep"),
            (["wythoff.py", "1,2,3"], "takes 2 arguments (a, b)"),
            (["last.py", 1, "+", "bash.py", 1], "cannot mix"),
            (["0.8G", 1], "0.8G"),
            (["0.77", -1], "-1"),
            (["0.77", "HT"], "HT"),
            (["sub:", 1], "sub:1,3,4"),
            (["sub:1,0", 1], "sub:1,0"),
            (["sub:1,x", 1], "expected an integer"),
            (["bash.py", 1, "--set", "M"], "K=5"),
            (["bash.py", 1, "--set", "M=three"], "not a Python literal"),
            (["bash.py", 1, "--time", -1], "positive number"),
            (["bash.py", 1, "--memory", "lots"], "512M"),
            (["bash.py", 1, "--threads", 0], "--threads"),
            (["bash.py", 1, "--moves", -1], "`all`"),
            (["bash.py", 1, "--jsno"], "--json"),
        ]:
            self.refused(["solve", *words], mention)


class HabitsOfWindows(ProgramTest):
    def test_an_ending_in_capitals(self):
        self.save("UP{A}.PY", "A = 1\ndef moves(n): return range(n)")
        self.assertEqual(self.answer("solve", "UP{A}.PY", 5)["nimber"], 5)
        self.assertIsNone(self.answer("survey", "UP{A}.PY", "0..99", "--over", "A=2")["error"])
        self.refused(["table", "UP{A}.PY", "0..9", "--format=csv", "--out", "UP{A}.PY"], "replace")

    def test_an_ending_that_notepad_added(self):
        self.save("cash.py.txt", "def moves(n): return range(n)")
        self.refused(["solve", "cash.py", 5], "did you mean `./cash.py.txt`?")
        self.assertEqual(self.answer("solve", "./cash.py.txt", 5)["nimber"], 5)

    def test_single_quotes_that_cmd_has_kept(self):
        run = self.run_grundy("check", "sub:1,2", "0..50", "--formula", "'n%3'")
        self.assertEqual((run.returncode, "cmd.exe" in run.stderr), (2, WINDOWS))
        self.assertNotIn("cmd.exe", self.run_grundy("solve", "nim", "x").stderr)


class Graphs(ProgramTest):
    def test_a_position_is_a_name(self):
        self.save("g.csv", '\ufefffrom,to\r\n"1e3",1000\r\n1000,07\r\n"1e3",07\r\n(x),"1e3"\r\n')
        answers = self.answers("solve", "graph:g.csv", "1e3", 1000, "07", "(x)", "--each")
        self.assertEqual([answer["nimber"] for answer in answers], [2, 1, 0, 0])
        self.assertEqual(self.answer("table", "graph:g.csv", "999..1000")["values"], [None, 1])
        self.refused(["solve", "graph:g.csv", 7], "7 is not a position")

    def test_a_cycle_is_played_as_loopy(self):
        self.save("g.txt", "a b\nb a\nb c\nc d\n")
        answers = self.answers("solve", "graph:g.txt", *"abcd", "--each")
        self.assertEqual([answer["outcome"] for answer in answers], list("DDNP"))

    def test_bad_files(self):
        for text, mention in [
            ("a b\na b 3\n", "g.txt:2"),
            ("# nothing\n", "holds no edge"),
            (b"a b\n\xe9 a\n", "g.txt is not UTF-8 text\n --> g.txt:2:1"),
            ("a b\n".encode("utf-16-le"), "UTF-8"),
        ]:
            self.save("g.txt", text)
            self.refused(["solve", "graph:g.txt", "a"], mention)
        self.refused(["solve", "graph:missing.txt", "a"], "missing.txt")


class Tables(ProgramTest):
    def test_ranges_of_tuples_strings_and_sets(self):
        for name, text in [("heaps.py", HEAPS), ("shorten.py", SHORTEN), ("subsets.py", SUBSETS)]:
            self.save(name, text)
        rows = [row for length in range(4) for row in product(range(3), repeat=length)]
        table = self.answer("table", "heaps.py", "seq:0..3:0..2")
        self.assertEqual(table["ranges"], ["seq:0..3:0..2"])
        self.assertEqual(table["values"], [reduce(xor, row, 0) for row in rows])
        self.assertEqual(
            self.answer("table", "shorten.py", "str:1..2:01")["values"], [1, 1] + [2] * 4
        )
        sizes = [size % 2 for size in range(5) for _ in combinations(range(4), size)]
        self.assertEqual(self.answer("table", "subsets.py", "set:1..4")["values"], sizes)

    def test_one_value_is_a_level_and_over_is_the_last(self):
        self.save("heaps.py", HEAPS)
        table = self.answer("table", "heaps.py", "0..1", 4, "2..3")
        self.assertEqual(table["ranges"], [[0, 1], [4, 4], [2, 3]])
        self.assertEqual(table["values"], [[[6, 7]], [[7, 6]]])
        table = self.answer("table", "bash.py", "0..9", "--over", "M=1..4")
        self.assertEqual(table["values"], [[n % (m + 1) for m in range(1, 5)] for n in range(10)])

    def test_huge_bounds_are_exact(self):
        self.save("halve.py", "def moves(n):\n    return [n // 2] if n else []\n")
        table = self.answer("table", "halve.py", "2^70-1..2^70")
        self.assertEqual((table["ranges"], table["values"]), ([[2**70 - 1, 2**70]], [0, 1]))

    def test_summaries(self):
        summary = self.answer("table", "bash.py", "0..9", "--summary", "--histogram")
        wanted = {"count": 10, "zeros": 3, "max": 3, "sum": 13}
        wanted |= {"histogram": [[0, 3], [1, 3], [2, 2], [3, 2]]}
        self.assertEqual(summary, {"ranges": [[0, 9]], "status": "computed", **wanted})
        summary = self.answer("table", "bash.py", "0..8", "--summary", "--misere")
        self.assertEqual(
            summary, {"ranges": [[0, 8]], "status": "computed", "count": 9, "zeros": 2}
        )
        summary = self.answer("table", "chomp.py", 0, "0..3", "--summary")
        self.assertEqual([summary[key] for key in ("count", "max", "sum")], [0, None, 0])

    def test_csv_keeps_strings_as_text(self):
        self.save("shorten.py", SHORTEN)
        text = self.text("table", "shorten.py", 'str:1:=",0', "--format", "csv")
        wanted = [["row", "nimber"], *([repr(letter), "1"] for letter in '",0=')]
        self.assertEqual(list(csv.reader(text.splitlines())), wanted)

    def test_csv_has_a_row_for_each_cell(self):
        text = self.text("table", "chomp.py", "0..1", "1..2", "--format", "csv", "--outcome")
        self.assertEqual(text, "height,width,outcome\n0,1,\n0,2,\n1,1,P\n1,2,N\n")

    def test_slices_follow_the_later_arguments(self):
        self.save("heaps.py", HEAPS)
        lines = self.text("table", "heaps.py", "0..1", "2..3", "4..8").splitlines()
        self.assertEqual(lines[-5], "heaps[2] = 8")
        self.assertEqual(
            [line.split() for line in lines[-2:]], [["0", "|", "10", "11"], ["1", "|", "11", "10"]]
        )

    def test_bad_ranges_and_flags(self):
        for words, mention in [
            (["bash.py"], "is given 0 ranges"),
            (["bash.py", "0..3", "0..3"], "is given 2 ranges"),
            (["wythoff.py", "0..3"], "takes 2 arguments"),
            (["bash.py", "5..3"], "`3..5`"),
            (["coins.py", "0..3"], "str:0..10:HT"),
            (["bash.py", "0..3", "--over", "K=1..2"], "no constant `K`"),
            (["bash.py", "0..3", "--over", "M=1..2", "--over", "M=3"], "two ranges"),
            (["bash.py", "0..3", "--over", "M=1..2", "--set", "M=3"], "both"),
            (["bash.py", "0..3", "--json", "--format", "csv"], "disagree"),
            (["bash.py", "0..3", "--out", "t.xlsx"], ".xlsx"),
            (["bash.py", "0..3", "--histogram", "--outcome"], "counts nimbers"),
            (["wythoff.py", "0..3", "0..3", "--wrap", 2], "only a sequence"),
            (["wythoff.py", "0..3", "0..3", "--format", "bfile"], "only a sequence"),
        ]:
            self.refused(["table", *words], mention)

    def test_a_table_that_cannot_fit_is_refused(self):
        for words in [
            ["bash.py", "0..10^30"],
            ["bash.py", "0..10^9", "--memory", "64M"],
            ["bash.py", "0..9", "--over", "M=1..10^15"],
            ["coins.py", "str:0..50:HT"],
        ]:
            self.refused(["table", *words], "cannot fit", status=3)


class Help(ProgramTest):
    def test_every_command_has_an_example(self):
        commands = re.findall(r"^  (\w+) ", self.text("--help"), re.MULTILINE)
        self.assertIn("solve", commands)
        for command in set(commands) - {"help"}:
            self.assertRegex(self.text(command, "--help"), rf"Examples?:[\s\S]*grundy {command}")

    def test_near_names_are_suggested(self):
        for words, name in [
            (["slove"], "solve"),
            (["solve", "wytoff", "1,2"], "wythoff"),
            (["solve", "wytoff.py", "1,2"], "wythoff.py"),
            (["solve", "nim", 1, "--misre"], "--misere"),
            (["solve", "bash.py", 1, "--set", "m=1"], "`M`"),
            (["judge", "poj1076"], "poj1067"),
        ]:
            self.refused(words, name)

    @unix_only
    def test_bash_completes_commands_flags_and_names(self):
        script = self.text("completions", "bash")
        for typed, whole in [
            ("pl", "play"),
            ("table --wr", "--wrap"),
            ("solve wyt", "wythoff"),
            ("judge qo", "qoj7606"),
        ]:
            words = ["grundy", *typed.split()]
            ask = f"COMP_WORDS=({' '.join(words)}); COMP_CWORD={len(words) - 1}; "
            ask += f"_grundy grundy {words[-1]} {words[-2]}; echo ${{COMPREPLY[@]}}"
            run = subprocess.run(["bash"], input=script + ask, capture_output=True, text=True)
            self.assertEqual(run.stdout.strip(), whole)
        for shell in ["zsh", "fish", "elvish", "powershell"]:
            self.assertIn("misere", self.text("completions", shell))


if __name__ == "__main__":
    unittest.main()
