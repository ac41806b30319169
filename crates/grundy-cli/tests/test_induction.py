"""Proofs in linear arithmetic: what is proved, that no false law is, and that Z3 agrees."""

import itertools
import json
import os
import random
import subprocess
import sys
import unittest
from collections import Counter
from functools import cache, reduce
from operator import xor

from harness import ROOT, WINDOWS, ProgramTest, mutant

Z3 = "z3-solver==4.15.3.0"
SEQUENCES = ROOT / "crates/grundy-induction/src/arrays/tests/games.txt"
CORPUS = ROOT / "testdata/corpus"
# Set it to 10000 for a thorough run.
MUTANTS = int(os.environ.get("MUTANTS", "60"))
LONGEST_SCRIPT = 800_000
BASH = "M = 3\ndef moves(n):\n    return [n - k for k in range(1, min(n, M) + 1)]\n"
HELPERS = """
from math import gcd, isqrt
def prime(k):
    return k > 1 and all(k % d for d in range(2, isqrt(k) + 1))
"""
FACTORING = """f, m, p = {}, n, 2
    while p * p <= m:
        while m % p == 0:
            f[p] = f.get(p, 0) + 1
            m //= p
        p += 1
    if m > 1:
        f[m] = f.get(m, 0) + 1
    """
SINGLE_LOOP = """f, m, p = [], n, 2
    while p * p <= m:
        if m % p == 0:
            f.append(p)
            m //= p
        else:
            p += 1
    if m > 1:
        f.append(m)
    """
