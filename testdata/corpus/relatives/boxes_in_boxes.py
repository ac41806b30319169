"""Take coins from an outermost box; taking its last coin frees the boxes inside it."""
def moves(coins, inside):
    for left in range(1, coins):
        yield left, inside
    yield list(inside)
