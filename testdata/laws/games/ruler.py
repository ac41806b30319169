"""Turn over a run of coins whose last, at place n, shows heads."""


def moves(n):
    for first in range(1, n + 1):
        yield list(range(first, n))
