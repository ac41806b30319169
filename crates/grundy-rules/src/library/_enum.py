"""`enum` for rule files."""

from types import MappingProxyType


class auto:
    """Its value is found when the class is made, as is that of a union of flags."""

    def __init__(self):
        self.parts, self.value = (), None

    def __or__(self, other):
        union = auto()
        union.parts = (self, other)
        return union

    __ror__ = __or__


def _resolved(cls, name, value, earlier):
    if not isinstance(value, auto):
        if isinstance(value, tuple) and any(isinstance(item, auto) for item in value):
            _refuse("a rule file cannot put `auto()` in a tuple", None)
        return value
    if value.parts:
        first, second = (_resolved(cls, name, part, earlier) for part in value.parts)
        return first | second
    if value.value is None:
        value.value = cls._generate_next_value_(name, 1, len(earlier), earlier[:])
    return value.value


def _is_member(cls, name, value):
    if name in ("__new__", "_ignore_", "_order_"):
        _refuse(f"an enum of a rule file cannot define `{name}`", None)
    is_reserved = len(name) > 2 and name[0] == name[-1] == "_" or name[0] == "."
    is_private = name.startswith(f"_{cls.__name__}__")
    return not (is_reserved or is_private or _is_method(value) or _has_special(value, "__get__"))


def _member(cls, name, value):
    kind, args = _find(cls, ".plain"), value if isinstance(value, tuple) else (value,)
    value = value if kind is None else kind(*args)
    member = object.__new__(cls) if kind is None else _new_plain(cls, value)
    _keep(member, "_name_", name)
    _keep(member, "_value_", value)
    for attribute, held in (("name", name), ("value", value)):
        if not _has_special(_find(cls, attribute), "__get__"):
            _keep(member, attribute, held)
    if _find(cls, "__init__") is not None:
        member.__init__(*args)
        if member._value_ != value:
            _refuse("an enum of a rule file cannot change `_value_`", None)
    return member


class EnumType:
    def __init__(cls):
        named, distinct, earlier = {}, [], []
        own = [pair for pair in _namespace(cls).items() if _is_member(cls, *pair)]
        for name, value in own:
            earlier.append(_resolved(cls, name, value, earlier))
            _define(cls, name)
        for (name, _), value in zip(own, earlier):
            member = _member(cls, name, value)
            member = next((it for it in distinct if it._value_ == member._value_), member)
            if member._name_ == name:
                distinct.append(member)
            named[name] = member
            _define(cls, name, member)
        _define(cls, ".named", named)
        _define(cls, ".distinct", tuple(distinct))
        _define(cls, ".listed", tuple(it for it in distinct if it._is_listed_()))

    def __call__(cls, value, names=None, *, start=1):
        if names is not None:
            return _made(cls, value, names, start)
        for member in _find(cls, ".distinct"):
            if member is value or member._value_ == value:
                return member
        member = value if isinstance(value, cls) else cls._missing_(value)
        if member is None:
            raise ValueError(f"{value!r} is not a valid {cls.__name__}")
        return member

    def __iter__(cls):
        return iter(_find(cls, ".listed"))

    def __reversed__(cls):
        return reversed(_find(cls, ".listed"))

    def __len__(cls):
        return len(_find(cls, ".listed"))

    def __bool__(cls):
        return True

    def __getitem__(cls, name):
        return _find(cls, ".named")[name]

    def __contains__(cls, member):
        if not isinstance(member, Enum):
            raise TypeError("only a member of an enum can be sought in one")
        return isinstance(member, cls) and member._name_ in _find(cls, ".named")

    def __setattr__(cls, name, value):
        if name in _find(cls, ".named"):
            raise AttributeError(f"the member {name} cannot be assigned")
        object.__setattr__(cls, name, value)

    def __repr__(cls):
        return f"<{'flag' if issubclass(cls, Flag) else 'enum'} {cls.__name__!r}>"

    @property
    def __members__(cls):
        return MappingProxyType(_find(cls, ".named"))


def _made(base, name, names, start):
    """`Enum("Name", "A B C")`"""
    names = names.replace(",", " ").split() if isinstance(names, str) else names
    members = {}
    for item in names.items() if isinstance(names, dict) else names:
        if isinstance(item, str):
            item = item, base._generate_next_value_(item, start, len(members), [*members.values()])
        members[item[0]] = item[1]
    if not name.isidentifier():
        _refuse("the name of an enum must be an identifier", None)
    return _finish_class(_class(name, (base,), members))


class Enum(metaclass=EnumType):
    __constant__ = True

    def _generate_next_value_(name, start, count, last_values):
        return max(last_values) + 1 if last_values else start

    @classmethod
    def _missing_(cls, value):
        return None

    def _is_listed_(self):
        return True

    def __repr__(self):
        if _has_special(self, ".fields"):
            _refuse("a rule file cannot show a member that is also a dataclass", None)
        return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"

    def __str__(self):
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, spec):
        return format(str(self), spec)


class _Plain:
    """It is shown as its value."""

    def __str__(self):
        return str(self._value_)

    def __format__(self, spec):
        is_number = isinstance(self._value_, int)
        return format(str(self) if is_number and not spec else self._value_, spec)


class IntEnum(int, _Plain, Enum):
    pass


class StrEnum(str, _Plain, Enum):
    def _generate_next_value_(name, start, count, last_values):
        return name.lower()


class Flag(Enum):
    def _generate_next_value_(name, start, count, last_values):
        return 1 << max(last_values).bit_length() if last_values else start

    def _is_listed_(self):
        return self._value_ > 0 and self._value_.bit_count() == 1

    @classmethod
    def _missing_(cls, value):
        parts = [it for it in cls if it._value_ & value]
        if sum(it._value_ for it in parts) != value:
            _refuse(f"{value} is no union of the flags of `{cls.__name__}`", None)
        if _find(cls, f".{value}") is None:
            name = "|".join(it._name_ for it in parts) or None
            _define(cls, f".{value}", _member(cls, name, value))
        return _find(cls, f".{value}")

    def _with_(self, other, combine):
        if isinstance(other, type(self)):
            other = other._value_
        elif not (isinstance(self, int) and isinstance(other, int)):
            return NotImplemented
        return type(self)(combine(self._value_, int(other)))

    def __or__(self, other):
        return self._with_(other, lambda a, b: a | b)

    def __and__(self, other):
        return self._with_(other, lambda a, b: a & b)

    def __xor__(self, other):
        return self._with_(other, lambda a, b: a ^ b)

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __invert__(self):
        every = sum(it._value_ for it in type(self))
        if isinstance(self, int) and every & (every + 1):
            _refuse("a rule file cannot invert these flags, as some bits have no name", None)
        return type(self)(every & ~self._value_)

    def __contains__(self, other):
        if not isinstance(other, type(self)):
            raise TypeError("only a flag of the same class can be sought in one")
        return other._value_ & self._value_ == other._value_

    def __iter__(self):
        return (it for it in type(self) if it._value_ & self._value_)

    def __len__(self):
        return self._value_.bit_count()

    def __repr__(self):
        return super().__repr__() if self._name_ else f"<{type(self).__name__}: {self._value_}>"

    def __str__(self):
        return super().__str__() if self._name_ else f"{type(self).__name__}({self._value_})"


class IntFlag(int, _Plain, Flag):
    pass


def unique(enumeration):
    if len(_find(enumeration, ".distinct")) < len(_find(enumeration, ".named")):
        raise ValueError(f"two members of {enumeration.__name__} have one value")
    return enumeration
