"""Take from one pile, or k from one and m from the other, with 0 < k <= m < 2 * k + 2."""


def moves(a, b):
    for left in range(a):
        yield left, b
    for left in range(b):
        yield a, left
    for k in range(1, a + 1):
        for m in range(1, b + 1):
            if max(k, m) < 2 * min(k, m) + 2:
                yield a - k, b - m
