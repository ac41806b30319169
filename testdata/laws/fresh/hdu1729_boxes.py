"""A box with room for s stones holds c. Add at least one, and at most c squared."""
# Source: HDU 1729 Stone Game, one box
def valid(s, c):
    return 0 <= c <= s

def moves(s, c):
    for add in range(1, min(c * c, s - c) + 1):
        yield s, c + add
