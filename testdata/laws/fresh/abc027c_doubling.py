"""x starts at 1. Replace it by 2x or 2x + 1. Whoever makes it greater than n loses."""
def valid(n):
    return n >= 1

def moves(n, x=1):
    for y in (2 * x, 2 * x + 1):
        if y <= n:
            yield n, y
