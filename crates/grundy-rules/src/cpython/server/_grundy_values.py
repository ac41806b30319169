"""Python's values as the solver's, and back."""

import array
import ast
import enum
import numbers
import operator
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any


class Unsound(Exception):
    """The rules define no one game. Its arguments are the cause and a help."""


class NotPlain(Exception):
    """The interpreter has no value that would act as this one does."""


def from_numpy(value: Any) -> bool:
    return type(value).__module__ == "numpy"


class Positions:
    """Any hashable value may be part of a position. The solver knows the others by their `repr`."""

    def __init__(self, scope: dict[str, Any]) -> None:
        kinds = {it for it in scope.values() if isinstance(it, type) and issubclass(it, tuple)}
        named = [kind for kind in kinds if hasattr(kind, "_fields")]
        lengths = Counter(len(kind._fields) for kind in named)
        self.shapes = {len(it._fields): it for it in named if lengths[len(it._fields)] == 1}
        self.texts: dict[tuple[type, Any], str] = {}
        # By what the solver knows them as: those others, and tuples that hold a bool.
        self.originals: dict[Any, Any] = {}

    def plain(self, value: Any) -> Any:
        """What is no position is kept as far as the solver needs to say why."""
        kind = type(value)
        if kind is int or kind is str or value is None or kind is float:
            return value
        if kind is tuple or isinstance(value, tuple) and self.shapes.get(len(value)) is kind:
            items = tuple(map(self.plain, value))
            if bool in map(type, value) and is_hashable(items):
                self.originals[items] = value
            return items
        if kind in (list, set, frozenset):
            return kind(map(self.plain, value))
        if kind is bool or from_numpy(value) and getattr(value, "shape", None) == ():
            return value if kind is bool else self.plain(value.item())
        if isinstance(value, numbers.Integral) and not isinstance(value, enum.Enum):
            return operator.index(value)
        return self.text(value)

    def text(self, value: Any) -> str:
        kind = type(value)
        if not is_hashable(value) or isinstance(value, Iterator | range):
            is_row = isinstance(value, Iterable)
            help = "write `tuple(...)`" if is_row else "write `@dataclass(frozen=True)`, or a tuple"
            raise Unsound(f"a position cannot hold a value of type `{kind.__name__}`", help)
        if (kind, value) not in self.texts:
            text = f"<{repr(value).removeprefix('<').removesuffix('>')}>"
            text += f"#{len(self.texts)}" if text in self.originals else ""
            self.texts[kind, value], self.originals[text] = text, value
        return self.texts[kind, value]

    def original(self, value: Any) -> Any:
        kind = type(value)
        if kind is int or not (self.originals or self.shapes):
            return value
        if value in self.originals:
            return self.originals[value]
        if kind is tuple and len(value) in self.shapes:
            return self.shapes[len(value)]._make(map(self.original, value))
        return kind(map(self.original, value)) if kind in (tuple, frozenset) else value


def is_hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def constant(name: str, value: Any, tree: ast.AST) -> Any:
    """A global as plain data. An array is a list, if the functions do nothing but read its items."""
    is_numpy = from_numpy(value) and type(value).__name__ == "ndarray"
    if not is_numpy and type(value) is not array.array:
        return data(value)
    kind, levels = (value.dtype.name, value.ndim) if is_numpy else ("int64", 1)
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    functions = [it for it in parents if isinstance(it, ast.FunctionDef | ast.Lambda)]
    for use in (node for function in functions for node in ast.walk(function)):
        if isinstance(use, ast.Name) and use.id == name and not reads(use, parents, kind, levels):
            raise NotPlain
    return value.tolist()


def reads(node: ast.AST, parents: dict[ast.AST, ast.AST], kind: str, levels: int) -> bool:
    """Whether this use of an array, with so many axes left, would mean the same for a list."""
    parent = parents[node]
    callee = getattr(getattr(parent, "func", None), "id", None)
    if levels == 0:
        # NumPy's bools and narrow ints have an arithmetic of their own.
        if isinstance(parent, ast.BoolOp):
            return reads(parent, parents, kind, 0)
        is_test = getattr(parent, "test", None) is node or node in getattr(parent, "ifs", ())
        is_negated = isinstance(getattr(parent, "op", None), ast.Not)
        return kind in ("int32", "int64") or is_test or is_negated or callee in ("int", "bool")
    if isinstance(parent, ast.Subscript) and parent.value is node:
        is_item = isinstance(parent.ctx, ast.Load) and not isinstance(parent.slice, ast.Slice)
        return is_item and reads(parent, parents, kind, levels - 1)
    is_looped = getattr(parent, "iter", None) is node
    return callee == "len" or is_looped and levels == 1 and kind in ("int32", "int64")


def data(value: Any) -> Any:
    kind = type(value)
    if value is None or kind in (int, bool, float, str, bytes, bytearray):
        return value
    if kind in (tuple, list, set, frozenset):
        return kind(map(data, value))
    if kind in (dict, Counter, OrderedDict) or kind is defaultdict:
        entries = {data(key): data(item) for key, item in value.items()}
        if kind is not defaultdict:
            return kind(entries)
        if value.default_factory in (int, list, set):
            return defaultdict(value.default_factory, entries)
    if from_numpy(value) and kind.__name__ in ("int32", "int64"):
        return int(value)
    raise NotPlain
