"""Automata beyond plain digits: counts of digits, nim products, runs, doubts and recurrences."""

import itertools
import json
import os
import random
import unittest
from functools import cache, reduce
from operator import xor
from typing import NamedTuple

from harness import ROOT, ProgramTest, mutant
from walnut import decide

CORPUS = ROOT / "testdata/corpus"
# Set it to 10000 for a thorough run.
MUTANTS = int(os.environ.get("MUTANTS", "60"))
SWAPS = [("+", "-"), ("<=", "<"), (">=", ">"), ("1", "2"), ("1", "0"), ("2", "3"), ("//", "%")]
SWAPS += [("max", "min"), ("==", "!="), ("x", "y"), ("a", "b"), ("|", "&"), ("and", "or")]
SWAPS += [("x", "(x + 1)"), ("trailing_zeros", "bit_length")]
IMPORTS = "from itertools import combinations\nfrom math import gcd, isqrt\n"


class Game(NamedTuple):
    names: str
    valid: str
    moves: str
    law: str

    def rules(self):
        head = f"def valid({self.names}):\n    return {self.valid}\n"
        return f"{IMPORTS}{head}def moves({self.names}):\n    return {self.moves}\n"


TWO_HEAPS = "[(a, y) for a in range(x)] + [(x, b) for b in range(y)]"
WYTHOFF_LOSS = "min(x, y) - 1 == (abs(x - y) + isqrt(5 * (x - y) ** 2)) // 2"
TURNS = "[(), *combinations(range({0}), 1), *combinations(range({0}), 2)]"
COUNTS = [
    Game("x", "x >= 0", "[a for a in range(x) if 2 * a <= x]", "bit_length(x)"),
    Game("x", "x >= 1", "range(1, x // 2 + 1)", "bit_length(x) - 1"),
    Game("x", "x >= 0", "range(3, x // 2 + 1)", "max(0, bit_length(x // 3) - 1)"),
    Game("x", "x >= 0", "[a for a in range(x) if 4 * a <= x]", "bit_length(isqrt(x))"),
    Game("x", "x >= 0", "[a for a in range(x) if 3 * a <= x]", "digit_count(x, 3)"),
    Game(
        "x, y",
        "y <= 1",
        "[(a, 0) for a in range(x + 1) if (2 * a <= x and a < x) or (y == 1 and a == x)]",
        "bit_length(x) + y % 2",
    ),
    Game(
        "x, y",
        "x >= 0",
        "[(a, kept - 1 - a) for kept in (x, y) for a in range(kept)]",
        "trailing_zeros((x | y) + 1)",
    ),
    Game(
        "x, y",
        "x >= 1 and y >= 1",
        "[(kept - a, a) for kept in (y, x) for a in range(1, kept)]",
        "trailing_zeros(((x - 1) | (y - 1)) + 1)",
    ),
]
PRODUCTS = [
    Game(
        "x, y",
        "x >= 0",
        "[[(a, y), (x, b), (a, b)] for a in range(x) for b in range(y)]",
        "nim_product(x, y)",
    ),
    Game(
        "x, y",
        "x >= 1 and y >= 1",
        "[[(x - a, y - b), (x, y - b), (x - a, y)] for b in range(1, y) for a in range(1, x)]",
        "nim_product(y - 1, x - 1)",
    ),
    Game(
        "x, y",
        "x >= 0",
        "[[(a, y), (x, b), (a, b)] for a in range(max(0, x - 3), x) for b in range(y)]",
        "nim_product(x % 4, y)",
    ),
    Game(
        "x, y",
        "x >= 0",
        f"[[(a, b) for a in (x, *left) for b in (y, down) if (a, b) != (x, y)] "
        f"for left in {TURNS.format('x')} for down in range(y)]",
        "nim_product(2 * x + 1 - popcount(x) % 2, y)",
    ),
    Game(
        "x, y, z",
        "x >= 0",
        "[[(u, v, w) for u in (x, a) for v in (y, b) for w in (z, c)][1:] "
        "for a in range(x) for b in range(y) for c in range(z)]",
        "nim_product(x, nim_product(y, z))",
    ),
]
DOUBTS = [
    Game(
        "x, y",
        "x >= 0",
        TWO_HEAPS + " + [(x - a, y - a) for a in range(1, min(x, y)) "
        "if max(x, y) // min(x, y) == (max(x, y) - a) // (min(x, y) - a)]",
        f"x + y > 0 and not {WYTHOFF_LOSS}",
    ),
    Game(
        "x",
        "x >= 0",
        "[a for a in range(x) if 2 * a <= x] + [a for a in range(x // 2) if gcd(a, x) == 1]",
        "bit_length(x)",
    ),
    Game(
        "x, y",
        "x >= 0",
        TWO_HEAPS + " + [(x - a, y) for a in range(1, x) if x * a > y * y]",
        "(x | y) - (x & y)",
    ),
]
SUMS = [
    Game("x", "x >= 0", f"[list(a) for a in {TURNS.format('x')}]", "2 * x + 1 - popcount(x) % 2"),
]
RUNS = [
    Game("x", "x >= 1", "[list(range(a, x)) for a in range(1, x + 1)]", "x & -x"),
    Game("x", "x >= 0", "[[x - b for b in range(1, a)] for a in range(1, x + 2)]", "(x + 1) & ~x"),
    Game(
        "x, y",
        "x >= 1 and y >= 1",
        "[[(x - a, y - b) for a in range(k) for b in range(k) if a or b] "
        "for k in range(1, min(x, y) + 1)]",
        "(x | y) & -(x | y)",
    ),
]
BITS = [
    Game(
        "x",
        "x >= 0",
        "[x ^ (1 << a) for a in range(x.bit_length()) if x >> a & 1]",
        "popcount(x) % 2",
    ),
    Game(
        "x",
        "x >= 0",
        "[x - 2**a for a in range(x.bit_length()) if x % 2 ** (a + 1) >= 2**a]",
        "popcount(x) % 2",
    ),
]
GAMES = COUNTS + PRODUCTS + DOUBTS + SUMS + RUNS + BITS
FRAENKEL = """
def moves(x, y):
    yield from ((a, y) for a in range(x))
    yield from ((x, b) for b in range(y))
    for a in range(1, x + 1):
        for b in range(1, y + 1):
            if max(a, b) < {} * min(a, b) + {}:
                yield x - a, y - b
"""


