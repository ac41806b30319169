"""Builtins and methods, spelt with those that the reader of sequences follows by itself.

Each does just what Python's does, or else raises. To raise is always safe: a model claims nothing
of a position at which it says that the rules may raise.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any


def on_map(function: Callable, items: Iterable, other: Iterable | None = None, /) -> Iterator:
    if other is None:
        for item in items:
            yield function(item)
    else:
        for a, b in zip(items, other):
            yield function(a, b)


def on_filter(test: Callable | None, items: Iterable, /) -> Iterator:
    for item in items:
        if item if test is None else test(item):
            yield item


def on_functools_reduce(function: Callable, items: Iterable, /, *initial: Any) -> Any:
    if initial:
        (total,) = initial
    else:
        total, *items = items
    for item in items:
        total = function(total, item)
    return total


def on_itertools_pairwise(items: Iterable, /) -> Iterator:
    row = tuple(items)
    yield from zip(row, row[1:])


def on_itertools_permutations(items: Iterable, count: int, /) -> Iterator:
    row = tuple(items)
    assert count == 2
    for i, a in enumerate(row):
        for j, b in enumerate(row):
            if i != j:
                yield a, b


def on_itertools_accumulate(items: Iterable, /, *, initial: int | None = None) -> Iterator:
    total = 0
    if initial is not None:
        total = initial + 0
        yield initial
    for item in items:
        total += item
        yield total


def on_itertools_islice(items: Iterable, first: int | None, /, *rest: int | None) -> Iterator:
    start, stop = (first, *rest) if rest else (None, first)
    assert (start or 0) >= 0 and (stop or 0) >= 0
    yield from tuple(items)[start:stop]


def on_sum(rows: Iterable, start: list, /) -> list:
    total = start + []
    for row in rows:
        total += [] + row
    return total


def on_dict_fromkeys(keys: Iterable, value: int | None = None, /) -> dict:
    return {key: value for key in keys}


def on_zip(a: Iterable, b: Iterable, /, *, strict: bool) -> Iterator:
    left, right = tuple(a), tuple(b)
    assert not strict or len(left) == len(right)
    yield from zip(left, right)


def on_collections_Counter(items: Iterable, /) -> dict:
    row = tuple(items)
    return {item: row.count(item) for item in row}


def on_bisect_bisect_left(row: list, item: int, /) -> int:
    assert all(row[i - 1] <= row[i] for i in range(1, len(row)))
    return next((i for i in range(len(row)) if row[i] >= item + 0), len(row))


def on_bisect_bisect_right(row: list, item: int, /) -> int:
    return on_bisect_bisect_left(row, item + 1)


def on_bisect_bisect(row: list, item: int, /) -> int:
    return on_bisect_bisect_left(row, item + 1)


def on_bisect_insort(row: list, item: int, /) -> None:
    assert all(row[i - 1] <= row[i] for i in range(1, len(row)))
    row[:] = sorted(row + [item + 0])


def on_list_copy(row: list, /) -> list:
    return row[:]


def on_list_insert(row: list, index: int, item: Any, /) -> None:
    at = index + 0
    row[at:at] = [item]


def on_list_pop(row: list, index: int = -1, /) -> Any:
    item = row[index]
    del row[index]
    return item


def on_list_reverse(row: list, /) -> None:
    row[:] = row[::-1]


def on_list_sort(row: list, /, *, key: Callable | None = None, reverse: bool = False) -> None:
    row[:] = sorted(row, key=key, reverse=reverse)


def on_set_copy(members: set, /) -> set:
    return members | set()


def on_set_add(members: set, item: Any, /) -> None:
    members |= {item}


def on_set_discard(members: set, item: Any, /) -> None:
    members -= {item}


def on_set_remove(members: set, item: Any, /) -> None:
    assert item in members
    members -= {item}


def on_set_update(members: set, items: Iterable, /) -> None:
    members |= set(items)


def on_set_difference_update(members: set, items: Iterable, /) -> None:
    members -= set(items)


def on_set_union(members: set, items: Iterable, /) -> set:
    return members | set(items)


def on_set_difference(members: set, items: Iterable, /) -> set:
    return members - set(items)


def on_set_intersection(members: set, items: Iterable, /) -> set:
    return members & set(items)


def on_set_symmetric_difference(members: set, items: Iterable, /) -> set:
    return members ^ set(items)


def on_set_issubset(members: set, items: Iterable, /) -> bool:
    return members <= set(items)


def on_set_issuperset(members: set, items: Iterable, /) -> bool:
    return members >= set(items)


def on_set_isdisjoint(members: set, items: Iterable, /) -> bool:
    return not members & set(items)


def on_str_startswith(text: str, word: str, start: int = 0, /) -> bool:
    return start <= len(text) and text[start:][: len(word)] == word + ""


def on_str_endswith(text: str, word: str, /) -> bool:
    return len(word) <= len(text) and text[len(text) - len(word) :] == word + ""


def on_str_index(text: str, word: str, /) -> int:
    index = text.find(word)
    assert index >= 0
    return index


def on_str_rindex(text: str, word: str, /) -> int:
    index = text.rfind(word)
    assert index >= 0
    return index


def on_str_replace(text: str, old: str, new: str, count: int = -1, /) -> str:
    new = new + ""
    if count == 1:
        index = text.find(old)
        return text if index < 0 else text[:index] + new + text[index + len(old) :]
    assert count < 0
    (letter,) = old + ""
    return "".join(new if own == letter else own for own in text)


def on_str_lstrip(text: str, letters: str, /) -> str:
    letters = letters + ""
    return text[next((i for i, own in enumerate(text) if own not in letters), len(text)) :]


def on_str_rstrip(text: str, letters: str, /) -> str:
    letters = letters + ""
    return text[: max((i + 1 for i, own in enumerate(text) if own not in letters), default=0)]


def on_str_strip(text: str, letters: str, /) -> str:
    return text.lstrip(letters).rstrip(letters)


def on_str_isdigit(text: str, /) -> bool:
    assert all(ord(letter) < 128 for letter in text)
    return len(text) > 0 and all("0" <= letter <= "9" for letter in text)


def on_str_removeprefix(text: str, word: str, /) -> str:
    return text[len(word) :] if text.startswith(word + "") else text


def on_str_removesuffix(text: str, word: str, /) -> str:
    return text[: len(text) - len(word)] if text.endswith(word + "") else text


def on_str_translate(text: str, table: dict, /) -> str:
    return "".join(chr(table[ord(own)]) if ord(own) in table.keys() else own for own in text)
