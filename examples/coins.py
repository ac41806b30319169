"""Turning Turtles: turn a head to a tail, and at will one coin to its left."""

OTHER = {"H": "T", "T": "H"}


def moves(row: str):
    for i, coin in enumerate(row):
        if coin == "H":
            after = row[:i] + "T" + row[i + 1 :]
            yield after
            for j in range(i):
                yield after[:j] + OTHER[after[j]] + after[j + 1 :]
