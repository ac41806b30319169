"""Move one or more stones from a node to its parent. Node 0 is the root."""

# Source: HDU 5996, dingyeye loves stone.


def moves(parent, stones):
    for v in range(1, len(parent)):
        for k in range(1, stones[v] + 1):
            s = list(stones)
            s[v] -= k
            s[parent[v]] += k
            yield parent, tuple(s)
