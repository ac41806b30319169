"""Starting from a tree on 1..n, add a new edge that makes no odd cycle."""
# Source: AtCoder ABC 398 E Tree Game
def start(n, edges):
    return n, frozenset((min(u, v), max(u, v)) for u, v in edges)

def moves(n, edges):
    adj = [[] for _ in range(n + 1)]
    for u, v in edges:
        adj[u].append(v)
        adj[v].append(u)
    colour = {1: 0}
    stack = [1]
    while stack:
        u = stack.pop()
        for v in adj[u]:
            if v not in colour:
                colour[v] = 1 - colour[u]
                stack.append(v)
    for u in range(1, n + 1):
        for v in range(u + 1, n + 1):
            if colour[u] != colour[v] and (u, v) not in edges:
                yield n, edges | {(u, v)}
