"""Lasker's Nim: take any number from a heap, or split it in two."""


def moves(n):
    yield from range(n)
    for k in range(1, n // 2 + 1):
        yield [k, n - k]
