"""A token on a directed graph from networkx, as a rule file."""

from graphlib import CycleError, TopologicalSorter
from typing import Any, Protocol, runtime_checkable

from ._errors import InputError
from ._recipe import literal

RULES = """\
\"""A token on a directed graph.\"""
EDGES = {edges}
LOOPY = {has_cycle}
def valid(vertex):
    return vertex in EDGES
def moves(vertex):
    yield from EDGES[vertex]
"""


@runtime_checkable
class Graph(Protocol):
    """What is needed of a networkx graph."""

    @property
    def adj(self) -> Any: ...

    def is_directed(self) -> bool: ...


def rule_file(graph: Graph) -> str:
    if not graph.is_directed():
        raise InputError(
            "this graph's edges have no direction\n"
            "help: for a token that may move both ways, pass `graph.to_directed()`"
        )
    edges = {vertex: tuple(ends) for vertex, ends in graph.adj.items()}
    for vertex in edges:
        if not is_position(vertex):
            raise InputError(
                f"the vertex {vertex!r} is no position\n"
                "help: name the vertices with ints, strings or tuples of those"
            )
    try:
        TopologicalSorter(edges).prepare()
    except CycleError:
        return RULES.format(edges=literal("EDGES", edges), has_cycle=True)
    return RULES.format(edges=literal("EDGES", edges), has_cycle=False)


def is_position(vertex: Any) -> bool:
    if isinstance(vertex, tuple):
        return all(map(is_position, vertex))
    return type(vertex) is str or hasattr(vertex, "__index__")
