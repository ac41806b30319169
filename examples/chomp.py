"""Chomp: eat a square and all below and right of it. The top left square is poison."""


def start(height, width):
    return (width,) * height


def valid(height, width):
    return height >= 1 and width >= 1


def moves(rows):
    for i, length in enumerate(rows):
        for j in range(i == 0, length):
            yield rows[:i] + tuple(min(row, j) for row in rows[i:] if j)
