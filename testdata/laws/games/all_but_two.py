"""Take any number of counters but 2."""


def moves(n):
    return [n - k for k in range(1, n + 1) if k != 2]
