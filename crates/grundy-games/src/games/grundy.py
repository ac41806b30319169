"""Grundy's game: split a heap into two unequal heaps."""


def moves(n):
    for k in range(1, (n + 1) // 2):
        yield [k, n - k]
