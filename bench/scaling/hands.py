"""Take one or two from any of four heaps. They are nested in pairs, which no packed key holds."""


def start(n):
    return (n, n), (n, n)


def smaller(hand):
    a, b = hand
    for k in (1, 2):
        if a >= k:
            yield a - k, b
        if b >= k:
            yield a, b - k


def moves(left, right):
    for hand in smaller(left):
        yield hand, right
    for hand in smaller(right):
        yield left, hand
