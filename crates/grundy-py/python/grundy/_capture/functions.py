"""A live function's syntax tree, and the values of the names that it takes from outside."""

import ast
import builtins
import dis
import linecache
import warnings
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from types import CodeType, FunctionType
from typing import Any

from .._errors import RuleError

MISSING = object()


def definition(function: FunctionType) -> ast.FunctionDef:
    """The `def` that made `function`, or one that does what its `lambda` does."""
    code = function.__code__
    place = f"{code.co_filename}:{code.co_firstlineno}"
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    if not text:
        raise RuleError(
            f"Python has not kept the source of `{code.co_name}`, from {code.co_filename}\n"
            "help: define it in a file or a notebook, or give its text to `grundy.Game.from_source`"
        )
    with warnings.catch_warnings(action="ignore"):
        is_stale = has_changed(function, text)
        found = [] if is_stale else [n for n in ast.walk(ast.parse(text)) if made(n, code)]
    if not found:
        raise RuleError(
            f"{place}: the text of `{code.co_name}` is not what Python ran\n"
            "help: if the file has changed, reload its module or restart"
        )
    node = found[0] if len(found) == 1 else innermost(found, code)
    if isinstance(node, ast.Lambda):
        body = ast.copy_location(ast.Return(node.body), node)
        template = ast.parse("def function(): pass").body[0]
        assert isinstance(template, ast.FunctionDef)
        template.args, template.body = node.args, [body]
        node = ast.copy_location(template, node)
    if not isinstance(node, ast.FunctionDef):
        raise RuleError(f"{place}: `{code.co_name}` cannot be told from its neighbours; use `def`")
    drop_annotations(node)
    return node


def has_changed(function: FunctionType, text: str) -> bool:
    """Whether the module's file was edited after `function` was made from it."""
    module = function.__globals__
    is_plain_import = type(module.get("__loader__")) is SourceFileLoader
    if not is_plain_import or module.get("__file__") != function.__code__.co_filename:
        return False
    try:
        return function.__code__ not in nested(compile(text, "", "exec", dont_inherit=True))
    except SyntaxError:
        return True


def made(node: ast.AST, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
        return (node.name, first) == (code.co_name, code.co_firstlineno)
    is_lambda = isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno
    return is_lambda and code.co_name == "<lambda>"


def innermost(lambdas: list[ast.AST], code: CodeType) -> ast.AST | None:
    """Of the lambdas on one line, outermost first, the last whose body holds all of `code`."""
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if end_column
    ]

    def holds(body: Any) -> bool:
        first, last = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
        return bool(spans) and all(first <= start and end <= last for start, end in spans)

    holders = [node for node in lambdas if isinstance(node, ast.Lambda) and holds(node.body)]
    return holders[-1] if holders else None


def drop_annotations(node: ast.FunctionDef) -> None:
    """They may name anything. Only `str` means something to the solver."""
    node.returns = None
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg) and argument.annotation:
            if ast.unparse(argument.annotation) not in ("str", "tuple[str, ...]", "frozenset[str]"):
                argument.annotation = None


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def outer_values(function: FunctionType, known: dict[str, Any], place: str) -> dict[str, Any]:
    """Each global or closed-over variable that `function` reads, but for the builtins."""
    code, values = function.__code__, {}
    for instruction in (each for inner in nested(code) for each in dis.get_instructions(inner)):
        name = instruction.argval
        if instruction.opname in ("STORE_GLOBAL", "DELETE_GLOBAL"):
            raise RuleError(
                f"{place}: rules cannot change the global `{name}`\n"
                "help: for a memo, use `functools.cache`"
            )
        # Test runners put names of their own, which are no identifiers, into `assert`.
        if instruction.opname == "LOAD_GLOBAL" and name.isidentifier():
            if name in function.__globals__ or not hasattr(builtins, name):
                values[name] = function.__globals__.get(name, MISSING)
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):
        try:
            values[name] = cell.cell_contents
        except ValueError:
            values[name] = MISSING
    values = {name: known.get(name, value) for name, value in values.items()}
    for name, value in values.items():
        if value is MISSING:
            raise RuleError(
                f"{place}: `{name}` is not defined\n"
                "help: helpers and constants are taken as they are now, so define them first"
            )
    return values
