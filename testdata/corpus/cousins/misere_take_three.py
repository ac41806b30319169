"""Take one to three stones from one pile. Whoever takes the last stone loses."""
MISERE = True

def moves(piles):
    for i, x in enumerate(piles):
        for take in (1, 2, 3):
            if take <= x:
                yield piles[:i] + (x - take,) + piles[i + 1:]
