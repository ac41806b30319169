"""`abc` for rule files. The lowering notes which methods of a class are abstract."""


class ABCMeta:
    def __init__(cls):
        is_abstract = {}
        for base in reversed((cls, *_ancestors(cls))):
            own = _namespace(base)
            for name in own:
                is_abstract[name] = name in own.get(".abstract", ())
        _define(cls, ".missing", tuple(name for name in is_abstract if is_abstract[name]))


class ABC(metaclass=ABCMeta):
    __slots__ = ()


class _Iterator(ABC):
    __slots__ = ()

    def __iter__(self):
        return self


def abstractmethod(function):
    return function
