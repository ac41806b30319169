"""`itertools` for rule files.

Where CPython copies its input at the call, a plain function does so and returns the generator.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any


def count(start: Any = 0, step: Any = 1) -> Iterator:
    while True:
        yield start
        start = start + step


def cycle(iterable: Iterable, /) -> Iterator:
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def repeat(object: Any, times: int | None = None) -> Iterator:
    if times is None:
        while True:
            yield object
    else:
        for _ in range(times):
            yield object


def accumulate(
    iterable: Iterable, func: Callable | None = None, *, initial: Any = None
) -> Iterator:
    started = False
    if initial is not None:
        total = initial
        started = True
        yield total
    for item in iterable:
        if not started:
            total = item
            started = True
        elif func is None:
            total = total + item
        else:
            total = func(total, item)
        yield total


def chain(*iterables: Iterable) -> Iterator:
    for iterable in iterables:
        yield from iterable


def chain_from_iterable(iterables: Iterable[Iterable], /) -> Iterator:
    for iterable in iterables:
        yield from iterable


def compress(data: Iterable, selectors: Iterable) -> Iterator:
    for item, selected in zip(data, selectors):  # noqa: B905
        if selected:
            yield item


def dropwhile(predicate: Callable, iterable: Iterable, /) -> Iterator:
    dropping = True
    for item in iterable:
        if not dropping or not predicate(item):
            dropping = False
            yield item


def takewhile(predicate: Callable, iterable: Iterable, /) -> Iterator:
    for item in iterable:
        if not predicate(item):
            return
        yield item


def filterfalse(predicate: Callable | None, iterable: Iterable, /) -> Iterator:
    for item in iterable:
        if not (item if predicate is None else predicate(item)):
            yield item


def starmap(function: Callable, iterable: Iterable, /) -> Iterator:
    for arguments in iterable:
        yield function(*arguments)


def pairwise(iterable: Iterable, /) -> Iterator:
    started = False
    for item in iterable:
        if not started:
            started = True
            before = item
            continue
        yield before, item
        before = item


def islice(iterable: Iterable, first: int | None, /, *rest: int | None) -> Iterator:
    if len(rest) > 2:
        raise TypeError("islice() takes at most 4 arguments")
    start = 0 if len(rest) == 0 or first is None else first
    stop = first if len(rest) == 0 else rest[0]
    step = 1 if len(rest) < 2 or rest[1] is None else rest[1]
    if not (isinstance(start, int) and isinstance(step, int) and start >= 0 and step >= 1):
        raise ValueError("islice() needs an int start of at least 0, and a step of at least 1")
    if stop is not None and not (isinstance(stop, int) and stop >= 0):
        raise ValueError("islice() needs a stop that is None or an int of at least 0")
    return _islice(iterable, start, -1 if stop is None else max(start, stop), step)


def _islice(iterable: Iterable, wanted: int, stop: int, step: int) -> Iterator:
    if stop == 0:
        return
    taken = 0
    for item in iterable:
        if taken == wanted and taken != stop:
            wanted += step
            yield item
        taken += 1
        if taken == stop:
            return


def groupby(iterable: Iterable, key: Callable | None = None) -> Iterator:
    source = iter(iterable)
    # Each holds one thing or none: the item read ahead, and the key of the last item read.
    ahead: list = []
    last_key: list = []
    groups = 0

    def read() -> bool:
        for item in source:
            last_key[:] = [item if key is None else key(item)]
            ahead[:] = [item]
            return True
        return False

    def group(number: int, group_key: list) -> Iterator:
        while number == groups and (ahead or read()) and last_key == group_key:
            yield ahead.pop()

    group_key: list = []
    while True:
        groups += 1
        while last_key == group_key:
            if not read():
                return
        group_key = last_key[:]
        yield group_key[0], group(groups, group_key)


def tee(iterable: Iterable, n: int = 2, /) -> tuple:
    if n < 0:
        raise ValueError("n must be at least 0")
    source = iter(iterable)
    first: list = []
    return tuple(_tee(source, first) for _ in range(n))


def _tee(source: Iterator, link: list) -> Iterator:
    while True:
        if not link:
            for item in source:
                link += [item, []]
                break
            else:
                return
        item, link = link
        yield item


def zip_longest(*iterables: Iterable, fillvalue: Any = None) -> Iterator:
    sources = [iter(iterable) for iterable in iterables]
    while True:
        row = []
        found = False
        for i in range(len(sources)):
            for item in sources[i]:
                row.append(item)
                found = True
                break
            else:
                row.append(fillvalue)
                sources[i] = iter(())
        if not found:
            return
        yield tuple(row)


def product(*iterables: Iterable, repeat: int = 1) -> Iterator:
    if repeat < 0:
        raise ValueError("repeat cannot be negative")
    return _product([list(iterable) for iterable in iterables] * repeat)


def _product(pools: list[list]) -> Iterator:
    for pool in pools:
        if not pool:
            return
    at = [0] * len(pools)
    row = [pool[0] for pool in pools]
    while True:
        yield tuple(row)
        i = len(pools) - 1
        while i >= 0 and at[i] + 1 == len(pools[i]):
            at[i] = 0
            row[i] = pools[i][0]
            i -= 1
        if i < 0:
            return
        at[i] += 1
        row[i] = pools[i][at[i]]


def combinations(iterable: Iterable, r: int) -> Iterator:
    if r < 0:
        raise ValueError("r cannot be negative")
    return _combinations(list(iterable), r, 1)


def combinations_with_replacement(iterable: Iterable, r: int) -> Iterator:
    if r < 0:
        raise ValueError("r cannot be negative")
    return _combinations(list(iterable), r, 0)


def _combinations(pool: list, r: int, gap: int) -> Iterator:
    """The choices whose indexes each rise by at least `gap`."""
    slack = len(pool) - 1 - (r - 1) * gap
    if r > 0 and slack < 0:
        return
    at = [i * gap for i in range(r)]
    row = [pool[i] for i in at]
    while True:
        yield tuple(row)
        i = r - 1
        while i >= 0 and at[i] == slack + i * gap:
            i -= 1
        if i < 0:
            return
        index = at[i] + 1
        while i < r:
            at[i] = index
            row[i] = pool[index]
            index += gap
            i += 1


def permutations(iterable: Iterable, r: int | None = None) -> Iterator:
    pool = list(iterable)
    size = len(pool) if r is None else r
    if size < 0:
        raise ValueError("r cannot be negative")
    return _permutations(pool, size)


def _permutations(pool: list, r: int) -> Iterator:
    n = len(pool)
    if r > n:
        return
    # Place i last took its item from pool[at[i]]. Swapping so keeps the items after it in order.
    at = list(range(r))
    while True:
        yield tuple(pool[:r])
        i = r - 1
        while i >= 0 and at[i] == n - 1:
            pool.append(pool.pop(i))
            at[i] = i
            i -= 1
        if i < 0:
            return
        at[i] += 1
        pool[i], pool[at[i]] = pool[at[i]], pool[i]
