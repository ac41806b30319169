"""Take a number of counters that is a cube or the sum of two cubes."""

LIMIT = 330000
CUBES = [k**3 for k in range(100)]
AMOUNTS = sorted({a + b for a in CUBES for b in CUBES if 0 < a + b <= LIMIT})


def moves(n):
    for amount in AMOUNTS:
        if amount > n:
            break
        yield n - amount
