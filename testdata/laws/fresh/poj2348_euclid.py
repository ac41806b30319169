"""Subtract a positive multiple of the smaller number from the larger, not going below 0. Whoever makes a 0 wins."""
def valid(a, b):
    return a >= 1 and b >= 1

def moves(a, b):
    small, big = min(a, b), max(a, b)
    if small > 0:
        for k in range(1, big // small + 1):
            yield big - k * small, small
