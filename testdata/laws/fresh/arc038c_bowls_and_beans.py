"""Move one bean from bowl i to one of the c[i] bowls just before it."""
# Source: AtCoder ARC 038 C Bowls and Beans
def moves(c, beans):
    for i in range(1, len(beans)):
        if beans[i] > 0:
            for j in range(i - c[i], i):
                b = list(beans)
                b[i] -= 1
                b[j] += 1
                yield c, tuple(b)
