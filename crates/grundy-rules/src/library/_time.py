"""A clock for moves that time themselves. Its readings may be added up, and never looked at."""


def _unseen(*_):
    _refuse(
        "a rule file cannot read the clock", "leave it out, as moves depend on the position alone"
    )


class _Reading:
    __opaque__ = True

    def __add__(self, other):
        return (
            _Reading()
            if _has_special(other, "__opaque__") or type(other) in (int, float)
            else _unseen()
        )

    __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __add__
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __bool__ = __getattr__ = _unseen
    __int__ = __float__ = __round__ = __repr__ = __format__ = __neg__ = __abs__ = _unseen
    __truediv__ = __rtruediv__ = __floordiv__ = __mod__ = __floor__ = __ceil__ = _unseen


def time():
    # The top level passes over what is refused, which costs less than a class does.
    return _Reading() if _is_in_play() else _unseen()


def monotonic():
    return time()


def perf_counter():
    return time()


def process_time():
    return time()
