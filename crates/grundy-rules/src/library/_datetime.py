"""`date`, and `timedelta` in whole days."""

from calendar import _length, _ordinal


def _whole(*numbers):
    for number in numbers:
        if type(number) is not int:
            _refuse("a rule file can count days only with ints", None)


def _comparison(test):
    def compare(a, b):
        return test(a._key(), b._key()) if type(a) is type(b) else NotImplemented

    return compare


class _Ordered:
    __constant__ = True
    __eq__ = _comparison(lambda x, y: x == y)
    __lt__ = _comparison(lambda x, y: x < y)
    __le__ = _comparison(lambda x, y: x <= y)
    __gt__ = _comparison(lambda x, y: x > y)
    __ge__ = _comparison(lambda x, y: x >= y)

    def __init_subclass__(cls):
        if len(_ancestors(cls)) > 1:
            _refuse("a class of a rule file cannot inherit from `date` or `timedelta`", None)

    def __hash__(self):
        return hash(self._key())

    def __format__(self, spec):
        return _refuse("a rule file cannot format a date", None) if spec else str(self)


class timedelta(_Ordered):
    seconds = microseconds = 0

    def __init__(
        self, days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, weeks=0
    ):
        _whole(days, hours, weeks)
        if seconds or microseconds or milliseconds or minutes or hours % 24:
            _refuse("a rule file can count only whole days", None)
        self.days = days + 7 * weeks + hours // 24
        if abs(self.days) > 999999999:
            raise OverflowError("these are too many days")

    def _key(self):
        return self.days, 0, 0

    def __add__(self, other):
        return timedelta(self.days + other.days) if type(other) is timedelta else NotImplemented

    def __sub__(self, other):
        return timedelta(self.days - other.days) if type(other) is timedelta else NotImplemented

    def __mul__(self, factor):
        return timedelta(self.days * factor)

    __rmul__ = __mul__

    def __truediv__(self, other):
        return self.days / other.days if type(other) is timedelta else _whole(None)

    def __floordiv__(self, other):
        return self.days // other.days if type(other) is timedelta else _whole(None)

    def __mod__(self, other):
        return timedelta(self.days % other.days) if type(other) is timedelta else NotImplemented

    def __divmod__(self, other):
        return self // other, self % other

    def __neg__(self):
        return timedelta(-self.days)

    def __pos__(self):
        return self

    def __abs__(self):
        return timedelta(abs(self.days))

    def __bool__(self):
        return self.days != 0

    def __repr__(self):
        return f"datetime.timedelta({'days=' if self else ''}{self.days})"

    def __str__(self):
        return f"{self.days} day{'s' * (abs(self.days) != 1)}, 0:00:00" if self else "0:00:00"

    def total_seconds(self):
        return self.days * 86400.0


class date(_Ordered):
    def __init__(self, year, month, day):
        _whole(year, month, day)
        if max(abs(year), abs(month), abs(day)) >> 31:
            _whole(None)
        if not (0 < year < 10000 and 0 < month < 13 and 0 < day <= _length(year, month)):
            raise ValueError(f"there is no date {year}-{month}-{day}")
        self.year, self.month, self.day = year, month, day

    def _key(self):
        return self.year, self.month, self.day

    @staticmethod
    def fromordinal(ordinal, /):
        year = ordinal // 366 + 1
        while _ordinal(year + 1, 1, 1) <= ordinal and year < 10000:
            year += 1
        month = min(12, (ordinal - _ordinal(year, 1, 1)) // 31 + 2)
        month -= _ordinal(year, month, 1) > ordinal
        return date(year, month, ordinal - _ordinal(year, month, 0))

    @staticmethod
    def fromisoformat(text, /):
        parts = text.split("-")
        if [len(it) for it in parts if it.isascii() and it.isdigit()] != [4, 2, 2] or text[10:]:
            _refuse("a rule file can read a date only as YYYY-MM-DD", None)
        return date(*map(int, parts))

    def toordinal(self):
        return _ordinal(self.year, self.month, self.day)

    def weekday(self):
        return (self.toordinal() - 1) % 7

    def isoweekday(self):
        return self.weekday() + 1

    def replace(self, year=..., month=..., day=...):
        given = zip((year, month, day), self._key())
        return date(*[old if new is ... else new for new, old in given])

    def __add__(self, other):
        if type(other) is not timedelta:
            return NotImplemented
        ordinal = self.toordinal() + other.days
        if not 0 < ordinal <= 3652059:
            raise OverflowError("a year is from 1 to 9999")
        return date.fromordinal(ordinal)

    __radd__ = __add__

    def __sub__(self, other):
        if type(other) is date:
            return timedelta(self.toordinal() - other.toordinal())
        return self + -other if type(other) is timedelta else NotImplemented

    def __repr__(self):
        return f"datetime.date{self._key()}"

    def isoformat(self):
        return f"{self.year:04}-{self.month:02}-{self.day:02}"

    __str__ = isoformat
