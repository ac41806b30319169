"""`heapq` for rule files. Items move as in CPython, so that the list itself comes out the same."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

Key = Callable[[Any], Any] | None


def _rise(heap: list, top: int, place: int) -> None:
    item = heap[place]
    while place > top and item < heap[(place - 1) >> 1]:
        heap[place] = heap[(place - 1) >> 1]
        place = (place - 1) >> 1
    heap[place] = item


def _sink(heap: list, top: int) -> None:
    item, place = heap[top], top
    while 2 * place + 1 < len(heap):
        child = 2 * place + 1
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place] = heap[child]
        place = child
    heap[place] = item
    _rise(heap, top, place)


def heappush(heap: list, item: Any, /) -> None:
    heap.append(item)
    _rise(heap, 0, len(heap) - 1)


def heappop(heap: list, /) -> Any:
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


def heapreplace(heap: list, item: Any, /) -> Any:
    least = heap[0]
    heap[0] = item
    _sink(heap, 0)
    return least


def heappushpop(heap: list, item: Any, /) -> Any:
    return heapreplace(heap, item) if heap and heap[0] < item else item


def heapify(heap: list, /) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top)


def _check_tie(a: Any, b: Any) -> None:
    """CPython keeps equal items in order, but not those that are only level with each other."""
    if not (a == b or a < b or b < a):
        _refuse("two items are neither equal nor in order", "write `sorted(...)`")


def _first(n: int, iterable: Iterable, key: Key, reverse: bool) -> list:
    items = sorted(iterable, key=key, reverse=reverse)
    ranks = items[: n + 1] if key is None else [key(item) for item in items[: n + 1]]
    for index in range(1, len(ranks)):
        _check_tie(ranks[index - 1], ranks[index])
    return items[:n]


def nsmallest(n: int, iterable: Iterable, key: Key = None) -> list:
    return _first(n, iterable, key, False) if n > 0 else []


def nlargest(n: int, iterable: Iterable, key: Key = None) -> list:
    return _first(n, iterable, key, True) if n > 0 else []


def merge(*iterables: Iterable, key: Key = None, reverse: bool = False) -> Iterator:
    rests = [iter(iterable) for iterable in iterables]
    heads = {}
    waiting = list(range(len(rests)))
    while True:
        for index in waiting:
            for item in rests[index]:
                heads[index] = item, item if key is None else key(item)
                break
        if not heads:
            return
        waiting = [(max if reverse else min)(sorted(heads), key=lambda index: heads[index][1])]
        item, rank = heads.pop(waiting[0])
        for _, other in heads.values():
            _check_tie(rank, other)
        yield item
