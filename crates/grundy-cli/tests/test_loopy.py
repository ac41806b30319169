"""Smith's values, moves that make progress, and remoteness, against search of whole sums."""

import random
import re
import unittest
from graphlib import TopologicalSorter
from itertools import count

from harness import ProgramTest

HUGE = 10**18
STEP = "LOOPY = True\ndef moves(n): return [n + 1, n - 1] if n else []"
# The player who moves first may go on for ever, or down a path with no choice.
TRAP = """
LOOPY = True
def moves(n, junk):
    if junk:
        yield n, junk + 1
    elif n:
        yield n - 1, 0
        if n % 2:
            yield n, 1
"""


def random_edges(rng, size, splits=False):
    """For each vertex its options, as sums. A split leaves two of the first three, which end."""
    edges = [[], [(0,)], [(0,), (1,)]]
    for at in range(3, size):
        ends = [
            rng.randrange(size if rng.random() < 0.35 else at) for _ in range(rng.randint(1, 3))
        ]
        edges.append([(to,) for to in dict.fromkeys(ends)])
        if splits and rng.random() < 0.3:
            edges[-1].append(rng.choice([(), (1, 2), (2, 2), (1, 1)]))
    return edges


def rule_file(edges):
    options = [[list(to) for to in options] for options in edges]
    return f"LOOPY = True\nEDGES = {options}\ndef moves(n):\n    yield from EDGES[n]\n"


class Whole:
    """A sum of tokens and one heap of Nim, played as one position."""

    def __init__(self, edges, misere=False):
        self.edges, self.misere, self.lengths = edges, misere, {}

    def options(self, state):
        tokens, heap = state
        for i, at in enumerate(tokens):
            for to in self.edges[at]:
                yield tuple(sorted(tokens[:i] + to + tokens[i + 1 :])), heap
        yield from ((tokens, less) for less in range(heap))

    def is_lost(self, length):
        return length is not None and length % 2 == self.misere

    def remoteness(self, state):
        graph, waiting, lengths = {}, [state], self.lengths
        while waiting:
            if (at := waiting.pop()) not in graph and at not in lengths:
                graph[at] = list(self.options(at))
                waiting += graph[at]
        limit = max(filter(None, lengths.values()), default=0)
        for length in count():
            for at, options in list(graph.items()):
                seen = [n for n in map(lengths.get, options) if n is not None and n < length]
                if any(map(self.is_lost, seen)) or len(seen) == len(options):
                    lengths[at], limit = length, max(limit, length)
                    del graph[at]
            if length > limit:
                lengths.update(dict.fromkeys(graph))
                return lengths[state]

    def outcome(self, state):
        length = self.remoteness(state)
        return "D" if length is None else "P" if self.is_lost(length) else "N"

    def value(self, tokens, heap=0):
        """The nimber and the exits, from the heaps beside which the tokens lose or win."""
        outcomes = [self.outcome((tokens, beside ^ heap)) for beside in range(8)]
        if "P" in outcomes:
            return outcomes.index("P"), None
        return None, [beside for beside, outcome in enumerate(outcomes) if outcome == "N"]


def after(state, move):
    tokens, heap = state
    part, to = move["part"], tuple(move["to"])
    if part == len(tokens):
        return tokens, sum(to)
    return tuple(sorted(tokens[:part] + to + tokens[part + 1 :])), heap


