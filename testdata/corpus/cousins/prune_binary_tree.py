"""A node is (left, right), and () is no node. Remove any node but the root, with all below it."""
def moves(tree):
    if not tree:
        return
    left, right = tree
    if left:
        for t in [(), *moves(left)]:
            yield (t, right)
    if right:
        for t in [(), *moves(right)]:
            yield (left, t)
