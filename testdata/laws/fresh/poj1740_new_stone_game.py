"""Remove at least one stone from a pile, then move any of its others to non-empty piles."""

# Source: POJ 1740, A New Stone Game.


def spread(piles, spare):
    """Every way to add at most `spare` stones to the piles."""
    if not piles:
        yield ()
        return
    for k in range(spare + 1):
        for rest in spread(piles[1:], spare - k):
            yield (piles[0] + k,) + rest


def moves(piles):
    for i, n in enumerate(piles):
        for keep in range(n):
            for others in spread(piles[:i] + piles[i + 1 :], n - 1 - keep):
                yield tuple(sorted(x for x in others + (keep,) if x > 0))
