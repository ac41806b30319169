"""Vertices 1 to k of a tree are pinned. Remove an edge; a part with no pin falls off."""

# Source: Codeforces 1610I, Mashtali vs AtCoder.


def held(edges, k):
    seen = set(range(1, k + 1))
    stack = list(range(1, k + 1))
    while stack:
        at = stack.pop()
        for u, v in edges:
            if at in (u, v) and u + v - at not in seen:
                seen.add(u + v - at)
                stack.append(u + v - at)
    return tuple((u, v) for u, v in edges if u in seen)


def moves(edges, k):
    for i in range(len(edges)):
        yield held(edges[:i] + edges[i + 1 :], k), k
