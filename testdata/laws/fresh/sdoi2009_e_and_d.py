"""Throw away one pile of a pair, and split the other into two piles that are not empty."""
# Source: SDOI 2009 E&D, Luogu P2148, one pair
def valid(a, b):
    return a >= 1 and b >= 1

def moves(a, b):
    for kept in (a, b):
        for x in range(1, kept):
            yield x, kept - x
