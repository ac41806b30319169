"""Builtins and methods for the compiler to inline. `math_gcd` is `math.gcd`, and `method_pop` `.pop`.

Tests of type cost nothing, as they are settled while compiling. Any `raise` hands the position to
the interpreter, which gives the real message. A default of `...` means that none was given.

The primitives:
    _unsupported(f)              gives up, and names f as the cause
    _borrow(f, *args)            calls the interpreter's own f
    _is_fixed(x)                 each item of x is known apart
    _is_frozen(x)                x is a sequence that cannot change
    _is_generator(x), _is_in_register(x), _range_parts(r), _bits(n)
    _item_within(x, i)           x[i], for an i that is known to be below len(x)
    _letters(x)                  x, which must be a string
    _new_dict(), _new_counter(), _join(glue, parts)
    _append, _extend, _insert, _add, _remove_at, _clear, _sort, _sort_new
    _find(table, key)            the key's place, or -1
    _key_at, _value_at           for a place that is within the table
"""

import collections
import math
from collections.abc import Iterator
from typing import Any


def _returned_moves(moves: Any, may_be_a_position: bool) -> Any:
    if moves is None:
        return ()
    if not isinstance(moves, (list, set, frozenset, range)):
        raise TypeError
    if may_be_a_position and isinstance(moves, frozenset):
        _unsupported(frozenset)
    return moves


def _scaled(number: Any, factor: int) -> Any:
    if not isinstance(number, (int, float)):
        raise TypeError
    return number * factor


def _is_sequence(items: Any) -> bool:
    return _is_frozen(items) or isinstance(items, (tuple, list, str, range, collections.deque))


# Iteration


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


def all(items: Any, /) -> bool:
    for item in items:
        if not item:
            return False
    return True


def any(items: Any, /) -> bool:
    for item in items:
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


# Slices


def _bound(bound: Any, default: int, low: int, high: int, length: int) -> int:
    if bound is None:
        return default
    if not isinstance(bound, int):
        raise TypeError
    return max(low, min(high, bound + length if bound < 0 else bound + 0))


def _places(length: int, start: Any, stop: Any, step: Any) -> range:
    step = 1 if step is None else step
    low, high = (0, length) if step > 0 else (-1, length - 1)
    first = _bound(start, low if step > 0 else high, low, high, length)
    return range(first, _bound(stop, high if step > 0 else low, low, high, length), step)


def _slice(items: Any, start: Any, stop: Any, step: Any) -> Iterator:
    return (items[i] for i in _places(len(items), start, stop, step))


def _slice_of_range(numbers: range, start: Any, stop: Any, step: Any) -> range:
    origin, _, stride = _range_parts(numbers)
    start, stop, step = _range_parts(_places(len(numbers), start, stop, step))
    return range(origin + start * stride, origin + stop * stride, step * stride)


def _assign_slice(table: list, start: Any, stop: Any, step: Any, new: Any) -> None:
    places = _places(len(table), start, stop, step)
    if len(places) != len(new):
        raise ValueError
    at, _, step = _range_parts(places)
    for item in new:
        table[at] = item
        at += step


# Numbers


def divmod(a: Any, b: Any, /) -> tuple:
    return a // b, a % b


