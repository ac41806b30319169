"""`contextlib` for rule files. The lowering turns `with suppress(...)` into `try`, and refuses any
exception that would reach an `__exit__`."""

from functools import wraps


def suppress(*exceptions):
    _refuse("a rule file can use `suppress` only right after `with`", None)


class _Context:
    def __init__(self, generator):
        self._generator = generator

    def __enter__(self):
        return next(self._generator)

    def __exit__(self, kind, error, traceback):
        for _ in self._generator:
            raise RuntimeError("a context manager yields twice")


def contextmanager(func):
    @wraps(func)
    def manager(*args, **keywords):
        return _Context(func(*args, **keywords))

    return manager
