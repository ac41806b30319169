"""The functions of `sys` that change nothing which a rule file could see."""


def setrecursionlimit(limit: int, /) -> None:
    pass


def set_int_max_str_digits(maxdigits: int) -> None:
    pass
