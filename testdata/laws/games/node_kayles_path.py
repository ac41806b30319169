"""Pick a vertex of a path, and delete it with its neighbours."""


def moves(n):
    for i in range(n):
        yield [max(i - 1, 0), max(n - i - 2, 0)]
