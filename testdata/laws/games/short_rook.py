"""A rook moves left by up to 3, or down by up to 2."""


def moves(x, y):
    for k in range(1, min(x, 3) + 1):
        yield x - k, y
    for k in range(1, min(y, 2) + 1):
        yield x, y - k
