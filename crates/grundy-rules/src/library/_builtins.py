"""The builtins that are classes, the ways of looping over an instance, and other support."""

from functools import partial


class property:
    def __init__(self, fget=None, fset=None, fdel=None, doc=None):
        self.fget, self.fset, self.fdel = fget, fset, fdel

    def __get__(self, instance, owner=None):
        return self if instance is None else self.fget(instance)

    def __set__(self, instance, value):
        if self.fset is None:
            raise AttributeError("this property has no setter")
        self.fset(instance, value)

    def __delete__(self, instance):
        if self.fdel is None:
            raise AttributeError("this property has no deleter")
        self.fdel(instance)

    def getter(self, fget):
        return property(fget, self.fset, self.fdel)

    def setter(self, fset):
        return property(self.fget, fset, self.fdel)

    def deleter(self, fdel):
        return property(self.fget, self.fset, fdel)


class staticmethod:
    def __init__(self, function, /):
        self._function = function

    def __get__(self, instance, owner=None):
        return self._function

    def __call__(self, /, *args, **keywords):
        return self._function(*args, **keywords)


class classmethod:
    def __init__(self, function, /):
        if _has_special(function, "__get__"):
            _refuse("a rule file cannot put `classmethod` around this", None)
        self._function = function

    def __get__(self, instance, owner=None):
        return partial(self._function, owner)


class _Exception:
    """Stands for any builtin exception as the base of a class."""

    __exception__ = True

    def __new__(cls, /, *args, **keywords):
        self = object.__new__(cls)
        object.__setattr__(self, "args", args)
        return self

    def __init__(self, /, *args):
        object.__setattr__(self, "args", args)

    def __str__(self):
        return "" if not self.args else str(self.args[0] if len(self.args) == 1 else self.args)

    def __repr__(self):
        return f"{type(self).__name__}({', '.join(map(repr, self.args))})"


def hasattr(value, name, /):
    absent = object()
    return getattr(value, name, absent) is not absent


def _stepped(iterator):
    while True:
        try:
            item = iterator.__next__()
        except StopIteration:
            return
        yield item


def _indexed(sequence):
    index = 0
    while True:
        try:
            item = sequence[index]
        except IndexError:
            return
        yield item
        index += 1


def _backward(sequence):
    return (sequence[index] for index in range(len(sequence) - 1, -1, -1))


def _without(mapping, keys):
    """What `**rest` takes in a pattern."""
    return {key: value for key, value in mapping.items() if key not in keys}
