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
    _with_truth(items, truth)    the same items, less perhaps some whose truth is the other
    _place_in_word(s, t, i, j)   where t first starts in s from i to j, or None if that takes a loop
    _known_entries(d)            the pairs of a small constant dict, or else None
    _letters(x)                  x, which must be a string
    _new_dict(), _new_counter(), _join(glue, parts)
    _append, _extend, _insert, _add, _remove_at, _clear, _sort, _sort_new
    _find(table, key)            the key's place, or -1
    _key_at, _value_at           for a place that is within the table
"""

import collections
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
