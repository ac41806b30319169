"""Cut an edge of a tree. What no longer reaches vertex 1 falls away."""


def moves(edges):
    for cut in edges:
        reached, rest = {1}, [edge for edge in edges if edge != cut]
        for _ in edges:
            reached |= {v for edge in rest if reached & set(edge) for v in edge}
        yield tuple(edge for edge in rest if edge[0] in reached)
