"""Node Kayles: take a vertex and its neighbours, on a grid or on the queens graph."""

QUEENS = False


def start(height, width):
    return frozenset((y, x) for y in range(height) for x in range(width))


def near(a, b):
    dy, dx = abs(a[0] - b[0]), abs(a[1] - b[1])
    return (dy == 0 or dx == 0 or dy == dx) if QUEENS else dy + dx <= 1


def moves(free):
    for taken in free:
        yield frozenset(cell for cell in free if not near(cell, taken))
