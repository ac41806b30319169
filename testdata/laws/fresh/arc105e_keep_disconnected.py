"""Add an edge to a simple graph on the vertices 1 to n, without connecting 1 to n."""

# Source: AtCoder ARC 105 E, Keep Graph Disconnected.


def connected(n, edges):
    label = list(range(n + 1))
    for u, v in edges:
        old, new = label[u], label[v]
        label = [new if x == old else x for x in label]
    return label[1] == label[n]


def start(n, edges):
    return n, frozenset((min(e), max(e)) for e in edges)


def moves(n, edges):
    for u in range(1, n):
        for v in range(u + 1, n + 1):
            if (u, v) not in edges and not connected(n, edges | {(u, v)}):
                yield n, edges | {(u, v)}
