"""Divide the number by a prime, or by a product of two primes that may be equal."""
def is_prime(p):
    d = 2
    while d * d <= p:
        if p % d == 0:
            return False
        d += 1
    return p > 1

def valid(n):
    return n >= 1

def moves(n):
    primes = [p for p in range(2, n + 1) if n % p == 0 and is_prime(p)]
    for p in primes:
        yield n // p
        for q in primes:
            if n % (p * q) == 0:
                yield n // (p * q)
