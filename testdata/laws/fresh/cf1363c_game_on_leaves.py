"""Remove a vertex of degree at most 1, with its edge. Whoever removes vertex x wins."""
def valid(nodes, edges, x):
    return x in nodes and len(edges) == len(nodes) - 1

def moves(nodes, edges, x):
    if x in nodes:
        for v in nodes:
            if sum(v in e for e in edges) <= 1:
                yield tuple(u for u in nodes if u != v), tuple(e for e in edges if v not in e), x