DIVISORS = "{e for d in range(1, isqrt(n) + 1) if n % d == 0 for e in (d, n // d)}"
EUCLID = (
    "return [(min(n, k), max(n, k) - d * min(n, k)) for d in range(1, max(n, k) // min(n, k) + 1)]"
)
# Each is the arguments, `valid`, the body of `moves`, the true law, and perhaps `start`.
GAMES = [
    ("n, k", "k >= 0", "return [(m, k) for m in range(max(0, n - k), n)]", "n % (k + 1)"),
    (
        "n, l, r",
        "1 <= l <= r",
        "return [(n - k, l, r) for k in range(l, r + 1) if k <= n]",
        "n % (l + r) // l",
    ),
    ("n", "n >= 0", "return [n - d for d in range(1, n) if n % d == 0]", "trailing_zeros(n)"),
    ("n, k", "k >= 1", "return [(n - k, k)] if n >= k else []", "n // k % 2"),
    ("n, k", "k >= 1", "return [(m, k) for m in range(max(0, n - k), n)]", "n % (k + 1) != 0"),
    (
        "n",
        "n >= 0",
        "return [n - k for k in range(1, n // 2 + 1)]",
        "n // ((2 * n + 2) & -(2 * n + 2))",
    ),
    ("n", "n >= 0", "return [n - d for d in range(1, n) if n % d == 0]", "n > 0 and n % 2 == 0"),
    ("n", "n >= 0", f"return sorted({DIVISORS})[:-1]", "count_prime_factors(n)"),
    (
        "n",
        "n >= 1",
        f"return [n - d for d in {DIVISORS} - {{1, n}}]",
        "n % 2 == 0 and (n & (n - 1) != 0 or trailing_zeros(n) % 2 == 0)",
    ),
    (
        "n",
        "n >= 1",
        "return [n - 1] * (n > 1) + [n // d for d in range(3, n + 1, 2) if n % d == 0]",
        "n == 2 or n > 1 and (n % 2 == 1 or n & -n != n and count_prime_factors(n) > 2)",
    ),
    (
        "n",
        "n >= 0",
        "return [n - k for k in range(1, n + 1) if gcd(n, k) == 1]",
        "1 if n == 1 else n % 2 * count_primes_to(least_prime_factor(n))",
    ),
    ("n", "n >= 0", "return [n - k for k in range(1, n + 1) if k == 1 or prime(k)]", "n % 4"),
    ("n, k", "k >= 1", "return [(n - d, k) for d in (k, 2 * k) if d <= n]", "n // k % 3"),
    (
        "n",
        "n >= 0",
        "return [(n, s * m) for m in range(2, n + 1) if n % (s * m) == 0]",
        "count_prime_factors(n)",
        "n, 1",
    ),
    (
        "n",
        "n >= 0",
        FACTORING + "return [n // p ** k for p, e in f.items() for k in range(1, e + 1)]",
        "xor(x for x in exponents(n))",
    ),
    (
        "n",
        "n >= 1",
        "return [[n // k] * k for k in range(2, n + 1) if n % k == 0]",
        "count_prime_factors(n // (n & -n)) + (n % 2 == 0)",
    ),
    (
        "n, k",
        "n >= 0",
        "return [to for d in range(1, n + k + 1) if gcd(n, k) % d == 0"
        " for to in [(n - d, k), (n, k - d)] if min(to) >= 0]",
        "0 if n & -n == k & -k else trailing_zeros(gcd(n, k)) + 1",
    ),
    (
        "n, k",
        "n >= 0",
        "if n == 0 or k == 0:\n        return []\n    " + EUCLID,
        "min(n, k) > 0 and (n == k or max(n, k) ** 2 > n * k + min(n, k) ** 2)",
    ),
    (
        "n, k",
        "k >= 1",
        "return [(n, k, m) for m in range(s + 1, min(s + k, n) + 1)]",
        "n % (k + 1)",
        "n, k, 0",
    ),
    (
        "n, l, k",
        "k >= 1",
        "return [to for d in range(1, k + 1) for to in [(n - d, l, k), (n, l - d, k)]"
        " if to[0] >= 0 and to[1] >= 0]",
        "n % (k + 1) ^ l % (k + 1)",
    ),
    (
        "n, k",
        "n >= 1 and k >= 1",
        f"return [(d, k) for d in {DIVISORS} - {{n}}]"
        " + [(n, k - d) for d in range(1, k) if k % d == 0]",
        "count_prime_factors(n) ^ trailing_zeros(k)",
    ),
    (
        "n",
        "n >= 0",
        "return [n - k for k in range(1, n + 1) if 2 * k <= n]",
        "n // ((2 * n + 2) & -(2 * n + 2))",
    ),
    (
        "n",
        "n >= 0",
        "out, m = [], n\n    while m:\n        out.append(n ^ m)\n        m = (m - 1) & n\n"
        "    return out",
        "popcount(n)",
    ),
    (
        "n",
        "n >= 1",
        "return [n // d for d in range(2, n + 1)"
        " if n % d == 0 and all(d % (p * p) for p in range(2, d + 1))]",
        "isqrt(n) ** 2 != n",
    ),
    (
        "n, k",
        "n >= 1 and k >= 1",
        "return [(n // d, k // d) for d in range(2, n + 1) if gcd(n, k) % d == 0]",
        "count_prime_factors(gcd(n, k))",
    ),
    (
        "n",
        "n >= 1",
        SINGLE_LOOP + "return [n // p for p in set(f)]",
        "count_prime_factors(n) % 2",
    ),
]
SWAPS = [("+", "-"), ("<=", "<"), (">=", ">"), ("1", "2"), ("1", "0"), ("0", "1"), ("//", "%")]
SWAPS += [("and", "or"), ("d", "n"), ("p", "m"), ("-", "*"), (">", "!=")]
SWAPS += [("max", "min"), ("==", "!="), ("k", "n"), ("l", "r"), ("n", "(n + 1)"), ("2", "3")]


def z3_folder():
    tools = ROOT / "target/tmp/z3"
    if not (tools / "z3").exists():
        subprocess.run([sys.executable, "-m", "venv", tools / "venv"], check=True)
        install = [tools / "venv/bin/pip", "install", "--quiet", "--upgrade", "--target", tools, Z3]
        subprocess.run(install, check=True)
    return tools


def rule_file(names, valid, body, start=None):
    text = f"{HELPERS}def valid({names}):\n    return {valid}\n"
    if start:
        text, names = f"{text}def start({names}):\n    return {start}\n", f"{names}, s"
    return f"{text}def moves({names}):\n    {body}\n"


