"""Remove an edge, and throw away the part that does not hold vertex 1."""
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
        yield tuple((u, v) for u, v in rest if u in seen)
