"""Rules that could be read as another game get the right answer, or an error at the line."""

import os
import subprocess
import unittest

from harness import GRUNDY, ProgramTest, sees_peak

BASH = "M = 3\ndef moves(n):\n    return range(max(0, n - M), n)\n"
TWO_HEAPS = """
A = 2
B = 2
def canonical(a, b):
    return min(a, b), max(a, b)
def moves(a, b):
    for k in range(1, min(a, A) + 1):
        yield a - k, b
    for k in range(1, min(b, B) + 1):
        yield a, b - k
"""
JOINS = "`canonical` joins positions of different values"


class Readings(ProgramTest):
    def nimber(self, rules, *words):
        self.save("r.py", rules)
        return self.answer("solve", "r.py", *words)["nimber"]

    def refused_at(self, line, mention, rules, *words, command="solve"):
        self.save("r.py", rules)
        run = self.run_grundy(command, "r.py", *words)
        with self.subTest(rules=rules):
            self.assertEqual((run.returncode, run.stdout), (2, ""), run.stderr)
            self.assertIn(mention, run.stderr)
            self.assertIn(f"r.py:{line}:", run.stderr)


class Canonical(Readings):
    def test_a_small_search_does_without_it(self):
        self.assertEqual(self.nimber(TWO_HEAPS, "3,0", "--set", "B=3"), 0)
        self.assertEqual(self.nimber(TWO_HEAPS, "100,71", "--set", "B=3"), 100 % 3 ^ 71 % 4)

    def test_a_table_of_the_rules_own_positions_does_without_it(self):
        self.save("r.py", TWO_HEAPS)
        values = self.answer("table", "r.py", "0..400", "0..400", "--set", "B=3")["values"]
        self.assertEqual(values, [[a % 3 ^ b % 4 for b in range(401)] for a in range(401)])

    def test_a_large_search_tests_it(self):
        rules = "def canonical(a, b, word):\n    return min(a, b), max(a, b), word\n"
        rules += "B = 2\ndef moves(a, b, word):\n"
        rules += "    yield from ((a - k, b, word) for k in range(1, min(a, 2) + 1))\n"
        rules += "    yield from ((a, b - k, word) for k in range(1, min(b, B) + 1))\n"
        self.assertEqual(self.nimber(rules, "(400,300,'w')"), 400 % 3)
        self.refused_at(1, JOINS, rules, "(400,300,'w')", "--set", "B=3")
        self.refused_at(1, JOINS, rules, "(1400,1300,'w')", "--set", "B=3", "--misere")

    def test_one_that_keeps_values_but_not_moves_is_used(self):
        rules = "def canonical(n, word):\n    return n % 4, word\nM = 3\ndef moves(n, word):\n"
        rules += "    return [(m, word) for m in range(max(0, n - M), n)]\n"
        self.assertEqual(self.nimber(rules, "(10^18+3,'w')"), 3)
        self.refused_at(1, JOINS, rules, "(10^18+4,None)", "--set", "M=4")

    def test_a_fault_far_from_the_position_asked_is_found(self):
        rules = "def canonical(n, word):\n    return n - (1000 < n < 90000 and n % 7 == 0), word\n"
        rules += "def moves(n, word):\n    return [(m, word) for m in range(max(0, n - 3), n)]\n"
        self.refused_at(1, JOINS, rules, "(200000,'w')")

    def test_no_proof_rests_on_it(self):
        self.save("r.py", "def canonical(n):\n    return n % 4\n" + BASH)
        claim = ["check", "r.py", "--set", "M=4", "--prove", "--formula"]
        self.assertEqual(self.run_grundy(*claim, "n % 5").returncode, 0)
        self.assertEqual(self.run_grundy(*claim, "n % 4").returncode, 1)
        self.assertIn("n % 5", self.text("law", "r.py", "--set", "M=4"))


