"""A binary tree is () or a pair of trees. Rotate one node to the right, or remove a node with no children."""


def start(n):
    tree = ()
    for _ in range(n):
        tree = (tree, ())
    return tree


def moves(tree):
    if tree == ():
        return
    left, right = tree
    if left == () and right == ():
        yield ()
    if left != ():
        a, b = left
        yield (a, (b, right))
    yield from ((changed, right) for changed in moves(left))
    yield from ((left, changed) for changed in moves(right))
