"""Writes a whole rule file from a seed."""

import ast
import itertools
import warnings
from random import Random

from grammar import FAMILY_OF, template
from positions import Positions
from writer import INDENT, Scope, Writer

MODULES = ["bisect", "collections", "functools", "itertools", "math", "operator"]
POSITION_COUNT = 14
ARGUMENTS = ["int"] * 7 + ["tuple"] * 4 + ["str"] * 2 + ["frozenset"] * 2
ARGUMENTS += ["pair", "rows", "words", "cells", "mixed"]
# A function starts with a few of these, so that later statements have something to change.
STOCK = "list list list list grid stack tuple str chars set seen dict memo deque bag mixed".split()

# How a variable of each kind becomes part of a position.
SHOWN = dict.fromkeys(
    "int tuple pair rows str letter words frozenset cells mixed".split(), "{}"
) | {
    "bool": "str({})",
    "float": "repr({})",
    "optional": "({},)",
    "reals": "repr({})",
    "groups": "tuple((key, *group) for key, group in {}.items())",
    **dict.fromkeys(["list", "table", "deque", "range", "iterator"], "tuple({})"),
    **dict.fromkeys(["stack", "chars", "bag", "flags"], "tuple({})"),
    **dict.fromkeys(["set", "members", "seen"], "frozenset({})"),
    **dict.fromkeys(["grid", "sheet"], "tuple(map(tuple, {}))"),
    **dict.fromkeys(["dict", "counter", "tally", "memo", "lookup"], "tuple({}.items())"),
}

# Module values are frozen, so functions see them as kinds that no template changes.
FROZEN = {"list": "table", "flags": "table", "grid": "sheet", "set": "members"}
FROZEN |= dict.fromkeys("deque groups seen stack chars bag memo reals".split())
FROZEN |= dict.fromkeys(["dict", "counter", "tally"], "lookup")

CANONICAL = {
    "int": ["{0}", "abs({0})", "{0} - {0} % 2"],
    "tuple": ["tuple(sorted({0}))", "min({0}, {0}[::-1])", "tuple(x for x in {0} if x)"],
    "str": ["min({0}, {0}[::-1])", "{0}.strip('a')"],
    "frozenset": ["frozenset(x - min({0}) for x in {0})"],
}


