"""Take up to three times as many as the last move took."""


def moves(n, limit):
    for k in range(1, min(n, limit) + 1):
        yield n - k, 3 * k
