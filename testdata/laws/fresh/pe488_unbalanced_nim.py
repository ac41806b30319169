"""Nim on three heaps, no two of which may ever be equal."""

# Source: Project Euler 488, Unbalanced Nim.


def valid(a, b, c):
    return len({a, b, c}) == 3


def moves(a, b, c):
    for x in range(a):
        if x != b and x != c:
            yield x, b, c
    for x in range(b):
        if x != a and x != c:
            yield a, x, c
    for x in range(c):
        if x != a and x != b:
            yield a, b, x
