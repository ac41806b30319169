"""The root is 1. Choose a vertex heavier than the one chosen last, and delete its subtree. Whoever cannot move wins."""
MISERE = True

def valid(edges, weights):
    return len(edges) == len(weights) - 1 and all(1 <= w <= len(weights) for w in weights)

def moves(edges, weights, deleted=frozenset(), last=0):
    parent = {1: 0}
    order = [1]
    for at in order:
        for u, v in edges:
            if at in (u, v) and u + v - at not in parent:
                parent[u + v - at] = at
                order.append(u + v - at)
    for v in order:
        if v not in deleted and weights[v - 1] > last:
            subtree = {v}
            for u in order:
                if parent[u] in subtree:
                    subtree.add(u)
            yield edges, weights, deleted | subtree, weights[v - 1]