class RuleFile:
    """In the style "open" a move shows any values, in "closed" it is shaped like the position,
    and in "finite" it is an earlier cell of a box of ints."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.writer = Writer(random)
        self.style = random.choice(["open"] * 6 + ["closed"] * 2 + ["finite"] * 2)
        count = random.choice([1, 1, 2, 2, 3])
        self.kinds = (
            ["int"] * count if self.style == "finite" else random.choices(ARGUMENTS, k=count)
        )
        self.names = ["a", "b", "c"][:count]
        self.is_starred = self.kinds == ["tuple"] and random.random() < 0.3
        self.has_default = count > 1 and self.kinds[-1] == "int" and random.random() < 0.3
        self.writer.families |= {FAMILY_OF[kind] for kind in self.kinds if kind in FAMILY_OF}
        self.values = Positions(random, "big" in self.writer.families)
        self.is_long = self.style == "finite" and count == 1 and random.random() < 0.15
        self.globals = Scope()

    def text(self) -> str:
        lines = self.top_level() + self.moves()
        if self.style != "open" and self.random.random() < 0.25:
            lines += self.canonical()
        typed = self.entrance(lines)
        body = "\n".join(lines)
        imports = "".join(f"import {module}\n" for module in MODULES if f"{module}." in body)
        with warnings.catch_warnings(action="ignore"):
            compile(body, "rules.py", "exec")
        header = f"# positions: {self.positions()}\n# typed: {typed}\n"
        return header + ast.unparse(ast.parse(imports + body)) + "\n"

    def top_level(self) -> list[str]:
        lines = []
        for kind in ("module_definition", "module_statement", "module_definition"):
            counts = [0, 0, 0, 1, 2, 4] if kind == "module_statement" else [0, 0, 0, 1]
            for _ in range(self.random.choice(counts)):
                self.writer.statements_left = 2
                lines += self.writer.statement(kind, self.globals)
            frozen = {name: FROZEN.get(kind, kind) for name, kind in self.globals.kinds.items()}
            self.globals = Scope({name: kind for name, kind in frozen.items() if kind})
        return lines

    def parameters(self) -> str:
        return "*" * self.is_starred + ", ".join(self.names) + "=1" * self.has_default

    def position_templates(self) -> list[str]:
        if self.style == "finite":
            low = self.values.low
            lower = [f"{low} + $int % ({name} - {low} or 1)" for name in self.names]
            lower[0] = f"max({low}, a - 1 - $small)" if self.random.random() < 0.3 else lower[0]
            choices = [[lower[0], "a"], *([e, n] for e, n in zip(lower[1:], self.names[1:]))]
            rows = list(itertools.product(*choices))[:-1]
        else:
            prefix = "$near_" if self.style == "closed" else "$"
            choices = [[prefix + kind, name] for kind, name in zip(self.kinds, self.names)]
            rows = list(itertools.product(*choices))[:-1]
        if self.has_default:
            rows += [row[:-1] for row in rows[:2]]
        return [", ".join(row) for row in rows]

    def show(self, scope: Scope, count: int) -> list[str]:
        shown = [SHOWN[kind].format(name) for name, kind in scope.kinds.items() if kind in SHOWN]
        rest = "".join(f", {index}" for index in range(1, len(self.names) + self.is_starred))
        return [f"yield {value}{rest}" for value in shown[-count:]]

    def moves(self) -> list[str]:
        writer, random = self.writer, self.random
        writer.grammar["position"] = [template(text) for text in self.position_templates()]
        scope, lines = self.globals.function(), []
        scope.depth = 0
        for name, kind in zip(self.names, self.kinds):
            scope.declare(name, kind)
        if self.style == "finite":
            scope.own.clear()
        if "int" not in self.kinds:
            lines.append(f"n = {'len(a)' if self.kinds[0] != 'mixed' else '2'}")
            scope.declare("n", "int")
        for kind in random.sample(STOCK, 8):
            if FAMILY_OF[kind] in writer.families and len(lines) < 3:
                lines.append(f"{(name := writer.fresh(kind))} = {writer.line(f'${kind}', scope)}")
                scope.declare(name, kind)
        returns = self.style != "open" and random.random() < 0.3
        if not returns:
            scope.yielder = self.yielder
        if self.is_long and not returns:
            lines.append(f"yield from range({self.values.low}, a)")
        writer.statements_left = random.choice([2, 4, 6, 9] if self.style == "open" else [0, 2, 4])
        while writer.statements_left > 0:
            lines += writer.block(scope, 1)
        if self.style == "open":
            lines += self.show(scope, random.choice([3, 20, 20]))
        else:
            lines += writer.statement("return_moves" if returns else "yield_moves", scope)
        return [f"def moves({self.parameters()}):", *(INDENT + line for line in lines)]

    def yielder(self, scope: Scope) -> list[str]:
        if self.style == "open" and self.random.random() < 0.7:
            return self.show(scope, 2)
        return self.writer.statement("yield_moves", scope)

    def canonical(self) -> list[str]:
        if self.kinds == ["int", "int"] and self.random.random() < 0.7:
            image = self.random.choice(["min(a, b), max(a, b)", "tuple(sorted((a, b)))"])
        else:
            forms = [self.random.choice(CANONICAL.get(kind, ["{0}"])) for kind in self.kinds]
            image = ", ".join(form.format(name) for form, name in zip(forms, self.names))
        return [f"def canonical({self.parameters()}):", f"{INDENT}return {image}"]

    def entrance(self, lines: list[str]) -> str:
        """Perhaps adds `start` and `valid` to `lines`. Gives some typed positions, all of ints."""
        random, scope = self.random, self.globals.function()
        names = self.names[: len(self.names) - self.has_default]
        has_start = random.random() < 0.15
        if has_start:
            names = ["p", "q"][: random.randint(1, 2)]
        elif set(self.kinds) != {"int"} or random.random() < 0.7:
            return "[]"
        scope.kinds |= dict.fromkeys(names, "int")
        if random.random() < 0.6:
            test = self.writer.line("$test", scope)
            lines += [f"def valid({', '.join(names)}):", f"{INDENT}return {test}"]
        if has_start:
            self.writer.grammar["position"] = [template(", ".join(f"${k}" for k in self.kinds))]
            move = self.writer.line("$move", scope)
            lines += [f"def start({', '.join(names)}):", f"{INDENT}return {move}"]
        rows = [tuple(random.randint(-2, 9) for _ in names) for _ in range(6)]
        return repr([row if len(row) > 1 else row[0] for row in rows])

    def positions(self) -> str:
        if self.style == "finite":
            low, count = self.values.low, len(self.names)
            side = self.random.choice([70, 70, 260]) if self.is_long else [24, 5, 3][count - 1]
            cells = " ".join(f"for {name} in range({low}, {low + side})" for name in self.names)
            return f"[({', '.join(self.names)}) {cells}]"
        rows = [tuple(map(self.values.draw, self.kinds)) for _ in range(POSITION_COUNT)]
        return repr([row if len(row) > 1 else row[0] for row in rows])


def rule_file(seed: int) -> str:
    random = Random(seed)
    while True:
        try:
            return RuleFile(random).text()
        except SyntaxError as error:
            # Python bars `:=` from some parts of a comprehension, which templates do not track.
            if "assignment expression" not in error.msg and "nonlocal" not in error.msg:
                raise
