"""Mock Turtles: turn up to three coins, of which the rightmost goes from heads to tails.

A row is the sum of its heads. A position is the place of one head, from 0.
"""


def valid(row):
    return set(row) <= set("HT") if isinstance(row, str) else row >= 0


def start(row):
    return [n for n, coin in enumerate(row) if coin == "H"] if isinstance(row, str) else row


def moves(n):
    yield []
    for i in range(n):
        yield i
        for j in range(i):
            yield [j, i]
