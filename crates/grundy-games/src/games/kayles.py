"""Kayles: knock down one pin of a row, or two that stand side by side."""


def moves(n):
    for rest in (n - 1, n - 2):
        for left in range(rest // 2 + 1):
            yield [left, rest - left]
