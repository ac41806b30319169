"""Remove a number and replace g by its gcd with that number. The gcd must not become 1."""
# Source: AtCoder ARC 155 D Avoid Coprime Game, after the first pick g
from math import gcd

def moves(a, g):
    for i, x in enumerate(a):
        if gcd(g, x) != 1:
            yield a[:i] + a[i + 1:], gcd(g, x)
