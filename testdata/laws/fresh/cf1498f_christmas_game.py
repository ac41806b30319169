"""Move any positive number of presents from a vertex to its k-th ancestor. Vertices count from 1."""
def valid(edges, presents, k, root):
    n = len(presents)
    return len(edges) == n - 1 and k >= 1 and 1 <= root <= n and all(x >= 0 for x in presents)

def moves(edges, presents, k, root):
    above = {root: ()}
    queue = [root]
    for at in queue:
        for u, v in edges:
            if at in (u, v) and u + v - at not in above:
                above[u + v - at] = (at,) + above[at]
                queue.append(u + v - at)
    for v in queue:
        if len(above[v]) >= k:
            for count in range(1, presents[v - 1] + 1):
                after = list(presents)
                after[v - 1] -= count
                after[above[v][k - 1] - 1] += count
                yield edges, tuple(after), k, root
