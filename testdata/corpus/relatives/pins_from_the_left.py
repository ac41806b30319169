"""Knock down up to M neighbouring pins, starting at the left end of an unbroken group."""
M = 3

def moves(row: str):
    for i in range(len(row)):
        if i == 0 or row[i - 1] == "o":
            for k in range(1, M + 1):
                if row[i:i + k] == "x" * k:
                    yield row[:i] + "o" * k + row[i + k:]
