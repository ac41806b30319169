"""Solving, tables, pictures, laws and pickles."""

import gc
import itertools
import pickle
import runpy
import sys
import tracemalloc
from pathlib import Path
from xml.etree import ElementTree

import numpy
from support import ROOT, FolderTest, naive

import grundy
from grundy import Game, InputError, LimitError, RuleError

WYTHOFF = ROOT / "examples/wythoff.py"
BASH = "M = 3\ndef moves(n): return range(max(0, n - M), n)\n"
HOSTILE = "<script>alert(1)</script> */ =1+1"


class Solving(FolderTest):
    def test_a_position_and_its_moves(self):
        solution = Game(WYTHOFF).solve((3, 4), moves="all")
        self.assertEqual((solution.outcome, solution.nimber, solution.status), ("N", 2, "computed"))
        self.assertEqual(
            solution.moves, [grundy.Move(part=0, from_=(3, 4), to=[(1, 2)], text=None)]
        )
        self.assertTrue(solution.moves_complete)
        self.assertIn("wins by moving (3, 4) to (1, 2)", str(solution))
        self.assertIsNone(Game(WYTHOFF).solve((3, 4), outcome=True).nimber)

    def test_sums(self):
        nim, wythoff = Game("nim"), Game(str(WYTHOFF))
        self.assertEqual(nim.solve([3, 4, 9]).nimber, 3 ^ 4 ^ 9)
        self.assertEqual(nim.solve([]).outcome, "P")
        solution = grundy.solve([(wythoff, (3, 5)), (nim, [7, 1])])
        self.assertEqual((solution.nimber, solution.moves[0].to), (6, [(3, 3)]))
        each = Game("0.77").solve_each([7, [7, 7], numpy.int64(11)])
        self.assertEqual([solution.nimber for solution in each], [2, 0, 6])

    def test_positions_of_every_kind_come_back(self):
        game = Game.from_source("def moves(p):\n    if p != 0: yield 0")
        for position in [-5, 2**63, -(10**5000), "é'", ((), (None, "a")), frozenset({1, (2,)})]:
            self.assertEqual(game.solve(position).moves[0].from_, position)
        self.assertEqual(Game("nim").solve(10**5000).nimber, 10**5000)
        heaps = Game.from_source("def moves(*heaps):\n    if heaps: yield heaps[1:]")
        self.assertEqual(heaps.solve(5).nimber, 1)

    def test_constants_and_conventions(self):
        game = Game.from_source(BASH, set={"M": numpy.int64(4)})
        self.assertEqual(game.solve(9).nimber, 4)
        misere = game.replace(misere=True)
        self.assertEqual((misere.misere, misere.solve(6).outcome), (True, "P"))
        self.assertEqual(misere.replace(misere=False, set={"M": 9}).solve(9).nimber, 9)
        for value in [(1,), [1.5, None], {"a": {1, 2}}, set(), "1e3 '", -(10**30), True]:
            text = f"K = 0\ndef moves(n): return [0] * (n and K == {value!r})"
            self.assertEqual(Game.from_source(text, set={"K": value}).solve(1).nimber, 1, value)

    def test_errors(self):
        game, endless = Game(WYTHOFF), Game.from_source("def moves(n): yield n + 1")
        self.refused(InputError, "did you mean `wythoff`", Game, "wytoff")
        self.refused(InputError, "missing.py", Game, Path("missing.py"))
        self.refused(InputError, "cannot be set", Game, "bash", set={"M": object()})
        self.refused(RuleError, "<source>:1", Game.from_source, "def moves(n) pass")
        self.refused(InputError, "10**18", game.solve, (1e18, 1))
        self.refused(InputError, "a list is a sum", game.solve, (1, [2]))
        self.refused(InputError, "as a tuple, `(a,b)`", game.solve, [3, 5])
        self.refused(InputError, "write `[3, 4]`", Game("nim").solve, (3, 4))
        self.refused(InputError, "write `(3,4)`", Game("moore").solve, [3, 4])
        self.refused(InputError, "`moves`", game.solve, (1, 1), moves=-1)
        self.refused(InputError, "`time`", game.solve, (1, 1), time=float("nan"))
        self.refused(InputError, "`threads`", game.solve, (1, 1), threads=0)
        self.refused(InputError, "512M", game.solve, (1, 1), memory="lots")
        self.refused(TypeError, "did you mean 'threads'", game.solve, (1, 1), thread=1)
        self.refused(TypeError, "replace", game.solve, (1, 1), misere=True)
        self.refused(TypeError, "pairs", grundy.solve, (game, (1, 1)))
        self.refused(
            InputError,
            "misère",
            grundy.solve,
            [(game.replace(misere=True), (1, 1)), (game, (1, 1))],
        )
        for options, limit in [({"time": 0.1}, "time"), ({"memory": "16M"}, "memory")]:
            with self.assertRaises(LimitError) as caught:
                endless.table(range(1), **options)
            copy = pickle.loads(pickle.dumps(caught.exception))
            self.assertEqual(copy.limit, limit)
            self.assertIn(f"`{limit}=`", str(copy))
        for kind in (RuleError, InputError, LimitError):
            self.assertTrue(issubclass(kind, grundy.GrundyError))

    def test_warnings_blame_the_caller(self):
        with self.assertWarns(grundy.GrundyWarning) as caught:
            Game("election-promises", misere=True).solve((1, 0, 0, 1))
        self.assertEqual(caught.filename, __file__)


