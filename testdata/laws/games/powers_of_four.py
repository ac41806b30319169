"""Take a power of 4."""


def moves(n):
    k = 1
    while k <= n:
        yield n - k
        k *= 4
