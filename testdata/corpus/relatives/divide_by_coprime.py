"""Divide the first number by a divisor above 1 that shares no factor with the second number."""
from math import gcd

def valid(n, guard):
    return n >= 1 and guard >= 1

def moves(n, guard):
    for d in range(2, n + 1):
        if n % d == 0 and gcd(d, guard) == 1:
            yield n // d, guard
