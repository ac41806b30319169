"""Take at most a third of the heap."""


def moves(n):
    for k in range(1, n // 3 + 1):
        yield n - k