def factors(n):
    least = next((d for d in range(2, n + 1) if n % d == 0), None)
    return [least, *factors(n // least)] if least else []


OF_LAWS = {
    "trailing_zeros": lambda n: factors(n).count(2),
    "count_prime_factors": lambda n: len(factors(n)),
    "least_prime_factor": lambda n: min(factors(n), default=n),
    "count_primes_to": lambda n: sum(factors(k) == [k] for k in range(n + 1)),
    "exponents": lambda n: Counter(factors(n)).values(),
    "popcount": int.bit_count,
    "xor": lambda items: reduce(xor, items, 0),
}


def is_true_when_small(names, valid, body, law, start=None):
    scope = dict(OF_LAWS)
    exec(rule_file(names, valid, body, start) + f"def law({names}): return {law}", scope)

    def worth(to):
        if isinstance(to, list):
            return reduce(xor, map(worth, to), 0)
        return nimber(*to) if isinstance(to, tuple) else nimber(to)

    @cache
    def nimber(*at):
        options = [worth(to) for to in scope["moves"](*at)]
        return next(value for value in itertools.count() if value not in options)

    count = len(names.split(","))
    for at in itertools.product(range([130, 20, 9][count - 1]), repeat=count):
        if scope["valid"](*at):
            try:
                claimed = scope["law"](*at)
            except ZeroDivisionError:
                continue
            true = worth(scope["start"](*at) if start else at)
            if claimed != (true > 0 if isinstance(claimed, bool) else true):
                return False
    return True


class Induction(ProgramTest):
    def is_proved(self, names, valid, body, law, start=None):
        """No values are compared first, so a false law reaches the prover."""
        self.save("rules.py", rule_file(names, valid, body, start))
        limits = "--time", "2", "--memory", "300M"
        run = self.run_grundy("check", "rules.py", "--prove", "--formula", law, *limits)
        self.assertIn(run.returncode, range(4), (valid, body, law, run.stderr))
        return run.returncode == 0

    def test_laws_of_divisors_are_found_and_proved(self):
        for name, *flags in [
            ("abc368f_dividing_game",),
            ("pe509_divisor_nim",),
            ("cf1537d_deleting_divisors", "--outcome"),
            ("cf1370c_number_game", "--outcome"),
            ("common_divisor_nim",),
            ("yuki103_prime_factor_returns",),
            ("cf2004e_not_a_nim",),
        ]:
            with self.subTest(name):
                answer = self.answer("law", ROOT / f"testdata/corpus/{name}.py", *flags)
                self.assertEqual(answer["status"], "proved")

    def test_variants_of_textbook_games_are_answered_at_any_size(self):
        for name in [
            "at_least_half_two_piles",
            "cancel_the_fraction",
            "clear_some_bits",
            "divide_by_prime_power",
            "divide_by_squarefree",
            "erase_twins",
            "misere_take_three",
            "one_or_k",
            "prune_binary_tree",
            "swap_ba",
            "take_prime_power",
            "two_pile_bash",
        ]:
            with self.subTest(name):
                rules = CORPUS / f"cousins/{name}.py"
                problem = json.loads(rules.with_suffix(".json").read_text())
                typed = "".join(f"{position}\n" for position, _ in problem["large"])
                flags = ["--each", "--moves", "0"] + ["--outcome"] * (problem["ask"] == "outcome")
                answers = self.answers("solve", rules, "-", *flags, stdin=typed)
                self.assertEqual(
                    [answer[problem["ask"]] for answer in answers],
                    [value for _, value in problem["large"]],
                )

    def test_a_sum_of_heaps_is_proved_a_heap_at_a_time_and_gives_moves(self):
        rules = CORPUS / "cousins/at_least_half_two_piles.py"
        said = self.text("law", rules, "--proof")
        self.assertIn("bit_length(a) ^ bit_length(b)\nProved, by automata in base 2, a heap", said)
        answer = self.answer("solve", rules, f"{2**90},5", "--moves", "9")
        self.assertEqual([move["to"] for move in answer["moves"]], [[[k, 5]] for k in range(4, 8)])
        answer = self.answer("solve", CORPUS / "cousins/clear_some_bits.py", f"{2**90 - 1},5")
        (left, other), *_ = answer["moves"][0]["to"]
        self.assertEqual((answer["nimber"], int(left).bit_count(), other), (88, 2, 5))

    def test_heaps_that_each_obey_their_law_are_no_sum_if_play_may_not_end(self):
        # Each heap alone goes down or up to an end, but each move turns the other heap round.
        body = (
            "return [(m, k) for m in [n + 1 - 2 * (k % 2)] if 0 <= m <= 2]"
            " + [(n, m) for m in [k - 1 + 2 * (n % 2)] if 0 <= m <= 2]"
        )
        self.assertFalse(self.is_proved("n, k", "n <= 2 and k <= 2", body, "n % 2 ^ k % 2"))

    def test_a_recurrence_is_proved_by_a_strategy(self):
        euclid = rule_file(*GAMES[17][:3])
        self.save("euclid.py", euclid)
        answer = self.answer("law", "euclid.py", "--outcome")
        self.assertEqual((answer["kind"], answer["status"]), ("recurrence", "proved"))
        self.save("late.py", euclid.replace("k == 0", "k == 0 or n == 10**17"))
        run = self.run_grundy("law", "late.py", "--outcome", "--time", "4")
        self.assertNotIn("Proved", run.stdout)

    def test_a_strategy_gives_a_move_that_no_search_would_find(self):
        self.save("coprime.py", rule_file(*GAMES[10][:3]))
        # 1000003 is the 78499th prime, and 999983 the one before.
        heaps = [1000003 * 1000033, 999983 * 1000037]
        answer = self.answer("solve", "coprime.py", f"[{heaps[0]}, {heaps[1]}]", "--moves", "1")
        self.assertEqual((answer["status"], answer["nimber"]), ("proved", 78499 ^ 78498))
        self.assertEqual(answer["moves"][0]["to"], [999983])

    def test_a_law_is_proved_for_every_value_of_a_constant(self):
        self.save("bash.py", BASH)
        said = self.text("law", "bash.py", "0..200", "--over", "M=1..30", "--save", "bash.law")
        self.assertIn("Proved, by induction in linear arithmetic, for every M >= 1.", said)
        answer = self.answer("solve", "bash.py", "10^18", "--set", "M=998", "--law", "bash.law")
        self.assertEqual((answer["status"], answer["nimber"]), ("proved", 10**18 % 999))

    def test_a_recurrence_is_proved_by_its_window(self):
        body = "return [(n - take, k) for take in range(1, n // k + 1)]"
        self.save("strange.py", rule_file("n, k", "k >= 1", body))
        answer = self.answer("law", "strange.py", "--proof")
        self.assertEqual((answer["kind"], answer["status"]), ("recurrence", "proved"))
        self.assertIn("from 1 to w = n // k", answer["proof"])

    def test_a_formula_is_not_checked_where_play_runs_away(self):
        self.save("rises.py", rule_file("n", "True", GAMES[2][2].replace("n - d", "n + d")))
        limits = "--time", "1", "--memory", "300M"
        run = self.run_grundy("law", "rises.py", "--formula", "trailing_zeros(n)", *limits)
        self.assertIn(run.returncode, (1, 2, 3), run.stderr)

    def test_a_constant_that_the_top_level_uses_is_not_taken_for_an_unknown(self):
        # The law holds for each M that is tried, and for the M of the file whatever M is taken to be.
        late = BASH.replace("\n", "\nEXTRA = M // 1000\n", 1).replace(
            "min(n, M)", "min(n, M + EXTRA)"
        )
        self.save("late.py", late)
        answer = self.answer("law", "late.py", "0..200", "--over", "M=1..30")
        self.assertEqual(answer["status"], "checked")

    def test_no_false_law_is_proved(self):
        rng, proved = random.Random(0), 0
        for _ in range(MUTANTS):
            game, part = list(rng.choice(GAMES)), rng.choice((1, 2, 2, 3))
            game[part] = mutant(game[part], SWAPS, rng)
            if self.is_proved(*game):
                proved += 1
                self.assertTrue(is_true_when_small(*game), game)
        self.assertGreater(proved, 0)

    def test_no_law_is_proved_that_fails_only_far_away(self):
        fars = itertools.cycle((10**17 + 1, 10**12))
        for (names, valid, body, law, *start), far in zip(GAMES, fars):
            with self.subTest(law=law):
                stops = f"if n > {far}:\n        return []\n    {body}"
                self.assertFalse(self.is_proved(names, valid, stops, law, *start))
                late = f"({law}) if n < {far} else 1 < 0"
                self.assertFalse(self.is_proved(names, valid, body, late, *start))

    def z3_agrees(self, *words):
        if WINDOWS:
            self.skipTest("Z3 is installed only for Unix")
        script = self.text("law", *words, "--smtlib")
        if len(script) > LONGEST_SCRIPT and MUTANTS < 10000:
            self.skipTest("Z3 takes minutes, so only a thorough run waits for it")
        check = "import sys, z3; print(z3.Z3_eval_smtlib2_string(z3.main_ctx().ref(), sys.stdin.read()))"
        command = [sys.executable, "-B", "-c", check]
        run = subprocess.run(command, cwd=z3_folder(), input=script, capture_output=True, text=True)
        self.assertEqual(run.stdout.split(), ["unsat"] * script.count("(check-sat)"), run.stderr)
        self.assertIn("; Closure", script)

    def test_each_law_is_proved_and_z3_agrees(self):
        for names, valid, body, law, *start in GAMES:
            with self.subTest(law=law):
                self.save("rules.py", rule_file(names, valid, body, *start))
                self.z3_agrees("rules.py", "--formula", law)
                # Else no mutant of it could be proved either.
                self.assertEqual(
                    self.run_grundy("check", "rules.py", "--prove", "--formula", law).returncode, 0
                )

    def test_each_law_of_sequences_is_proved_and_z3_agrees(self):
        for game in SEQUENCES.read_text(encoding="utf-8").split("\n## ")[1:]:
            name, arguments, law, rules = game.split("\n", 3)
            if "," in arguments or "set" in arguments:
                continue
            last = arguments.split()[-1]
            domain = f"str:1..5:{last}" if "text" in arguments else f"seq:1..4:{last}..5"
            with self.subTest(name):
                self.save("rules.py", rules)
                self.z3_agrees("rules.py", domain, "--formula", law.split(": ", 1)[1])

    def test_a_law_of_sequences_gives_answers_and_moves_at_any_size(self):
        heaps = (10**30, 10**30 + 5, 7, 10**9)
        answer = self.answer("solve", CORPUS / "moore_nim.py", heaps, "--outcome")
        self.assertEqual((answer["status"], answer["outcome"]), ("proved", "N"))
        (left,) = answer["moves"][0]["to"]
        self.assertTrue(all(sum(int(it) >> bit & 1 for it in left) % 3 == 0 for bit in range(110)))
        self.assertGreaterEqual(len(set(heaps) & set(map(int, left))), 2)

    def test_a_tree_with_many_leaves_is_not_expected_to_be_computed(self):
        tree = ()
        for _ in range(6):
            tree = (tree, tree)
        run = self.run_grundy("solve", CORPUS / "cousins/prune_binary_tree.py", tree, "--explain")
        self.assertIn("The nimber is 0.", run.stdout)
        self.assertNotIn("computing is expected to finish soon", run.stderr)

    def test_a_law_of_trees_is_proved(self):
        tree, nimber = (), 0
        for _ in range(4):
            tree, nimber = (tree, ((), ((),)), tree, (tree,)), (nimber + 2) ^ 4
        answer = self.answer("solve", ROOT / "crates/grundy-games/src/games/game_on_tree.py", tree)
        self.assertEqual((answer["status"], answer["nimber"]), ("proved", nimber))


if __name__ == "__main__":
    unittest.main()
