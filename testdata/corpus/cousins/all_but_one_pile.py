"""Take stones from as many piles as you like, but leave at least one pile, empty or not, untouched."""
from itertools import product

def valid(a):
    return len(a) >= 2

def moves(a):
    for b in product(*(range(x + 1) for x in a)):
        changed = sum(x != y for x, y in zip(a, b))
        if 0 < changed < len(a):
            yield b