class Lists(Readings):
    BOTH = "could be one position, or a sum"

    def test_a_list_that_could_be_the_arguments(self):
        rules = """def moves(*heaps):
    for k in range(1, max(heaps) + 1):
        for i in range(len(heaps)):
            if k <= heaps[i]:
                yield sorted(heaps[:i] + (heaps[i] - k,) + heaps[i + 1:])
        if k <= min(heaps):
            yield tuple(x - k for x in heaps)
"""
        for position in ["3,5", "300,500", "700,900", "3000,5000"]:
            self.refused_at(5, self.BOTH, rules, position)
        fibonacci = "def moves(n, most=1):\n    for k in range(1, min(n, most) + 1):\n"
        self.refused_at(3, self.BOTH, fibonacci + "        yield [n - k, 2 * k - 2]\n", "9")

    def test_a_list_of_letters(self):
        rules = """def moves(word: str):
    for i in range(len(word) - 1):
        if word[i:i + 2] == "++":
            cells = list(word)
            cells[i] = cells[i + 1] = "-"
            yield cells
"""
        self.refused_at(6, self.BOTH, rules, "'+++++'")

    def test_real_sums(self):
        splits = "    for a in range(1, (n + 1) // 2):\n        yield {}\n"
        for head, move in [
            ("def moves(*heaps):\n    n, = heaps\n", "[a, n - a]"),
            ("def moves(n, *rest):\n", "[(a,), (n - a,)]"),
            ("def moves(n, last=0):\n    if last: yield 0, 0\n", "[a, n - a]"),
        ]:
            self.assertEqual(self.nimber(head + splits.format(move), "13"), 3)

    def test_readings_that_agree(self):
        rules = """def moves(*heaps):
    for i, heap in enumerate(heaps):
        for left in range(heap):
            yield sorted(heaps[:i] + (left,) + heaps[i + 1:])
"""
        self.assertEqual(self.nimber(rules, "3,5,9"), 3 ^ 5 ^ 9)


class Names(Readings):
    def test_near_misses(self):
        for hook, lines in {
            "MISERE = True": [
                "misere = True",
                "MISÈRE = True",
                "IS_MISERE = 1",
                "MISERY = True",
                "misere_play: bool = True",
                "MISERE: True",
                'MISERE = "False"',
                "def moves_of_mine(n): MISERE = True",
                "if __name__ == '__main__': MISERE = True",
                "misere = True\ndef wins(n): return misere",
            ],
            "LOOPY = True": ["loopy = True", "LOOPS = True"],
            "def valid": ["def is_valid(n): return n > 1", "def isValid(n): return n > 1"],
            "def start": [
                "def Start(n): return n",
                "if __name__ == '__main__': start = lambda n: n",
            ],
            "def canonical": ["def canonicalise(n): return n", "cannonical = lambda n: n"],
        }.items():
            for line in lines:
                self.refused_at(1, hook, f"{line}\n{BASH}", "5")
        self.refused_at(1, "MISERE", "misere = False\n" + BASH, "5", "--set", "misere=True")

    def test_names_with_a_use_of_their_own(self):
        for rules in [
            "misere = False\n" + BASH,
            "LOOPS = 100\ndef stats(): pass\ndef valid_moves(n): pass\n" + BASH,
            "misere = True\ndef moves(n): return range(max(0, n - 2 - misere), n)",
            "def is_valid(m): return m >= 0\ndef moves(n): return filter(is_valid, range(n - 3, n))",
            BASH + "if __name__ == '__main__':\n    start = 5\n    loop = True\n    print(loop)",
        ]:
            self.assertEqual(self.nimber(rules, "5"), 1)


