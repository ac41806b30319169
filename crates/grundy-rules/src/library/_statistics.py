"""The parts of `statistics` that need no floats of their own."""

from collections import Counter


def _listed(data):
    data = list(data)
    if not data:
        _refuse("`statistics` is given no data", None)
    return data


def mean(data):
    data = _listed(data)
    if not all(type(item) is int for item in data):
        _refuse("a rule file can take the `mean` only of ints", "write `sum(data) / len(data)`")
    total = sum(data)
    return total / len(data) if total % len(data) else total // len(data)


def median(data):
    data = sorted(_listed(data))
    middle = len(data) // 2
    return data[middle] if len(data) % 2 else (data[middle - 1] + data[middle]) / 2


def median_low(data):
    data = sorted(_listed(data))
    return data[(len(data) - 1) // 2]


def median_high(data):
    data = sorted(_listed(data))
    return data[len(data) // 2]


def mode(data):
    return Counter(_listed(data)).most_common(1)[0][0]
