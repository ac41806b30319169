"""Take fewer than half of the stones, and at least one."""
def valid(n):
    return n >= 1

def moves(n):
    take = 1
    while take * 2 < n:
        yield n - take
        take += 1