def pow(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    if not (_is_in_register(base) and _is_in_register(exp) and _is_in_register(mod)):
        return _borrow(pow, base, exp, mod)
    if exp < 0 or mod <= 0:
        return _borrow(pow, base, exp, mod)
    result = 1 % mod
    base %= mod
    while exp:
        if exp & 1:
            result = result * base % mod
        base = base * base % mod
        exp >>= 1
    return result


def bin(number: Any, /) -> str:
    if _is_in_register(number) and number >= 0:
        return "0b" + _bits(number)
    return _borrow(bin, number)


def _parse_int(text: str) -> int:
    value = 0
    for letter in text:
        if not "0" <= letter <= "9" or value >= 10**17:
            return _borrow(int, text)
        value = value * 10 + int(letter)
    return value if text else _borrow(int, text)


def math_gcd(*numbers: int) -> int:
    result = 0
    for number in numbers:
        result = math.gcd(result, number)
    return result


def math_lcm(*numbers: int) -> int:
    result = 1
    for number in numbers:
        divisor = math.gcd(result, number)
        result = abs(result // divisor * number) if divisor else 0
    return result


def math_prod(items: Any, /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


# Lists, deques and sets


def method_append(items: Any, item: Any, /) -> None:
    if not isinstance(items, (list, collections.deque)):
        raise TypeError
    _append(items, item)


def method_extend(items: Any, more: Any, /) -> None:
    if not isinstance(items, (list, collections.deque)):
        raise TypeError
    _extend(items, more)


def method_appendleft(items: Any, item: Any, /) -> None:
    if not isinstance(items, collections.deque):
        raise TypeError
    _insert(items, 0, item)


def method_insert(items: Any, at: int, item: Any, /) -> None:
    if at is None:
        raise TypeError
    _insert(items, _bound(at, 0, 0, len(items), len(items)), item)


def method_popleft(items: Any, /) -> Any:
    if not isinstance(items, collections.deque):
        raise TypeError
    item = items[0]
    _remove_at(items, 0)
    return item


def method_pop(items: Any, key: Any = ..., default: Any = ..., /) -> Any:
    if isinstance(items, dict) and key is not ...:
        at = _find(items, key)
        if at < 0:
            if default is ...:
                raise KeyError
            return default
        item = _value_at(items, at)
    elif isinstance(items, list) and default is ...:
        at = -1 if key is ... else key
        item = items[at]
    elif isinstance(items, (set, collections.deque)) and key is ... and len(items) > 0:
        at = len(items) - 1
        item = _key_at(items, at)
    else:
        raise TypeError
    _remove_at(items, at)
    return item


def method_remove(items: Any, item: Any, /) -> None:
    if isinstance(items, dict):
        raise TypeError
    at = _find(items, item) if isinstance(items, set) else method_index(items, item)
    if at < 0:
        raise KeyError
    _remove_at(items, at)


def _delete_item(items: Any, key: Any) -> None:
    if not isinstance(items, (dict, list, collections.deque)):
        raise TypeError
    at = _find(items, key) if isinstance(items, dict) else key
    if isinstance(items, dict) and at < 0:
        raise KeyError
    _remove_at(items, at)


def method_clear(items: Any, /) -> None:
    _clear(items)


def method_copy(items: Any, /) -> Any:
    if isinstance(items, list):
        return list(items)
    if isinstance(items, set):
        return set(items)
    if type(items) is dict:
        return dict(items)
    return _unsupported(method_copy)


def method_sort(items: Any, /, *, key: Any = None, reverse: bool = False) -> None:
    _sort(items, items if key is None else [key(item) for item in items], reverse)


def method_reverse(items: Any, /) -> None:
    if not isinstance(items, (list, collections.deque)):
        raise TypeError
    for i in range(len(items) // 2):
        items[i], items[~i] = items[~i], items[i]


def method_index(items: Any, wanted: Any, start: Any = ..., /) -> int:
    if isinstance(items, str):
        at = method_find(items, wanted, 0 if start is ... else start)
        if at >= 0:
            return at
    elif start is not None and (isinstance(items, (tuple, list)) or start is ...):
        if _is_sequence(items):
            for i in range(
                _bound(0 if start is ... else start, 0, 0, len(items), len(items)), len(items)
            ):
                if items[i] == wanted:
                    return i
    raise ValueError


def method_count(items: Any, wanted: Any, /) -> int:
    if not isinstance(items, str):
        if not _is_sequence(items):
            raise TypeError
        return sum(item == wanted for item in items)
    text, part = _letters(items), _letters(wanted)
    if len(part) == 1:
        return sum(letter == part[0] for letter in text)
    count = 0
    at = method_find(text, part)
    while at >= 0:
        count += 1
        at = method_find(text, part, at + max(1, len(part)))
    return count


def method_add(members: Any, member: Any, /) -> None:
    if not isinstance(members, set):
        raise TypeError
    _add(members, member)


def method_discard(members: Any, member: Any, /) -> None:
    if not isinstance(members, set):
        raise TypeError
    at = _find(members, member)
    if at >= 0:
        _remove_at(members, at)
    else:
        members -= frozenset()  # Raises if the set is frozen.


def _as_set(members: Any) -> Any:
    return members if isinstance(members, (set, frozenset)) else frozenset(members)


def _own_set(members: Any) -> Any:
    if not isinstance(members, (set, frozenset)):
        raise TypeError
    return members


def method_union(members: Any, other: Any, /, *more: Any) -> Any:
    members = _own_set(members) | _as_set(other)
    for other in more:
        members = members | _as_set(other)
    return members


def method_intersection(members: Any, other: Any, /) -> Any:
    return _own_set(members) & _as_set(other)


def method_difference(members: Any, other: Any, /) -> Any:
    return _own_set(members) - _as_set(other)


def method_symmetric_difference(members: Any, other: Any, /) -> Any:
    return _own_set(members) ^ _as_set(other)


def method_issubset(members: Any, other: Any, /) -> bool:
    return _own_set(members) <= _as_set(other)


def method_issuperset(members: Any, other: Any, /) -> bool:
    return _own_set(members) >= _as_set(other)


def method_isdisjoint(members: Any, other: Any, /) -> bool:
    members = _own_set(members)
    return not any(member in members for member in other)


def method_update(target: Any, source: Any, /) -> None:
    if isinstance(target, set):
        target |= _as_set(source)
    elif isinstance(target, collections.Counter):
        _count_into(target, source)
    elif isinstance(target, dict):
        _fill(target, source)
    else:
        raise TypeError


# Dicts


def dict(source: Any = "", /) -> Any:
    entries = _new_dict()
    _fill(entries, source)
    return entries


def dict_fromkeys(keys: Any, value: Any = None, /) -> Any:
    return {key: value for key in keys}


def _fill(entries: Any, source: Any) -> None:
    if isinstance(source, dict):
        _merge(entries, source)
    else:
        for key, value in source:
            entries[key] = value


def _merge(entries: Any, source: Any) -> None:
    for key, value in method_items(source):
        entries[key] = value


def collections_Counter(items: Any = "", /) -> Any:
    counts = _new_counter()
    _count_into(counts, items)
    return counts


def _count_into(counts: Any, items: Any) -> None:
    if isinstance(items, dict):
        _unsupported(collections.Counter)
    for item in items:
        counts[item] += 1


def method_most_common(counts: Any, limit: Any = None, /) -> list:
    if not isinstance(counts, collections.Counter):
        raise TypeError
    ranked = sorted(method_items(counts), key=lambda entry: entry[1], reverse=True)
    return ranked if limit is None else ranked[: max(0, limit)]


def method_get(entries: Any, key: Any, default: Any = None, /) -> Any:
    if not isinstance(entries, dict):
        raise TypeError
    at = _find(entries, key)
    return default if at < 0 else _value_at(entries, at)


def method_setdefault(entries: Any, key: Any, default: Any = None, /) -> Any:
    if not isinstance(entries, dict):
        raise TypeError
    if _find(entries, key) < 0:
        entries[key] = default
    return entries[key]


def _places_in(entries: Any) -> Iterator:
    if not isinstance(entries, dict):
        raise TypeError
    count = len(entries)
    for at in range(count):
        yield at
        if len(entries) != count:
            raise RuntimeError


def method_items(entries: Any, /) -> Iterator:
    return ((_key_at(entries, at), _value_at(entries, at)) for at in _places_in(entries))


def method_keys(entries: Any, /) -> Iterator:
    return (_key_at(entries, at) for at in _places_in(entries))


def method_values(entries: Any, /) -> Iterator:
    return (_value_at(entries, at) for at in _places_in(entries))


# Strings


def method_join(glue: Any, parts: Any, /) -> str:
    return _join(_letters(glue), parts)


def _is_same_text(text: str, other: str) -> bool:
    if len(text) != len(other):
        return False
    for i in range(len(text)):
        if text[i] != _item_within(other, i):
            return False
    return True


def _occurs_at(text: str, part: str, at: int) -> bool:
    for i in range(len(part)):
        if text[at + i] != part[i]:
            return False
    return True


def method_find(text: Any, part: Any, start: Any = 0, end: Any = None, /) -> int:
    text, part = _letters(text), _letters(part)
    first = _bound(start, 0, 0, len(text) + 1, len(text))
    for at in range(first, _bound(end, len(text), 0, len(text), len(text)) - len(part) + 1):
        if _occurs_at(text, part, at):
            return at
    return -1


def method_startswith(text: Any, part: Any, start: Any = 0, /) -> bool:
    if isinstance(part, tuple):
        return _borrow(str.startswith, text, part, start)
    text, part = _letters(text), _letters(part)
    at = _bound(start, 0, 0, len(text) + 1, len(text))
    return at + len(part) <= len(text) and _occurs_at(text, part, at)


def method_endswith(text: Any, part: Any, /) -> bool:
    if isinstance(part, tuple):
        return _borrow(str.endswith, text, part)
    text, part = _letters(text), _letters(part)
    return len(part) <= len(text) and _occurs_at(text, part, len(text) - len(part))


def method_replace(text: Any, old: Any, new: Any, count: int = -1, /) -> str:
    text, old, new = _letters(text), _letters(old), _letters(new)
    if len(old) == 0 or not _is_in_register(count):
        return _letters(_borrow(str.replace, text, old, new, count))
    return "".join(_replaced(text, old, new, count))


def _replaced(text: str, old: str, new: str, count: int) -> Iterator:
    at = 0
    while at < len(text):
        if count != 0 and at + len(old) <= len(text) and _occurs_at(text, old, at):
            yield from new
            at += len(old)
            count -= 1
        else:
            yield text[at]
            at += 1
