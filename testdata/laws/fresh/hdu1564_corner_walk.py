"""A stone starts in a corner of an n by n board. Move it to a neighbouring cell that it has not visited."""
# Source: HDU 1564 Play a game
def start(n):
    return n, 0, 0, frozenset({(0, 0)})

def moves(n, r, c, seen):
    for i, j in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
        if 0 <= i < n and 0 <= j < n and (i, j) not in seen:
            yield n, i, j, seen | {(i, j)}
