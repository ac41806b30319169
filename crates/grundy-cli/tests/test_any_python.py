"""Rule files as people write them, against CPython running the same file."""

import functools
import sys
import textwrap
import unittest

from harness import EMULATOR, SLOWNESS, ProgramTest

PYTHON = f"--python={sys.executable}"
TAKE = "def moves(n):\n    return [n - k for k in TAKES if k <= n]\n"
SG = """
def sg(n):
    seen = {sg(m) for m in moves(n)}
    return min(set(range(len(seen) + 1)) - seen)
"""


def nimbers(text, size):
    """Of one int, by the definition."""
    scope = {"__name__": "__test__"}
    exec(textwrap.dedent(text), scope)

    @functools.cache
    def value(position):
        return mex({total(move) for move in scope["moves"](position)})

    def total(move):
        parts = move if isinstance(move, list) else [move]
        return functools.reduce(int.__xor__, map(value, parts), 0)

    def mex(seen):
        return min(set(range(len(seen) + 1)) - seen)

    start = scope["start"] if callable(scope.get("start")) else int
    return [total(start(n)) for n in range(size)]


class RulesTest(ProgramTest):
    def rules(self, text):
        self.save("r.py", textwrap.dedent(text))
        return "r.py"

    def agrees(self, text, *flags, size=40, like=None):
        """`like` is the same game, where CPython cannot simply run `text`."""
        due = nimbers(like or text, size)
        self.assertGreater(len(set(due)), 1)
        with self.subTest(text=text):
            table = ["table", self.rules(text), f"0..{size - 1}", *flags]
            self.assertEqual(self.answer(*table)["values"], due)
            wins = [value != 0 for value in due]
            self.assertEqual([it in ("N", 1) for it in self.outcomes(table)], wins)

    def outcomes(self, table):
        answer = self.answer(*table, "--outcome")
        return answer.get("outcomes") or answer["values"]

    def fails(self, text, *mentions, flags=(), words=("table", "0..30"), status=2):
        with self.subTest(text=text):
            run = self.run_grundy(words[0], self.rules(text), *words[1:], *flags)
            self.assertEqual((run.returncode, run.stdout), (status, ""), run.stderr)
            for mention in mentions:
                self.assertIn(mention, run.stderr)


