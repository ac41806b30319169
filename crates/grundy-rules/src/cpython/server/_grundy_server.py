"""Answers the solver's requests about one game.

A request is a tuple of a method of `Server` and its arguments. The answer is a tuple of the result
alone, or else of an exception's name, a message, a line of the rule file, a note and a help.
"""

import _thread
import ast
import copy
import inspect
import os
import queue
import signal
import sys
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, TextIO

import _grundy_script as script
import _grundy_wire as wire
from _grundy_values import NotPlain, Positions, Unsound, constant

# Audits may take so many seconds, and a quarter as long as the calls themselves.
FREE_SECONDS = 0.05
WITNESSES = 256
MOST_MOVES_AUDITED = 1024
STACK_BYTES = 1 << 30


class Interrupted(BaseException):
    """The solver's budget has ended."""


class Server:
    def __init__(self, scope: dict[str, Any] | None = None) -> None:
        """`scope` holds the hooks, unless they come from a file."""
        self.is_given, self.scope = scope is not None, scope or {}
        self.file, self.tree = "", ast.Module([], [])
        self.positions, self.is_busy, self.is_used = Positions({}), False, False
        # An interruption may have left a table of the module half filled.
        self.is_stale = False
        # Positions as arguments, each with the moves that it had.
        self.witnesses: list[tuple[Any, Any]] = []
        self.memos = Memos({})
        self.calls, self.credit = 0, FREE_SECONDS

    def answer(self, request: str) -> str:
        verb, *arguments = wire.read(iter(request.split()))
        try:
            try:
                self.is_busy = True
                answer = wire.write((getattr(self, verb)(*arguments),))
                self.is_used |= verb != "load"
                return answer
            finally:
                self.is_busy = False
        except BaseException as error:
            self.is_stale |= isinstance(error, Interrupted) and not self.positions.texts
            return wire.write(self.failure(error))

    def failure(self, error: BaseException) -> tuple[Any, ...]:
        frames = traceback.extract_tb(error.__traceback__)
        frames = [frame for frame in frames if not frame.filename.startswith("_grundy_")]
        lines = [frame.lineno for frame in frames if frame.filename == self.file]
        is_elsewhere = frames and frames[-1].filename != self.file
        note = f"raised at {frames[-1].filename}:{frames[-1].lineno}" if is_elsewhere else None
        if isinstance(error, SyntaxError) and error.filename == self.file:
            lines, note = [error.lineno], None
        name, line, help = type(error).__name__, lines[-1] if lines else None, None
        if isinstance(error, Unsound):
            return None, error.args[0], None, None, error.args[1]
        if isinstance(error, script.NoInput):
            return None, str(error), line, None, "write a constant, and change it with `--set`"
        if isinstance(error, ModuleNotFoundError):
            help = f"install it for {sys.executable}, or name another with `--python=PROGRAM`"
        return name, f"{name}: {error}".removesuffix(": "), line, note, help

    def load(self, file: str, text: str, settings: tuple[tuple[str, str], ...]) -> None:
        if self.is_given and settings:
            cause = f"`{settings[0][0]}` cannot be set, as Python itself runs this function"
            raise Unsound(cause, "make a game for each value, from a function that takes it")
        if not self.is_given:
            self.file = file
            self.tree = script.parse(file, text, settings)
            sys.path[0], sys.argv = os.path.dirname(os.path.abspath(file)), [file]
        self.reset()

    def reset(self) -> None:
        if not self.is_given:
            self.scope = script.run(self.file, self.tree)
            self.memos = Memos(self.scope)
        outer = getattr(self.scope.get("moves"), "__globals__", {})
        originals, self.positions = self.positions.originals, Positions(outer | self.scope)
        self.positions.originals, self.is_stale = originals, False

    def value(self, name: str) -> tuple[Any, ...]:
        """A global alone, or nothing if it is not plain data."""
        try:
            return (constant(name, self.scope[name], self.tree),)
        except (KeyError, NotPlain, RecursionError):
            return ()

    def describe(self) -> tuple[Any, ...]:
        """The simple constants, the functions, the ints in those, and the docstring."""
        constants, functions, codes = [], [], []
        for name, value in self.scope.items():
            if type(value) in (int, bool, str) and not name.startswith("__"):
                constants.append((name, value))
            elif name in ("MISERE", "LOOPY"):
                constants.append((name, bool(value)))
            elif callable(value):
                code = getattr(inspect.unwrap(value), "__code__", None)
                line = code.co_firstlineno if code and code.co_filename == self.file else None
                if line or name in script.HOOKS:
                    functions.append((name, line, self.parameters(value, name in script.HOOKS)))
                    codes += [code] if code else []
        numbers = {value for _, value in constants if type(value) is int}
        for code in codes:
            codes += filter(inspect.iscode, code.co_consts)
            numbers.update(value for value in code.co_consts if type(value) is int)
        return constants, functions, sorted(numbers), self.scope.get("__doc__")

    def parameters(self, function: Callable[..., Any], is_hook: bool) -> list[tuple[Any, ...]]:
        def describe(it: inspect.Parameter) -> tuple[Any, ...]:
            written = it.annotation.__name__ if it.annotation is str else str(it.annotation)
            has_default = is_hook and it.default is not it.empty
            plain = self.positions.plain if type(it.default) is not dict else lambda _: {}
            return it.name, int(it.kind), written, (plain(it.default),) if has_default else ()

        return list(map(describe, inspect.signature(function).parameters.values()))

    def call(self, hook: str, arguments: tuple[Any, ...], first: int, last: int) -> Any:
        if self.is_stale:
            self.reset()
        began = time.perf_counter()
        if hook == "moves":
            result = self.moves(arguments, first, last)
        else:
            result = self.run(hook, arguments)
            result = bool(result) if hook == "valid" else self.positions.plain(result)
        ended = time.perf_counter()
        self.credit += (ended - began) / 4
        if self.credit > 0 and not first:
            self.audit(hook, arguments, result)
            self.credit -= time.perf_counter() - ended
        return result

    def run(self, hook: str, arguments: tuple[Any, ...]) -> Any:
        function, original = self.scope[hook], self.positions.original
        values = self.positions.originals.get(arguments) or list(map(original, arguments))
        # The solver fills in a default of True as 1.
        defaults = getattr(function, "__defaults__", None) or ()
        if hook == "moves" and bool in map(type, defaults) and dict not in map(type, defaults):
            usual = [None] * (len(values) - len(defaults)) + list(defaults)
            values = [
                bool(it) if type(was) is bool and it in (0, 1) else it
                for it, was in zip(values, usual)
            ]
        return function(*values)

    def moves(self, arguments: tuple[Any, ...], first: int, last: int) -> Any:
        result = self.run("moves", arguments)
        # The solver says what is wrong with a lone position.
        if isinstance(result, tuple | str | frozenset) or not isinstance(result, Iterable):
            return self.positions.plain(result)
        return list(map(self.positions.plain, islice(result, first, last)))

    def audit(self, hook: str, arguments: tuple[Any, ...], result: Any) -> None:
        """Asks again for the moves of an earlier position, which must be the same."""
        if self.witnesses:
            self.calls += 1
            earlier, due = self.witnesses[self.calls * 31 % len(self.witnesses) - 1]
            if digest(self.moves(earlier, 0, MOST_MOVES_AUDITED)) != due:
                shown = earlier[0] if len(earlier) == 1 else earlier
                cause = (
                    f"the moves from {shown!r:.120} have changed since they were first asked for"
                )
                raise Unsound(cause, "they must depend on the position alone")
        if hook == "moves" and digest(result) is not None:
            self.audit_memos(arguments, digest(result))
        if hook == "start" and len(self.witnesses) < WITNESSES:
            # It may set a global for `moves`, which the next position to start would spoil.
            is_one = len(inspect.signature(self.scope["moves"]).parameters) == 1
            hook, arguments = "", (result,) if is_one or type(result) is not tuple else result
            with suppress(Exception):
                hook, result = "moves", self.moves(arguments, 0, MOST_MOVES_AUDITED)
        if hook == "moves" and len(self.witnesses) < WITNESSES and digest(result) is not None:
            self.witnesses.append((arguments, digest(result)))

    def audit_memos(self, arguments: tuple[Any, ...], found: Any) -> None:
        """The moves must be the same with each memo as the top level left it."""
        memos = self.memos.grown()
        now = {name: self.scope[name] for name in memos}
        self.scope.update(memos)
        try:
            due = digest(self.moves(arguments, 0, MOST_MOVES_AUDITED)) if memos else found
        finally:
            self.scope.update(now)
        if due != found:
            cause = f"the moves depend on what earlier calls left in `{'` or `'.join(memos)}`"
            raise Unsound(cause, "they must depend on the position alone")


