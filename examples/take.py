"""Take 1, 3 or 4 stones from a heap."""


def moves(n):
    for k in (1, 3, 4):
        if k <= n:
            yield n - k
