"""`functools.reduce` for rule files. The rest of `functools` is native."""

from collections.abc import Callable, Iterable
from typing import Any


def reduce(function: Callable, iterable: Iterable, /, *initial: Any) -> Any:
    if len(initial) > 1:
        raise TypeError("reduce() takes at most 3 arguments")
    if len(initial) == 1:
        total = initial[0]
        for item in iterable:
            total = function(total, item)
        return total
    started = False
    for item in iterable:
        if started:
            total = function(total, item)
        else:
            total = item
            started = True
    if not started:
        raise TypeError("reduce() of an empty iterable needs an initial value")
    return total
