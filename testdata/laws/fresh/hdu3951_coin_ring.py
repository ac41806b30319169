"""There are n coins in a ring. Take 1 to k coins that lie side by side; gaps do not close."""
# Source: HDU 3951 Coin Game
def moves(n, k, ring=True):
    for take in range(1, min(n, k) + 1):
        if ring:
            yield n - take, k, False
        else:
            for left in range(n - take + 1):
                yield [(left, k, False), (n - take - left, k, False)]
