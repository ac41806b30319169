"""Builtins that iterate. See basics.py for the primitives."""

from collections.abc import Iterator
from typing import Any


def iter(items: Any, /) -> Iterator:
    yield from items


def next(items: Any, default: Any = ..., /) -> Any:
    if not _is_generator(items):
        raise TypeError
    for item in items:
        return item
    if default is ...:
        raise StopIteration
    return default


def enumerate(iterable: Any, start: int = 0) -> Iterator:
    if not isinstance(start, int):
        raise TypeError
    count = start + 0
    if _is_frozen(iterable) and not _is_fixed(iterable):
        for i in range(len(iterable)):
            yield count + i, iterable[i]
    else:
        for item in iterable:
            yield count, item
            count += 1


def reversed(items: Any, /) -> Iterator:
    if not _is_sequence(items):
        _unsupported(reversed)
    if isinstance(items, range) and _is_frozen(items):
        return iter(items[::-1])
    return (items[i] for i in range(len(items) - 1, -1, -1))


def map(function: Any, first: Any, /, *others: Any) -> Iterator:
    if len(others) == 0:
        return (function(item) for item in first)
    return (function(*items) for items in zip(first, *others))


def filter(function: Any, items: Any, /) -> Iterator:
    return (item for item in items if (item if function is None else function(item)))


def zip(*sources: Any, strict: bool = False) -> Iterator:
    if len(sources) == 0:
        return
    if all(_is_frozen(source) for source in sources):
        shortest = min([len(source) for source in sources])
        if strict and shortest != max([len(source) for source in sources]):
            raise ValueError
        for i in range(shortest):
            yield tuple([_item_within(source, i) for source in sources])
    elif strict and not all(_is_sequence(s) and len(s) == len(sources[0]) for s in sources):
        _unsupported(zip)
    elif all(_is_sequence(source) for source in sources[1:]):
        i = 0
        for item in sources[0]:
            if any(i >= len(source) for source in sources[1:]):
                return
            yield item, *[source[i] for source in sources[1:]]
            i += 1
    elif len(sources) != 2 or not _is_sequence(sources[0]):
        _unsupported(zip)
    elif len(sources[0]) > 0:
        i = 0
        for item in sources[1]:
            yield sources[0][i], item
            i += 1
            if i >= len(sources[0]):
                return


def itertools_groupby(iterable: Any, key: Any = None) -> Iterator:
    if not _is_sequence(iterable):
        _unsupported(itertools_groupby)
    return _groups(tuple(iterable), key)


def _groups(iterable: tuple, key: Any) -> Iterator:
    if len(iterable) == 0:
        return
    start = 0
    current = iterable[0] if key is None else key(iterable[0])
    for at in range(1, len(iterable) + 1):
        following = current
        if at < len(iterable):
            following = iterable[at] if key is None else key(iterable[at])
            if following == current:
                continue
        yield current, _slice(iterable, start, at, None)
        start, current = at, following


def all(items: Any, /) -> bool:
    for item in _with_truth(items, False):
        if not item:
            return False
    return True


def any(items: Any, /) -> bool:
    for item in _with_truth(items, True):
        if item:
            return True
    return False


def sum(items: Any, /, start: Any = 0) -> Any:
    if isinstance(start, str):
        raise TypeError
    for item in items:
        start = start + item
    return start


def min(*args: Any, key: Any = None, default: Any = ...) -> Any:
    return _extreme(args, key, default, False)


def max(*args: Any, key: Any = None, default: Any = ...) -> Any:
    return _extreme(args, key, default, True)


def _extreme(args: tuple, key: Any, default: Any, greatest: bool) -> Any:
    if len(args) == 0 or (len(args) > 1 and default is not ...):
        raise TypeError
    items = args[0] if len(args) == 1 else args
    if key is None and (_is_fixed(items) or _is_frozen(items)) and len(items) > 0:
        best = items[0]
        for item in items[1:]:
            if _is_in_register(best) and _is_in_register(item):
                best = max(best, item) if greatest else min(best, item)
            elif item > best if greatest else item < best:
                best = item
        return best
    found = False
    record = 0
    for item in items:
        rank = item if key is None else key(item)
        if not found or (rank > record if greatest else rank < record):
            found = True
            best = item
            record = rank
    if found:
        return best
    if default is ...:
        raise ValueError
    return default


def sorted(iterable: Any, /, *, key: Any = None, reverse: bool = False) -> list:
    items = list(iterable)
    _sort_new(items, items if key is None else [key(item) for item in items], reverse)
    return items


def _is_among(items: Any, wanted: Any) -> bool:
    return any(item == wanted for item in items)


def _is_in_range(numbers: range, number: int) -> bool:
    start, stop, step = _range_parts(numbers)
    if step > 0:
        return start <= number < stop and (number - start) % step == 0
    return stop < number <= start and (start - number) % -step == 0
