"""Keep one of the two numbers, and break it into two smaller positive ones whose xor it is."""

# Source: Codeforces 1934D2, XOR Break - Game Version.


def start(n):
    return n, n


def moves(p, q):
    for n in {p, q}:
        for a in range(1, n):
            if a ^ n < n:
                yield a, a ^ n
