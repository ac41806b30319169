"""Lamps are numbered from 1; switch a block of neighbouring lamps whose highest lamp is lit."""
def start(*lit):
    return frozenset(lit)

def moves(lit):
    for high in lit:
        for low in range(1, high + 1):
            yield lit ^ frozenset(range(low, high + 1))
