"""Take 1, 2, 4, 8, ... stones, as long as twice the amount divides n + 1."""
def moves(n):
    p = 1
    while (n + 1) % (2 * p) == 0:
        yield n - p
        p <<= 1
