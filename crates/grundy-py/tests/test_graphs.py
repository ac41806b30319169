"""Graphs from networkx."""

import pickle
import unittest

import networkx as nx

import grundy


class Graphs(unittest.TestCase):
    def test_vertices_of_any_kind_and_with_no_edge(self):
        graph = nx.DiGraph([((0, 0), "a b"), ((0, 0), 1), ("a b", 1)])
        graph.add_node("alone")
        game = pickle.loads(pickle.dumps(grundy.Game(graph)))
        self.assertEqual([game.solve(vertex).nimber for vertex in graph], [2, 1, 0, 0])
        self.assertRaisesRegex(grundy.InputError, "not a position", game.solve, 7)

    def test_a_cycle_is_played_as_loopy(self):
        game = grundy.Game(nx.DiGraph([(1, 2), (2, 1), (2, 3), (3, 4)]))
        self.assertEqual([game.solve(vertex).outcome for vertex in (1, 2, 3, 4)], list("DDNP"))

    def test_smiths_values_and_remoteness(self):
        game = grundy.Game(nx.DiGraph([(1, 0), (1, 2), (2, 1), (3, 3), (3, 0), (3, 1), (4, 4)]))
        found = [
            (s.nimber, s.exits, s.remoteness)
            for s in game.solve_each([2, 3, [3, 1], 4], remoteness=True)
        ]
        self.assertEqual(
            found, [(0, None, 2), (None, [0, 1], 1), (None, [0, 1], 5), (None, [], None)]
        )

    def test_what_is_refused(self):
        self.assertRaisesRegex(grundy.InputError, "no direction", grundy.Game, nx.path_graph(3))
        self.assertRaisesRegex(grundy.InputError, "0.5", grundy.Game, nx.DiGraph([(0.5, 1)]))


if __name__ == "__main__":
    unittest.main()
