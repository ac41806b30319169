"""A tree is the tuple of its children; pluck a leaf, and then one more if you wish, but never the root."""
def pluck(tree):
    results = []
    for i, child in enumerate(tree):
        if not child:
            results.append(tree[:i] + tree[i + 1:])
        for smaller in pluck(child):
            results.append(tree[:i] + (smaller,) + tree[i + 1:])
    return results

def moves(*children):
    for once in pluck(children):
        yield once
        yield from pluck(once)
