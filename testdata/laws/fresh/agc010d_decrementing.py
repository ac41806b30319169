"""Lower a number that is at least 2 by 1, then divide all the numbers by their gcd."""
from math import gcd

def valid(a):
    return len(a) >= 1 and all(x >= 1 for x in a) and gcd(*a) == 1

def moves(a):
    for i in range(len(a)):
        if a[i] >= 2:
            b = a[:i] + (a[i] - 1,) + a[i + 1:]
            g = gcd(*b)
            yield tuple(x // g for x in b)
