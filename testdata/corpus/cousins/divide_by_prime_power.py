"""Divide by a power of one prime."""
def valid(n):
    return n > 0

def moves(n):
    for p in range(2, n + 1):
        if n % p == 0 and all(p % d for d in range(2, p)):
            m = n
            while m % p == 0:
                m //= p
                yield m
