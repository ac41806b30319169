"""Choose one or more piles and take one stone from each."""
from itertools import combinations

def moves(*piles):
    filled = [i for i in range(len(piles)) if piles[i] > 0]
    for count in range(1, len(filled) + 1):
        for chosen in combinations(filled, count):
            yield tuple(p - 1 if i in chosen else p for i, p in enumerate(piles))
