"""Cells count from 1 to n. Choose a white cell x and some k, and flip the cells x, 2x, ..., kx."""
# Source: HAOI 2015 Array Game, Luogu P3179
def moves(n, white):
    for x in white:
        now = set(white)
        for y in range(x, n + 1, x):
            now ^= {y}
            yield n, frozenset(now)
