"""Take one stone from a pile other than the one chosen in the previous turn."""
def valid(a):
    return len(a) >= 1 and all(x >= 1 for x in a)

def moves(a, last=-1):
    for i in range(len(a)):
        if i != last and a[i] > 0:
            yield a[:i] + (a[i] - 1,) + a[i + 1:], i
