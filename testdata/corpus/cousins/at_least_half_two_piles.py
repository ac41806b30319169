"""Take at least half of one of two piles."""
def moves(a, b):
    for k in range(1, a + 1):
        if 2 * k >= a:
            yield a - k, b
    for k in range(1, b + 1):
        if 2 * k >= b:
            yield a, b - k
