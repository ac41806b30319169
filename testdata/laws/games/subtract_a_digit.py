"""Subtract one of the number's digits."""


def moves(n):
    for digit in str(n):
        if digit != "0":
            yield n - int(digit)
