"""Eat the whole largest pile, or one candy from every pile. Whoever eats the last candy loses."""
MISERE = True

def valid(a):
    return len(a) >= 1 and all(x >= 1 for x in a)

def moves(a):
    if a:
        i = a.index(max(a))
        yield a[:i] + a[i + 1:]
        yield tuple(x - 1 for x in a if x > 1)
