"""`operator` for rule files. `abs`, `attrgetter`, `index` and `methodcaller` are native."""

from collections.abc import Callable
from typing import Any


def add(a: Any, b: Any, /) -> Any:
    return a + b


def sub(a: Any, b: Any, /) -> Any:
    return a - b


def mul(a: Any, b: Any, /) -> Any:
    return a * b


def truediv(a: Any, b: Any, /) -> Any:
    return a / b


def floordiv(a: Any, b: Any, /) -> Any:
    return a // b


def mod(a: Any, b: Any, /) -> Any:
    return a % b


def pow(a: Any, b: Any, /) -> Any:
    return a**b


def lshift(a: Any, b: Any, /) -> Any:
    return a << b


def rshift(a: Any, b: Any, /) -> Any:
    return a >> b


def and_(a: Any, b: Any, /) -> Any:
    return a & b


def or_(a: Any, b: Any, /) -> Any:
    return a | b


def xor(a: Any, b: Any, /) -> Any:
    return a ^ b


def concat(a: Any, b: Any, /) -> Any:
    return a + b


def iadd(a: Any, b: Any, /) -> Any:
    a += b
    return a


def isub(a: Any, b: Any, /) -> Any:
    a -= b
    return a


def imul(a: Any, b: Any, /) -> Any:
    a *= b
    return a


def itruediv(a: Any, b: Any, /) -> Any:
    a /= b
    return a


def ifloordiv(a: Any, b: Any, /) -> Any:
    a //= b
    return a


def imod(a: Any, b: Any, /) -> Any:
    a %= b
    return a


def ipow(a: Any, b: Any, /) -> Any:
    a **= b
    return a


def ilshift(a: Any, b: Any, /) -> Any:
    a <<= b
    return a


def irshift(a: Any, b: Any, /) -> Any:
    a >>= b
    return a


def iand(a: Any, b: Any, /) -> Any:
    a &= b
    return a


def ior(a: Any, b: Any, /) -> Any:
    a |= b
    return a


def ixor(a: Any, b: Any, /) -> Any:
    a ^= b
    return a


def iconcat(a: Any, b: Any, /) -> Any:
    a += b
    return a


def eq(a: Any, b: Any, /) -> bool:
    return a == b


def ne(a: Any, b: Any, /) -> bool:
    return a != b


def lt(a: Any, b: Any, /) -> bool:
    return a < b


def le(a: Any, b: Any, /) -> bool:
    return a <= b


def gt(a: Any, b: Any, /) -> bool:
    return a > b


def ge(a: Any, b: Any, /) -> bool:
    return a >= b


def is_(a: Any, b: Any, /) -> bool:
    return a is b


def is_not(a: Any, b: Any, /) -> bool:
    return a is not b


def neg(a: Any, /) -> Any:
    return -a


def pos(a: Any, /) -> Any:
    return +a


def inv(a: Any, /) -> Any:
    return ~a


def invert(a: Any, /) -> Any:
    return ~a


def not_(a: Any, /) -> Any:
    return not a


def truth(a: Any, /) -> Any:
    return bool(a)


def contains(a: Any, b: Any, /) -> bool:
    return b in a


def getitem(a: Any, b: Any, /) -> Any:
    return a[b]


def setitem(a: Any, b: Any, c: Any, /) -> None:
    a[b] = c


def delitem(a: Any, b: Any, /) -> None:
    del a[b]


def countOf(a: Any, b: Any, /) -> int:
    return list(a).count(b)


def indexOf(a: Any, b: Any, /) -> int:
    return list(a).index(b)


def call(function: Callable, /, *args: Any, **keywords: Any) -> Any:
    return function(*args, **keywords)


def itemgetter(first: Any, /, *rest: Any) -> Callable:
    if len(rest) == 0:
        return lambda items: items[first]
    return lambda items: (items[first], *[items[index] for index in rest])
