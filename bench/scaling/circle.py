"""Step back or treble, on a circle of SIZE places. Play ends at 0."""

LOOPY = True
SIZE = 1000


def moves(n):
    if n > 0:
        yield n - 1
        yield 3 * n % SIZE
