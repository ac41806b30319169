"""Take a factorial."""


def moves(n):
    take, k = 1, 1
    while take <= n:
        yield n - take
        k += 1
        take *= k