class CodeThatIsNeverRun(RulesTest):
    GAME = "TAKES = [1, 3, 4]\n" + TAKE

    def test_it_is_not_refused(self):
        for before, after in [
            ("import sys, random, numpy as np\nsys.setrecursionlimit(10**6)\n", ""),
            ("from sys import stdin\nfrom random import *\ninput = stdin.readline\n", ""),
            ("import time\nstart = time.time()\n", "print(time.time() - start)"),
            ("import sys\n", "if len(sys.argv) > 1:\n    TAKES = [int(sys.argv[1])]\n"),
            ("start, valid, canonical = 20, {1}, None\n", ""),
            ("", "class Solution:\n    def win(self, n):\n        self.seen = TAKES\n"),
            ("import unittest\n", "class A(unittest.TestCase):\n    def test(self): TAKES.pop()\n"),
            ("", "class A(list):\n    @property\n    def top(self): return TAKES.pop()\n"),
            ("", "async def main():\n    async with open('f') as f:\n        await f @ 1j\n"),
            ("", SG + "for _ in range(int(input())):\n    print(sg(int(input())), len(TAKES))\n"),
            ("import sys\n", SG + "def main():\n    for x in sys.stdin: sg(int(x))\nmain()\n"),
            ("", SG + "with open('out.txt', 'w') as out:\n    out.write(str(sg(5)))\n"),
        ]:
            self.agrees(before + self.GAME + after, like=self.GAME)
        self.assertFalse((self.folder / "out.txt").exists())

    def test_what_it_might_have_changed_is_lost(self):
        for change in [
            "TAKES.append(int(input()))",
            "TAKES += [int(input())]",
            "for line in open('f'): TAKES[0] = int(line)",
            "other = TAKES\nother.append(int(input()))",
            "box = {'a': [TAKES]}\nfor _ in input(): box['a'][0].pop()",
            "import random\nrandom.shuffle(TAKES)",
            "def add(k): TAKES.append(k)\nadd(int(input()))",
            "def add(k, to=TAKES): to.append(k)\nadd(int(input()))",
            "def get(): return TAKES\nget().append(int(input()))",
            "def read():\n    global TAKES\n    TAKES = [int(input())]\nread()",
            "class A(list):\n    def add(self): TAKES.append(2)\na = A()\na.add()",
            "class A(list):\n    TAKES.append(2)",
            "import unittest\nclass A(unittest.TestCase):\n    TAKES.append(2)",
            "import unittest\nclass A(unittest.TestCase):\n    def f(): TAKES.pop()\n    f()",
            "import unittest\nclass A(unittest.TestCase):\n    def test(self): TAKES.pop()\n"
            "unittest.main(exit=False)",
            "from sibling import Base\nclass A(Base):\n    def run(self): TAKES.pop()",
            "class A:\n    def add(self, k): TAKES.append(k)\na = A()\na.add(int(input()))",
            "class A:\n    def __len__(self): return TAKES.pop()\na = A()\nprint(input(), len(a))",
            "class A: pass\na = A()\na.takes = TAKES\na.takes.append(int(input()))",
            "def f(): pass\nf.takes = TAKES\nf.takes.append(int(input()))",
            "box = dict(a=TAKES, b=input())\nbox['a'].pop()",
            "box = (it for it in [TAKES])\nif input(): next(box).pop()",
            "old = [2]\nit = iter(old)\nold.append(int(input()))\nTAKES = list(it)",
            "exec('TAKES = [2]')",
            "globals()['TAKES'] = [2]",
            "try:\n    import numpy\n    TAKES = [2]\nexcept ImportError:\n    pass",
            "from sibling import *",
            "MISERE = input() == 'y'",
            "from sibling import start",
        ]:
            self.fails(self.GAME + change, "--python")

    def test_a_defaultdict_that_it_might_have_looked_into_is_lost(self):
        for made, change in [
            ("defaultdict(list)", "for _ in input(): graph[3].append(2)"),
            ("defaultdict(dict)", "for _ in input(): graph[3][2] = 1"),
            ("defaultdict(int)", "print(input(), graph[3] > 0)"),
            ("[defaultdict(int)]", "print(input(), graph[0][3] > 0)"),
        ]:
            game = "def moves(n): return range(min(n, len(repr(graph))))"
            text = f"from collections import defaultdict\ngraph = {made}\n{change}\n{game}"
            self.fails(text, "`graph` has no value")

    def test_a_table_that_was_half_made_is_lost(self):
        text = """
            import sympy
            TAKES = []
            def takes():
                if not TAKES:
                    TAKES.append(1)
                    TAKES.extend(sympy.primerange(9))
                return tuple(TAKES)
            takes()
            def moves(n):
                return [n - k for k in takes() if k <= n]
        """
        self.fails(text, "sympy", "--python")

    def test_a_constant_that_is_read_can_be_set(self):
        self.agrees("TAKES = input()\n" + TAKE, "--set", "TAKES=1,3,4", like=self.GAME)


class DrawsAndClocks(RulesTest):
    def test_a_draw_from_a_set_is_doubted_after_many_others(self):
        text = """
            import random
            random.seed(1)
            for _ in range(60000):
                random.random()
            TAKES = random.sample(list({9, 17, 3, 40, 1, 8}), 2)
        """
        self.fails(textwrap.dedent(text) + TAKE, "order of this set")

    def test_a_generator_does_not_outlast_its_call(self):
        text = """
            import functools, random
            @functools.cache
            def rng():
                return random.Random(1)
            def moves(n):
                return range(rng().randint(n // 2, n))
        """
        self.fails(text, "this call did not make", "--python")

    def test_a_reading_is_no_position(self):
        self.fails("import time\ndef moves(n): return [time.time()] if n == 5 else [5]", "--python")


