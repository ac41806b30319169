"""Move one piece along an edge of an acyclic graph. Pieces may share a vertex."""

# Source: HDU 1524, A Chess Game.


def moves(successors, pieces):
    for i, u in enumerate(pieces):
        for v in successors[u]:
            yield successors, tuple(sorted(pieces[:i] + (v,) + pieces[i + 1 :]))