class Sets(Readings):
    ORDER = "depends on the order of this set"

    def test_a_choice_by_order(self):
        for choice in [
            "list(takes)[-1]",
            "takes.pop()",
            "next(iter(takes))",
            "max(takes, key=lambda k: k % 2)",
            "[*takes][1]",
        ]:
            rules = "def moves(n):\n    takes = {k for k in {1, 3, 5} if k <= n}\n"
            rules += f"    if len(takes) > 1:\n        yield n - {choice}\n"
            self.refused_at(4, self.ORDER, rules, "20")
            self.refused_at(4, self.ORDER, rules, "0..3000", command="table")

    def test_a_choice_only_in_compiled_code(self):
        rules = """def moves(n):
    for k in {1, 2, 3}:
        if k <= n:
            yield n - k
        if 40000 < n < 60000:
            break
"""
        self.refused_at(2, self.ORDER, rules, "0..100000", "--summary", command="table")

    def test_a_choice_in_the_top_level_or_in_start(self):
        rules = "TAKES = list({1, 8, 3})[:2]\ndef moves(n): return [n - k for k in TAKES if k <= n]"
        self.refused_at(1, self.ORDER, rules, "20")
        self.refused_at(1, self.ORDER, "def start(a, b): return {a, b}.pop()\n" + BASH, "5,6")

    def test_a_tuple_of_a_set(self):
        rules = "def moves(row):\n    for x in {}:\n        yield tuple(set(row) - {{x}})\n"
        self.assertEqual(self.nimber(rules.format("row"), "1,2,3,4,5,6,7,8,9"), 1)
        first = "[x for x in row[:2] if x % 3]"
        self.refused_at(3, self.ORDER, rules.format(first), "1,2,3,4,5,6,7,8,9")

    def test_a_flood_fill(self):
        rules = """def start(n): return frozenset(range(n))
def pieces(left):
    while left:
        piece = [left.pop()]
        for cell in piece:
            near = left & {cell - 1, cell + 1}
            left -= near
            piece += near
        yield PIECE(piece)
def moves(row):
    for cell in row:
        yield list(pieces(set(row) - {cell - 1, cell, cell + 1}))
"""
        for kind in ["frozenset", "tuple"]:
            self.assertEqual(self.nimber(rules.replace("PIECE", kind), "15"), 5)


class OtherChoices(Readings):
    def test_is(self):
        rules = "def moves(n, passed=False):\n    if n: yield n - 1, passed\n"
        self.refused_at(3, "write `==`", rules + "    if passed is False: yield n, True\n", "2")
        self.assertEqual(self.nimber(rules + "    if passed == False: yield n, True\n", "2"), 1)
        self.refused_at(
            2, "write `==`", "def moves(n):\n    if n and n is not 300: yield 0\n", "300"
        )

    def test_the_hash_of_a_string(self):
        rules = "def moves(n):\n    if n and hash(str(n)) % 2: yield n - 1\n"
        self.refused_at(2, "depends on this hash", rules, "0..30", command="table")


@sees_peak
class Memory(Readings):
    def check_limit_holds(self, rules, position="3"):
        self.save("r.py", rules)
        words = [GRUNDY, "solve", "r.py", position, "--plain", "--memory=100M", "--time=10"]
        for flags in [words, [word for word in words if word != "--plain"]]:
            with subprocess.Popen(flags, cwd=self.folder, stderr=subprocess.DEVNULL) as process:
                _, status, usage = os.wait4(process.pid, 0)
            with self.subTest(rules=rules, flags=flags):
                self.assertEqual(os.waitstatus_to_exitcode(status), 3)
                self.assertLess(usage.ru_maxrss, 135 << 10)

    def test_in_the_top_level(self):
        for lines in [
            "A = [(i, i) for i in range(10**8)]",
            "A = (0,) * (3 * 10**6)\nB = A + A",
            "A = {i * i for i in range(2 * 10**6)}",
            "A = [1 << 10**8 + i for i in range(100)]",
            "A = ('a ' * (2 * 10**7)).split()",
        ]:
            self.check_limit_holds(f"{lines}\n{BASH}")

    def test_with_large_positions(self):
        rules = "def start(n): return 'a', tuple(range(n))\ndef moves(word, row):\n"
        rules += "    for i in range(len(row) - 1): yield word, row[:i] + row[i + 1:]\n"
        self.check_limit_holds(rules, "20000")


if __name__ == "__main__":
    unittest.main()
