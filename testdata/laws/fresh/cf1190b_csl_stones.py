"""Take one stone. You lose if all piles are empty, or if after your move two piles (even empty) are equal."""
def valid(a):
    return len(a) >= 1 and all(x >= 0 for x in a)

def moves(a):
    for i in range(len(a)):
        if a[i] > 0:
            b = a[:i] + (a[i] - 1,) + a[i + 1:]
            if len(set(b)) == len(b):
                yield b
