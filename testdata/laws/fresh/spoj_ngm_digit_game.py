"""Subtract one of the number's own non-zero digits."""
# Source: SPOJ NGM A Game with Numbers
def moves(n):
    for d in str(n):
        if d != "0":
            yield n - int(d)
