"""Empty one box, and share the other between both, leaving neither empty."""


def moves(a, b):
    for n in a, b:
        for k in range(1, n):
            yield k, n - k


def valid(a, b):
    return a >= 1 and b >= 1
