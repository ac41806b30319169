"""Decides whether a contest problem's output is right."""

from graphlib import TopologicalSorter
from itertools import count


def is_right(problem: str, given: str, expected: str, output: str) -> bool:
    words, wanted = output.split(), expected.split()
    if problem == "cf1149e" and words[:1] == wanted[:1] == ["WIN"]:
        return is_winning_promise(list(map(int, given.split())), list(map(int, words[1:])))
    return words == wanted


def is_winning_promise(numbers: list[int], after: list[int]) -> bool:
    """Election Promises accepts any legal move that leaves every level's xor at 0."""
    cities = numbers[0]
    taxes, ends = numbers[2 : 2 + cities], numbers[2 + cities :]
    if len(after) != cities or not all(0 <= tax <= 2 * 10**18 for tax in after):
        return False
    roads: dict[int, set[int]] = {city: set() for city in range(cities)}
    for u, v in zip(ends[::2], ends[1::2]):
        roads[u - 1].add(v - 1)
    levels, sums = [0] * cities, [0] * cities
    for city in TopologicalSorter(roads).static_order():
        reached = {levels[v] for v in roads[city]}
        levels[city] = next(level for level in count() if level not in reached)
        sums[levels[city]] ^= after[city]
    changed = {city for city in range(cities) if after[city] != taxes[city]}
    is_legal = any(
        after[city] < taxes[city] and changed - {city} <= roads[city] for city in changed
    )
    return is_legal and not any(sums)
