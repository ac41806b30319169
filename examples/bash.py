"""Take between 1 and M stones."""

M = 3


def moves(n):
    return range(max(0, n - M), n)
