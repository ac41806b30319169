"""Methods of lists, deques and sets. See basics.py for the primitives."""

import collections
from typing import Any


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
    elif (isinstance(items, list) and default is ...) or (
        isinstance(items, collections.deque) and key is ...
    ):
        at = -1 if key is ... else key
        item = items[at]
    elif isinstance(items, set) and key is ... and len(items) > 0:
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
