"""Turnips: turn three equally spaced coins, the rightmost from heads to tails. One head at n."""


def moves(n):
    for gap in range(1, (n + 1) // 2):
        yield [n - gap, n - 2 * gap]