class State(RulesTest):
    def test_memos(self):
        for text in [
            """
            memo = {}
            def divisors(n):
                if n not in memo:
                    memo[n] = [d for d in range(1, n) if n % d == 0]
                return memo[n]
            def moves(n):
                return [n - d for d in divisors(n)]
            """,
            """
            def fib(i, memo={0: 1, 1: 2}):
                try:
                    return memo[i]
                except KeyError:
                    memo[i] = fib(i - 1) + fib(i - 2)
                    return memo[i]
            def moves(n):
                return [n - fib(i) for i in range(14) if fib(i) <= n]
            """,
            """
            SQUARES, calls = [1], 0
            def moves(n):
                global calls
                out = [n - 1, n - 2]
                calls += 1
                out.clear()
                while SQUARES[-1] < n:
                    SQUARES.append((len(SQUARES) + 1) ** 2)
                for k in SQUARES:
                    if k <= n:
                        out.append(n - k)
                return out
            """,
            """
            def valid(n, k):
                return k <= n
            def moves(n, memo={}):
                import string
                return memo.setdefault(n, [n - k for k in (1, len(string.digits)) if valid(n, k)])
            """,
            """
            halves = {}
            def half(n):
                return halves.setdefault(n, n // 2)
            def start(n):
                return [half(n), n]
            def moves(n):
                return range(half(n), n)
            """,
        ]:
            self.agrees(text, size=3000 if "SQUARES" in text else 200)

    def test_state_that_changes_the_moves(self):
        for text, name in [
            ("seen = set()\ndef moves(n):\n for m in range(n):\n  if m not in seen:\n   seen.add(m)\n   yield m", "seen"),
            ("memo = {}\ndef moves(n):\n return memo.setdefault(n % 5, range(n))", "memo"),
            ("out = []\ndef moves(n):\n out.append(n // 2)\n return out if n else []", "out"),
            ("K = [1, 2, 3]\ndef moves(n):\n return [n - K.pop()] if n > 3 else []", "K"),
            ("N = 1\ndef start(n):\n global N\n N = n\n return n\ndef moves(n):\n return range(N % 3, n)", "N"),
            ("C = {}\ndef start(n):\n C[0] = n\n return n\ndef moves(n):\n return range(C.get(0, 1) % 3, n)", "C"),
        ]:  # fmt: skip
            self.fails(text, f"`{name}`", "r.py:")
            self.fails(text, f"`{name}`", flags=[PYTHON])
            live = text + "\nimport re\nmoves = (lambda f: lambda n: re and f(n))(moves)"
            self.fails(live, "r.py" if name == "K" else "position alone", flags=[PYTHON])

    def test_nothing_is_proved_from_rules_that_share_a_list(self):
        text = """
            seen = []
            def moves(*heaps):
                seen.clear()
                for i, heap in enumerate(heaps):
                    if len(seen) < 2:
                        seen.append(heap)
                        for left in range(heap):
                            yield heaps[:i] + (left,) + heaps[i + 1 :]
        """
        self.assertEqual(self.answer("solve", self.rules(text), "40,33,9,5")["nimber"], 40 ^ 33)


class NewSyntax(RulesTest):
    def test_in_compiled_code(self):
        for text in [
            """
            STEPS = (1, 4, 6, 9)
            def moves(n):
                out = []
                if n:
                    out.append(n - 1)
                try:
                    out.extend(n - k for k in (2, STEPS[n % 7]) if k <= n)
                except IndexError:
                    out = [n // 2]
                return out
            """,
            """
            import sys, string
            def moves(n):
                match n % 3, n % 2:
                    case _ if n == 0 or n == sys.maxsize:
                        return
                    case (0, k) | (k, 0):
                        yield n - 1 - min(k, n - 1)
                    case (1, _):
                        yield n // len(string.octdigits)
                    case _:
                        yield [n // 2, 1]
            """,
        ]:
            self.agrees(text, size=20_000)

    def test_named_tuples_and_exceptions_of_the_files_own(self):
        self.agrees("""
            from typing import NamedTuple
            class Illegal(ValueError):
                pass
            class Heap(NamedTuple):
                coins: int
                most: int = 1
                @property
                def takes(self):
                    return range(1, self.most + 1)
                def after(self, k):
                    if k > self.coins:
                        raise Illegal("too many")
                    return Heap.of(self.coins - k, k)
                @classmethod
                def of(cls, coins, k):
                    return cls(coins, 2 * k)
            def start(n):
                return Heap(n)
            def moves(heap):
                for k in heap.takes:
                    try:
                        yield heap.after(k)
                    except ValueError:
                        break
        """)

    def test_no_law_is_proved_past_a_try(self):
        text = "def moves(n):\n try:\n  yield from range(n)[: 5 // (n != 10**9) * 0 + n][-3:]\n except:\n  pass"
        run = self.run_grundy("solve", self.rules(text), "10^9+1", "--proved", "--time", "1")
        self.assertEqual((run.returncode, run.stdout), (3, ""))


