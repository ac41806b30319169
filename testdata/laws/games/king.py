"""A king moves left, down, or both."""


def moves(x, y):
    for dx, dy in (1, 0), (0, 1), (1, 1):
        if x >= dx and y >= dy:
            yield x - dx, y - dy