class Loopy(ProgramTest):
    def game(self, seed, size=9):
        """Every third is a graph file, and every third has moves that split."""
        edges = random_edges(random.Random(seed), size, splits=seed % 3 == 2)
        edges[-1].append((size - 2,))
        edges[-2].append((size - 1,))
        if seed % 3:
            self.save("game.py", rule_file(edges))
            return edges, "game.py"
        lines = [f"{at} {to}\n" for at, options in enumerate(edges) for (to,) in options]
        self.save("game.txt", "".join(lines))
        return edges, "graph:game.txt"

    def each(self, word, sums, *flags):
        lines = "".join(f"{list(tokens)}\n" for tokens in sums)
        return self.answers("solve", word, "-", "--each", *flags, stdin=lines)

    def test_values_are_those_of_whole_sums(self):
        kinds = set()
        for seed in range(45):
            edges, word = self.game(seed)
            whole, rng = Whole(edges), random.Random(seed)
            sums = [(at,) for at in range(9)]
            sums += [tuple(sorted(rng.choices(range(9), k=2))) for _ in range(6)]
            rng.shuffle(sums)
            flags = ["--plain"] * (seed % 5 == 0)
            for tokens, answer in zip(sums, self.each(word, sums, *flags), strict=True):
                found = answer["outcome"], answer["nimber"], answer.get("exits")
                expected = whole.outcome((tokens, 0)), *whole.value(tokens)
                self.assertEqual(found, expected, (seed, tokens))
                kinds.add((found[0], found[1] is None))
        self.assertEqual(kinds, {("P", False), ("N", False), ("N", True), ("D", True)})

    def test_any_choice_among_the_winning_moves_ends_the_game(self):
        withheld = 0
        for seed in range(36):
            edges, word = self.game(seed)
            misere, size = seed % 4 == 3, 1 + seed // 4 % 2
            whole, successors = Whole(edges, misere), {}
            waiting = {(a, b)[:size] for a in range(9) for b in range(a, 9)}
            while sums := sorted(filter(None, waiting - {tokens for tokens, _ in successors})):
                flags = ["--moves", "all", *["--misere"] * misere, *["--outcome"] * (seed % 5 == 0)]
                for tokens, answer in zip(sums, self.each(word, sums, *flags), strict=True):
                    state = tokens, 0
                    self.assertEqual(answer["outcome"], whole.outcome(state), (seed, tokens))
                    options = set(whole.options(state))
                    wins = {to for to in options if whole.outcome(to) == "P"}
                    given = {after(state, move) for move in answer["moves"]}
                    self.assertTrue(given <= wins and bool(given) == bool(wins), (seed, tokens))
                    withheld += given != wins
                    successors[state] = options if answer["outcome"] == "P" else given
                    waiting |= {tokens for tokens, _ in options}
            TopologicalSorter(successors).prepare()
        self.assertGreater(withheld, 10)

    def test_tokens_beside_a_heap(self):
        for seed in range(30):
            edges, word = self.game(seed)
            whole, rng = Whole(edges), random.Random(seed)
            state = tokens, heap = tuple(sorted(rng.choices(range(9), k=2))), rng.randrange(4)
            answer = self.answer("solve", word, *tokens, "+", "nim", heap, "--moves", "all")
            self.assertEqual(answer["outcome"], whole.outcome(state), seed)
            self.assertEqual((answer["nimber"], answer.get("exits")), whole.value(*state), seed)
            self.assertEqual(bool(answer["moves"]), answer["outcome"] == "N", seed)
            for move in answer["moves"]:
                self.assertEqual(whole.outcome(after(state, move)), "P", seed)

    def test_huge_parts_that_are_not_loopy_are_not_searched(self):
        self.save("g.txt", "1 0\n1 2\n2 1\n3 3\n3 0\n3 1\n")
        self.save("take.py", "def moves(n): return range(max(n - 3, 0), n)")
        answer = self.answer("solve", "nim", 2, HUGE, "+", "graph:g.txt", 2, 1, "+", "nim", 6)
        self.assertEqual(answer["nimber"], HUGE ^ 5)
        self.assertEqual([(move["part"], move["to"]) for move in answer["moves"]], [(1, [5])])
        answer = self.answer("solve", "take.py", HUGE + 1, "+", "graph:g.txt", 2, 3)
        self.assertEqual(answer["moves"], [{"part": 2, "from": 3, "to": [1]}])
        answer = self.answer("solve", "graph:g.txt", 3, "+", "nim", HUGE + 1)
        self.assertEqual((answer["outcome"], answer["exits"]), ("D", [HUGE, HUGE + 1]))

    def test_a_part_that_splits_is_added_too(self):
        self.save("split.py", rule_file([[], [(0,)], [(1, 1), (3,)], [(2,)]]))
        answer = self.answer("solve", "split.py", 2, "+", "nim", 3)
        self.assertEqual((answer["nimber"], answer["moves"][0]["to"]), (2, [1]))
        answer = self.answer("solve", "split.py", 2, 2, "+", "nim", HUGE)
        self.assertEqual((answer["outcome"], answer["nimber"]), ("N", HUGE))

    def test_a_finite_search_settles_an_endless_game(self):
        self.save("step.py", STEP)
        self.save("trap.py", TRAP)
        for words, outcome, moves in [
            (["step.py", 1], "N", [[0]]),
            (["step.py", 1, 0], "N", [[0]]),
            (["trap.py", "41,0"], "N", [[[40, 0]]]),
            (["trap.py", "40,0"], "P", []),
        ]:
            answer = self.answer("solve", *words, "--outcome")
            self.assertEqual(answer["outcome"], outcome, words)
            self.assertEqual([move["to"] for move in answer["moves"]], moves, words)
        answer = self.answer("solve", "trap.py", "41,0", "--remoteness")
        self.assertEqual((answer["nimber"], answer["remoteness"]), (None, 41))
        self.assertNotIn("exits", answer)

    def test_a_look_ahead_does_not_go_round_a_cycle(self):
        moves = "[[], [2, 0, 3], [1]][n] if n < 3 else [n + 1]"
        self.save("game.py", f"LOOPY = True\ndef moves(n): return {moves}")
        self.assertEqual(self.answer("solve", "game.py", 1, "--outcome")["moves"][0]["to"], [0])

    def test_remoteness_is_that_of_the_definition(self):
        for seed in range(30):
            edges, word = self.game(seed, size=40 if seed % 2 else 9)
            misere, rng = seed % 4 > 1, random.Random(seed)
            whole = Whole(edges, misere)
            sums = [sorted(rng.choices(range(len(edges)), k=1 + i % 2)) for i in range(10)]
            answers = self.each(word, sums, "--remoteness", *["--misere"] * misere)
            for tokens, answer in zip(sums, answers, strict=True):
                length = whole.remoteness(state := (tuple(tokens), 0))
                self.assertEqual(answer["remoteness"], length, (seed, tokens))
                for move in answer["moves"]:
                    self.assertEqual(whole.remoteness(after(state, move)), length - 1, seed)

    def test_equal_parts_count_towards_the_remoteness(self):
        # Every move takes one from a row and may split it, so play takes as many moves as there are.
        self.save("row.py", "def moves(n): return [[k, n - 1 - k] for k in range(n)]")
        self.assertEqual(self.answer("solve", "row.py", 25, "--remoteness")["remoteness"], 25)
        self.assertEqual(self.answer("solve", "nim", 9, 9, "--remoteness")["remoteness"], 18)

    def test_a_remoteness_that_is_out_of_reach_is_refused(self):
        self.refused(["solve", "nim", HUGE, 5, "--remoteness"], "remoteness", status=3)

    def test_a_law_of_outcomes_is_sought_unless_there_is_a_draw(self):
        rules = "LOOPY = True\ndef moves(n):\n yield from range(max(n - 3, 0), n)\n if {}: yield {}"
        self.save("back.py", rules.format("n % 4 == 2", "n + 1"))
        law = self.text("law", "back.py", "0..999")
        self.assertIn("P exactly when n % 4 == 0", law)
        self.assertIn("Not proved", law)
        self.save("pass.py", "AT = 40\n" + rules.format("n == AT", "n"))
        self.refused(["law", "pass.py"], "40 is a draw")
        self.refused(["law", "pass.py", "--misere", "--set", "AT=41"], "41 is a draw")

    def test_play_wins_fast_and_loses_slowly(self):
        self.save("g.txt", "win slow\nwin end\nslow a\na end\nloss a\nloss b\nb slow\n")
        for start, reply in [("win", "end"), ("loss", "b")]:
            dialogue = self.text("play", "graph:g.txt", start, "--second", stdin="quit\n")
            self.assertEqual(re.findall(r"grundy: \S+ to '?(\w+)", dialogue), [reply])


if __name__ == "__main__":
    unittest.main()
