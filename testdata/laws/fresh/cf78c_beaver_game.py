"""There are n logs of length m. Gnaw one into several equal parts, each at least k long."""

# Source: Codeforces 78C, Beaver Game.


def start(n, m, k):
    return [(m, k)] * n


def moves(m, k):
    for parts in range(2, m + 1):
        if m % parts == 0 and m // parts >= k:
            yield [(m // parts, k)] * parts
