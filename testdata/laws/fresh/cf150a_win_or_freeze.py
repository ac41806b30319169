"""Replace the number by a divisor other than 1 and itself. Whoever cannot move wins."""
MISERE = True

def valid(q):
    return q >= 1

def moves(q):
    for d in range(2, q):
        if q % d == 0:
            yield d
