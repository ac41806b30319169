"""Remove a node of a forest: a leaf goes alone, and any other node takes its whole tree with it.

A tree (m, k) has nodes 1..m, with node i > 1 joined to max(1, i // k). A leaf has exactly one edge.
"""
# Source: HackerRank Bob and Ben
def start(trees):
    return [(frozenset(range(1, m + 1)), k) for m, k in trees]

def moves(nodes, k):
    degree = {v: 0 for v in nodes}
    for v in nodes:
        up = max(1, v // k)
        if v > 1 and up in nodes:
            degree[v] += 1
            degree[up] += 1
    for v in nodes:
        if degree[v] == 1:
            yield nodes - {v}, k
        else:
            yield frozenset(), k
