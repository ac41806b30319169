"""Nim on two heaps."""


def moves(a, b):
    yield from ((k, b) for k in range(a))
    yield from ((a, k) for k in range(b))
