"""A piece heads for the corner, any number of steps in one direction, as a queen or by repeated knight's leaps."""

STEPS = [(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)]


def moves(x, y):
    for dx, dy in STEPS:
        nx, ny = x - dx, y - dy
        while nx >= 0 and ny >= 0:
            yield nx, ny
            nx -= dx
            ny -= dy
