"""Each pile is (stones, K). From a pile of X stones take between 1 and X // K."""
def valid(piles):
    return all(x >= 1 and k >= 1 for x, k in piles)

def moves(piles):
    for i, (x, k) in enumerate(piles):
        for take in range(1, x // k + 1):
            yield piles[:i] + ((x - take, k),) + piles[i + 1:]
