"""Dicts and counters. See basics.py for the primitives."""

import collections
from collections.abc import Iterator
from typing import Any


def dict(source: Any = "", /) -> Any:
    entries = _new_dict()
    _fill(entries, source)
    return entries


def dict_fromkeys(keys: Any, value: Any = None, /) -> Any:
    return {key: value for key in keys}


def _fill(entries: Any, source: Any) -> None:
    if isinstance(source, dict):
        _merge(entries, source)
    else:
        for key, value in source:
            entries[key] = value


def _merge(entries: Any, source: Any) -> None:
    for key, value in method_items(source):
        entries[key] = value


def collections_Counter(items: Any = "", /) -> Any:
    counts = _new_counter()
    _count_into(counts, items)
    return counts


def _count_into(counts: Any, items: Any) -> None:
    if isinstance(items, dict):
        _unsupported(collections.Counter)
    for item in items:
        counts[item] += 1


def method_most_common(counts: Any, limit: Any = None, /) -> list:
    if not isinstance(counts, collections.Counter):
        raise TypeError
    ranked = sorted(method_items(counts), key=lambda entry: entry[1], reverse=True)
    return ranked if limit is None else ranked[: max(0, limit)]


def method_get(entries: Any, key: Any, default: Any = None, /) -> Any:
    if not isinstance(entries, dict):
        raise TypeError
    at = _find(entries, key)
    return default if at < 0 else _value_at(entries, at)


def method_setdefault(entries: Any, key: Any, default: Any = None, /) -> Any:
    if not isinstance(entries, dict):
        raise TypeError
    if _find(entries, key) < 0:
        entries[key] = default
    return entries[key]


def _places_in(entries: Any) -> Iterator:
    if not isinstance(entries, dict):
        raise TypeError
    count = len(entries)
    for at in range(count):
        yield at
        if len(entries) != count:
            raise RuntimeError


def method_items(entries: Any, /) -> Iterator:
    known = _known_entries(entries)
    if known is not None:
        return iter(known)
    return ((_key_at(entries, at), _value_at(entries, at)) for at in _places_in(entries))


def method_keys(entries: Any, /) -> Iterator:
    return (_key_at(entries, at) for at in _places_in(entries))


def method_values(entries: Any, /) -> Iterator:
    known = _known_entries(entries)
    if known is not None:
        return (value for _, value in known)
    return (_value_at(entries, at) for at in _places_in(entries))
