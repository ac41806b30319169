"""Take 1, M, M * M or any higher power of M stones."""
M = 6

def moves(n):
    power = 1
    while power <= n:
        yield n - power
        power *= M
