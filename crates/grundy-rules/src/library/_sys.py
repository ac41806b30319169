"""The functions of `sys` that change nothing which a rule file could see, and those of its streams."""


def setrecursionlimit(limit: int, /) -> None:
    pass


def _write(text: str, /) -> int:
    print(text, end="")
    return len(text)


def _flush() -> None:
    pass


def set_int_max_str_digits(maxdigits: int) -> None:
    pass
