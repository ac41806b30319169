"""Subtract a multiple of the smaller number from the larger, leaving it positive."""


def moves(a, b):
    a, b = min(a, b), max(a, b)
    for left in range(b - a, 0, -a):
        yield a, left


def valid(a, b):
    return a >= 1 and b >= 1
