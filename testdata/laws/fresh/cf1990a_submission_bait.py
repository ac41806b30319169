"""Pick a number no smaller than the last one picked, and set it to 0."""
# Source: CF 1990A Submission Bait
def valid(a):
    return min(a) >= 1

def moves(a, mx=0):
    for i, x in enumerate(a):
        if x >= mx:
            b = list(a)
            b[i] = 0
            yield tuple(b), x
