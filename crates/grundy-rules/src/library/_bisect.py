"""`bisect` for rule files."""

from collections.abc import Callable, Sequence
from typing import Any

Key = Callable[[Any], Any] | None


def bisect_left(a: Sequence, x: Any, lo: int = 0, hi: int | None = None, *, key: Key = None) -> int:
    if lo < 0:
        raise ValueError("lo must be non-negative")
    end = len(a) if hi is None or hi == -1 else hi
    while lo < end:
        middle = (lo + end) >> 1
        if (a[middle] if key is None else key(a[middle])) < x:
            lo = middle + 1
        else:
            end = middle
    return lo


def bisect_right(
    a: Sequence, x: Any, lo: int = 0, hi: int | None = None, *, key: Key = None
) -> int:
    if lo < 0:
        raise ValueError("lo must be non-negative")
    end = len(a) if hi is None or hi == -1 else hi
    while lo < end:
        middle = (lo + end) >> 1
        if x < (a[middle] if key is None else key(a[middle])):
            end = middle
        else:
            lo = middle + 1
    return lo


def bisect(a: Sequence, x: Any, lo: int = 0, hi: int | None = None, *, key: Key = None) -> int:
    return bisect_right(a, x, lo, hi, key=key)


def insort_left(a: list, x: Any, lo: int = 0, hi: int | None = None, *, key: Key = None) -> None:
    a.insert(bisect_left(a, x if key is None else key(x), lo, hi, key=key), x)


def insort_right(a: list, x: Any, lo: int = 0, hi: int | None = None, *, key: Key = None) -> None:
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


def insort(a: list, x: Any, lo: int = 0, hi: int | None = None, *, key: Key = None) -> None:
    insort_right(a, x, lo, hi, key=key)
