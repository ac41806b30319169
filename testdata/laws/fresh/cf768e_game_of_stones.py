"""Nim, but the same number of stones may not be taken twice from one pile."""

# Source: Codeforces 768E, Game of Stones.


def start(sizes):
    return tuple((n, frozenset()) for n in sizes)


def moves(piles):
    for i, (n, used) in enumerate(piles):
        for take in range(1, n + 1):
            if take not in used:
                yield piles[:i] + ((n - take, used | {take}),) + piles[i + 1 :]
