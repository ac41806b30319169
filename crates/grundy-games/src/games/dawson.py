"""Dawson's chess: mark a cell of a row, which also uses up the cells beside it."""


def moves(n):
    if n >= 1:
        yield max(n - 2, 0)
    for left in range((n - 3) // 2 + 1):
        yield [left, n - 3 - left]
