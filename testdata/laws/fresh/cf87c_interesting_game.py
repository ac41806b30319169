"""Split a pile into two or more piles whose sizes are consecutive numbers."""

# Source: Codeforces 87C, Interesting Game.


def start(n):
    return (n,)


def moves(piles):
    for i, n in enumerate(piles):
        k = 2
        while k * (k + 1) // 2 <= n:
            low, extra = divmod(n - k * (k - 1) // 2, k)
            if extra == 0:
                yield tuple(sorted(piles[:i] + piles[i + 1 :] + tuple(range(low, low + k))))
            k += 1
