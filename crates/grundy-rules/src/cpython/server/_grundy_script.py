"""Runs a rule file's top level, passing over a statement that fails unless play may need it."""

import __future__

import ast
import builtins
import dis
import sys
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

HOOKS = ("moves", "start", "valid", "canonical")
LOADS = ("LOAD_GLOBAL", "LOAD_NAME")
READING_METHODS = {"copy", "count", "get", "index", "items", "keys", "values"}


class NoInput(BaseException):
    """No `except` of the script should take this for the end of its input."""


class ClosedInput:
    def __getattr__(self, name: str) -> Any:
        return self if name == "buffer" else self.read

    def __iter__(self) -> Iterator[str]:
        return self.read()

    def read(self, *_: Any) -> Any:
        raise NoInput("a rule file cannot read standard input")


def parse(file: str, text: str, settings: Iterable[tuple[str, str]]) -> ast.Module:
    """With each setting after the assignment that it replaces."""
    tree, values = ast.parse(text, file), dict(settings)
    statements, tree.body = tree.body, []
    for statement in statements:
        targets = getattr(statement, "targets", None) or [getattr(statement, "target", None)]
        is_plain = isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value
        names = [name for name in stored(targets) if name in values] if is_plain else []
        if not (names and len(targets) == 1 and isinstance(targets[0], ast.Name)):
            tree.body.append(statement)
        for name in names:
            line = "\n" * (statement.lineno - 1) + f"{name} = {values[name].strip()}"
            tree.body += ast.parse(line, file).body
    return tree


def run(file: str, tree: ast.Module) -> dict[str, Any]:
    module = sys.modules["rules"] = ModuleType("rules")
    module.__file__, scope = file, vars(module)
    flags = compile(tree, file, "exec").co_flags & __future__.annotations.compiler_flag
    script, lost = Script(tree, scope), dict[str, BaseException]()
    for index, statement in enumerate(tree.body):
        is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if is_text and index:
            continue
        is_def = (
            isinstance(statement, ast.FunctionDef | ast.ClassDef) and not statement.decorator_list
        )
        needs = script.reach(read([statement])) if lost and not is_def else ()
        error = next((lost[name] for name in needs if name in lost), None)
        try:
            if error is None:
                exec(compile(ast.Module([statement], []), file, "exec", flags), scope)
                for name in () if hasattr(statement, "orelse") else bound(statement):
                    lost.pop(name, None)
        except (Exception, NoInput, SystemExit) as cause:
            error = cause
        if error is not None:
            # A star might have bound any name.
            if "*" in bound(statement):
                raise error
            lost |= dict.fromkeys(script.changes(statement, error), error)
    for name in script.reach({*HOOKS, "MISERE", "LOOPY"}) & lost.keys():
        if name not in HOOKS[1:] or name in script.definitions or name not in read(tree.body):
            raise lost[name]
    for name in lost:
        scope.pop(name, None)
    return scope


class Script:
    """What its statements may read and change, judged by names alone."""

    def __init__(self, tree: ast.Module, scope: dict[str, Any]) -> None:
        self.scope, self.definitions = scope, dict[str, list[ast.stmt]]()
        for statement in tree.body:
            is_def = isinstance(statement, ast.FunctionDef | ast.ClassDef)
            for name in bound(statement) if is_def or is_made(statement) else ():
                self.definitions.setdefault(name, []).append(statement)

    def reach(self, names: set[str]) -> set[str]:
        reached, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in reached:
                reached.add(name)
                pending += read(self.definitions.get(name, ()))
        return reached

    def changes(self, statement: ast.stmt, error: BaseException) -> set[str]:
        """What the hooks' own functions change is audited in play, unless one was broken off."""
        running, trace = set(), error.__traceback__
        while trace:
            running.add(trace.tb_frame.f_code.co_name)
            trace = trace.tb_next
        used = self.reach(read([statement])) - (self.reach(set(HOOKS)) - running)
        code = [statement, *(it for name in used for it in self.definitions.get(name, ()))]
        changed, handed = bound(statement), set[int]()
        for node in walk(code):
            changed.update(node.names if isinstance(node, ast.Global) else ())
            handed.update(id(self.scope.get(root(target))) for target in handed_on(node))
        fixed = ModuleType | type | int | float | str | tuple | frozenset | range | None
        for name, value in self.scope.items():
            if id(value) in handed and not isinstance(value, fixed) and not callable(value):
                changed.add(name)
        return changed


def is_made(statement: ast.stmt) -> bool:
    """Whether it may bind a function, or an object with methods."""
    value = statement.value if isinstance(statement, ast.Assign) else None
    is_alias = isinstance(value, ast.Name | ast.Attribute | ast.Lambda)
    called = getattr(value, "func", None)
    is_builtin = isinstance(called, ast.Name) and hasattr(builtins, called.id)
    return is_alias or isinstance(called, ast.Name) and not is_builtin


def handed_on(node: ast.AST) -> list[ast.expr]:
    """The expressions whose values this node may change, or let other code change."""
    if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
        return [node.value]
    if isinstance(node, ast.Assign):
        return [node.value] if isinstance(node.value, ast.Name) else []
    if not isinstance(node, ast.Call) or hasattr(builtins, getattr(node.func, "id", "")):
        return []
    is_changing = isinstance(node.func, ast.Attribute) and node.func.attr not in READING_METHODS
    return [node.func] * is_changing + [it for it in node.args if isinstance(it, ast.Name)]


def root(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return getattr(node, "id", "")


def walk(nodes: Iterable[Any]) -> Iterator[ast.AST]:
    return (inner for node in nodes for inner in ast.walk(node))


def stored(nodes: Iterable[Any]) -> set[str]:
    names = (node for node in walk(nodes) if isinstance(node, ast.Name))
    return {name.id for name in names if not isinstance(name.ctx, ast.Load)}


def read(statements: Iterable[ast.stmt]) -> set[str]:
    """The globals that the statements name, as the compiler resolves them."""
    codes, names = [compile(ast.Module(list(statements), []), "", "exec")], set()
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, type(code))]
        loads = (it for it in dis.get_instructions(code) if it.opname in LOADS)
        names.update(load.argval for load in loads)
    return names


def bound(statement: ast.AST) -> set[str]:
    """The globals that a statement of the top level binds itself."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.alias):
        return {(statement.asname or statement.name).partition(".")[0]}
    if isinstance(statement, ast.Name | ast.Lambda | ast.comprehension):
        return stored([statement]) if isinstance(statement, ast.Name) else set()
    return set().union(*map(bound, ast.iter_child_nodes(statement)))
