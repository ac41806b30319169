"""Functions of numbers. See basics.py for the primitives."""

import math
from typing import Any


def divmod(a: Any, b: Any, /) -> tuple:
    return a // b, a % b


def pow(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    if not (_is_in_register(base) and _is_in_register(exp) and _is_in_register(mod)):
        return _borrow(pow, base, exp, mod)
    if exp < 0 or mod <= 0:
        return _borrow(pow, base, exp, mod)
    result = 1 % mod
    base %= mod
    while exp:
        if exp & 1:
            result = result * base % mod
        base = base * base % mod
        exp >>= 1
    return result


def bin(number: Any, /) -> str:
    if _is_in_register(number) and number >= 0:
        return "0b" + _bits(number)
    return _borrow(bin, number)


def _parse_int(text: str) -> int:
    value = 0
    for letter in text:
        if not "0" <= letter <= "9" or value >= 10**17:
            return _borrow(int, text)
        value = value * 10 + int(letter)
    return value if text else _borrow(int, text)


def math_gcd(*numbers: int) -> int:
    result = 0
    for number in numbers:
        result = math.gcd(result, number)
    return result


def math_lcm(*numbers: int) -> int:
    result = 1
    for number in numbers:
        divisor = math.gcd(result, number)
        result = abs(result // divisor * number) if divisor else 0
    return result


def math_prod(items: Any, /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start
