"""`dataclasses` for rule files. The lowering notes the text of each annotation in a class."""

from copy import deepcopy


class MISSING:
    pass


class KW_ONLY:
    pass


class InitVar:
    pass


class _Field:
    def __init__(self, default, default_factory, init, repr, hash, compare, metadata, kw_only):
        self.default, self.default_factory, self.metadata = default, default_factory, metadata or {}
        self.init, self.repr, self.hash, self.compare = init, repr, hash, compare
        self.kw_only = kw_only


def field(
    *,
    default=MISSING,
    default_factory=MISSING,
    init=True,
    repr=True,
    hash=None,
    compare=True,
    metadata=None,
    kw_only=MISSING,
):
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("a field cannot have both default and default_factory")
    return _Field(default, default_factory, init, repr, hash, compare, metadata, kw_only)


def dataclass(
    cls=None,
    /,
    *,
    init=True,
    repr=True,
    eq=True,
    order=False,
    unsafe_hash=False,
    frozen=False,
    match_args=True,
    kw_only=False,
    slots=False,
):
    def decorate(cls):
        own, declared = _namespace(cls), _declare(cls, kw_only)
        real = fields(cls)
        compared = [it.name for it in real if it.compare]
        added = {}
        if init:
            added["__init__"] = _initialiser(cls, declared, frozen)
        if repr:
            added["__repr__"] = _shower([it.name for it in real if it.repr])
        if eq:
            added["__eq__"] = _comparer(compared, lambda a, b: a == b)
        if order:
            added["__lt__"] = _comparer(compared, lambda a, b: a < b)
            added["__le__"] = _comparer(compared, lambda a, b: a <= b)
            added["__gt__"] = _comparer(compared, lambda a, b: a > b)
            added["__ge__"] = _comparer(compared, lambda a, b: a >= b)
        if frozen:
            added["__setattr__"] = added["__delattr__"] = _guard(cls, [it.name for it in real])
        if match_args:
            added["__match_args__"] = tuple(
                it.name for it in declared if it.init and not it.kw_only
            )
        if slots:
            added["__slots__"] = tuple(it.name for it in real)
        for name, method in added.items():
            if name not in own:
                _define(cls, name, method)
            elif name not in ("__init__", "__repr__", "__eq__", "__match_args__"):
                raise TypeError(f"this dataclass cannot define {name}")
        has_hash = "__hash__" in own and not (own["__hash__"] is None and "__eq__" in own)
        if (eq or unsafe_hash) and not has_hash:
            hashed = [it.name for it in real if (it.compare if it.hash is None else it.hash)]
            _define(cls, "__hash__", _hasher(hashed) if frozen or unsafe_hash else None)
        return cls

    return decorate if cls is None else decorate(cls)


def _declare(cls, kw_only):
    """Its fields and those of its bases, with the variables that only `__init__` takes."""
    if not _has_namespace(cls):
        _refuse("`dataclass` is not given a class of the rule file", None)
    declared = {}
    for base in reversed(_ancestors(cls)):
        declared.update({it.name: it for it in _find(base, ".fields", ())})
    for name, written in _namespace(cls)[".annotations"]:
        kind = written.strip("\"'").partition("[")[0].rpartition(".")[2].strip()
        if kind == "KW_ONLY":
            kw_only = True
        elif kind == "ClassVar":
            declared.pop(name, None)
        else:
            declared[name] = _field_of(cls, name, kind == "InitVar", kw_only)
    _define(cls, ".fields", tuple(declared.values()))
    return list(declared.values())


def _field_of(cls, name, is_passed, kw_only):
    found = _find(cls, name, MISSING)
    if _has_special(found, "__get__"):
        _refuse(f"the field `{name}` is also a property", None)
    elif not isinstance(found, _Field):
        found = field(default=found)
    elif found.default is MISSING:
        _define(cls, name)
    else:
        _define(cls, name, found.default)
    if isinstance(found.default, (list, dict, set)) and not is_passed:
        raise ValueError(f"the default of {name} is mutable: use default_factory")
    found.name, found._is_passed = name, is_passed
    found.kw_only = kw_only if found.kw_only is MISSING else found.kw_only
    return found


