"""Remove a number from the set; you may also toggle one smaller positive number."""
def start(numbers):
    return frozenset(numbers)

def moves(heads):
    for x in heads:
        rest = heads - {x}
        yield rest
        for y in range(1, x):
            yield rest ^ {y}
