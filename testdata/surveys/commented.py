M = 3  # The most that a move may take.


def moves(n):
    return range(max(0, n - M), n)