class Tables(FolderTest):
    def test_grids_agree_with_cpython_at_every_width(self):
        nimber = naive(runpy.run_path(str(WYTHOFF))["moves"])
        for game, (rows, columns) in itertools.product(
            [Game(WYTHOFF), Game("wythoff")], [(range(9), range(3, 20)), (range(3), range(300))]
        ):
            expected = numpy.array([[nimber(a, b) for b in columns] for a in rows])
            table = game.table(rows, columns)
            self.assertIs(type(table), numpy.ndarray)
            numpy.testing.assert_array_equal(table, expected)
            numpy.testing.assert_array_equal(game.table(rows, columns, outcome=True), expected > 0)

    def test_nimbers_at_the_edge_of_each_type(self):
        for edge in (2**8, 2**16, 2**32, 2**64, 2**100):
            for heaps in (range(edge - 3, stop) for stop in (edge - 1, edge, edge + 1)):
                table = Game("nim").table(heaps)
                self.assertEqual((type(table), table.tolist()), (numpy.ndarray, list(heaps)))

    def test_cells_that_are_not_valid_are_masked(self):
        game = Game.from_source(BASH + "def valid(n): return n != 2")
        self.assertEqual(game.table(range(5)).tolist(), [0, 1, None, 3, 0])
        self.assertEqual(game.table(range(5), outcome=True).tolist(), [0, 1, None, 1, 0])
        table = game.table(range(1, 4), over={"M": range(1, 3)})
        self.assertEqual(table.tolist(), [[1, 1], [None, None], [1, 0]])

    def test_draws(self):
        Path("edges.txt").write_text("1 0\n2 2\n")
        self.assertEqual(Game("graph:edges.txt").table(range(4)).tolist(), [0, 1, 2, None])

    def test_other_ranges(self):
        game = Game.from_source("def moves(row, n): return [(row[:i], n) for i in range(len(row))]")
        rows = grundy.expand("str:0..2:HT")
        self.assertEqual(rows, ["", "H", "T", "HH", "HT", "TH", "TT"])
        self.assertEqual(game.table("str:0..2:HT", 5).tolist(), [[len(row)] for row in rows])
        self.assertEqual(game.table((1, 2, 3), "-1..0").tolist(), [[3, 3]])
        for given, mention in [(range(0), "empty"), (range(0, 9, 2), "by 1"), ([1], "not a range")]:
            self.refused(InputError, mention, game.table, "H", given)
        self.refused(InputError, "range", game.table, range(3))
        self.refused(LimitError, "", Game("0.77").table, range(10**30))

    def test_numpy_takes_the_solvers_memory(self):
        game = Game.from_source(BASH)
        game.table(range(4))
        tracemalloc.start()
        table = game.table(range(10**7), narrow=True)
        _, allocated = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        self.assertLess(allocated, 10**5)
        self.assertFalse(table.flags.owndata)
        view = table[-4:]
        del game, table
        gc.collect()
        view += 1
        self.assertEqual(view.tolist(), [1, 2, 3, 4])

    def test_summary_and_checkpoint(self):
        summary = Game("sub:1,2").summary(range(9))
        self.assertEqual((summary.count, summary.zeros, summary.max, summary.sum), (9, 3, 2, 9))
        self.assertEqual(summary.histogram, {0: 3, 1: 3, 2: 3})
        Game.from_source(BASH).table(range(100), checkpoint="work.bin")
        self.refused(InputError, "work.bin", Game("0.77").table, range(9), checkpoint="work.bin")


