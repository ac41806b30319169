"""Values as one line of words. `wire.rs` is the other end."""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

SEQUENCES = {tuple: "t", list: "l", set: "e", frozenset: "z", bytes: "y", bytearray: "a"}
DICTS = {dict: "d", Counter: "c", OrderedDict: "o", defaultdict: "m"}


def write(value: Any) -> str:
    """Of the builtin types themselves, and not of their heirs."""
    kind = type(value)
    if kind is int:
        return f"i{value}" if value.bit_length() < 64 else f"x{value:x}"
    if kind in SEQUENCES:
        return " ".join([f"{SEQUENCES[kind]}{len(value)}", *map(write, value)])
    if kind is str:
        return "s" + value.encode(errors="backslashreplace").hex()
    if kind in DICTS:
        factory = [value.default_factory.__name__] if kind is defaultdict else []
        words = map(write, chain(factory, *value.items()))
        return " ".join([f"{DICTS[kind]}{len(value)}", *words])
    return "n" if value is None else f"b{value:d}" if kind is bool else f"f{value!r}"


def read(words: Iterator[str]) -> Any:
    word = next(words)
    letter, rest = word[0], word[1:]
    if letter in "ix":
        return int(rest, 10 if letter == "i" else 16)
    if letter in "tz":
        items = [read(words) for _ in range(int(rest))]
        return tuple(items) if letter == "t" else frozenset(items)
    return bytes.fromhex(rest).decode() if letter == "s" else None
