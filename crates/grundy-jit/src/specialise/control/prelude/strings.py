"""Methods of strings. See basics.py for the primitives."""

from collections.abc import Iterator
from typing import Any


def method_join(glue: Any, parts: Any, /) -> str:
    return _join(_letters(glue), parts)


def _is_same_text(text: str, other: str) -> bool:
    if len(text) != len(other):
        return False
    for i in range(len(text)):
        if text[i] != _item_within(other, i):
            return False
    return True


def _occurs_at(text: str, part: str, at: int) -> bool:
    for i in range(len(part)):
        if text[at + i] != part[i]:
            return False
    return True


def method_find(text: Any, part: Any, start: Any = 0, end: Any = None, /) -> int:
    text, part = _letters(text), _letters(part)
    first = _bound(start, 0, 0, len(text) + 1, len(text))
    last = _bound(end, len(text), 0, len(text), len(text)) - len(part)
    found = _place_in_word(text, part, first, last)
    if found is not None:
        return found
    for at in range(first, last + 1):
        if _occurs_at(text, part, at):
            return at
    return -1


def method_startswith(text: Any, part: Any, start: Any = 0, /) -> bool:
    if isinstance(part, tuple):
        return _borrow(str.startswith, text, part, start)
    text, part = _letters(text), _letters(part)
    at = _bound(start, 0, 0, len(text) + 1, len(text))
    return at + len(part) <= len(text) and _occurs_at(text, part, at)


def method_endswith(text: Any, part: Any, /) -> bool:
    if isinstance(part, tuple):
        return _borrow(str.endswith, text, part)
    text, part = _letters(text), _letters(part)
    return len(part) <= len(text) and _occurs_at(text, part, len(text) - len(part))


def method_split(text: Any, sep: Any = None, maxsplit: int = -1) -> list:
    if sep is None or not _is_in_register(maxsplit):
        return _borrow(str.split, text, sep, maxsplit)
    text, sep = _letters(text), _letters(sep)
    if len(sep) == 0:
        raise ValueError
    parts = []
    start = 0
    for at in range(len(text) - len(sep) + 1):
        if at >= start and maxsplit != 0 and _occurs_at(text, sep, at):
            parts.append(text[start:at])
            start = at + len(sep)
            maxsplit -= 1
    parts.append(text[start:])
    return parts


def method_lstrip(text: Any, letters: Any = None, /) -> str:
    if letters is None:
        return _borrow(str.lstrip, text)
    text, letters = _letters(text), _letters(letters)
    start = 0
    while start < len(text) and text[start] in letters:
        start += 1
    return text[start:]


def method_rstrip(text: Any, letters: Any = None, /) -> str:
    if letters is None:
        return _borrow(str.rstrip, text)
    text, letters = _letters(text), _letters(letters)
    stop = len(text)
    while stop > 0 and text[stop - 1] in letters:
        stop -= 1
    return text[:stop]


def method_strip(text: Any, letters: Any = None, /) -> str:
    return method_rstrip(method_lstrip(text, letters), letters)


def method_replace(text: Any, old: Any, new: Any, count: int = -1, /) -> str:
    text, old, new = _letters(text), _letters(old), _letters(new)
    if len(old) == 0 or not _is_in_register(count):
        return _letters(_borrow(str.replace, text, old, new, count))
    return "".join(_replaced(text, old, new, count))


def _replaced(text: str, old: str, new: str, count: int) -> Iterator:
    at = 0
    while at < len(text):
        if count != 0 and at + len(old) <= len(text) and _occurs_at(text, old, at):
            yield from new
            at += len(old)
            count -= 1
        else:
            yield text[at]
            at += 1
