"""No reader takes the user's input for another game, and all keep to `--memory`."""

import json
import pprint
import shutil
import subprocess
import sys
import unittest

from harness import GRUNDY, PATIENCE, ROOT, ProgramTest, sees_peak

ROWS = "def moves(rows: tuple[str, ...]):\n    return [rows[1:]] if rows else []\n"
ROW = "def moves(row: str):\n    return [row[:k] for k in range(len(row))]\n"
DIGITS = "def moves(n):\n    return [str(n)[:k] for k in range(len(str(n)))]\n"
PERIOD = [[0, 1, 0, 1, 2][n % 5] for n in range(40)]
PERIOD_LAW = "g(n) = [0, 1, 0, 1, 2][n % 5]"
# Not symmetric, so that a transposed or shifted reading shows.
GRID = [[a % 2 + 2 * (b % 3) for b in range(18)] for a in range(16)]
PEAK = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)
"""


def lines(rows, separator=" "):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def each(form):
    return "".join(form.format(n=n, g=g, o="PNN"[g]) + "\n" for n, g in enumerate(PERIOD))


class Graphs(ProgramTest):
    def test_one_path_as_people_write_it(self):
        for text in [
            "\ufeff1 2\n\ufeff2 3\n",
            "1 2\u200b\n2\u00a03\n\x1a",
            "1 -> 2\n2->3;\n",
            "(1, 2)\n(2, 3)\n",
            "[('1', '2'),\n ('2', '3')]\n",
            "1: 2\n2: 3\n",
            "1，2\n2，3\n",
            "3\n1 2\n2 3\n",
            "My first graph\n\nfrom,to\n1,2\n2,3 # last\n",
            "# 3 2\n1 2\n2 3\n",
            "1 -> 2 -> 3\n",
            "1 2 {}\n2 3 {'weight': 7}\n",
            'digraph G {\n  1 -> 2 [label="a b"];\n  2 -> 3;\n}\n',
            "1\t2\r\n2\t3\r\n".encode("utf-16"),
            "# 图\n1 2 # 边\n2 3\n".encode("gbk"),
        ]:
            self.save("g.txt", text)
            self.assertEqual(self.answer("table", "graph:g.txt", "1..3")["values"], [0, 1, 0], text)

    def test_two_readings_are_named(self):
        for text, mention in [
            ("3 2\n1 2\n2 3\n", "write `3 -> 2`"),
            ("2 3\n1 2\n1 3\n", "write `2 -> 3`"),
            ("n m\n3 2\n0 1\n1 2\n", "could count the vertices and edges"),
            ("1\n3 2\n1 2\n2 3\n", "could count the vertices and edges"),
            ("1 Qh7#\n1 Qh7\n", "could be part of a name"),
            ("1 a\u200bb\n", "invisible"),
            ("1,2\n2,NaN\n", "a missing one"),
            ("1,2\n-,-\n2,3\n", "a missing one"),
            ("1,2\n2,inf\n", "a missing one"),
            ("0: 1 2\n1: 2 3\n", "an index"),
            ("1 -> 2 5\n2 -> 3\n", "a weight"),
            ("1 2 5\n2 3 7\n", "a weight"),
            ("1.0 2.0\n", "an integer, or a name"),
            ("target,source\n2,1\n", "usual `source target`"),
            ("1 caf\u00e9\ncafe\u0301 2\n", "one vertex or two"),
            ("1 <-> 2\n", "each direction"),
            ("1 <-> 2 -> 3\n", "each direction"),
            ("1 甲\n1 乙\n".encode("gbk"), "not UTF-8"),
            ("a b c\nb 1\n", "g.txt:1"),
            *((f"1 {two}\n2 3\n", "one vertex or two") for two in "２ 02 +2 2.0 2e0 [2]".split()),
        ]:
            self.save("g.txt", text)
            self.refused(["solve", "graph:g.txt", 1], mention)

    def test_each_reading_can_be_chosen(self):
        for text, vertex, outcome in [
            ("3 -> 2\n1 2\n2 3\n", 1, "D"),
            ('e4 "Qh7#"\ne4 Qh7\nQh7 Kxh7\n', "Qh7#", "P"),
            ("a: b c\nb: c\nc:\n", "b", "N"),
            ("a -> b, c\nb -> d\n", "a", "N"),
            ("a -> b -> c\n", "a", "P"),
            ('1 "01"\n', 1, "N"),
            ('"a" "a\u200b"\n', "a", "N"),
            ("1.0 1.1\n", "1.0", "N"),
            ("(() ()\n() )\n", "(()", "P"),
        ]:
            self.save("g.txt", text)
            self.assertEqual(self.answer("solve", "graph:g.txt", vertex)["outcome"], outcome, text)


class CatalogueFiles(ProgramTest):
    def test_counts_that_can_be_nothing_else_are_skipped(self):
        for game, text, word in [
            ("northcott", "3\n2 8\n1 6\n7 2\n", "(2,8),(1,6),(7,2)"),
            ("game-on-tree", "4 3\n1 2\n2 3\n1 4\n", "(1,2),(2,3),(1,4)"),
            ("game-on-tree", "3 1\n1 2\n", "(3,1),(1,2)"),
            ("pebbles", "3\n5 9 12\n", "5,9,12"),
            ("pebbles", "[3, 5, 9, １２]\n", "3,5,9,12"),
            ("colouring", "My board\n2 2\nH T\nT T\n", "HT,TT"),
        ]:
            self.save("p.txt", text)
            self.assertEqual(self.answer("solve", game, "@p.txt"), self.answer("solve", game, word))

    def test_what_does_not_fit_is_shown(self):
        for game, text, mention in [
            ("pebbles", "3\n5\n9\n12\n", "could count the numbers"),
            ("pebbles", "1,234 5,678\n", "digits of one"),
            ("pebbles", "NaN\n5\n", "p.txt:1:1"),
            ("pebbles", "1,,3\n", "is missing"),
            ("pebbles", "5\n#N/A\n7\n", "p.txt:2:1"),
            ("pebbles", "5\n1,000\n", "p.txt:2:1"),
            ("pebbles", "# nothing\n", "holds no position"),
            ("northcott", "2 8\n1 6\n7 2\n", "size of a board, or a row"),
            ("northcott", "1 6\n2 5\n", "size of a board, or a row"),
            ("northcott", "2 8\n1 6\n7 2\n2 8\n1 3\n7 2\n", "give one board"),
            ("game-on-tree", "1 2\n2 3 4\n", "p.txt:2:1"),
            ("game-on-tree", "1 2\n2 3.5\n", "p.txt:2:3"),
            ("game-on-tree", "9\n1 2\n", "nor a count of the 1 line"),
            ("sharti", "left,top,right,bottom\n1,2,3,4\n", "usual order"),
            ("colouring", "ht\nHT\n", "p.txt:1:1"),
            ("colouring", "HT\nH,,\n", "p.txt:2:1"),
        ]:
            self.save("p.txt", text)
            self.refused(["solve", game, "@p.txt"], mention)
        self.save("g.txt", "4 2\n1 2\n1 3\n")
        self.refused(["solve", "election-promises", "1,0,0,1", "--set=ROADS=@g.txt"], "`4 -> 2`")


class Words(ProgramTest):
    def setUp(self):
        super().setUp()
        for name, text in [("rows.py", ROWS), ("row.py", ROW), ("digits.py", DIGITS)]:
            self.save(name, text)
        self.save("board", "HT\n")

    def test_no_word_is_a_string_by_accident(self):
        for game, words, mention in [
            ("rows.py", ["..", "'ab'", "..;x."], "write a tuple of one"),
            ("rows.py", ["..，x.", "a,b、c"], "wrong kind of comma"),
            ("row.py", ["board", "data/1.in"], "name of a file"),
            ("row.py", ["@lost.txt"], "cannot read lost.txt"),
            ("row.py", ["HT\u200b", "HT\r"], "invisible"),
            ("row.py", ["[HT,TH]"], "one string, or a sum"),
            ("digits.py", ["1,00,0", "1,O,0", "1,000,000", "(3,05)"], "mistyped number"),
            ("digits.py", ["1O", "O1", "10k", "9^9^9", "0..9", "n=7", "10²"], "mistyped number"),
        ]:
            for word in words:
                self.refused(["solve", game, word], mention)
        self.refused(["table", "rows.py", ".."], "tuple or set of strings")
        self.refused(["table", "row.py", "str:0..2:H,T"], "could be a letter")

    def test_strings_that_are_meant_are_kept(self):
        for word, length in [("'@board'", 6), ("@..#", 4), ("1O", 2), ("[]", 2), ("a,b", 3)]:
            self.assertEqual(self.answer("solve", "row.py", word)["nimber"], length, word)
        for word, length in [("0110", 4), ("1.1.", 4), ("'1O'", 2), ("１０", 2), ("2*10^3", 4)]:
            self.assertEqual(self.answer("solve", "digits.py", word)["nimber"], length, word)

    def test_a_count_is_not_added_to_a_sum(self):
        self.refused(["solve", "nim", "-"], "write `[3]`", stdin="3\n1\n2\n3\n")
        self.assertEqual(self.answer("solve", "nim", "-", stdin="[3]\n1\n2\n3\n")["nimber"], 3)

    def test_standard_input(self):
        for given, mention in [
            ("2\nHT\nTH\n", "could count the positions"),
            ("row\nHT\n", "could be a header"),
            ("# tests\nHT\n", "could be a comment"),
        ]:
            self.refused(["solve", "row.py", "-", "--each"], mention, stdin=given)
        for game, given, mention in [
            ("nim", "3\n3 4 5\n", "could count the positions"),
            ("nim", 'n\n""\n5\n', "'' is not a position"),
            ("nim", "n nimber\n3 3\n", "parts of a sum"),
            ("nim", "12\u00a0345\n", "<stdin>:1:1"),
            ("wythoff.py", "b a\n3 5\n", "usual `a b`"),
            ("wythoff.py", "3,,5\n", "<stdin>:1:3"),
            ("digits.py", "3 5\n", "one position or a sum"),
        ]:
            self.refused(["solve", game, "-", "--each"], mention, stdin=given)
        for game, given, nimbers in [
            ("row.py", "HT\n\ufeff#.#\n", [2, 3]),
            ("bash.py", "# tests\nn\n5\n", [1]),
            ("nim", "2\n3\n4\n", [2, 3, 4]),
            ("bash.py", "#tests\nHeap size\n5 # five\n1<<3\n,,\n６#six\n", [1, 0, 2]),
            ("bash.py", '```\n"N"\n"5"\n6,\n,\n7.0\n[]\n```\n', [1, 2, 3, 0]),
            ("bash.py", "5 6\n1\t1\n", [3, 0]),
            ("wythoff.py", "3\n3 5\n30;1,,\n１，１\n", [0, 31, 2]),
            ("wythoff.py", "My cases\na\tb\n30 1 # far\n", [31]),
            ("rows.py", "ab cd\n.# #. ..\n", [0, 1]),
            ("pebbles", "2\n3\n1 2 4\n2\n3 3\n", [3, 0]),
            ("digits.py", "10\n#12\n", [2, 3]),
        ]:
            answers = self.answers("solve", game, "-", "--each", stdin=given)
            self.assertEqual([answer["nimber"] for answer in answers], nimbers)

    def test_full_width_signs(self):
        for words, plain in [
            (["solve", "wythoff", "（３，５）"], ["solve", "wythoff", "3,5"]),
            (["table", "sub：1，3、4", "０．．９"], ["table", "sub:{1,3,4}", "0..9"]),
            (["solve", "０.７７", "2×10^3"], ["solve", "0.77", 2000]),
            (["solve", "bash.py", 99, "--set=M=(1<<３)-1"], ["solve", "bash.py", 99, "--set=M=7"]),
        ]:
            self.assertEqual(self.answer(*words), self.answer(*plain))

    def test_a_misread_word_is_blamed_and_not_the_rules(self):
        self.save("heaps.py", "def moves(p):\n    return [p[1:]] if len(p) else []\n")
        self.save("word.py", "def moves(s):\n    return [s.replace('1', '0', 1)] * s.count('1')\n")
        self.save("set.py", "def moves(s):\n    return [s - {v} for v in s]\n")
        for words, mention in [
            *((["solve", game, "3,4,5"], "words: `3 4 5`") for game in ["bash.py", "nim", "0.77"]),
            (["solve", "bash.py", "007"], "write `7`"),
            (["solve", "bash.py", 5, "ten", "--each"], "'ten' is read as a string"),
            (["solve", "wythoff.py", "3,x"], "'x' is read as a string"),
            (["solve", "heaps.py", 3, 4, 5], "one word: `3,4,5`"),
            (["solve", "word.py", 110], "`: str`"),
            (["solve", "set.py", "1,2"], "'{1,2}'"),
            (["law", "bash.py", "abc"], "'abc' is read as a string"),
            (["solve", "bash.py", 1, "--set=Q=@board"], "no constant `Q`"),
            (["table", "bash.py", "0,20"], "`0..20`"),
            (["check", "sub:1,2,3", "0..20", "--formula", "x % 4"], "is called `n`"),
        ]:
            run = self.run_grundy(*words)
            self.assertEqual(run.returncode, 2, words)
            self.assertIn(mention, run.stderr)
            self.assertNotRegex(run.stderr, r"\.py:\d")
        self.save("bug.py", "def moves(n):\n    return [n // (n - 7)]\n")
        self.refused(["solve", "bug.py", 7], "bug.py:2")


class AnyGamesFiles(ProgramTest):
    """The rules print what they were given."""

    def given(self, rules, *words):
        self.save("r.py", rules)
        run = self.run_grundy("solve", "r.py", *words)
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stderr.splitlines()[-1]

    def test_a_position(self):
        for argument, text, wanted in [
            ("p", "Piles\n3\n5 9 12 # last\n", (5, 9, 12)),
            ("p", "5\r\n9\r\n".encode("utf-16"), (5, 9)),
            ("p", "# a grid\n2 3\n0 1 0\n1 1 0\n", ((0, 1, 0), (1, 1, 0))),
            ("p", "from,to\n1,2\n2,3\n", ((1, 2), (2, 3))),
            ("p", "a b\nb c\n", (("a", "b"), ("b", "c"))),
            ("p", "[[], # a leaf\n [[], [1]]]\n", ((), ((), (1,)))),
            ("p", "# a maze\n2 3\n#.#\n..#\n", ("#.#", "..#")),
            ("p", "#11\n101\n", ("#11", "101")),
            ("p", "011\n101\n", ("011", "101")),
            ("p", "HTTH\n", "HTTH"),
            ("p: str", "4\n1101\n", "1101"),
            ("p: tuple[str, ...]", "1,1\n1,0\n", ("11", "10")),
            ("p: tuple[str, ...]", "##\n", ("##",)),
            ("p", "3,(1,2)\n", (3, (1, 2))),
            ("p", "EDGES = [(1, 2)]\n", ((1, 2),)),
            ("*p", "3 4\n", (3, 4)),
        ]:
            self.save("p.txt", text)
            rules = f"def moves({argument}):\n    assert p == {wanted!r}\n    print('same')\n"
            self.assertEqual(self.given(rules, "@p.txt"), "same", text)

    def test_the_game_says_how_numbers_group(self):
        self.save("p.txt", "5 6 9\n")
        self.save("set.py", "def moves(s):\n    return [s - {v} for v in s]\n")
        self.save("k.py", "def moves(k, p):\n    return [(k, p[k:])] if p else []\n")
        for game, word, plain in [
            ("bash.py", "@p.txt", "[5,6,9]"),
            ("nim", "@p.txt", "[5,6,9]"),
            ("set.py", "@p.txt", "{5,6,9}"),
            ("k.py", "2,@p.txt", "2,(5,6,9)"),
        ]:
            self.assertEqual(self.answer("solve", game, word), self.answer("solve", game, plain))

    def test_a_constant_keeps_its_shape(self):
        for present, text, wanted in [
            (3, "# most\n10^3\n", 1000),
            ("ab", "0110\n", "0110"),
            ([1, 2], "7\n", [7]),
            ({1}, "Takes\n1, 3, 4\n", {1, 3, 4}),
            ([(1, 2)], "7 8\n", [(7, 8)]),
            (((1, 2),), "3\n1 -> 2\n2 -> 3\n", ((1, 2), (2, 3))),
            ([[0, 1, 0]], "2 4\n1 1 1 1\n0 0 0 1\n", [[1, 1, 1, 1], [0, 0, 0, 1]]),
            ([[1], []], "[[1, 2], [], [0]]", [[1, 2], [], [0]]),
            (("..", ".#"), "# walls\n# . #\n. . #\n", ("#.#", "..#")),
            (["# #"], "#  #\n   #\n", ["#  #", "   #"]),
            ({1: [2]}, "1: 2 3\n2: 3\n3:\n", {1: [2, 3], 2: [3], 3: []}),
            ({"a": ("b",)}, "a b\na c\n", {"a": ("b", "c")}),
            ({1: [2]}, "{1: [2, 3], 2: []}", {1: [2, 3], 2: []}),
            ({1: 2}, "5 6\n7 8\n", {5: 6, 7: 8}),
        ]:
            self.save("c.txt", text)
            rules = f"C = {present!r}\ndef moves(n):\n    print(C == {wanted!r} or C)\n"
            self.assertEqual(self.given(rules, 0, "--set=C=@c.txt"), "True", text)

    def test_two_readings_are_named(self):
        for present, text, mention in [
            (3, "1 2\n", "expected one integer"),
            ([1], "2\n5\n6\n", "could count"),
            ([(1, 2)], "3 2\n1 2\n2 3\n", "could count the vertices"),
            ([(1, 2)], "1 2\n3\n", "c.txt:2:1"),
            ([(1, 2, 3)], "1,,2\n", "is missing"),
            ([[1], []], "1 2\n\n0\n", "empty row"),
            ([[1], []], "0: 1 2\n1: 2\n", "could be a label"),
            ([(1, 2)], ",2\n2,3\n3,4\n", "is missing"),
            ([(1, 2)], "from,to,note\n1,2,ok\n", "expected an integer"),
            ([], "from,to,note\n1,2,ok\n", "could be a header"),
            ([], "(1, (2, 3))\n(4, (5, 6))\n", "a row of its own"),
            (["ab"], "My board\nab\n", "one string, or several"),
        ]:
            self.save("c.txt", text)
            self.save("r.py", f"C = {present!r}\ndef moves(n): pass\n")
            self.refused(["solve", "r.py", 0, "--set=C=@c.txt"], mention)


class Encodings(ProgramTest):
    RULES = "# 取石子\nM = 3  # 最多\ndef moves(n):\n    return range(max(0, n - M), n)\n"

    def test_any_bytes_may_stand_in_a_comment(self):
        for encoding in ["gbk", "utf-16", "utf-8-sig", "big5"]:
            self.save("r.py", self.RULES.encode(encoding))
            self.assertEqual(self.answer("solve", "r.py", 10)["nimber"], 2)
        self.save("r.py", (self.RULES + "S = '#子'\n").encode("gbk"))
        self.refused(["solve", "r.py", 10], "not UTF-8 text\n --> r.py:5")

    def test_a_judge_reads_utf_16_and_needs_no_closing_line(self):
        given = "34 12\r\n".encode("utf-16")
        run = subprocess.run([GRUNDY, "judge", "poj2348"], input=given, capture_output=True)
        self.assertEqual(run.stdout, b"Stan wins\n")

    def test_stored_files_outlive_comments_and_line_endings(self):
        self.save("r.py", self.RULES)
        self.save("g.txt", "1 2\n2 3\n")
        self.text("law", "r.py", "--save", "law")
        commands = [
            ["solve", "r.py", "10^18", "--law", "law"],
            ["table", "r.py", "0..9", "--checkpoint", "table"],
            ["survey", "r.py", "0..50", "--over", "M=1..2", "--checkpoint", "survey"],
            ["table", "graph:g.txt", "1..3", "--checkpoint", "graph"],
        ]
        before = [self.text(*words) for words in commands]
        self.save("r.py", "# new\r\n\r\n" + self.RULES.replace(":\n", ": # why\r\n"))
        self.save("g.txt", "# a path\r\n1,2\r\n2,3")
        self.assertEqual([self.text(*words) for words in commands], before)
        self.assertEqual(self.text("survey", "./r.py", *commands[2][2:], "--memory=2G"), before[2])
        self.save("r.py", self.RULES.replace("n - M", "n - M - 1"))
        self.save("g.txt", "1 2\n1 3\n")
        for words in commands:
            self.refused(words, "other")

    def test_a_survey_that_holds_the_checksum_of_comments_resumes(self):
        shutil.copytree(ROOT / "testdata/surveys", self.folder, dirs_exist_ok=True)
        words = ["commented.py", "0..50", "--over", "M=1..2", "--checkpoint", "commented-1.survey"]
        for _ in range(2):
            self.assertEqual([row["period"] for row in self.answers("survey", *words)], [2, 3])
            self.save("commented.py", "# new\n" + (self.folder / "commented.py").read_text())


class Values(ProgramTest):
    def law(self, text, *flags):
        law = self.answer("law", "--values", "-", *flags, stdin=text)
        return law["text"], law["checked"]

    def test_a_list_with_one_reading(self):
        tens = [PERIOD[start : start + 10] for start in range(0, 40, 10)]
        for text in [
            lines([[40], PERIOD]),
            "40\n" + lines(tens),
            ",n,g\n" + each("{n},{n},{g}"),
            ",0\n" + each("{n},{g}"),
            "    n  g\n" + each("{n}  {n}  {g}"),
            "n,nimber,outcome\n" + each("{n},{g},{o}"),
            "n,outcome,Grundy value\n" + each("{n},{o},{g}"),
            "nimber,n\n" + each("{g},{n}"),
            "n,g(n)\n" + lines(reversed(list(enumerate(PERIOD))), ","),
            "| n | g |\n|---|---|\n" + each("| {n} | {g} |"),
            each("{n} {g} {o}"),
            each("{n:.18e} {g:.18e}"),
            each("n={n} sg={g}"),
            each("{n} -> {g},"),
            lines([["n", *range(40)], ["g", *PERIOD]], "\t"),
            lines([f"{10 * index}:", *row] for index, row in enumerate(tens)),
            lines([10 * index, *row] for index, row in enumerate(tens)),
            "int sg[40] = {" + ", ".join(map(str, PERIOD)) + "};\n",
            "[" + lines(tens).strip() + "]",
            str(list(enumerate(PERIOD))),
            "，".join(map(str, PERIOD)),
            f"array({PERIOD},\n      dtype=uint8)",
            f"# mine\nsg = np.array({PERIOD})  # all\n",
            "// mine\nstd::vector<int> sg{" + lines(tens, ", ").replace("\n", ", /**/\n") + "};",
            "[" + ", ".join(f"np.int64({g})" for g in PERIOD) + "]",
            "| `n` | **SG** |\n| :- | -: |\n" + each("| ${n}$ | `{g}` |"),
        ]:
            with self.subTest(text=text[:40]):
                self.assertEqual(self.law(text), (PERIOD_LAW, [[0, 39]]))
        self.assertIn("n % 5", self.law("PNPNN" * 8)[0])

    def test_a_grid_with_one_reading(self):
        wanted = self.law(lines(GRID), "--layout=grid")
        self.assertEqual(wanted[1], [[0, 15], [0, 17]])
        cells = [(a, b, g) for a, row in enumerate(GRID) for b, g in enumerate(row)]
        labelled = [[a, *row] for a, row in enumerate(GRID)]
        for text in [
            str(GRID),
            pprint.pformat(GRID, width=20),
            json.dumps(GRID, indent=1),
            "[" + "\n".join(f"[{lines([row[:9], row[9:]]).strip()}]" for row in GRID) + "]",
            "int sg[N][M] = "
            + str(GRID).replace("[", "{").replace("],", "}, // row\n").replace("]", "}")
            + ";",
            "16 18\n" + lines(GRID),
            lines([f"{a}:", *row] for a, row in enumerate(GRID)),
            lines([range(18), *labelled]),
            lines([["", *range(18)], *labelled], ","),
            lines(cells),
            "".join(f"sg[{a}][{b}] = {g}\n" for a, b, g in cells),
            ",a,b,g\n" + lines(((index, *cell) for index, cell in enumerate(cells)), ","),
            "a,b,g\n" + lines(sorted(cells, key=lambda cell: cell[1]), ","),
        ]:
            with self.subTest(text=text[:40]):
                self.assertEqual(self.law(text), wanted)

    def test_all_that_grundy_writes(self):
        self.save("three.py", "def moves(a, b, c):\n    return [(a, b, k) for k in range(c)]\n")
        for words in [
            ["sub:1,4", "7..60"],
            ["sub:1,4", "0..60", "--outcome"],
            ["three.py", "0..5", "2..8", "1..8"],
        ]:
            wanted = self.law(self.text("table", *words, "--format=csv"))
            self.assertNotIn("No law", wanted[0])
            for form in ["text", "json"]:
                self.assertEqual(self.law(self.text("table", *words, f"--format={form}")), wanted)
        for flags in [[], ["--json"]]:
            answers = self.text("solve", "sub:1,4", *range(40), "--each", *flags)
            self.assertEqual(self.law(answers), (PERIOD_LAW, [[0, 39]]))

    def test_a_layout_is_never_guessed(self):
        grid = self.law(str(GRID))
        for text, layout, wanted in [
            (lines([PERIOD[:10]] * 4), "list", (PERIOD_LAW, [[0, 39]])),
            (lines([range(40), PERIOD]), "across", (PERIOD_LAW, [[0, 39]])),
            (lines(reversed(list(enumerate(PERIOD)))), "positions", (PERIOD_LAW, [[0, 39]])),
            ("A title\n" + lines(GRID, ","), "grid", grid),
            (lines([a, *row] for a, row in enumerate(GRID)), "labelled", grid),
        ]:
            self.save("v.csv", text)
            self.refused(["law", "--values", "v.csv"], f"`--layout {layout}`")
            self.assertEqual(self.law(text, "--layout", layout), wanted)

    def test_other_doubts(self):
        for text, mention in [
            (lines([[40, *PERIOD]]), "could count the others"),
            (lines(PERIOD[: length + 1] for length in range(12)), "`--layout list`"),
            ("n,g\n" + each("{n},"), "only one of these columns"),
            (each("{n} {n} {g}"), "more than one way"),
            (" ".join(f"{n}:{g}" for n, g in enumerate(PERIOD)), "more than one way"),
            ("0 1 0 1 2\n...\n0 1 0 1 2\n0 1\n", ":2:1"),
            ("[0 1 2 ... 0 1 2]", "left out"),
            (json.dumps([PERIOD, PERIOD[1:]], indent=1), "not as long"),
            (json.dumps(list(enumerate(PERIOD)), indent=1), "`--layout grid`"),
            ('{"ranges":[[0,9]],"values":[0,1]}', "do not hold 2 values"),
            (self.text("solve", "nim", 5, 6, "--each", "--json"), "not those of 0, 1, 2"),
            ("n,g\n1,0\n0,0\n1,1\n", "another value"),
        ]:
            self.refused(["law", "--values", "-"], mention, stdin=text)


class Limits(ProgramTest):
    @sees_peak
    def test_readers_keep_to_the_memory(self):
        self.save("pairs.txt", "".join(f"{n + 1} {n}\n" for n in range(10**6)))
        self.save("ones.txt", "1 " * (8 << 20))
        self.save("column.txt", "1\n" * (4 << 20))
        self.save("law.json", "[" + "0," * (2 << 20) + "0]")
        self.save("sparse.txt", "0 0\n1 1\n60000000 0\n")
        self.save("heaps.txt", f"{4 << 20}\n" + "1 " * (4 << 20))
        for words, given in [
            (["solve", "graph:pairs.txt", "1"], "ones.txt"),
            (["solve", "dag-tokens", "1", "--set=EDGES=@pairs.txt"], "ones.txt"),
            (["solve", "candy-piles", "@ones.txt"], "ones.txt"),
            (["solve", "game-on-tree", "@pairs.txt"], "ones.txt"),
            (["solve", "nim", "-"], "column.txt"),
            (["solve", "bash.py", "1", "--law=law.json"], "ones.txt"),
            (["law", "--values=-"], "ones.txt"),
            (["law", "--values=-"], "sparse.txt"),
            (["judge", "agc002e"], "heaps.txt"),
        ]:
            with self.subTest(words=words), open(self.folder / given) as stdin:
                command = [sys.executable, "-c", PEAK, GRUNDY, *words, "--memory=20M"]
                run = subprocess.run(
                    command, cwd=self.folder, stdin=stdin, capture_output=True, timeout=PATIENCE
                )
                status, megabytes = map(int, run.stdout.split())
                self.assertEqual(status, 3, run.stderr)
                self.assertLess(megabytes, 70)

    def test_a_graph_too_large_for_the_rule_file(self):
        self.save("g.txt", "".join(f"{n + 1} {n}\n" for n in range(300_000)))
        words = ["solve", "dag-tokens", 299_999, "--set=EDGES=@g.txt"]
        self.assertEqual(self.answer(*words)["moves"][0]["to"], [299_998])
        self.refused([*words, "--plain"], "too many edges", status=3)

    def test_an_error_in_a_large_file_is_short(self):
        self.save("g.txt", "1 2\n" * 50_000 + "x" * 10**6 + "\n")
        for words in (["solve", "graph:g.txt", 1], ["solve", "game-on-tree", "@g.txt"]):
            error = self.run_grundy(*words).stderr
            self.assertIn("g.txt:50001:1", error)
            self.assertLess(len(error), 1000)


if __name__ == "__main__":
    unittest.main()
