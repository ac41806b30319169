"""Lower one of three numbers, or lower all three by the same amount."""
# Source: CF 282D Yet Another Number Game, n = 3
def moves(a, b, c):
    for x in range(a):
        yield x, b, c
    for x in range(b):
        yield a, x, c
    for x in range(c):
        yield a, b, x
    for x in range(1, min(a, b, c) + 1):
        yield a - x, b - x, c - x