def mex(values):
    return next(value for value in itertools.count() if value not in values)


def nim_product(a, b):
    if a < 2 or b < 2:
        return a * b
    half = 1 << (max(a, b).bit_length() - 1).bit_length() - 1
    (a1, a0), (b1, b0) = divmod(a, 1 << half), divmod(b, 1 << half)
    low, top = nim_product(a0, b0), nim_product(nim_product(a1, b1), 1 << half - 1)
    return (nim_product(a0 ^ a1, b0 ^ b1) ^ low) << half ^ low ^ top


def digit_count(n, base):
    return 1 + digit_count(n // base, base) if n > 0 else 0


def scope_of(game):
    """The game's functions, with its law and its nimbers by the definitions."""
    scope = {
        "trailing_zeros": lambda n: max((n & -n).bit_length() - 1, 0),
        "bit_length": int.bit_length,
        "popcount": int.bit_count,
        "digit_count": digit_count,
        "nim_product": nim_product,
    }
    exec(game.rules() + f"def law({game.names}): return {game.law}", scope)

    @cache
    def nimber(at):
        sums = (to if isinstance(to, list) else [to] for to in scope["moves"](*spread(at)))
        return mex({reduce(xor, map(nimber, parts), 0) for parts in sums})

    return scope | {"nimber": nimber}


def spread(position):
    return tuple(position) if isinstance(position, (tuple, list)) else (position,)


def is_true_when_small(game):
    scope, count = scope_of(game), len(game.names.split(","))
    for at in itertools.product(range([70, 14, 6][count - 1]), repeat=count):
        if scope["valid"](*at):
            claimed, nimber = scope["law"](*at), scope["nimber"](at if count > 1 else at[0])
            if claimed != (nimber > 0 if isinstance(claimed, bool) else nimber):
                return False
    return True


class Automata(ProgramTest):
    def judged(self, game, *flags, time=1):
        self.save("rules.py", game.rules())
        limits = "--time", time, "--memory", "300M"
        run = self.run_grundy("law", "rules.py", "--formula", game.law, *flags, *limits)
        self.assertIn(run.returncode, range(4), (game, run.stderr))
        return run

    def is_proved(self, game):
        """The game with only those positions valid that the proof speaks of, if there is one."""
        run = self.judged(game, "--json")
        if run.returncode == 0 and (law := json.loads(run.stdout))["status"] == "proved":
            return game._replace(valid=f"{law.get('condition', True)} and ({game.valid})")
        return None

    def test_each_law_is_true_and_proved(self):
        for games, mention in [
            (COUNTS, "** g in place of g"),
            (PRODUCTS, "Tartan"),
            (DOUBTS, "read only in part"),
            (SUMS + BITS, "Fixed point"),
            (RUNS, "an odd number of the parts"),
        ]:
            for game in games:
                with self.subTest(game=game):
                    self.assertTrue(is_true_when_small(game))
                    self.assertIn(mention, self.judged(game, "--proof", time=60).stdout)

    def test_no_false_law_is_proved(self):
        rng, proved = random.Random(int(os.environ.get("SEED", "0"))), 0
        for _ in range(MUTANTS):
            game, part = rng.choice(GAMES), rng.choice(("valid", "moves", "moves", "law"))
            game = game._replace(**{part: mutant(getattr(game, part), SWAPS, rng)})
            if game := self.is_proved(game):
                proved += 1
                self.assertTrue(is_true_when_small(game), game)
        self.assertGreater(proved, 0)

    def test_no_law_is_proved_that_fails_only_far_away(self):
        for game, far in zip(GAMES, itertools.cycle((10**17 + 3, 2**40 + 1))):
            # With no moves there, the nimber is 0.
            while not scope_of(game)["law"](far, *[2] * game.names.count(",")):
                far += 1
            with self.subTest(game=game):
                stops = f"[] if x == {far} else list({game.moves})"
                self.assertFalse(self.is_proved(game._replace(moves=stops)))
                law = f"({game.law}) if x != {far} else 0"
                self.assertFalse(self.is_proved(game._replace(law=law)))
        gap = f"[[b for b in range(a, x) if b != {2**50}] for a in range(1, x + 1)]"
        self.assertFalse(self.is_proved(RUNS[0]._replace(moves=gap)))
        corners = PRODUCTS[0]
        for law in [f"nim_product(x + (x == {10**15}), y)", f"nim_product(x, min(y, {10**15}))"]:
            self.assertFalse(self.is_proved(corners._replace(law=law)))
        for test in [f"a != {10**15}", f"a + b != {10**15}"]:
            self.assertFalse(
                self.is_proved(corners._replace(moves=f"{corners.moves[:-1]} if {test}]"))
            )

    def test_a_move_in_doubt_is_neither_counted_on_nor_ruled_out(self):
        far = 10**9 + 7
        for moves in [
            f"[x - 1 for _ in range(min(x, 1)) if x * x != {far**2}]",
            f"[x - a for a in (1, 2) if a <= x and (a == 1 or x * x == {far**2})]",
            f"[x - a for a in (1, 2) if a <= x and (a == 1 or {far} // max(1, x - {far}) == 2)]",
            f"[x - a for a in range(1, x + 1) if a == 1 or a > {far} and x % a == 1]",
        ]:
            with self.subTest(moves=moves):
                self.assertFalse(self.is_proved(Game("x", "True", moves, "x % 2")))

    def test_a_wrong_count_of_digits_is_refuted_with_the_true_nimber(self):
        self.save("rules.py", COUNTS[0].rules())
        formula = f"bit_length(x + (x == {2**50 - 1}))"
        run = self.run_grundy("check", "rules.py", "--formula", formula, "--prove", "--json")
        found = json.loads(run.stdout)["counterexample"]
        self.assertEqual(tuple(found.values()), (2**50 - 1, 50, 51))

    def test_winning_moves_reach_the_nimber_that_a_sum_needs(self):
        rng = random.Random(1)
        for game in [COUNTS[0], COUNTS[4], *PRODUCTS, RUNS[0]]:
            scope, count = scope_of(game), len(game.names.split(","))
            self.judged(game, "--save", "rules.law", time=60)
            for _ in range(3):
                at = [
                    rng.randrange(2**30, 2**54) << 8 | 131 - 3 * (game in RUNS)
                    for _ in range(count)
                ]
                target = rng.randrange(scope["law"](*at))
                words = ["rules.py", ",".join(map(str, at)), "+", "nim", target]
                with self.subTest(game=game, words=words):
                    answer = self.answer("solve", *words, "--law", "rules.law")
                    parts = [spread(part) for part in answer["moves"][0]["to"]]
                    self.assertEqual(answer["status"], "proved")
                    self.assertEqual(reduce(xor, (scope["law"](*p) for p in parts), 0), target)
                    self.assertTrue(all(u <= v for part in parts for u, v in zip(part, at)))

    def test_walnut_gets_what_was_decided_or_nothing(self):
        for game in [COUNTS[1], COUNTS[4], DOUBTS[1]]:
            with self.subTest(game=game):
                folder = self.folder / f"walnut{GAMES.index(game)}"
                self.judged(game, "--walnut", folder, time=60)
                self.assertEqual(list(decide(folder).values()), [True] * 6)
        for game in [PRODUCTS[0], RUNS[0]]:
            self.assertIn("for Walnut", self.judged(game, "--walnut", "w", time=60).stderr)

    def test_laws_are_found_and_proved(self):
        papers = ["delete_nim", "turning_corners", "node_kayles_ladder"]
        for name in ["hdu3537_mock_turtles", *(f"papers/{name}" for name in papers)]:
            self.assertEqual(self.answer("law", CORPUS / f"{name}.py")["status"], "proved", name)
        for name in ["f_wythoff", "imitation_nim"]:
            answer = self.answer("law", CORPUS / f"{name}.py", "--outcome")
            self.assertEqual(answer["status"], "proved", name)

    def test_a_system_of_its_own_is_proved_only_for_its_own_rules(self):
        for s, t in [(2, 1), (2, 2)]:
            rules = FRAENKEL.format(s, t)
            self.save("heaps.py", rules)
            answer = self.answer("law", "heaps.py", "--outcome", "--proof")
            self.assertEqual((answer["kind"], answer["status"]), ("numeration", "proved"))
            self.assertIn("next(x + y)", answer["proof"])
        run = self.run_grundy("law", "heaps.py", "--outcome", "--walnut", "w")
        self.assertIn("for Walnut", run.stderr)
        for change in [f"x < {10**15} and max(a, b)", f"a == {10**15} or max(a, b)"]:
            self.save("heaps.py", rules.replace("max(a, b)", change))
            run = self.run_grundy("law", "heaps.py", "--outcome", "--json", "--time", 10)
            self.assertNotEqual(json.loads(run.stdout)["status"], "proved")


if __name__ == "__main__":
    unittest.main()