class Memos:
    """The globals as the top level left them."""

    def __init__(self, scope: dict[str, Any]) -> None:
        self.scope = scope
        self.first = {name: it for name, it in scope.items() if not name.startswith("__")}
        values = {name: it for name, it in self.first.items() if isinstance(it, dict | list | set)}
        self.lengths = {name: len(it) for name, it in values.items()}
        holders = Counter(map(id, values.values()))
        self.dicts = {
            name: copy.copy(it)
            for name, it in values.items()
            if isinstance(it, dict) and len(it) < MOST_MOVES_AUDITED and holders[id(it)] == 1
        }

    def grown(self) -> dict[str, Any]:
        """Fresh copies of the dicts that have grown, unless other state may go with them."""
        grown = [name for name, was in self.lengths.items() if len(self.first[name]) != was]
        is_alone = all(name in self.dicts for name in grown) and all(
            self.scope.get(name) is it and not isinstance(it, Iterator)
            for name, it in (self.first.items() if grown else ())
        )
        return {name: copy.copy(self.dicts[name]) for name in grown} if is_alone else {}


def digest(moves: Any) -> frozenset[Any] | None:
    """The moves in no order, unless they are too many or are no positions."""
    with suppress(TypeError):
        if len(moves or ()) < MOST_MOVES_AUDITED:
            sums = (move if type(move) is list else [move] for move in moves or ())
            return frozenset(frozenset(Counter(parts).items()) for parts in sums)
    return None