class Conjectures(FolderTest):
    STAIRS = ROOT / "testdata/laws/unproved/stairs.py"

    def test_an_error_carries_it(self):
        with self.assertRaises(grundy.UnsettledError) as caught:
            Game(self.STAIRS).solve((10**18, 5, 10**18, 4, 1, 3, 3))
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.conjecture.outcome, error.conjecture.nimber), ("N", 2))
        self.assertEqual(error.conjecture.law, "g(steps) = xor(steps[::2])")
        self.assertIn("`unproved=True`", str(error))

    def test_unproved_takes_it(self):
        with self.assertWarns(grundy.GrundyWarning):
            solution = Game(self.STAIRS).solve((10**18, 5, 10**18, 4, 1, 3, 1), unproved=True)
        self.assertEqual((solution.outcome, solution.status), ("P", "checked"))
        self.assertRaises(TypeError, bool, solution)

    def test_sums_of_a_table_do_not_wrap(self):
        game = Game("sub:1,2,3")
        self.assertEqual(sum(game.table(range(1000))), 1500)
        self.assertEqual(game.table(range(9), narrow=True).dtype, numpy.uint8)
        self.assertRaises(LimitError, game.table, range(10**7), memory="40M")


class Display(FolderTest):
    def test_pictures(self):
        picture = Game(WYTHOFF).plot(range(30), range(40))
        picture.save("a.PNG")
        self.assertEqual(Path("a.PNG").read_bytes(), picture._repr_png_())
        self.assertTrue(picture.png().startswith(b"\x89PNG"))
        self.assertIn("Wythoff", picture.svg())
        self.refused(InputError, ".png", picture.save, "a.jpg")
        self.refused(InputError, "folded", Game(WYTHOFF).plot, range(3), range(3), wrap=2)

    def test_users_text_stays_text(self):
        game = Game.from_source(f"'''{HOSTILE}'''\ndef moves(s): return [s[1:]] * (s != '')")
        self.assertIn(HOSTILE, "".join(ElementTree.fromstring(game.plot("H").svg()).itertext()))
        for shown in (game, game.solve(HOSTILE)):
            self.assertNotIn("<script", shown._repr_html_())
            self.assertIn(HOSTILE, ElementTree.fromstring(shown._repr_html_()).text)