class Classes(RulesTest):
    COUNTER = """
        class Game:
            seen = 0
            def __init__(self):
                self.memo, self.most = {}, 2
            def moves(self, n):
                %s
                return range(max(0, n - self.most - Game.seen), n)
        moves = Game().moves
    """

    def test_instances_in_positions(self):
        for text in [
            """
            from dataclasses import dataclass, replace
            from enum import Enum
            class Turn(Enum):
                LOW, HIGH = 1, 2
            @dataclass(frozen=True)
            class State:
                coins: int
                turn: Turn = Turn.LOW
            def start(n):
                return State(n)
            def moves(state):
                other = Turn.HIGH if state.turn is Turn.LOW else Turn.LOW
                for k in range(1, min(state.coins, state.turn.value + 1) + 1):
                    yield replace(state, coins=state.coins - k, turn=other)
            """,
            """
            from fractions import Fraction
            def start(n):
                return Fraction(n, 6), 0
            def moves(position):
                x, last = position
                return [(x - Fraction(1, k), k) for k in (2, 3, 6) if k != last and x * k >= 1]
            """,
        ]:
            self.agrees(text)
            self.agrees(text, PYTHON)

    def test_an_instance_with_no_value_is_no_position(self):
        text = "class A: pass\ndef start(n): return A()\ndef moves(a): return []"
        self.fails(text, "hashed by its value", "--python")

    def test_an_instance_may_hold_a_memo(self):
        self.agrees(self.COUNTER % "self.memo[n] = n")

    def test_state_that_changes_the_moves_is_an_error(self):
        for change in ["self.most = 3 - self.most", "Game.seen += n == 9", "self.most += 1"]:
            self.fails(self.COUNTER % change, "earlier calls")
        text = "def moves(n):\n moves.k = 3 - moves.k\n return range(max(0, n - moves.k), n)"
        self.fails(text + "\nmoves.k = 1", "earlier calls")
        text = "class G: k = 1\ndef start(n):\n G.k = n\n return n\n"
        self.fails(text + "def moves(n): return range(max(0, n - G.k), n)", "cannot change")

    def test_an_attribute_that_refused_code_may_set_is_lost(self):
        for head in ["class f: pass", "def f(): pass"]:
            text = "\nf.k = 1\nf.k = int(input())\ndef moves(n): return range(max(0, n - f.k), n)"
            self.fails(head + text, "`input`", "--python")

    def test_only_classes_that_the_moves_use_bar_a_proof(self):
        head = "from enum import IntEnum\nK = IntEnum('K', 'A B C')\n"
        head += "import logging\nlog = logging.getLogger()\n"
        for takes, status in [("[int(k) for k in K]", 0), ("K", 3)]:
            text = f"{head}TAKES = {takes}\n{TAKE}"
            run = self.run_grundy("solve", self.rules(text), "10^18", "--proved", "--time", "1")
            self.assertEqual(run.returncode, status, run.stderr)
        self.agrees(head + "def moves(n):\n log.debug('%d', n)\n return range(n)[-3:]", size=20_000)


