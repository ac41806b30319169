"""Nim, but once for each pile, while it is not empty, a player may take nothing from it."""
# Source: HackerRank Zero-Move Nim
def start(piles):
    return [(p, True) for p in piles]

def moves(n, can_pass):
    if n > 0 and can_pass:
        yield n, False
    for left in range(n):
        yield left, can_pass
