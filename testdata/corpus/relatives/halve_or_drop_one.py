"""Halve an even pile, or take one stone from an odd pile; there is never a choice."""
def moves(n):
    if n > 0:
        yield n - 1 if n % 2 else n // 2
