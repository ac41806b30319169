"""Proofs in linear arithmetic: what is proved, that no false law is, and that Z3 agrees."""

import itertools
import json
import os
import random
import re
import subprocess
import sys
import unittest
from functools import cache

from harness import ROOT, ProgramTest

Z3 = "z3-solver==4.15.3.0"
# Set it to 10000 for a thorough run.
MUTANTS = int(os.environ.get("MUTANTS", "60"))
BASH = "M = 3\ndef moves(n):\n    return [n - k for k in range(1, min(n, M) + 1)]\n"
# Each is the arguments, `valid`, the body of `moves`, and the true law.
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
]
SWAPS = [("+", "-"), ("<=", "<"), (">=", ">"), ("1", "2"), ("1", "0"), ("0", "1"), ("//", "%")]
SWAPS += [("max", "min"), ("==", "!="), ("k", "n"), ("l", "r"), ("n", "(n + 1)"), ("2", "3")]


def rule_file(names, valid, body):
    return f"def valid({names}):\n    return {valid}\ndef moves({names}):\n    {body}\n"


def mutant(text, rng):
    """With one token changed."""
    tokens = re.findall(r"\w+|[<>=!]=|//|\W", text)
    swaps = [(i, b) for i, token in enumerate(tokens) for a, b in SWAPS if token == a]
    swaps += [(i, a) for i, token in enumerate(tokens) for a, b in SWAPS if token == b]
    place, tokens[place] = rng.choice(swaps)
    return "".join(tokens)


def is_true_when_small(names, valid, body, law):
    scope = {"trailing_zeros": lambda n: max((n & -n).bit_length() - 1, 0)}
    exec(rule_file(names, valid, body) + f"def law({names}): return {law}", scope)

    @cache
    def nimber(*at):
        options = [
            nimber(*to) if isinstance(to, tuple) else nimber(to) for to in scope["moves"](*at)
        ]
        return next(value for value in itertools.count() if value not in options)

    count = len(names.split(","))
    for at in itertools.product(range([70, 16, 9][count - 1]), repeat=count):
        if scope["valid"](*at):
            try:
                claimed = scope["law"](*at)
            except ZeroDivisionError:
                continue
            if claimed != (nimber(*at) > 0 if isinstance(claimed, bool) else nimber(*at)):
                return False
    return True


class Induction(ProgramTest):
    def is_proved(self, names, valid, body, law):
        self.save("rules.py", rule_file(names, valid, body))
        limits = "--time", "1", "--memory", "300M"
        run = self.run_grundy("law", "rules.py", "--formula", law, "--json", *limits)
        self.assertIn(run.returncode, range(4), (valid, body, law, run.stderr))
        return run.returncode == 0 and json.loads(run.stdout)["status"] == "proved"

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
            game[part] = mutant(game[part], rng)
            if self.is_proved(*game):
                proved += 1
                self.assertTrue(is_true_when_small(*game), game)
        self.assertGreater(proved, 0)

    def test_no_law_is_proved_that_fails_only_far_away(self):
        for (names, valid, body, law), far in zip(GAMES, itertools.cycle((10**17 + 1, 10**30 + 1))):
            with self.subTest(law=law):
                stops = f"if n > {far}:\n        return []\n    {body}"
                self.assertFalse(self.is_proved(names, valid, stops, law))
                self.assertFalse(self.is_proved(names, valid, body, f"({law}) if n < {far} else 0"))

    def test_each_law_is_proved_and_z3_agrees(self):
        tools = ROOT / "target/tmp/z3"
        if not (tools / "z3").exists():
            subprocess.run([sys.executable, "-m", "venv", tools / "venv"], check=True)
            install = [
                tools / "venv/bin/pip",
                "install",
                "--quiet",
                "--upgrade",
                "--target",
                tools,
                Z3,
            ]
            subprocess.run(install, check=True)
        for *rules, law in GAMES:
            with self.subTest(law=law):
                self.save("rules.py", rule_file(*rules))
                script = self.text("law", "rules.py", "--formula", law, "--smtlib")
                check = "import sys, z3; print(z3.Z3_eval_smtlib2_string(z3.main_ctx().ref(), sys.stdin.read()))"
                run = subprocess.run(
                    [sys.executable, "-B", "-c", check],
                    cwd=tools,
                    input=script,
                    capture_output=True,
                    text=True,
                )
                self.assertEqual(
                    run.stdout.split(), ["unsat"] * script.count("(check-sat)"), run.stderr
                )
                self.assertIn("; Closure", script)


if __name__ == "__main__":
    unittest.main()
