"""Take one stone or a prime number of stones from one of two piles."""
def amounts(limit):
    allowed = [True] * (limit + 1)
    for p in range(2, limit + 1):
        if allowed[p]:
            for multiple in range(p * p, limit + 1, p):
                allowed[multiple] = False
    return [k for k in range(1, limit + 1) if allowed[k]]

def moves(a, b):
    for k in amounts(a):
        yield a - k, b
    for k in amounts(b):
        yield a, b - k
