"""Take n from one pile, n from both, or n from one and 2n from the other."""
# Source: Project Euler 665 Proportionate Nim
def moves(a, b):
    for da, db in ((1, 0), (0, 1), (1, 1), (1, 2), (2, 1)):
        n = 1
        while n * da <= a and n * db <= b:
            yield a - n * da, b - n * db
            n += 1
