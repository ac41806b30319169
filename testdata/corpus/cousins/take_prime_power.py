"""Take p^k stones, for a prime p and k >= 0."""
def moves(n):
    if n >= 1:
        yield n - 1
    for p in range(2, n + 1):
        if all(p % d for d in range(2, int(p ** 0.5) + 1)):
            q = p
            while q <= n:
                yield n - q
                q *= p
