"""Writes a rule file from live functions, with the helpers and constants that they name."""

import ast
import builtins
import functools
import inspect
import sys
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import count
from types import FunctionType, ModuleType
from typing import Any

from .._errors import RuleError
from .._live import Live
from .._recipe import Recipe
from .functions import definition, outer_values
from .values import NotCapturable, expression, library_home, named_tuple

# Names that mean something in a rule file. A user's variable of such a name is given another.
RESERVED = {"moves", "start", "valid", "canonical", "MISERE", "LOOPY", *dir(builtins)}
CACHED = type(functools.cache(abs))


def capture(hooks: Mapping[str, Callable[..., Any]], loopy: bool) -> Recipe:
    """The rule file that defines each of `hooks`, among which is `moves`, under its key.

    The recipe also holds the functions themselves, and only those if no file can be written.
    """
    for role, hook in hooks.items():
        if not callable(hook):
            raise TypeError(f"`{role}` must be a function or a lambda, not {type(hook).__name__}")
    name, live = getattr(hooks["moves"], "__name__", "moves"), Live(hooks, loopy)
    try:
        lines = rule_file(hooks, loopy)
    except RuleError as error:
        lines, live.reason = [], str(error)
    text = "".join(f"{line}\n" for line, _ in lines)
    return Recipe("source", text, name, places=tuple(at for _, at in lines), live=live)


def rule_file(hooks: Mapping[str, Callable[..., Any]], loopy: bool) -> list[tuple[str, str]]:
    """Each line, with its place."""
    for role, hook in hooks.items():
        if not isinstance(hook, FunctionType | CACHED):
            raise RuleError(f"`{role}` is a `{type(hook).__name__}`, and no plain function")
    description = inspect.getdoc(hooks["moves"])
    head = (
        [ast.unparse(ast.Module([ast.Expr(ast.Constant(description))], []))] if description else []
    )
    lines = [(line, "") for text in head + ["LOOPY = True"] * loopy for line in text.split("\n")]
    for block in Writer(hooks).blocks():
        lines += [("", "")] * bool(lines) + block
    return lines


@dataclass
class Binding:
    """One top-level name of the rule file."""

    name: str
    value: Any
    place: str
    """Of the function that first named it."""
    needs: list[str] = field(default_factory=list)
    """Names that must be bound before it."""


class Writer:
    def __init__(self, hooks: Mapping[str, Callable[..., Any]]) -> None:
        self._moves = hooks["moves"]
        self._bindings = {role: Binding(role, hook, "") for role, hook in hooks.items()}
        self._unwritten = deque(self._bindings.values())

    def blocks(self) -> list[list[tuple[str, str]]]:
        """The lines of each statement, with their places."""
        written = {}
        while self._unwritten:
            binding = self._unwritten.popleft()
            try:
                written[binding.name] = self._write(binding)
            except (NotCapturable, RecursionError) as error:
                cause = error if isinstance(error, NotCapturable) else "a value that holds itself"
                raise RuleError(f"{binding.place}: `{binding.name}` holds {cause}") from None
        # Imports, then constants, then functions, so far as what they need allows.
        names = sorted(
            written, key=lambda name: (len(written[name]) > 1, "=" in written[name][0][0])
        )
        order = TopologicalSorter({name: self._bindings[name].needs for name in names})
        return [written[name] for name in order.static_order()]

    def _bind(self, wanted: str, value: Any, place: str) -> str:
        """The name that `value` has in the rule file: `wanted`, unless that is taken."""
        names = (f"{wanted}__{number}" if number > 1 else wanted for number in count(1))
        for name in names:
            if name in self._bindings and self._bindings[name].value is value:
                break
            if name not in self._bindings and name not in RESERVED:
                self._bindings[name] = Binding(name, value, place)
                self._unwritten.append(self._bindings[name])
                break
        return name

    def _write(self, binding: Binding) -> list[tuple[str, str]]:
        def refer(wanted: str, value: Any) -> str:
            name = self._bind(wanted if wanted.isidentifier() else "helper", value, binding.place)
            binding.needs.append(name)
            return name

        name, value = binding.name, binding.value
        if isinstance(value, ModuleType):
            text = f"import {renamed(value.__name__, name)}"
        elif home := library_home(value):
            own = value.__name__
            text = (
                f"{name} = {own}"
                if home == "builtins"
                else f"from {home} import {renamed(own, name)}"
            )
        elif isinstance(value, FunctionType):
            return self._function(binding, value, [], refer)
        elif isinstance(value, CACHED) and isinstance(value.__wrapped__, FunctionType):
            cache = ast.Name(refer("cache", functools.cache))
            return self._function(binding, value.__wrapped__, [cache], refer)
        elif isinstance(value, type):
            text = f"{name} = {named_tuple(value, refer)}"
        else:
            text = f"{name} = {expression(value, refer)}"
        return [(text, binding.place)]

    def _function(
        self,
        binding: Binding,
        function: FunctionType,
        decorators: list[ast.expr],
        refer: Callable[[str, Any], str],
    ) -> list[tuple[str, str]]:
        node = definition(function)
        file = short_name(function.__code__.co_filename)
        binding.place = f"{file}:{node.lineno}"
        # A decorator runs before the function's own name is bound to it.
        is_new = binding.value is self._moves and bool(node.decorator_list)
        values = outer_values(function, {node.name: binding.value} if is_new else {}, binding.place)
        for wanted, value in values.items():
            name = self._bind(wanted, value, binding.place)
            if name != wanted:
                # As a local variable, the usual name means the same in every nested scope.
                alias = ast.Assign([ast.Name(wanted)], ast.Name(name), lineno=node.lineno)
                node.body.insert(ast.get_docstring(node) is not None, alias)

        def default(written: ast.expr | None, value: Any) -> ast.expr:
            # A constant stays one, so that `set` reaches it.
            if isinstance(written, ast.Name) and function.__globals__.get(written.id, ...) is value:
                return ast.Name(refer(written.id, value))
            return ast.parse(expression(value, refer), mode="eval").body

        arguments, by_keyword = node.args, function.__kwdefaults__ or {}
        arguments.defaults = list(map(default, arguments.defaults, function.__defaults__ or ()))
        arguments.kw_defaults = [
            written and default(written, by_keyword[argument.arg])
            for argument, written in zip(arguments.kwonlyargs, arguments.kw_defaults)
        ]
        node.name, node.decorator_list = binding.name, decorators
        return [(line, f"{file}:{number}") for line, number in numbered_lines(node)]


def numbered_lines(node: ast.FunctionDef) -> list[tuple[str, int]]:
    """The text of `node`, each line with the number that its statement had."""

    def statements(tree: ast.AST) -> list[ast.stmt]:
        return [inner for inner in ast.walk(tree) if isinstance(inner, ast.stmt)]

    text = ast.unparse(node)
    pairs = zip(statements(ast.parse(text).body[0]), statements(node))
    numbers = {new.lineno: old.lineno for new, old in pairs}
    return [(line, numbers.get(at, node.lineno)) for at, line in enumerate(text.split("\n"), 1)]


def renamed(own: str, name: str) -> str:
    return own if own == name else f"{own} as {name}"


def short_name(file: str) -> str:
    """`In[3]` for a notebook's cell, whose file is a name that IPython made up."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    cell = getattr(getattr(shell, "compile", None), "_filename_map", {}).get(file)
    return file if cell is None else f"In[{cell}]"
