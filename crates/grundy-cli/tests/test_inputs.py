"""No reader takes the user's input for another game, and all keep to `--memory`."""

import subprocess
import sys
import unittest

from harness import GRUNDY, PATIENCE, ProgramTest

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
            ("1 2 5\n2 3 7\n", "a weight"),
            ("1.0 2.0\n", "an integer, or a name"),
            ("target,source\n2,1\n", "usual `source target`"),
            ("1 caf\u00e9\ncafe\u0301 2\n", "one vertex or two"),
            ("1 <-> 2\n", "each direction"),
            ("a b c\nb 1\n", "g.txt:1"),
            *((f"1 {two}\n2 3\n", "one vertex or two") for two in "２ 02 +2 2.0 2e0 [2]".split()),
        ]:
            self.save("g.txt", text)
            self.refused(["solve", "graph:g.txt", 1], mention)

    def test_each_reading_can_be_chosen(self):
        for text, vertex, outcome in [
            ("3 -> 2\n1 2\n2 3\n", 1, "D"),
            ('e4 "Qh7#"\ne4 Qh7\nQh7 Kxh7\n', "Qh7#", "P"),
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
            ("row.py", ["@board", "board", "@lost.txt", "data/1.in"], "name of a file"),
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
        for game, given, nimbers in [
            ("row.py", "HT\n\ufeff#.#\n", [2, 3]),
            ("bash.py", "# tests\nn\n5\n", [1]),
            ("nim", "2\n3\n4\n", [2, 3, 4]),
        ]:
            answers = self.answers("solve", game, "-", "--each", stdin=given)
            self.assertEqual([answer["nimber"] for answer in answers], nimbers)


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
            ("n,g\n1,0\n0,0\n1,1\n", "another value"),
        ]:
            self.refused(["law", "--values", "-"], mention, stdin=text)


class Limits(ProgramTest):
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
