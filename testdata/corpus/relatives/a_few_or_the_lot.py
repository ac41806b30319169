"""Take up to M stones from one of two piles, or take that whole pile."""
M = 7

def leftovers(pile):
    return {pile - k for k in range(1, pile + 1) if k <= M or k == pile}

def moves(a, b):
    return [(x, b) for x in leftovers(a)] + [(a, y) for y in leftovers(b)]
