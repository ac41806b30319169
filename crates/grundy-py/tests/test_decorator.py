"""`grundy.game` against CPython running the same functions."""

import contextlib
import functools
import importlib
import io
import math
import pickle
import sys
import warnings
from collections import Counter, defaultdict, namedtuple
from functools import cache
from itertools import combinations as choose
from pathlib import Path
from typing import NamedTuple

import numpy
from support import FolderTest, naive

import grundy

CALLS = 0
LIMIT = 3
TAKES = [1, 3, 4]


def is_allowed(take):
    return take <= LIMIT


@cache
def fibonacci(n):
    return 1 if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def bash(most):
    return lambda n: range(max(0, n - most), n)


class Decorator(FolderTest):
    def agrees(self, moves, size=40):
        game, nimber = grundy.game(moves), naive(moves)
        expected = [nimber(n) for n in range(size)]
        self.assertGreater(len(set(expected)), 1)
        self.assertEqual(game.table(range(size)).tolist(), expected, game.source)
        self.assertEqual(game.table(range(size), plain=True).tolist(), expected)
        return game

    def module(self, name, text):
        Path(f"{name}.py").write_text(text)
        sys.path.insert(0, str(self.folder))
        self.addCleanup(sys.path.remove, str(self.folder))
        self.addCleanup(sys.modules.pop, name)
        return importlib.import_module(name)

    def test_name_and_docstring(self):
        @grundy.game
        def squares(n):
            """Take a square.

            With 'quotes', a backslash \\ and \"\"\" in it."""
            for k in range(1, math.isqrt(n) + 1):
                yield n - k * k

        self.assertEqual(squares.table(range(8)).tolist(), [0, 1, 0, 1, 2, 0, 1, 0])
        self.assertEqual(squares.name, "squares")
        described = 'Take a square.\n\nWith \'quotes\', a backslash \\ and """ in it.'
        self.assertEqual(squares.description, described)

    def test_helpers_constants_and_imports(self):
        def moves(n):
            yield from (n - k for k in TAKES if k <= n and is_allowed(k))
            yield from (n - fibonacci(i) for i in range(4, 8) if fibonacci(i) <= n)
            yield from ([a, b] for a, b in choose(range(n), 2) if a + b == n - 7)

        self.assertEqual(sorted(self.agrees(moves).constants), ["LIMIT", "TAKES"])

    def test_values_are_taken_as_they_are_now(self):
        takes = [1]
        game = grundy.game(lambda n: [n - k for k in takes if k <= n])
        takes.append(2)
        self.assertEqual(game.table(range(4)).tolist(), [0, 1, 0, 1])
        self.assertEqual(game.replace(set={"takes": takes}).table(range(4)).tolist(), [0, 1, 2, 0])

    def test_one_name_with_two_values(self):
        short, long = bash(2), bash(5)
        self.agrees(lambda n: short(n) if n % 3 else long(n))

    def test_a_users_names_are_not_hooks(self):
        start, MISERE, max = 2, True, 4

        def valid(take):
            return take != start and MISERE

        def canonical(n):
            return n // 2

        def moves(n):
            return [n - k for k in range(1, max + 1) if valid(k) and k <= canonical(n)] + [
                *bash(1)(n)
            ]

        self.assertFalse(self.agrees(moves).misere)

    def test_helpers_of_another_module_keep_their_own_constants(self):
        takes = self.module("other", "LIMIT = 5\ndef takes(): return range(4, LIMIT + 1)").takes
        self.agrees(lambda n: [n - k for k in [*takes(), LIMIT] if k <= n])

    def test_every_kind_of_value(self):
        Pair = namedtuple("Pair", "low high", defaults=[9])

        class Typed(NamedTuple):
            take: int

        sieve = [i % 7 == 2 for i in range(5000)]
        values = {
            "nested": ((1,), [None, 2.5, math.inf], {3}, set(), frozenset({4}), b"\x05", "é\n'"),
            "counts": Counter("aab"),
            "default": defaultdict(int, {1: 6}),
            "pair": Pair(8),
            "typed": Typed(11),
            "big": -(7**6000),
            "numpy": numpy.int64(13),
            "functions": [abs, math.gcd, is_allowed, functools.partial(pow, 2), lambda k: k + 14],
        }

        def moves(n):
            one, mixed, three, _, four, five, text = values["nested"]
            takes = [*one, int(mixed[1]), *three, *four, *five, len(text) * 5, values["numpy"]]
            takes += [values["counts"]["a"] * 10, values["default"][1], values["pair"].high]
            takes += [values["typed"].take, values["big"] % 31, Pair(1).high * 2]
            takes += [int(function(3)) for function in values["functions"]]
            return [n - k for k in takes if k <= n < mixed[2] and not sieve[n - k]]

        self.agrees(moves, size=120)

    def test_wrappers_are_kept(self):
        def only_to_even(function):
            @functools.wraps(function)
            def wrapper(n):
                return [m for m in function(n) if m % 2 == 0]

            return wrapper

        @only_to_even
        def moves(n):
            return range(max(0, n - 4), n)

        self.agrees(moves)

    def test_recursion_on_its_own_name(self):
        for _ in range(2):

            @grundy.game
            def down(n):
                if n:
                    yield n - 1
                    yield from down(n - 1)

            self.assertEqual(down.solve(9).nimber, 9)

    def test_lambdas_on_one_line(self):
        for moves in (lambda n: range(n), lambda n: range(n // 2, n), bash(2)):
            self.agrees(moves)

    def test_hooks_and_conventions(self):
        @grundy.game(start=lambda n: (n, n - 1), valid=lambda n: n >= 2)
        def fibonacci_nim(n: int, most: "anything") -> Path:  # noqa: F821
            return [(n - k, 2 * k) for k in range(1, min(n, most) + 1)]

        table = fibonacci_nim.table(range(30))
        self.assertEqual(
            numpy.flatnonzero((table == 0).filled(False)).tolist(), [2, 3, 5, 8, 13, 21]
        )
        self.assertEqual(grundy.game(misere=True)(bash(2)).solve(4).outcome, "P")
        self.assertEqual(grundy.game(lambda n: [n], loopy=True).solve(1).outcome, "D")
        rook = grundy.game(
            lambda a, b: [(x, b) for x in range(a)] + [(a, y) for y in range(b)],
            canonical=lambda a, b: (min(a, b), max(a, b)),
        )
        self.assertEqual(rook.solve((9, 5)).nimber, 9 ^ 5)

    def test_a_default_follows_its_constant(self):
        def moves(n, most=LIMIT):
            return [(m, most) for m in range(max(0, n - most), n)]

        self.assertEqual(grundy.game(moves).replace(set={"LIMIT": 6}).solve(13).nimber, 6)

    def test_a_fault_names_the_users_line(self):
        text = "def half(n):\n\n    # A comment.\n    return n // (n - 3)\n"
        half = self.module("faulty", text).half
        game = grundy.game(lambda n: [half(n)])
        self.refused(grundy.RuleError, "faulty.py:4", game.solve, 3)

    def test_an_edited_file_is_not_mistaken_for_what_python_ran(self):
        moves = self.module("edited", "def moves(n): return [n - 1] * (n > 0)\n").moves
        Path("edited.py").write_text("def moves(n): return [n - 2] * (n > 1)  # changed\n")
        with self.assertWarnsRegex(grundy.GrundyWarning, "reload"):
            self.assertEqual(grundy.game(moves).table(range(4)).tolist(), [0, 1, 0, 1])

    def test_what_cannot_be_compiled_is_called_as_it_is(self):
        array, loop = numpy.array([1, 3, 4]), [2]
        loop.append(loop)

        def counts(n):
            global CALLS
            CALLS += 1
            return range(n // 2, n)

        for moves, mention in [
            (lambda n: n - array[array <= n], ".tolist()"),
            (lambda n: numpy.arange(n), "slower"),
            (lambda n: range(max(0, n - len(Path(str(n)).name)), n), "a class"),
            (lambda n: range(max(0, n - loop[1][0]), n), "holds itself"),
            (lambda n: range(max(0, n - len(n.to_bytes(1).hex())), n), "slower"),
            (counts, "global `CALLS`"),
            (eval("lambda n: range(n)"), "kept the source"),
            (functools.partial(lambda k, n: range(n // k, n), 3), "partial"),
        ]:
            with self.subTest(mention), warnings.catch_warnings(record=True) as said:
                warnings.simplefilter("always")
                self.agrees(moves)
                self.assertEqual([mention in str(it.message) for it in said], [True])
        self.refused(TypeError, "function", grundy.game, "0.77")

    def test_a_live_function_is_never_taken_for_another_game(self):
        def endless(n):
            while numpy:
                pass

        with self.assertWarns(grundy.GrundyWarning):
            game = grundy.game(lambda n: numpy.arange(max(0, n - LIMIT), n))
            failing, stuck = grundy.game(lambda n: [numpy.int64(6 // n)]), grundy.game(endless)
        self.refused(grundy.RuleError, "cannot be set", game.replace, set={"LIMIT": 2})
        self.refused(grundy.InputError, "pickled", pickle.dumps, game)
        self.refused(grundy.RuleError, "test_decorator.py", failing.solve, 0)
        self.refused(grundy.LimitError, "out of time", stuck.solve, 3, time=0.2)

    def test_a_game_can_still_be_called(self):
        heap = grundy.game(lambda n: range(n))
        self.assertEqual(list(heap(3)), [0, 1, 2])
        with warnings.catch_warnings(action="error"):
            self.agrees(lambda n: heap(n)[-2:])
        self.refused(TypeError, "solve", grundy.Game("nim"), 3)

    def test_the_plain_prompt(self):
        typed = (
            "import grundy\n@grundy.game\ndef heap(n):\n  return range(n)\n\nheap.solve(7).nimber\n"
        )
        self.assertEqual(self.python("-i", input=typed).stdout, "7\n")

    def test_a_file_with_numpy(self):
        head = """if 1:
            import numpy as np
            PRIME, SMALL = np.ones(50, dtype=bool), np.arange(50, dtype=np.uint8)
            for p in range(2, 8):
                PRIME[p * p :: p] = False
            TAKES = np.flatnonzero(PRIME)[1:]
        """.rstrip(" ")
        for moves, is_compiled in [
            ("[n - k for k in range(1, n + 1) if PRIME[k]]", True),
            ("[n - k for k in TAKES if k <= n]", True),
            ("[n - k for k in range(1, n + 1) if ~PRIME[k]]", False),
            ("[m for m in range(n) if ~SMALL[n - m] > 252]", False),
            ("[m for m in n - TAKES * 2 if m >= 0]", False),
        ]:
            scope, text = {}, f"{head}def moves(n):\n    return {moves}\n"
            exec(text, scope)
            self.refused(grundy.RuleError, "python=True", lambda: self.load(text).solve(9))
            game = self.load(text, python=True)
            with contextlib.redirect_stderr(io.StringIO()) as said:
                table = pickle.loads(pickle.dumps(game)).table(range(50), explain=True)
            self.assertEqual(table.tolist(), list(map(naive(scope["moves"]), range(50))))
            self.assertEqual("its values were taken" in said.getvalue(), is_compiled, moves)

    def load(self, text, **keywords):
        Path("rules.py").write_text(text)
        return grundy.Game("rules.py", **keywords)
