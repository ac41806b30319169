"""Divide by a squarefree divisor greater than 1."""
def valid(n):
    return n >= 1

def squarefree(d):
    return all(d % (i * i) for i in range(2, d + 1))

def moves(n):
    return [n // d for d in range(2, n + 1) if n % d == 0 and squarefree(d)]
