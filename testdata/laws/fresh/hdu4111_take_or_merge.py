"""Take one stone from a pile, or merge two piles. An empty pile disappears."""
# Source: HDU 4111 Alice and Bob
def tidy(piles):
    return tuple(sorted(x for x in piles if x > 0))

def moves(a):
    for i in range(len(a)):
        yield tidy(a[:i] + (a[i] - 1,) + a[i + 1:])
        for j in range(i):
            rest = [x for k, x in enumerate(a) if k != i and k != j]
            yield tidy(rest + [a[i] + a[j]])
