"""Decides the sentences of a script for Walnut, in a base, with automata of its own.

It is as strict as Walnut: numbers have 32 bits, a quantifier binds only variables that are named,
and a definition's arguments are its free variables, in alphabetical order.
"""

import operator
import re
from collections import Counter
from itertools import product
from typing import NamedTuple

TESTS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge}
COMMAND = re.compile(r'(def|eval) (\w+) "\?msd_(\w+) (.*)":')


class Automaton(NamedTuple):
    """Reads the last digits first, and starts in state 0."""

    names: list
    rows: list
    accepts: list


class Automata:
    def __init__(self, base):
        self.digits = range(base)

    def explore(self, names, start, step, accepts):
        """`step` takes a state and each name's digit."""
        names = sorted(set(names))
        letters = list(product(self.digits, repeat=len(names)))
        named = [dict(zip(names, letter)) for letter in letters]
        states, numbers, rows = [start], {start: 0}, []
        for state in states:
            rows.append([])
            for digits in named:
                after = step(state, digits)
                if after not in numbers:
                    numbers[after] = len(states)
                    states.append(after)
                rows[-1].append(numbers[after])
        kinds, count = [bool(accepts(state)) for state in states], 0
        while len(set(kinds)) > count:
            count, seen = len(set(kinds)), {}
            marks = [(kind, *(kinds[n] for n in row)) for kind, row in zip(kinds, rows)]
            kinds = [seen.setdefault(mark, len(seen)) for mark in marks]
        firsts = [kinds.index(kind) for kind in range(count)]
        table = [dict(zip(letters, (kinds[n] for n in rows[first]))) for first in firsts]
        return Automaton(names, table, [bool(accepts(states[first])) for first in firsts])

    def compare(self, factors, constant, test):
        """A state is the carry, and whether any digit so far is not zero."""

        def step(state, digits):
            total = state[0] + sum(factors[name] * digits[name] for name in factors)
            carry, digit = divmod(total, len(self.digits))
            return carry, state[1] or digit > 0

        return self.explore(factors, (constant, False), step, lambda s: test(s, (0, False)))

    def combine(self, rule, *parts):
        def step(states, digits):
            return tuple(a.rows[s][tuple(map(digits.get, a.names))] for a, s in zip(parts, states))

        def accepts(states):
            return rule(*(a.accepts[s] for a, s in zip(parts, states)))

        names = [name for part in parts for name in part.names]
        return self.explore(names, (0,) * len(parts), step, accepts)

    def exists(self, hidden, a):
        def step(states, digits):
            letters = [
                tuple(d if name == hidden else digits[name] for name in a.names)
                for d in self.digits
            ]
            return frozenset(a.rows[s][letter] for s in states for letter in letters)

        def accepts(states):
            # The hidden number may be longer than the others.
            while not (more := step(states, dict.fromkeys(a.names, 0))) <= states:
                states |= more
            return any(a.accepts[s] for s in states)

        return self.explore(set(a.names) - {hidden}, frozenset([0]), step, accepts)

    def read(self, text):
        """From a file, whose automaton reads the first digits first."""
        head, *lines = filter(None, text.splitlines())
        names, edges, accepting = [f"p{n:02}" for n in range(len(head.split()))], {}, set()
        for line in lines:
            *left, last = map(int, line.replace("->", "").split())
            if "->" not in line:
                (state,) = left
                accepting |= {state} if last else set()
            else:
                edges.setdefault(tuple(left), []).append((state, last))

        def step(states, digits):
            arrows = edges.get(tuple(map(digits.get, names)), [])
            return frozenset(before for before, after in arrows if after in states)

        return self.explore(names, frozenset(accepting), step, lambda states: 0 in states)


class Sentence:
    def __init__(self, text, automata, known):
        self.tokens, self.automata, self.known = (
            re.findall(r"[<>]=|\$?\w+|\S", text),
            automata,
            known,
        )
        self.automaton = self.claim()
        assert not self.tokens, self.tokens

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else None

    def names(self):
        names = [self.tokens.pop(0)]
        return names + self.names() if self.take(",") else names

    def claim(self):
        a = self.atom()
        while word := self.take("&", "|"):
            a = self.automata.combine(
                operator.and_ if word == "&" else operator.or_, a, self.atom()
            )
        return a

    def atom(self):
        if self.take("~"):
            return self.automata.combine(operator.not_, self.atom())
        if self.take("E"):
            names, a = self.names(), self.claim()
            for name in reversed(names):
                assert name in a.names, f"{name} is not free"
                a = self.automata.exists(name, a)
            return a
        if self.take("("):
            a = self.claim()
            assert self.take(")")
            return a
        if self.tokens[0].startswith("$"):
            called = self.known[self.tokens.pop(0)[1:]]
            _, names, _ = self.take("("), self.names(), self.take(")")
            assert len(names) == len(called.names), names
            return self.automata.combine(bool, called._replace(names=names))
        left, test, right = self.sum(), TESTS[self.tokens.pop(0)], self.sum()
        left.subtract(right)
        constant = left.pop("", 0)
        return self.automata.compare(left, constant, test)

    def sum(self):
        """Each name's factor, and the constant under the empty name."""
        factor, name = 1, self.tokens.pop(0)
        if name.isdigit():
            factor, name = int(name), self.tokens.pop(0) if self.take("*") else ""
        assert factor < 2**31, factor
        terms = self.sum() if self.take("+") else Counter()
        terms[name] += factor
        return terms


def decide(folder, edit=lambda script: script):
    """Whether each condition is true."""
    script = edit((folder / "Command Files/grundy.txt").read_text())
    commands = [COMMAND.fullmatch(line).groups() for line in script.splitlines()]
    (base,) = {base for _, _, base, _ in commands}
    automata, truths = Automata(int(base)), {}
    known = {path.stem: automata.read(path.read_text()) for path in folder.glob("Automata*/*")}
    for command, name, _, text in commands:
        a = Sentence(text, automata, known).automaton
        if command == "def":
            known[name] = a
        else:
            assert not a.names, f"{name} has free variables"
            truths[name.removeprefix("grundy_")] = a.accepts[0]
    return truths
