"""Choose m from 1 to the largest number, and reduce every number mod m. Whoever faces only zeros wins."""
# Source: AtCoder ARC 134 E Modulo Nim, one board
MISERE = True

def moves(a):
    for m in range(1, max(a) + 1):
        yield tuple(sorted({x % m for x in a}))
