"""Slices with any bounds and step. See basics.py for the primitives."""

from collections.abc import Iterator
from typing import Any


def _bound(bound: Any, default: int, low: int, high: int, length: int) -> int:
    if bound is None:
        return default
    if not isinstance(bound, int):
        raise TypeError
    return max(low, min(high, bound + length if bound < 0 else bound + 0))


def _places(length: int, start: Any, stop: Any, step: Any) -> range:
    step = 1 if step is None else step
    low, high = (0, length) if step > 0 else (-1, length - 1)
    first = _bound(start, low if step > 0 else high, low, high, length)
    return range(first, _bound(stop, high if step > 0 else low, low, high, length), step)


def _slice(items: Any, start: Any, stop: Any, step: Any) -> Iterator:
    return (items[i] for i in _places(len(items), start, stop, step))


def _slice_of_range(numbers: range, start: Any, stop: Any, step: Any) -> range:
    origin, _, stride = _range_parts(numbers)
    start, stop, step = _range_parts(_places(len(numbers), start, stop, step))
    return range(origin + start * stride, origin + stop * stride, step * stride)


def _assign_slice(table: list, start: Any, stop: Any, step: Any, new: Any) -> None:
    places = _places(len(table), start, stop, step)
    if len(places) != len(new):
        raise ValueError
    at, _, step = _range_parts(places)
    for item in new:
        table[at] = item
        at += step
