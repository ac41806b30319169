"""The octal game .164: knock down a lone pin, two neighbours but not a whole row, or three from inside a row."""


def moves(n):
    if n == 1:
        yield 0
    if n > 2:
        for left in range(n - 1):
            yield [left, n - 2 - left]
    for left in range(1, n - 3):
        yield [left, n - 3 - left]