def main() -> None:
    """Serves on the standard streams. What the rules print goes to standard error."""
    server = Server()

    def interrupt(number: int, _: Any) -> None:
        # The objects in positions would not outlast a pause.
        if server.is_busy and (number == STOP or not server.positions.texts):
            raise Interrupted

    signal.signal(PAUSE, interrupt)
    signal.signal(STOP, interrupt)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(10**6)
    requests, answers = connect()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdin, sys.stdout = script.ClosedInput(), sys.stderr
    print("ready", os.getpid(), file=answers, flush=True)
    for request in requests:
        print(server.answer(request), file=answers, flush=True)


# A solver that is killed cannot end this process, and the rules may never return. So a thread does.
if sys.platform == "win32":
    PAUSE, STOP = signal.SIGBREAK, signal.SIGTERM

    def connect() -> tuple[Iterable[str], TextIO]:
        """By two pipes. Interruptions come as lines among the requests."""
        requests = queue.SimpleQueue[str]()

        def listen(lines: Iterable[str]) -> None:
            for line in lines:
                if number := {"pause\n": PAUSE, "stop\n": STOP}.get(line):
                    _thread.interrupt_main(number)
                else:
                    requests.put(line)
            os._exit(0)

        threading.Thread(target=listen, args=[os.fdopen(os.dup(0))], daemon=True).start()
        return iter(requests.get, ""), os.fdopen(os.dup(1), "w", newline="\n")

else:
    PAUSE, STOP = signal.SIGUSR1, signal.SIGUSR2

    def connect() -> tuple[Iterable[str], TextIO]:
        """By standard input, which is a socket."""

        def end_with(parent: int) -> None:
            while os.getppid() == parent:
                time.sleep(0.2)
            os._exit(0)

        threading.Thread(target=end_with, args=[os.getppid()], daemon=True).start()
        with suppress(ImportError, OSError, ValueError):
            import resource

            resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, resource.RLIM_INFINITY))
        return os.fdopen(os.dup(0)), os.fdopen(os.dup(0), "w")
