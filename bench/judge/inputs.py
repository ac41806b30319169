"""A seeded worst-case input for each problem, at its contest's limits.

Where a contest does not bound the number of cases, there are CASES of them.
"""

from collections.abc import Callable, Iterable
from random import Random

CASES = 10_000
Lines = Iterable[Iterable[object]]


def heaps(rng: Random, cases: int, count: int, low: int, high: int) -> Lines:
    yield [cases]
    for _ in range(cases):
        yield [count]
        yield [rng.randint(low, high) for _ in range(count)]


def records(rng: Random, count: int, width: int, low: int, high: int) -> Lines:
    return ([rng.randint(low, high) for _ in range(width)] for _ in range(count))


def acyclic_edges(rng: Random, vertices: int, count: int) -> Lines:
    names = rng.sample(range(1, vertices + 1), vertices)
    edges: set[tuple[int, ...]] = set()
    while len(edges) < count:
        edges.add(tuple(sorted(rng.sample(range(vertices), 2))))
    return ([names[a], names[b]] for a, b in rng.sample(sorted(edges), count))


def board(rng: Random, side: int, letters: str) -> Lines:
    return [[side, side], *(["".join(rng.choices(letters, k=side))] for _ in range(side))]


def tree(rng: Random) -> Lines:
    """Deep, with shuffled names and edges."""
    names = rng.sample(range(1, 10**5 + 1), 10**5)
    edges = [[names[i], names[max(0, i - rng.randint(1, 3))]] for i in range(1, 10**5)]
    return [[10**5], *rng.sample(edges, len(edges))]


def towers(rng: Random) -> Lines:
    yield [30_000]
    for _ in range(30_000):
        yield [20]
        yield from ([layer] for layer in rng.choices(["III", "III", "II.", ".II"], k=20))


def rectangles(rng: Random) -> Lines:
    yield [10**9, 50_000, 10**9]
    for a, b, c, d in records(rng, 50_000, 4, 1, 10**9):
        yield [min(a, c), min(b, d), max(a, c), max(b, d)]


def tokens(rng: Random) -> Lines:
    yield from [[10**5, 2], [-(10**5), -(10**5) + 1, 10**5]]
    yield from (sorted(rng.sample(range(-(10**5), 10**5 + 1), 3)) for _ in range(10**5 - 1))


def northcott(rng: Random) -> Lines:
    for _ in range(100):
        yield [1000, 100]
        yield from (rng.sample(range(1, 101), 2) for _ in range(1000))


def pebbles(rng: Random) -> Lines:
    return (sorted(line) for line in heaps(rng, 10, 1000, 0, 10**4))


INPUTS: dict[str, Callable[[Random], Lines]] = {
    "luogu-p8382": lambda r: [[10**9, 10**6], sorted(r.sample(range(1, 10**9 - 1), 10**6))],
    "cf138d": lambda r: board(r, 20, "X"),
    "gym102341g": towers,
    "cf1091h": tokens,
    "cf494e": rectangles,
    "cf1149e": lambda r: [
        [200_000, 200_000],
        *records(r, 1, 200_000, 0, 10**9),
        *acyclic_edges(r, 200_000, 200_000),
    ],
    "agc002e": lambda r: [[10**5], *records(r, 1, 10**5, 1, 10**9)],
    "agc017d": tree,
    "arc091f": lambda r: [[200], *([10**9 - i, 19_000 + i] for i in range(200))],
    "cf282d": lambda r: [[3], [299, 299, 299]],
    "cf317d": lambda r: [[10**9]],
    "cses1099": lambda r: heaps(r, 1, 200_000, 0, 10**9),
    "gym101954h": lambda r: [[2000], range(1, 2001)],
    "hdu1730": northcott,
    "hdu1846": lambda r: [[100], *records(r, 100, 2, 1, 1000)],
    "hdu1847": lambda r: records(r, CASES, 1, 1, 1000),
    "hdu2516": lambda r: [*records(r, CASES, 1, 2**30, 2**31 - 1), [0]],
    "loj10243": lambda r: [
        [2000, 6000, 2000],
        *acyclic_edges(r, 2000, 6000),
        *records(r, 1, 2000, 1, 2000),
    ],
    "luogu-p2148": lambda r: heaps(r, 20, 20_000, 1, 2 * 10**9),
    "luogu-p2197": lambda r: heaps(r, 10, 10**4, 0, 9999),
    "luogu-p2252": lambda r: [[618_033_988, 10**9]],
    "luogu-p2594": lambda r: [[50], *(line for _ in range(50) for line in board(r, 100, "HT"))],
    "luogu-p3185": lambda r: heaps(r, 10, 21, 1, 10**4),
    "luogu-p3480": pebbles,
    "luogu-p4279": lambda r: heaps(r, 500, 50, 1, 5000),
    "poj1067": lambda r: records(r, CASES, 2, 0, 10**9),
    "poj2311": lambda r: ([w, h] for w in range(2, 201) for h in range(2, 201)),
    "poj2348": lambda r: [*records(r, CASES, 2, 1, 2**31 - 1), [0, 0]],
    "qoj7606": lambda r: [[CASES], *records(r, CASES, 1, 1, 10**18)],
    "uva1482": lambda r: heaps(r, 100, 100, 1, 2 * 10**18),
}


def text(problem: str) -> str:
    return "".join(" ".join(map(str, line)) + "\n" for line in INPUTS[problem](Random(problem)))
