"""Prints a line of JSON for each rule file: its text, and what CPython makes of its positions.

Each argument is a range of seeds such as `0..300` or `natural:0..300`, a rule file, or `-` for more
on standard input.
A rule file begins with the comments `# positions: [...]` and, if it likes, `# typed: [...]`.
"""

import _thread
import inspect
import json
import re
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from natural import natural_file
from rule_file import rule_file

# A few random programs run away. What passes these bounds is left out of the comparison.
MAX_SECONDS = 0.5
MAX_MEMORY_BYTES = 256 << 20
MAX_JSON_BYTES = 30_000
ALARM = signal.SIGTERM if sys.platform == "win32" else signal.SIGVTALRM


class RanAway(BaseException):
    pass


def stop(*_: object) -> None:
    raise RanAway


@contextmanager
def time_limit() -> Iterator[None]:
    if sys.platform == "win32":
        timer = threading.Timer(MAX_SECONDS, _thread.interrupt_main, [ALARM])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
    else:
        signal.setitimer(signal.ITIMER_VIRTUAL, MAX_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def encode(position: Any) -> Any:
    match position:
        case int():
            # A JSON number would be read as a float.
            return int(position) if -(2**63) <= position < 2**63 else {"int": str(position)}
        case tuple():
            return [encode(item) for item in position]
        case frozenset():
            return {"set": [encode(item) for item in position]}
        case str() | None:
            return position
    raise TypeError("not a position")


def attempt(work: Callable[[], Iterable[Any]]) -> dict[str, Any]:
    """The options that `work` gives, and the error that ends them, if one does."""
    options, error = [], None
    try:
        with time_limit():
            for option in work():
                options.append([encode(part) for part in option])
    except (MemoryError, RecursionError):
        raise RanAway from None
    except Exception as raised:
        error = repr(raised)
        # A count past 64 bits is beyond CPython's C types, and not a fault of the rules.
        if "too large to convert to C" in error:
            raise RanAway from None
    if len(json.dumps(options)) > MAX_JSON_BYTES:
        raise RanAway
    return {"options": options, "error": error}


class Game:
    """A rule file, read as docs/rules.md says."""

    def __init__(self, scope: dict[str, Any]) -> None:
        self.scope = scope
        self.signature = inspect.signature(scope["moves"])
        kinds = [parameter.kind for parameter in self.signature.parameters.values()]
        self.is_spread = kinds != [inspect.Parameter.POSITIONAL_OR_KEYWORD]

    def complete(self, part: Any) -> Any:
        if part is None:
            raise TypeError("not a position")
        if not self.is_spread:
            return part
        bound = self.signature.bind(*(part if isinstance(part, tuple) else (part,)))
        bound.apply_defaults()
        return bound.args

    def parts(self, move: Any) -> list[Any]:
        return [self.complete(part) for part in (move if isinstance(move, list) else [move])]

    def call(self, name: str, position: Any) -> Any:
        return self.scope[name](*position) if self.is_spread else self.scope[name](position)

    def options(self, position: Any) -> Iterator[list[Any]]:
        moves = self.call("moves", position)
        if isinstance(moves, tuple | str | int):
            raise TypeError("not moves")
        return map(self.parts, () if moves is None else moves)

    def enter(self, typed: Any) -> Iterator[list[Any]]:
        arguments = typed if isinstance(typed, tuple) else (typed,)
        if "valid" not in self.scope or self.scope["valid"](*arguments):
            yield self.parts(self.scope["start"](*arguments) if "start" in self.scope else typed)

    def images(self, option: list[Any]) -> list[Any]:
        return [self.complete(self.call("canonical", part)) for part in option]

    def probes(self, ask: Callable[[Any], Iterator], positions: list[Any]) -> Iterator[Any]:
        for position in positions:
            probe = {"position": encode(position), "plain": attempt(lambda: ask(position))}
            if "canonical" in self.scope:
                probe["canonical"] = attempt(lambda: map(self.images, ask(position)))
            yield probe


def until_one_runs_away(probes: Iterator[Any]) -> Iterator[Any]:
    try:
        yield from probes
    except RanAway:
        return


def listed(label: str, text: str) -> list[Any]:
    comment = re.search(f"^# {label}: (.*)", text, re.MULTILINE)
    return eval(comment[1]) if comment else []


def case(name: str, text: str) -> dict[str, Any]:
    scope: dict[str, Any] = {"__name__": "rules"}
    try:
        error = attempt(lambda: exec(text, scope) or ())["error"]
    except RanAway:
        return case(name, "def moves(n): pass")
    result = {"name": name, "text": text, "error": error, "probes": [], "entries": []}
    if not error:
        game = Game(scope)
        for key, ask, label in (
            ("probes", game.options, "positions"),
            ("entries", game.enter, "typed"),
        ):
            result[key] = list(until_one_runs_away(game.probes(ask, listed(label, text))))
    return result


def rule_files(words: Iterable[str]) -> Iterator[tuple[str, str]]:
    for word in words:
        if word == "-":
            yield from rule_files(map(str.strip, sys.stdin))
        elif seeds := re.fullmatch(r"(natural:)?(\d+)\.\.(\d+)", word):
            name, write = ("natural", natural_file) if seeds[1] else ("seed", rule_file)
            for seed in range(int(seeds[2]), int(seeds[3])):
                yield f"{name}_{seed}.py", write(seed)
        else:
            yield Path(word).name, Path(word).read_text("utf-8")


def main() -> None:
    warnings.simplefilter("ignore")
    sys.set_int_max_str_digits(0)
    signal.signal(ALARM, stop)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    for name, text in rule_files(sys.argv[1:]):
        print(json.dumps(case(name, text)), flush=True)


if __name__ == "__main__":
    main()
