"""Take some but not all of the stones at first; after that, at most k times the last take."""

# Source: POJ 3922, A simple stone game.


def start(n, k):
    return n, n - 1, k


def moves(n, limit, k):
    for take in range(1, min(n, limit) + 1):
        yield n - take, take * k, k