class OwnPython(RulesTest):
    def test_anything_runs(self):
        for text in [
            "import re\ndef moves(n):\n return [n - int(d) for d in re.findall('(?a)[1-9]', str(n))]",
            "def moves(n):\n return range(n - len(n.to_bytes(2).hex()) // 2, n) if n > 1 else []",
            "from itertools import count\nMORE, TAKES = count(5, 3), [2]\ndef moves(n):\n"
            " while TAKES[-1] < n: TAKES.append(next(MORE))\n return [n - k for k in TAKES if k < n]",
            "from functools import partial\nfrom decimal import Decimal\n"
            "moves = partial(lambda part, n: range(int(n * part), n), Decimal('0.6'))",
            """
            def start(n):
                return n, True
            def moves(p):
                n, may_pass = p
                yield from ((m, may_pass) for m in range(max(0, n - 2), n))
                if id(n) and may_pass is True and n:
                    yield n, False
            """,
        ]:
            self.agrees(text, PYTHON)
            self.fails(text, "--python")

    def test_more_moves_than_one_answer_holds(self):
        text = (
            "import re\ndef moves(n):\n return re and (range(n) if n < 3 else [0] * 9000 + [1, 2])"
        )
        self.assertEqual(self.answer("solve", self.rules(text), 3, PYTHON)["nimber"], 3)

    def test_values_of_the_top_level_are_taken_and_the_moves_compiled(self):
        self.save("sibling.py", "def takes(most):\n    return [1, 3, most]\n")
        text = "from sibling import takes\nMOST = 4\nTAKES = takes(MOST)\n" + TAKE
        words = ["solve", self.rules(text + "print(moves(int(input())))"), "10^18", PYTHON]
        self.assertEqual(
            self.answer(*words), self.answer(*words) | {"status": "proved", "nimber": 1}
        )
        self.agrees(text, PYTHON, "--set", "MOST=6", like="TAKES = [1, 3, 6]\n" + TAKE)

    def test_an_array_is_a_list_only_where_that_means_the_same(self):
        head = "from array import array\nA = array('b', [1, 2, 5])\ndef moves(n):\n"
        self.agrees(head + " return [n - k for k in A if k <= n]", PYTHON)
        self.agrees(head + " return range(max(0, n - 2 - (A == [1, 2, 5])), n)", PYTHON)

    def test_errors_name_the_line(self):
        head = "import re\ndef moves(n):\n"
        for text, *mentions in [
            (head + " return re.nothing", "r.py:3", "AttributeError"),
            (head + " return [re and n / 2]", "float"),
            (head + " return re and n - 1", "write `yield`"),
            ("import no_such_thing as it\ndef moves(n): it.x", "r.py:1", "install"),
            (
                "import sys\nTAKES = [int(x) for x in sys.stdin]\n" + TAKE,
                "r.py:2",
                "standard input",
            ),
            ("import os\ndef moves(n): os._exit(0)", "ended"),
            ("import random\ndef moves(n): return range(random.randint(0, n))", "position alone"),
        ]:
            self.fails(text, *mentions, flags=[PYTHON])
        # Under qemu, a program that is missing starts and fails.
        cause = "did not start" if EMULATOR == "qemu" else "cannot run"
        self.fails(head + " re.x", cause, flags=["--python=./absent"])

    def test_limits_reach_it(self):
        head, words = "import re\ndef moves(n):\n", ("solve", "5", PYTHON)
        endless = head + " while re: pass"
        self.fails(endless, "out of time", "r.py:3", flags=["--time", "1"], words=words, status=3)
        growing = head + " rows = []\n while re: rows.append([n] * 99)"
        flags = ["--memory", "100M"]
        self.fails(growing, "out of memory", "r.py:4", flags=flags, words=words, status=3)

    def test_no_checkpoint_rests_on_other_files(self):
        flags = [PYTHON, "--checkpoint", "c"]
        self.fails("import re\ndef moves(n): return re and []", "checkpoint", flags=flags)


