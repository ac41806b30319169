"""Divide by a prime factor."""


def moves(n):
    rest, p = n, 2
    while p * p <= rest:
        if rest % p == 0:
            yield n // p
            while rest % p == 0:
                rest //= p
        p += 1
    if rest > 1:
        yield n // rest


def valid(n):
    return n >= 1
