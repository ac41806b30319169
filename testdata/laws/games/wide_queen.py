"""Take from one heap, or from both in amounts that differ by at most 3."""


def moves(a, b):
    for k in range(a):
        yield k, b
    for k in range(b):
        yield a, k
    for i in range(1, a + 1):
        for j in range(max(1, i - 3), min(b, i + 3) + 1):
            yield a - i, b - j