class Slips(RulesTest):
    def test_play_that_runs_away(self):
        down = "def moves(n):\n    yield n - 1\n    yield n - 2\n"
        for words in ["solve 10", "solve 10^18", "table 0..9", "law", "solve 9 4 --misere"]:
            flags = ["--memory", "1G"]
            self.fails(
                down, "never to end", "-1, -2", "r.py:2", words=words.split(), flags=flags, status=3
            )
        for text, position, *mentions in [
            (down, "10", "10, 9, 8, ..., 0, -1, -2, ...", "if k <= n"),
            ("def valid(n): return n >= 0\n" + down, "10", "does not filter"),
            ("def moves(n):\n if n == 0: return\n yield n - 1\n yield n - 3", "50", "r.py:4"),
            ("def moves(a, b):\n if a: yield a - 1, b\n yield a, b - 2", "900,900", "r.py:3"),
            ("def moves(n, t=0):\n yield n - 1 - t, 1 - t", "7", "r.py:2"),
            ("def moves(n):\n yield n + 1\n yield n * 2", "1", "1, 2, 3"),
            ("def moves(s):\n yield s + 'a'", "b", "'ba'"),
            ("LOOPY = True\n" + down, "3", "-1"),
        ]:
            words = ("solve", position, "--memory", "1G")
            self.fails(text, "never to end", *mentions, words=words, status=3)

    def test_long_play_that_ends(self):
        for test in ["n > -3 * 10**6", "n != -3 * 10**6", "n == 0 or n % (3 * 10**6)"]:
            text = f"def moves(n):\n    if {test}:\n        yield n - 1\n"
            self.assertEqual(self.answer("solve", self.rules(text), 1)["nimber"], 1)
        text = "def moves(a, b):\n    if a != b:\n        yield a + 1, b - 1\n"
        self.assertEqual(self.answer("solve", self.rules(text), "0,2000002")["nimber"], 1)

    def test_a_floor_that_is_hidden_is_reached_by_plain(self):
        text = "def moves(n):\n    if str(n) != '-500001':\n        yield n - 1\n"
        self.assertEqual(self.answer("solve", self.rules(text), 0, "--plain")["nimber"], 1)

    def test_a_limit_names_what_was_at_work(self):
        for text, flag, *mentions in [
            ("def f(n):\n return f(n - 1) + 1\ndef moves(n):\n return range(f(n))", "--memory", "r.py:2"),
            ("F = [1, 2]\nwhile F[-1] > 0:\n F.append(F[-1] + F[-2])\ndef moves(n): pass", "--memory", "r.py:3"),
            ("T = sum(range(10**5))\nwhile T:\n pass\ndef moves(n): pass", "--time", "r.py:2"),
            ("def moves(n):\n while n: pass", "--time", "r.py:2", "position 10"),
            ("def moves(n):\n yield n - 1", "--plain --memory", "-1, -2"),
        ]:  # fmt: skip
            flags = [*flag.split(), 0.3 * SLOWNESS if flag == "--time" else "60M"]
            self.fails(text, *mentions, words=("solve", "10"), flags=flags, status=3)

    def test_help_points_the_right_way(self):
        for text, position, mention in [
            ("def moves(n):\n for a in range(1, n // 2):\n  yield a, n - a", 7, "list: `[a, n - a]`"),
            ("def moves(n):\n return [(a, n - a) for a in range(1, n)]", 7, "yield a list"),
            ("def moves(a, b):\n if a > 1: yield (1, b), (a - 1, b)", "3,4", "`[(1, b), (a - 1, b)]`"),
            ("def moves(row):\n for i in range(len(row)):\n  yield [*row[:i], 0]", "3,4", "yield `tuple(...)`"),
            ("def moves(n):\n return [k for k in (1, 3, 4) if k <= n]", 10, "what is left"),
            ("def start(n, k=1): return n - k\ndef moves(n): return range(n)", "5,2", "`k` has a default"),
        ]:  # fmt: skip
            self.fails(text, mention, words=("solve", position))

    def test_a_law_of_rules_that_never_end_is_out_of_reach(self):
        self.fails(
            "def moves(n):\n while True: pass", "no end", words=("law", "--time=0.3"), status=3
        )

    def test_rules_for_strings_get_no_law_of_tuples(self):
        text = "def moves(s): return [s[:i] + s[i + 1 :] for i, c in enumerate(s) if c == 'x']"
        self.fails(text, "give a sample position", words=("law",))

    def test_a_script_with_no_moves_is_shown_its_rewrite(self):
        for text, *mentions in [
            ("def next_states(n):\n return range(n)", "`moves = next_states`"),
            ("def get_moves(n):\n return range(n)\ndef sg(n):\n return [sg(m) for m in get_moves(n)]", "`moves = get_moves`"),
            ("def grundy(n):\n return mex({grundy(n - k) for k in (1, 3) if k <= n})", "`grundy`", "if k <= n:", "yield n - k"),
            ("def sg(n):\n for k in K:\n  left = n - k\n  seen.add(sg(left))", "left = n - k", "yield left"),
            ("class S:\n def win(self, a, b):\n  for k in K:\n   if k <= a and not self.win(a - k, b): return True", "def moves(a, b):", "yield (a - k, b)"),
            ("N = int(input())\nsg = [0] * N\nfor i in range(N):\n sg[i] = mex(sg[j] ^ sg[i - j] for j in range(1, i))", "def moves(i):", "yield [j, i - j]"),
        ]:  # fmt: skip
            self.fails(text, "no function `moves`", *mentions)


if __name__ == "__main__":
    unittest.main()
