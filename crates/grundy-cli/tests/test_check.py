"""`grundy check`: formulas and programs against the rules."""

import json
import time
import unittest

from harness import PYTHON_WORD, ProgramTest, unix_only

NIM = """
def moves(*heaps):
    for i, heap in enumerate(heaps):
        for left in range(heap):
            yield (*heaps[:i], left, *heaps[i + 1 :])
"""
ODD = "def valid(n): return n % 2\ndef moves(n): return range(1, n, 2)"


class Check(ProgramTest):
    def fails(self, *words):
        run = self.run_grundy("check", *words, "--json")
        self.assertEqual(run.returncode, 1, run.stderr)
        answer = json.loads(run.stdout)
        self.assertFalse(answer["holds"])
        return tuple(answer["counterexample"][key] for key in ("position", "expected", "got"))

    def holds(self, *words):
        answer = self.answer("check", *words)
        self.assertEqual((answer["holds"], answer["counterexample"]), (True, None))
        return answer["count"]


class Formulas(Check):
    def test_ints_claim_nimbers_and_bools_claim_outcomes(self):
        self.assertEqual(self.holds("bash.py", "0..99", "--formula", "n % 4"), 100)
        self.assertEqual(self.holds("bash.py", "0..99", "--formula", "n % 4 != 0"), 100)
        self.assertEqual(self.fails("bash.py", "0..99", "--formula", "int(n % 4 != 0)"), (2, 2, 1))
        self.assertEqual(self.fails("bash.py", "0..99", "--formula", "n % 4 == 0"), (0, "P", "N"))
        self.assertEqual(self.fails("bash.py", "0..99", "--formula", "-n"), (1, 1, -1))
        self.assertEqual(self.fails("bash.py", "1..9", "--formula", "10**30"), (1, 1, 10**30))

    def test_a_nimber_after_many_bools_is_still_compared(self):
        formula = "n % 4 != 0 if n < 50 else 1"
        self.assertEqual(self.fails("bash.py", "0..99", "--formula", formula), (50, 2, 1))

    def test_the_first_counterexample_is_in_table_order(self):
        self.save("nim.py", NIM)
        formula = "xor(heaps) + (heaps in [(3, 2), (2, 90000)])"
        wrong = self.fails("nim.py", "0..3", "0..3", "--formula", formula)
        self.assertEqual(wrong, ([3, 2], 1, 2))
        late = "n % 4 + (n in (70001, 90000))"
        self.assertEqual(self.fails("bash.py", "0..10^5", "--formula", late), (70001, 1, 2))

    def test_an_early_counterexample_needs_no_large_table(self):
        self.assertEqual(self.fails("0.6", "0..10^15", "--formula", "n % 3"), (1, 0, 1))
        self.refused(["check", "bash.py", "0..10^15", "--formula", "n % 4"], "cannot fit", 3)

    def test_every_kind_of_range(self):
        self.save("nim.py", NIM)
        self.save("odd.py", ODD)
        folded = "reduce(xor, heaps, 0)"
        self.assertEqual(self.holds("nim.py", "seq:0..3:0..3", "--formula", folded), 85)
        self.assertEqual(self.holds("odd.py", "0..20", "--formula", "n // 2"), 10)
        self.assertEqual(self.fails("coins.py", "str:1..2:HT", "--formula", "'T' in row")[0], "H")
        self.refused(["check", "odd.py", "4", "--formula", "0"], "nothing was checked")

    def test_constants(self):
        self.save("k.py", "K = 2\nLAP = K + 1\ndef moves(n): return range(max(0, n - K), n)")
        self.assertEqual(self.holds("k.py", "0..9", "--over", "K=1..5", "--formula", "n % LAP"), 50)
        self.assertEqual(self.holds("k.py", "0..9", "--set", "K=7", "--formula", "n % (K + 1)"), 10)
        wrong = self.fails("k.py", "0..9", "--over", "K=1..5", "--formula", "n % 2")
        self.assertEqual(wrong, ([2, 2], 2, 0))

    def test_outcomes_alone(self):
        self.holds("bash.py", "0..99", "--misere", "--formula", "n % 4 != 1")
        self.holds("bash.py", "0..99", "--outcome", "--formula", "n % 4 * 7")
        wrong = self.fails("bash.py", "0..99", "--misere", "--formula", "n % 4")
        self.assertEqual(wrong, (0, "N", "P"))
        self.save("ring.py", "LOOPY = True\ndef moves(n): yield 1 - n")
        self.assertEqual(self.fails("ring.py", "0..1", "--formula", "True"), (0, "D", "N"))

    def test_functions_of_a_printed_law(self):
        formula = "(a, b) != (low := (abs(a - b) + isqrt(5 * (a - b) ** 2)) // 2, low + abs(a - b))"
        self.assertEqual(self.fails("wythoff.py", "0..9", "0..9", "--formula", formula)[0], [2, 1])
        self.holds("sub:1", "0..99", "--formula", "popcount(n & 1) + is_prime(4 * n) + math.gcd(0)")

    def test_a_bad_formula_is_shown(self):
        for formula, mention in [
            ("n %", "| n %"),
            ("n = 3", "| n = 3"),
            ("m % 4", "| m % 4"),
            ("n / 2", "0.0"),
            ("n % 4 if n < 7 else 1 // (n - 7)", "at the position 7"),
            ("None", "not an int or a bool"),
            (" ", "empty"),
        ]:
            self.refused(["check", "bash.py", "0..9", "--formula", formula], mention)
        self.refused(["check", "bash.py", "0..9"], "--formula")
        self.refused(["check", "bash.py", "--formula", "n"], "0 ranges")
        endless = "sum(itertools.count())"
        self.refused(["check", "bash.py", "0..9", "--formula", endless, "--time", 0.3], "time", 3)


