"""Divide by a power of one prime."""


def moves(n):
    rest, p = n, 2
    while p * p <= rest:
        power = 1
        while rest % p == 0:
            rest //= p
            power *= p
            yield n // power
        p += 1
    if rest > 1:
        yield n // rest


def valid(n):
    return n >= 1
