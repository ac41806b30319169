"""Laws that are proved only within bounds: each says so, and gives no answer outside them."""

import itertools
import json
import os
import random
import unittest
from functools import cache

from harness import ProgramTest, mutant
from test_induction import OF_LAWS, SWAPS

# Set it to 10000 for a thorough run.
MUTANTS = int(os.environ.get("MUTANTS", "40"))
STEPS = "def moves(n, k):\n    return [(n - k, k)] if n >= k else []\n"
SIEVE = """
least = list(range(N + 1))
for p in range(2, N + 1):
    for m in range(p * p, N + 1, p):
        least[m] = min(least[m], p)
is_prime = [least[m] == m for m in range(N + 1)]
primes = [p for p in range(2, N + 1) if is_prime[p]]
"""
TAKES = "return [n - p for p in range(1, n + 1) if is_prime[p]]"
DIVIDES = """out = []
    for p in primes:
        if p > n:
            break
        if n % p == 0:
            out.append(n // p)
    return out"""
FACTORS = """out, m = [], n
    while m > 1:
        p = least[m]
        out.append(n // p)
        while m % p == 0:
            m //= p
    return out"""
ROOTS = """return [
        n - p for p in range(1, n + 1) if all(p % d for d in range(2, int(p ** 0.5) + 1))
    ]"""
PARITY = "count_prime_factors(n) % 2"
# Each is the body of `moves`, its law, and the greatest n of which that is proved.
GAMES = [
    (TAKES, "n % 4", 40_000),
    (DIVIDES, PARITY, 40_008),
    (FACTORS, PARITY, 40_000),
    (ROOTS, "n % 4", 2**62),
    ("return [m for m in range(n) if m <= n / 2]", "n.bit_length()", 2**53 - 1),
]


def rule_file(body, size=40_000):
    return f"N = {size}{SIEVE}def moves(n):\n    {body}\n"


class Conditions(ProgramTest):
    def test_a_law_is_proved_from_1_where_play_from_0_never_ends(self):
        self.save("steps.py", STEPS)
        self.assertIn(
            "arithmetic, for every k >= 1.", self.text("law", "steps.py", "--save", "k.law")
        )
        self.assertEqual(self.answer("law", "steps.py")["condition"], "k >= 1")
        answer = self.answer("solve", "steps.py", "10^18,3", "--law", "k.law")
        self.assertEqual((answer["status"], answer["nimber"]), ("proved", 1))
        run = self.run_grundy("solve", "steps.py", "10^18,0", "--law", "k.law", "--time", "1")
        self.assertEqual((run.returncode > 0, run.stdout), (True, ""))
        words = "check", "steps.py", "--prove", "--formula", "n // k % 2", "--time", "2"
        self.assertNotEqual(self.run_grundy(*words).returncode, 0)

    def test_only_a_proof_with_a_condition_states_one(self):
        self.assertNotIn("condition", self.answer("law", "bash.py"))
        over = self.answer("law", "bash.py", "0..200", "--over", "M=1..30")
        self.assertEqual(over["condition"], "M >= 1")

    def test_sieves_and_floats_give_proofs_up_to_their_limits(self):
        for body, law, limit in GAMES:
            with self.subTest(body):
                self.save("rules.py", rule_file(body))
                found = self.answer("law", "rules.py", "--formula", law)
                self.assertEqual(found.get("condition"), f"0 <= n <= {limit}")
                words = ["check", "rules.py", "--prove", "--formula", law]
                self.refused(words, f"proved only where 0 <= n <= {limit}", 3)

    def test_past_the_limit_there_is_only_a_conjecture(self):
        self.save("rules.py", rule_file(ROOTS))
        typed = f"{2**62}\n{2**62 + 1}\n{2**62 - 1}\n"
        run = self.run_grundy("solve", "rules.py", "-", "--each", "--json", stdin=typed)
        answers = [json.loads(line) for line in run.stdout.splitlines()]
        self.assertEqual([answer["nimber"] for answer in answers], [0, None, 3])
        self.assertEqual(answers[1]["conjecture"]["nimber"], 1)
        summary = "table", "rules.py", "--summary", "--json", "--time", "5"
        self.assertEqual(json.loads(self.text(*summary, "0..2^62"))["status"], "proved")
        self.assertEqual(self.run_grundy(*summary, "0..2^62+1").returncode, 3)

    def test_emitted_code_stops_at_the_limit(self):
        self.save("rules.py", rule_file(TAKES))
        scope = {}
        exec(self.text("law", "rules.py", "--emit", "python"), scope)
        self.assertEqual(scope["grundy"](39_999), 3)
        self.assertRaises(Exception, scope["grundy"], 40_001)

    def test_no_false_law_is_proved(self):
        rng, proved, size = random.Random(0), 0, 2000
        for _ in range(MUTANTS):
            body, law, _ = rng.choice(GAMES)
            part = rng.randrange(4)
            rules = rule_file(mutant(body, SWAPS, rng) if part < 2 else body, size)
            law = mutant(law, SWAPS, rng) if part == 2 else law
            if part == 3:
                at = rng.randrange(size // 2, size + 1)
                change = f"least[{at}] = 2 if least[{at}] == {at} else {at}\nis_prime ="
                rules = rules.replace("is_prime =", change)
            self.save("rules.py", rules)
            words = "--formula", law, "--json", "--time", "1", "--memory", "300M"
            run = self.run_grundy("law", "rules.py", *words)
            self.assertIn(run.returncode, range(4), (rules, law, run.stderr))
            if run.returncode == 0 and (found := json.loads(run.stdout))["status"] == "proved":
                proved += 1
                self.confirm(rules, law, found.get("condition", "True"), 150 if part < 3 else size)
        self.assertGreater(proved, 0)

    def confirm(self, rules, law, condition, size):
        scope = dict(OF_LAWS)
        exec(f"{rules}def law(n): return {law}\ndef holds(n): return {condition}", scope)

        @cache
        def nimber(n):
            options = set(map(nimber, scope["moves"](n)))
            return next(value for value in itertools.count() if value not in options)

        # Only a game that reads a table can differ from its law first at a large heap.
        is_slow = "0.5" in rules
        for n in filter(scope["holds"], range(min(size, 150) if is_slow else size + 1)):
            claimed = scope["law"](n)
            true = nimber(n) > 0 if isinstance(claimed, bool) else nimber(n)
            self.assertEqual(claimed, true, (rules, law, n))


if __name__ == "__main__":
    unittest.main()