class Programs(Check):
    def program(self, body, after=""):
        lines = "for line in sys.stdin:\n    xs = list(map(int, line.split()))\n"
        self.save("mine.py", f"import sys, time\n{lines}    {body}\n{after}")
        return ["--program", f"{PYTHON_WORD} mine.py"]

    def test_more_lines_than_a_pipe_holds(self):
        count = self.holds("bash.py", "1..10^5", *self.program("print(xs[0] % 4)"))
        self.assertEqual(count, 10**5)

    def test_letters_tuples_and_invalid_positions(self):
        self.save("nim.py", NIM)
        self.save("odd.py", ODD)
        self.holds("bash.py", "0..9", *self.program("print('PN'[xs[0] % 4 > 0], end='\\r\\n')"))
        self.holds("odd.py", "0..20", *self.program("print(xs[0] // 2, end=' ')"))
        self.holds("bash.py", "0..9", "--over", "M=1..3", *self.program("print(xs[0] % -~xs[1])"))
        wrong = self.fails("nim.py", "seq:0..3:0..3", *self.program("print(sum(xs))"))
        self.assertEqual(wrong, ([1, 1], 0, 2))

    def test_each_fault_is_named(self):
        check = ["check", "bash.py", "0..9"]
        for body, after, mention in [
            (
                "print(xs[0] % 4) if xs[0] < 5 else sys.exit(7)",
                "",
                ": 7) after 5",
            ),
            ("print(xs[0] % 4)", "sys.exit(1)", "crashed"),
            ("xs[0] < 5 and print(xs[0] % 4)", "", "too little: 5 of 10"),
            ("print(xs[0] % 4)", "print(0)", "too much"),
            ("print('Alice')", "", "'Alice'"),
        ]:
            self.refused([*check, *self.program(body, after)], mention)
        self.refused([*check, "--program", "no-such-program"], "no-such-program")

    @unix_only
    def test_the_shell_tells_a_missing_program_from_a_crash(self):
        check = ["check", "bash.py", "0..9"]
        self.refused([*check, "--program", "./missing"], "not found")
        self.refused([*check, "--program", "kill -SEGV $$"], "crashed")

    def test_a_wrong_answer_comes_before_a_later_fault(self):
        self.assertEqual(
            self.fails("bash.py", "0..9", *self.program("while True: print(0)")), (1, 1, 0)
        )

    def test_a_program_that_hangs_is_stopped_with_all_that_it_started(self):
        self.save("late.py", "import time\ntime.sleep(1.5)\nopen('late', 'w')")
        starts = "import subprocess\nsubprocess.Popen([sys.executable, 'late.py'])\ntime.sleep(60)"
        hangs = self.program("pass", starts)
        self.refused(["check", "bash.py", "0..9", *hangs, "--time", 1], "hangs", 3)
        time.sleep(1.7)
        self.assertFalse((self.folder / "late").exists())


if __name__ == "__main__":
    unittest.main()
