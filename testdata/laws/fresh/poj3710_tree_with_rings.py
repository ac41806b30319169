"""Cut an edge of a tree with rings hanging from it. Whatever is no longer joined to vertex 1 falls away."""
# Source: POJ 3710 Christmas Game, one tree
def moves(edges):
    for i in range(len(edges)):
        rest = edges[:i] + edges[i + 1:]
        seen = {1}
        stack = [1]
        while stack:
            at = stack.pop()
            for u, v in rest:
                if at in (u, v) and u + v - at not in seen:
                    seen.add(u + v - at)
                    stack.append(u + v - at)
        yield tuple(e for e in rest if e[0] in seen)