class Laws(FolderTest):
    def test_a_period(self):
        law = Game("0.77").law()
        self.assertEqual((law.kind, law.status), ("period", "proved"))
        self.assertEqual((law.preperiod, law.period, law.saltus), (71, 12, 0))
        self.assertEqual((law.nimber(10**18), law.outcome(0)), (1, "P"))
        self.assertIsInstance(law.checked[0], range)

    def test_no_law_is_an_answer(self):
        law = Game("0.007").law(range(300), time=1)
        self.assertEqual((bool(law), law.kind, law.period), (False, None, None))
        self.assertIn("No law", str(law))
        self.refused(LimitError, "No law", law.nimber, 5)

    def test_source_proof_and_files(self):
        game = Game.from_source(BASH)
        law, emitted = game.law(), {}
        exec(law.source(), emitted)
        self.assertEqual(emitted["grundy"](10**18 + 3), 3)
        self.assertIn("long long grundy", law.source("cpp"))
        self.assertIn("agrees with the rules", law.proof)
        self.refused(InputError, "cpp", law.source, "c")
        law.save("bash.law")
        again = game.load_law("bash.law")
        self.assertEqual((again.status, again.period, again.nimber(10**30 + 1)), ("proved", 4, 1))
        self.refused(InputError, "other rules", Game("0.77").load_law, "bash.law")
        self.refused(InputError, "missing.law", game.load_law, "missing.law")

    def test_conditions_for_another_solver(self):
        divisors = "def moves(n):\n    return [d for d in range(1, n) if n % d == 0]\n"
        self.assertIn("(check-sat)", Game.from_source(divisors).law().smtlib)
        self.assertIsNone(Game("0.77").law().smtlib)

    def test_the_law_of_a_program(self):
        Path("a.py").write_text("for line in open(0): print(sum(map(int, line.split())) % 3)")
        law = grundy.law_of_program(f'"{sys.executable}" a.py', range(30), "0..29")
        self.assertEqual((law.status, law.nimber((10**18, 1))), ("checked", 2))
        self.assertIn("def grundy(", law.source())
        self.refused(InputError, "cannot be saved", law.save, "program.law")
        self.refused(TypeError, "a range", grundy.law_of_program, "cat")

    def test_claims(self):
        game = Game.from_source(BASH)
        check = game.check(range(50), over={"M": range(1, 5)}, formula="n % (M + 1)")
        self.assertEqual((bool(check), check.count, check.counterexample), (True, 200, None))
        wrong = game.check(range(50), formula="n % 5")
        self.assertFalse(wrong)
        self.assertEqual(wrong.counterexample, grundy.Counterexample(position=4, expected=0, got=4))
        echo = f'"{sys.executable}" -c "print(*open(0))"'
        self.assertEqual(game.check(range(9), program=echo).counterexample.position, 4)
        self.assertEqual((game.prove("n % 4").holds, game.prove("n % 4").count), (True, None))
        self.assertEqual(game.prove("n % 4 != 0 or n == 10**6").counterexample.got, "N")
        self.refused(TypeError, "either", game.check, range(9))


class Pickles(FolderTest):
    def test_version_1_is_read_and_a_later_one_refused(self):
        kept = pickle.loads((ROOT / "testdata/pickles/version-1.pickle").read_bytes())
        self.assertEqual((kept["game"].solve(9).nimber, kept["misere"].misere), (4, True))
        self.assertEqual((kept["law"].status, kept["law"].nimber(10**18)), ("proved", 1))
        self.assertEqual(kept["over"].nimber((10**18, 6)), 10**18 % 7)
        for thing in (kept["game"], kept["law"]):
            self.refused(InputError, "later version", thing.__setstate__, (2, {}))

    def test_laws(self):
        game = Game.from_source(BASH)
        over = game.law(range(200), over={"M": range(1, 20)})
        for law, positions in [
            (Game("0.77").law(), [5, 10**18]),
            (Game(WYTHOFF).law(outcome=True), [(3, 5), (10**18, 7)]),
            (over, [(10**18, 2), (10**18, 6), (50, 19), (50, 20), 7]),
            (Game("0.007").law(range(300), time=0.5), []),
        ]:
            copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(law))))
            for ask in (str, bool, lambda law: (law.status, law.checked, law.period)):
                self.assertEqual(ask(copy), ask(law))
            for at in positions:
                self.assertEqual(
                    (copy.nimber(at), copy.outcome(at)), (law.nimber(at), law.outcome(at))
                )
        self.assertEqual(over.nimber((10**18, 6)), 10**18 % 7)

    def test_a_game_carries_its_rules_to_another_process(self):
        Path("bash.py").write_text(BASH)
        Path("edges.txt").write_text("9 8\n")
        most = 2
        games = [
            Game("bash.py", set={"M": 4}),
            Game("graph:edges.txt"),
            Game("nim"),
            Game("0.77", misere=True),
            grundy.game(lambda n: range(max(0, n - most), n)),
        ]
        expected = [game.solve(9) for game in games]
        Path("games.pickle").write_bytes(pickle.dumps((games, expected)))
        Path("bash.py").unlink()
        script = "import pickle, sys\ngames, expected = pickle.load(open(sys.argv[1], 'rb'))\n"
        script += "assert [game.solve(9) for game in games] == expected"
        run = self.python("-c", script, self.folder / "games.pickle", cwd="/")
        self.assertEqual((run.returncode, run.stderr), (0, ""))
