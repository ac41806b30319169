"""Take at least half of the heap."""


def moves(n):
    if n:
        yield from range(n // 2 + 1)