def _initialiser(cls, declared, frozen):
    taken = [it.name for it in declared if it.init]
    by_place = [it.name for it in declared if it.init and not it.kw_only]
    plan = [(it.name, it.default, it.default_factory, it.init, it._is_passed) for it in declared]
    is_simple = len(by_place) == len(declared) and not any(it._is_passed for it in declared)
    has_end = _find(cls, "__post_init__") is not None
    store = object.__setattr__ if frozen else setattr

    def __init__(self, /, *args, **given):
        passed = []
        if is_simple and len(args) == len(by_place) and not given:
            for name, value in zip(by_place, args):
                store(self, name, value)
        else:
            for name in given:
                if name not in taken or name in by_place[: len(args)]:
                    raise TypeError(f"{cls.__name__} cannot take {name} here")
            if len(args) > len(by_place):
                raise TypeError(f"{cls.__name__} takes at most {len(by_place)} arguments")
            given.update(zip(by_place, args))
            for name, default, factory, is_taken, is_passed in plan:
                value = given.get(name, default)
                if value is MISSING and factory is not MISSING:
                    value = factory()
                if value is MISSING and is_taken:
                    raise TypeError(f"{cls.__name__} is not given {name}")
                if is_passed:
                    passed.append(value)
                elif value is not MISSING:
                    store(self, name, value)
        if has_end:
            self.__post_init__(*passed)

    return __init__


def _shower(names):
    def __repr__(self):
        if _find(type(self), ".is_inner"):
            _refuse("a rule file cannot show an instance of an inner dataclass", None)
        return f"{type(self).__name__}({', '.join(f'{it}={getattr(self, it)!r}' for it in names)})"

    return __repr__


def _comparer(names, test):
    def compare(self, other):
        if not _is_same_class(self, other):
            return NotImplemented
        return test(_values(self, names), _values(other, names))

    return compare


def _hasher(names):
    def __hash__(self):
        return hash(_values(self, names))

    return __hash__


def _guard(cls, names):
    def guard(self, name, *value):
        if type(self) is cls or name in names:
            raise AttributeError(f"{name} cannot change, as {cls.__name__} is frozen")
        (super(cls, self).__setattr__ if value else super(cls, self).__delattr__)(name, *value)

    return guard


def is_dataclass(obj):
    return _find(obj, ".fields") is not None or _has_special(obj, ".fields")


def fields(class_or_instance):
    if not is_dataclass(class_or_instance):
        raise TypeError("this is not a dataclass")
    return tuple(it for it in getattr(class_or_instance, ".fields") if not it._is_passed)


def replace(obj, /, **changes):
    if not _has_special(obj, ".fields"):
        raise TypeError("replace needs an instance of a dataclass")
    for it in getattr(obj, ".fields"):
        if it.name in changes:
            if not it.init:
                raise ValueError(f"{it.name} has init=False, so it cannot be replaced")
        elif it.init:
            if it._is_passed and it.default is MISSING:
                raise ValueError(f"replace must be given {it.name}")
            changes[it.name] = getattr(obj, it.name)
    return type(obj)(**changes)


def astuple(obj):
    return tuple(_unpacked(getattr(obj, it.name), astuple) for it in fields(obj))


def asdict(obj):
    return {it.name: _unpacked(getattr(obj, it.name), asdict) for it in fields(obj)}


def _unpacked(value, unpack):
    if _has_special(value, ".fields"):
        return unpack(value)
    if isinstance(value, dict):
        return type(value)((_unpacked(k, unpack), _unpacked(v, unpack)) for k, v in value.items())
    if isinstance(value, (list, tuple)):
        items = [_unpacked(item, unpack) for item in value]
        return _like(value, items)
    return deepcopy(value)
