"""Eat one cookie. If the numbers on those left have XOR 0, you win."""
def xor(a):
    total = 0
    for x in a:
        total ^= x
    return total

def valid(a):
    return all(x >= 1 for x in a) and len(set(a)) == len(a) and xor(a) != 0

def moves(a):
    if xor(a) != 0:
        for i in range(len(a)):
            yield a[:i] + a[i + 1:]
