"""Divide both numbers by a common divisor greater than 1."""
from math import gcd

def valid(a, b):
    return a > 0 and b > 0

def moves(a, b):
    g = gcd(a, b)
    for d in range(2, g + 1):
        if g % d == 0:
            yield a // d, b // d
