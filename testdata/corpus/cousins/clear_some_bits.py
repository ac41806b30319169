"""Clear one or more set bits in one of two numbers."""
def moves(x, y):
    sub = x
    while sub:
        yield x ^ sub, y
        sub = (sub - 1) & x
    sub = y
    while sub:
        yield x, y ^ sub
        sub = (sub - 1) & y
