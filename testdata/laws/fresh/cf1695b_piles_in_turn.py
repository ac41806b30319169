"""Piles stand in a circle. Take stones from the current pile; the other player must use the next one."""
# Source: CF 1695B Circle Game
def start(a):
    return a, 0

def moves(a, i):
    for left in range(a[i]):
        yield a[:i] + (left,) + a[i + 1:], (i + 1) % len(a)
