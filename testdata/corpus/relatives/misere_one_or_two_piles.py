"""Take one or two stones from any one pile; whoever takes the last stone loses."""
MISERE = True

def moves(*piles):
    for i, pile in enumerate(piles):
        for take in (1, 2):
            if take <= pile:
                yield piles[:i] + (pile - take,) + piles[i + 1:]
