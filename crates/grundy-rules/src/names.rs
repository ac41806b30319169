//! The names that a rule file can use without defining them.

use std::f64::consts;

use crate::snapshot::Datum;

const BUILTINS: &str = "abs all any ascii bin bool bytearray bytes callable chr dict divmod \
    enumerate filter float format frozenset hash hex int isinstance iter len list map max min next \
    object oct ord pow print range repr reversed round set slice sorted str sum tuple type zip \
    Ellipsis";

const ABSTRACT_TYPES: &str = "Callable Collection Container Generator Hashable ItemsView Iterable \
    Iterator KeysView Mapping MutableMapping MutableSequence MutableSet Reversible Sequence Set \
    Sized ValuesView";

const MODULES: [(&str, &[&str]); 8] = [
    ("bisect", &["bisect bisect_left bisect_right insort insort_left insort_right"]),
    ("collections", &["Counter OrderedDict defaultdict deque namedtuple"]),
    ("collections.abc", &[ABSTRACT_TYPES]),
    ("functools", &["cache cmp_to_key lru_cache partial reduce wraps"]),
    (
        "itertools",
        &["accumulate chain combinations combinations_with_replacement compress count cycle \
           dropwhile filterfalse groupby islice pairwise permutations product repeat starmap \
           takewhile tee zip_longest"],
    ),
    (
        "math",
        &[
            "acos acosh asin asinh atan atan2 atanh cbrt ceil comb copysign cos cosh degrees dist e \
           erf erfc exp exp2 expm1 fabs factorial floor fmod frexp fsum gamma gcd hypot inf isclose \
           isfinite isinf isnan isqrt lcm ldexp lgamma log log10 log1p log2 modf nan nextafter perm \
           pi pow prod radians remainder sin sinh sqrt tan tanh tau trunc ulp",
        ],
    ),
    (
        "operator",
        &[
            "abs add and_ attrgetter call concat contains countOf delitem eq floordiv ge getitem gt \
           iadd iand iconcat ifloordiv ilshift imod imul index indexOf inv invert ior ipow irshift \
           is_ is_not isub itemgetter itruediv ixor le lshift lt methodcaller mod mul ne neg not_ \
           or_ pos pow rshift setitem sub truediv truth xor",
        ],
    ),
    (
        "typing",
        &[
            ABSTRACT_TYPES,
            "AbstractSet Annotated Any AnyStr ClassVar Concatenate Counter DefaultDict Deque Dict \
             Final FrozenSet Generic List Literal LiteralString NamedTuple Never NewType NoReturn \
             Optional OrderedDict ParamSpec Protocol Self SupportsIndex SupportsInt TYPE_CHECKING \
             Tuple Type TypeAlias TypeGuard TypeVar TypedDict Union Unpack cast final",
        ],
    ),
];

pub(crate) fn builtins<'a>() -> impl Iterator<Item = &'a str> {
    BUILTINS.split_whitespace()
}

pub(crate) fn is_builtin(name: &str) -> bool {
    builtins().any(|builtin| builtin == name)
}

pub(crate) fn modules<'a>() -> impl Iterator<Item = &'a str> {
    MODULES.iter().map(|(name, _)| *name)
}

pub(crate) fn members<'a>(module: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let lists = MODULES.iter().find(|(name, _)| *name == module).map_or(&[][..], |entry| entry.1);
    lists.iter().flat_map(|list| list.split_whitespace())
}

/// The value of a library member that is data, such as `math.pi`.
pub fn builtin_constant(name: &str) -> Option<Datum> {
    Some(match name {
        "math.pi" => Datum::Float(consts::PI),
        "math.e" => Datum::Float(consts::E),
        "math.tau" => Datum::Float(consts::TAU),
        "math.inf" => Datum::Float(f64::INFINITY),
        "math.nan" => Datum::Float(f64::NAN),
        "typing.TYPE_CHECKING" => Datum::Bool(false),
        _ => return None,
    })
}

/// What to write in place of a Python name that the subset leaves out.
pub(crate) fn advice(name: &str) -> Option<String> {
    let advice = match name {
        "open" | "input" => "a rule file reads nothing: write a constant, and change it with --set",
        "eval" | "exec" | "compile" | "globals" | "locals" | "vars" | "getattr" | "setattr"
        | "hasattr" | "__import__" => "write the code or the name itself, or look it up in a dict",
        "exit" | "quit" => "write `return` to end the moves",
        "id" => "compare values with `==`",
        "complex" => "write a pair of numbers",
        _ => {
            let module = modules().find(|module| members(module).any(|member| member == name));
            return match module {
                _ if modules().any(|module| module == name) => {
                    Some(format!("write `import {name}`"))
                }
                Some(module) => Some(format!("write `from {module} import {name}`")),
                None => None,
            };
        }
    };
    Some(advice.into())
}
