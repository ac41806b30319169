"""A tree is a trunk of some length with trees on top; saw through any unit of wood, and all above it falls."""
def cuts(tree):
    length, branches = tree
    for shorter in range(length):
        yield shorter, ()
    for i, branch in enumerate(branches):
        for rest in cuts(branch):
            yield length, branches[:i] + (rest,) + branches[i + 1:]

def moves(length, branches):
    yield from cuts((length, branches))
