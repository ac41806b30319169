//! The names that a rule file can use without defining them.

use std::f64::consts;
use std::iter::repeat;

use crate::snapshot::Datum;
use crate::tree::{Expr, ExprKind, Item, Span};

const BUILTINS: &str = "abs all any ascii bin bool bytearray bytes callable chr dict divmod \
    enumerate filter float format frozenset hash hex int isinstance iter len list map max min next \
    object oct ord pow print range repr reversed round set slice sorted str sum tuple type zip \
    Ellipsis";

const ABSTRACT_TYPES: &str = "Callable Collection Container Generator Hashable ItemsView Iterable \
    Iterator KeysView Mapping MutableMapping MutableSequence MutableSet Reversible Sequence Set \
    Sized ValuesView";

const MODULES: [(&str, &[&str]); 12] = [
    ("bisect", &["bisect bisect_left bisect_right insort insort_left insort_right"]),
    ("collections", &["Counter OrderedDict defaultdict deque namedtuple"]),
    ("collections.abc", &[ABSTRACT_TYPES]),
    ("copy", &["copy deepcopy"]),
    ("functools", &["cache cmp_to_key lru_cache partial reduce wraps"]),
    ("heapq", &["heapify heappop heappush heappushpop heapreplace merge nlargest nsmallest"]),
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
        "string",
        &["ascii_letters ascii_lowercase ascii_uppercase digits hexdigits octdigits printable \
           punctuation whitespace"],
    ),
    ("sys", &["argv maxsize set_int_max_str_digits setrecursionlimit stderr stdout"]),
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

/// Python's other builtins, bar the exceptions.
const REFUSED_BUILTINS: &str = "aiter anext breakpoint classmethod compile complex delattr dir eval \
    exec exit getattr globals hasattr help id input issubclass locals memoryview open property \
    quit setattr staticmethod super vars NotImplemented __builtins__ __doc__ __file__ __import__";

/// Each exception that a rule file can raise and catch, after its base.
const EXCEPTIONS: [(&str, &str); 6] = [
    ("BaseException", "Exception KeyboardInterrupt"),
    (
        "Exception",
        "ArithmeticError AssertionError AttributeError EOFError ImportError LookupError MemoryError \
         NameError OSError RuntimeError StopIteration TypeError ValueError",
    ),
    ("ArithmeticError", "OverflowError ZeroDivisionError"),
    ("ImportError", "ModuleNotFoundError"),
    ("LookupError", "IndexError KeyError"),
    ("RuntimeError", "NotImplementedError RecursionError"),
];

/// Each exception with its base.
pub(crate) fn exceptions() -> impl Iterator<Item = (&'static str, &'static str)> {
    let heirs = |(base, names): (_, &'static str)| names.split_whitespace().zip(repeat(base));
    EXCEPTIONS.into_iter().flat_map(heirs).chain([("BaseException", "")])
}

/// Whether Python has this builtin, and the subset has not.
pub(crate) fn is_refused_builtin(name: &str) -> bool {
    REFUSED_BUILTINS.split_whitespace().any(|known| known == name)
        || exceptions().any(|(known, _)| known == name)
        || name == "SystemExit"
}

/// Whether the module is never a value, as the lowering puts each member in its place.
pub(crate) fn is_folded(module: &str) -> bool {
    matches!(module, "string" | "sys")
}

/// The value of a member of such a module, if it is data.
pub(crate) fn literal(full_name: &str) -> Option<ExprKind> {
    const WHITESPACE: &str = " \t\n\r\x0b\x0c";
    let ascii = |test: fn(&char) -> bool| ('!'..='~').filter(test).collect::<String>();
    let letters = || ascii(char::is_ascii_lowercase) + &ascii(char::is_ascii_uppercase);
    let text = match full_name {
        "sys.maxsize" => return Some(ExprKind::Int(i64::MAX)),
        // A rule file is given no arguments.
        "sys.argv" => {
            let value = Expr { span: Span::default(), kind: ExprKind::Str("rules.py".into()) };
            return Some(ExprKind::List(vec![Item { starred: false, value }]));
        }
        "string.ascii_letters" => letters(),
        "string.ascii_lowercase" => ascii(char::is_ascii_lowercase),
        "string.ascii_uppercase" => ascii(char::is_ascii_uppercase),
        "string.digits" => ascii(char::is_ascii_digit),
        "string.hexdigits" => "0123456789abcdefABCDEF".into(),
        "string.octdigits" => "01234567".into(),
        "string.punctuation" => ascii(char::is_ascii_punctuation),
        "string.whitespace" => WHITESPACE.into(),
        "string.printable" => {
            ascii(char::is_ascii_digit)
                + &letters()
                + &ascii(char::is_ascii_punctuation)
                + WHITESPACE
        }
        _ => return None,
    };
    Some(ExprKind::Str(text.into()))
}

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
        "open" | "input" => "write a constant, and change it with `--set`",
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
