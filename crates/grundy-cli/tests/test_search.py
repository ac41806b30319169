"""Long searches: on several threads, with symmetries, and in loopy play."""

import json
import unittest
from functools import cache
from itertools import count

from harness import ROOT, ProgramTest

PILES = """
def moves(a, b, c, last=1):
    for k in range(1, 2 * last + 1):
        if k <= a:
            yield a - k, b, c, k
        if b >= k:
            yield a, b - k, c, k
        if k < c + 1:
            yield a, b, c - k, k
"""
HEAPS = """
def moves(heaps):
    for i, heap in enumerate(heaps):
        for k in (1, 3):
            if k <= heap and (sum(heaps) + k) % 7:
                yield heaps[:i] + (heap - k,) + heaps[i + 1 :]
"""
WORD_AND_HEAP = """
def moves(word, n):
    for i in range(len(word)):
        yield word[:i] + word[i + 1 :], n
    for k in range(1, min(n, len(word)) + 1):
        yield word[::-1], n - k
"""
SQUARES = """
def moves(safe):
    for r, c in safe:
        yield tuple((a, b) for a, b in safe if a != r and abs(b - c) > 4 and a - r != b - c)
"""
TOKENS = """
LOOPY = True
N = 61
ARROWS = [[] if v % 4 == 0 else [(v + 1) % N, (7 * v + 3) % N, (v * v + 5) % N] for v in range(N)]
def moves(a, b):
    yield from ((v, b) for v in ARROWS[a] if v != b)
    yield from ((a, v) for v in ARROWS[b] if v != a)
"""


def nimber(text, position, spread):
    rules = {}
    exec(text, rules)

    @cache
    def value(at):
        seen = {value(to) for to in (rules["moves"](*at) if spread else rules["moves"](at))}
        return next(n for n in count() if n not in seen)

    return value(position)


class Search(ProgramTest):
    def explained(self, *words):
        done = self.run_grundy(*words, "--json", "--explain")
        return json.loads(done.stdout), done.stderr

    def test_threads_change_no_answer_or_move(self):
        for question in [
            [ROOT / "examples/cram.py", "5,6"],
            [ROOT / "bench/chomp.py", "9,10"],
            [ROOT / "bench/chomp_outcome.py", "(11,11,11,11,11,11,11,11,11,10,3)", "--outcome"],
        ]:
            words = ["solve", *question, "--moves", "all"]
            one, three = (self.answer(*words, "--threads", threads) for threads in (1, 3))
            self.assertEqual(one, three)

    def test_equal_heaps_are_sorted(self):
        for text, position in [(PILES, (22, 26, 24, 1)), (HEAPS, (9, 7, 8, 9, 6))]:
            typed = str(position[:3] if text is PILES else position)
            self.save("heaps.py", text)
            answer, notes = self.explained("solve", "heaps.py", typed)
            self.assertEqual(answer["nimber"], nimber(text, position, text is PILES))
            self.assertIn("ints 1, 2, 3", notes)

    def test_a_long_search_of_a_word_and_a_heap_needs_no_symmetry(self):
        position = ("abbabaabbaab", 30)
        self.save("word.py", WORD_AND_HEAP)
        answer = self.answer("solve", "word.py", str(position))
        self.assertEqual(answer["nimber"], nimber(WORD_AND_HEAP, position, True))

    def test_a_tuple_of_cells_is_searched_as_a_set(self):
        self.save("squares.py", SQUARES)
        for height, width, keys in [(3, 19, "57-bit keys"), (4, 18, "stored in full")]:
            position = tuple((r, c) for r in range(height) for c in range(width))
            value = nimber(SQUARES, position, False)
            answer, notes = self.explained("solve", "squares.py", str(position))
            self.assertEqual(answer["nimber"], value)
            self.assertIn(keys, notes)
            answer = self.answer("solve", "squares.py", str(position), "--outcome")
            self.assertEqual(answer["outcome"], "N" if value else "P")

    def test_a_heap_that_differs_at_one_position_is_not_sorted(self):
        self.save("heaps.py", PILES + "    if a == 10**12:\n        yield 0, 0, 0, 1\n")
        _, notes = self.explained("solve", "heaps.py", "22,26,24")
        self.assertIn("ints 2, 3 of a position", notes)

    def test_a_loopy_table_agrees_with_the_definitions(self):
        self.save("tokens.py", TOKENS)
        words = ["table", "tokens.py", "0..60", "0..60"]
        self.assertEqual(self.text(*words), self.text(*words, "--plain"))
        self.assertIn("counts moves down", self.explained(*words)[1])


if __name__ == "__main__":
    unittest.main()
