"""The part of `functools` that is not native."""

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


class cached_property:
    def __init__(self, func):
        self.func = func

    def __set_name__(self, owner, name):
        self.attrname = name

    def __get__(self, instance, owner=None):
        if instance is None:
            return self
        value = self.func(instance)
        _remember(instance, self.attrname, value)
        return value


def update_wrapper(wrapper, wrapped):
    if not _has_special(wrapper, "__call__"):
        _refuse("a rule file can give `update_wrapper` only an instance", "use `@wraps`")
    _keep(wrapper, "__wrapped__", wrapped)
    return wrapper


def total_ordering(cls):
    names = ["__lt__", "__le__", "__gt__", "__ge__"]
    known = [name for name in names if _find(cls, name) is not None]
    if not known:
        raise ValueError("total_ordering needs one of < <= > >=")
    for name in names:
        if name not in known:
            _define(cls, name, _derived(known[0], name))
    return cls


def _derived(known, name):
    """The comparison `name`, from the one that is `known` and from equality."""
    is_strict, is_opposite = name[3] == "t", known[2] != name[2]

    def compare(self, other):
        result = getattr(type(self), known)(self, other)
        if result is NotImplemented:
            return result
        result = not result if is_opposite else result
        if is_opposite and known[3] != name[3]:
            return result
        return result and self != other if is_strict else result or self == other

    return compare
