"""Fills templates at random, keeping track of which variables are in sight."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random

from grammar import FAMILIES, FAMILY_OF, GRAMMAR, HOLE, Template

INDENT = "    "
# The kind of each name that `$int/x` can bring into sight.
BINDERS = {"x": "int", "y": "int", "c": "letter", "t": "tuple", "w": "str"}
STATEMENTS = {"compound", "definition", "statement"}
# Holes that a variable of a narrower kind can fill.
NARROWER = {"int": ["bool"], "str": ["letter"], "tuple": ["pair"], "test": ["int", "bool"]}
STRAY_FAMILY_WEIGHT = 0.04
# Favours templates that use a container already made.
CONTAINER_WEIGHT = 3
# How often a block's variable is used after it, where it may be unbound.
LEAK_CHANCE = 0.03


@dataclass
class Scope:
    # The kind of each variable in sight, oldest first.
    kinds: dict[str, str] = field(default_factory=dict)
    own: set[str] = field(default_factory=set)
    in_function: bool = False
    in_loop: bool = False
    returns: str | None = None
    # Writes a statement that yields.
    yielder: Callable[["Scope"], list[str]] | None = None
    depth: int = 0

    def inner(self) -> "Scope":
        return replace(self, kinds=dict(self.kinds), own=set(self.own), depth=self.depth + 1)

    def function(self) -> "Scope":
        return Scope(dict(self.kinds), in_function=True, depth=self.depth + 1)

    def declare(self, name: str, kind: str) -> None:
        self.kinds[name] = kind
        self.own.add(name)


class Writer:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.grammar = dict(GRAMMAR)
        self.families = set(random.sample(list(FAMILIES), random.choice([1, 2, 2, 3, 3, 4, 9])))
        self.expression_depth = random.choice([1, 2, 2, 3])
        self.statements_left = 0
        self.names = 0

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def pick(self, kind: str, scope: Scope, is_shallow: bool = False) -> Template:
        visible = set(scope.kinds.values())
        own = {scope.kinds[name] for name in scope.own}
        usable = [t for t in self.grammar[kind] if t.reads <= visible and t.assigns <= own]
        if is_shallow:
            fewest = min(len(t.holds) for t in usable)
            usable = [t for t in usable if len(t.holds) == fewest]
        usual = self.families | {FAMILY_OF.get(kind)}
        weights = [
            t.weight
            * (1 if t.families <= usual else STRAY_FAMILY_WEIGHT)
            * (1 if (t.reads | t.assigns) <= {"int"} else CONTAINER_WEIGHT)
            for t in usable
        ]
        return self.random.choices(usable, weights)[0]

    def recent(self, names: list[str]) -> str:
        return names[max(self.random.randrange(len(names)) for _ in range(2))]

    def expression(self, kind: str, scope: Scope, depth: int) -> str:
        kinds = [kind, *NARROWER.get(kind, [])]
        variables = [name for name, its_kind in scope.kinds.items() if its_kind in kinds]
        if variables and self.random.random() < (0.8 if depth <= 0 else 0.2):
            return self.recent(variables)
        if kind == "int" and depth <= 0:
            kind = "big" if "big" in self.families and self.random.random() < 0.5 else "literal"
        chosen = self.pick(kind, scope, is_shallow=depth < -self.random.randrange(2))
        # Merely choosing among kinds, or shaping a move, uses up no depth.
        is_free = HOLE.fullmatch(chosen.text) or kind in ("move", "position")
        names = self.name_holes(chosen.text, scope)
        return f"({self.fill(chosen.text, names, scope, depth - (not is_free))})"

    def name_holes(self, text: str, scope: Scope) -> dict[str, str]:
        names: dict[str, str] = {}
        for hole, number, _ in dict.fromkeys(HOLE.findall(text)):
            if len(hole) == 1:
                names[hole] = self.fresh(hole)
            elif hole[:4] in ("new_", "def_"):
                names[hole + number] = self.fresh(hole[4:])
            elif hole[0].isupper() or hole.startswith("own_"):
                kind = hole.lower().removeprefix("own_")
                fits = [name for name, its_kind in scope.kinds.items() if its_kind == kind]
                fits = [name for name in fits if hole[0].isupper() or name in scope.own]
                names[hole + number] = self.recent(fits)
        return names

    def fill(self, text: str, names: dict[str, str], scope: Scope, depth: int) -> str:
        def filling(match: re.Match[str]) -> str:
            hole, number, binders = match.groups()
            if hole + number in names:
                return names[hole + number]
            if hole == "result":
                return self.expression(scope.returns, scope, depth) if scope.returns else ""
            bound = {names[binder]: BINDERS[binder] for binder in binders or ""}
            inner = replace(scope, kinds=scope.kinds | bound) if bound else scope
            return self.expression(hole, inner, depth)

        return HOLE.sub(filling, text)

    def line(self, text: str, scope: Scope) -> str:
        return self.fill(text, self.name_holes(text, scope), scope, self.expression_depth)

    def block(self, scope: Scope, count: int) -> list[str]:
        lines = []
        for _ in range(count):
            if self.statements_left <= 0 and lines:
                break
            may_nest = scope.depth < 3 and self.statements_left > 0
            self.statements_left -= 1
            weights = {
                "statement": 10,
                "compound": 4 * may_nest,
                "in_loop": 1 * scope.in_loop,
                "in_function": 2 * (scope.in_function and may_nest),
                "yield": 4 * bool(scope.yielder),
            }
            (kind,) = self.random.choices(list(weights), list(weights.values()))
            if scope.yielder and kind == "yield":
                lines += scope.yielder(scope)
            else:
                lines += self.statement(kind, scope)
        return lines

    def statement(self, kind: str, scope: Scope) -> list[str]:
        text = self.pick(kind, scope).text
        if text[1:] in STATEMENTS:
            return self.statement(text[1:], scope)
        return self.lines(text.split("\n"), self.name_holes(text, scope), scope)

    def lines(self, texts: list[str], names: dict[str, str], scope: Scope) -> list[str]:
        lines = []
        while texts:
            text, *texts = texts
            body = []
            while texts and texts[0].startswith(INDENT):
                body.append(texts.pop(0).removeprefix(INDENT))
            if text == "$block":
                lines += self.block(scope, self.random.choice([1, 1, 2, 3]))
                continue
            lines.append(self.fill(text, names, scope, self.expression_depth))
            if text.startswith("nonlocal"):
                scope.own.add(lines[-1].split()[1])
            inner = self.scope_under(text, scope) if body else scope
            declare(text, "new_", names, inner)
            lines += [INDENT + line for line in self.lines(body, names, inner)]
            if text.startswith("def"):
                declare(text, "def_", names, scope)
            elif body and self.random.random() < LEAK_CHANCE:
                scope.kinds |= inner.kinds
        return lines

    def scope_under(self, header: str, scope: Scope) -> Scope:
        if not header.startswith("def"):
            inner = scope.inner()
            inner.in_loop |= header.startswith(("for", "while"))
            return inner
        inner = scope.function()
        match header.partition("# ")[2].split():
            case ["returns", kind]:
                inner.returns = kind
            case ["yields", kind]:
                inner.yielder = lambda at: [self.line(f"yield ${kind}", at)]
        return inner


def declare(text: str, prefix: str, names: dict[str, str], scope: Scope) -> None:
    for hole, number, _ in HOLE.findall(text):
        if hole.startswith(prefix) and names[hole + number] not in scope.kinds:
            scope.declare(names[hole + number], hole.removeprefix(prefix))
