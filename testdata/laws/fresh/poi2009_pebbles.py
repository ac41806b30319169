"""Take any number of pebbles from one pile, so that no pile is smaller than the one on its left."""
def valid(a):
    return all(x >= 0 for x in a) and all(a[i] <= a[i + 1] for i in range(len(a) - 1))

def moves(a):
    for i in range(len(a)):
        for k in range(1, a[i] + 1):
            if i == 0 or a[i] - k >= a[i - 1]:
                yield a[:i] + (a[i] - k,) + a[i + 1:]
