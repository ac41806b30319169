//! The names that a rule file can use without defining them.

use std::f64::consts;
use std::iter::repeat;

use crate::snapshot::Datum;
use crate::tree::{Expr, ExprKind, Item, Span};

const BUILTINS: &str = "abs all any ascii bin bool bytearray bytes callable chr classmethod delattr dict divmod \
    enumerate filter float format frozenset getattr hasattr hash hex int isinstance issubclass iter \
    len list map max min next object oct ord pow print property range repr reversed round set \
    setattr slice sorted staticmethod str sum super tuple type zip Ellipsis NotImplemented";

const ABSTRACT_TYPES: &str = "Callable Collection Container Generator Hashable ItemsView Iterable \
    Iterator KeysView Mapping MutableMapping MutableSequence MutableSet Reversible Sequence Set \
    Sized ValuesView";

const MODULES: [(&str, &[&str]); 31] = [
    ("abc", &["ABC ABCMeta abstractmethod"]),
    ("array", &["array"]),
    ("bisect", &["bisect bisect_left bisect_right insort insort_left insort_right"]),
    ("calendar", &["isleap monthrange"]),
    ("collections", &["Counter OrderedDict defaultdict deque namedtuple"]),
    ("collections.abc", &[ABSTRACT_TYPES]),
    ("contextlib", &["contextmanager suppress"]),
    ("copy", &["copy deepcopy"]),
    (
        "dataclasses",
        &["InitVar KW_ONLY MISSING asdict astuple dataclass field fields is_dataclass replace"],
    ),
    ("datetime", &["date timedelta"]),
    ("enum", &["Enum Flag IntEnum IntFlag StrEnum auto unique"]),
    ("fractions", &["Fraction"]),
    (
        "functools",
        &[
            "cache cached_property cmp_to_key lru_cache partial reduce total_ordering update_wrapper wraps",
        ],
    ),
    ("io", &["StringIO"]),
    ("json", &["loads"]),
    (
        "logging",
        &[
            "CRITICAL DEBUG ERROR Formatter INFO Logger NOTSET NullHandler StreamHandler WARNING addHandler \
           basicConfig critical debug disable error exception getLogger handlers info isEnabledFor log \
           setFormatter setLevel warning",
        ],
    ),
    (
        "re",
        &[
            "A ASCII DOTALL I IGNORECASE M MULTILINE Match Pattern S VERBOSE X compile escape findall \
           finditer fullmatch match search split sub subn",
        ],
    ),
    ("queue", &["LifoQueue PriorityQueue Queue"]),
    (
        "random",
        &["Random choice choices getrandbits randint random randrange sample seed shuffle uniform"],
    ),
    ("statistics", &["mean median median_high median_low mode"]),
    ("textwrap", &["dedent"]),
    ("time", &["monotonic perf_counter process_time time"]),
    ("types", &["MappingProxyType SimpleNamespace"]),
    ("warnings", &["filterwarnings simplefilter warn"]),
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
    ("sys", &["argv maxsize set_int_max_str_digits setrecursionlimit stderr stdout version_info"]),
    (
        "typing",
        &[
            ABSTRACT_TYPES,
            "AbstractSet Annotated Any AnyStr ClassVar Concatenate Counter DefaultDict Deque Dict \
             Final FrozenSet Generic List Literal LiteralString NamedTuple Never NewType NoReturn \
             Optional OrderedDict ParamSpec Protocol Self SupportsIndex SupportsInt TYPE_CHECKING \
             Tuple Type TypeAlias TypeGuard TypeVar TypedDict Union Unpack cast final overload \
             runtime_checkable",
        ],
    ),
];

/// Python's other builtins, bar the exceptions.
const REFUSED_BUILTINS: &str = "aiter anext breakpoint compile dir eval exec exit globals \
    help id input locals memoryview open quit vars __builtins__ __doc__ __file__ __import__";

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

/// Whether the subset has about all the names of a module, so that a star brings in no others.
pub(crate) fn is_whole(module: &str) -> bool {
    let whole =
        "bisect collections collections.abc copy functools heapq itertools math operator typing";
    whole.split(' ').any(|known| known == module)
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
        "sys.version_info" => {
            let parts = [
                ExprKind::Int(3),
                ExprKind::Int(11),
                ExprKind::Int(0),
                ExprKind::Str("final".into()),
                ExprKind::Int(0),
            ];
            return Some(
                Expr::tuple(
                    Span::default(),
                    parts.map(|kind| Expr { span: Span::default(), kind }),
                )
                .kind,
            );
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

/// The browser's build has no `re`, which would make it much larger.
fn available() -> impl Iterator<Item = &'static (&'static str, &'static [&'static str])> {
    MODULES.iter().filter(|(name, _)| !cfg!(target_family = "wasm") || *name != "re")
}

pub(crate) fn modules<'a>() -> impl Iterator<Item = &'a str> {
    available().map(|(name, _)| *name)
}

pub(crate) fn members<'a>(module: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let lists = available().find(|(name, _)| *name == module).map_or(&[][..], |entry| entry.1);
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
        "logging.NOTSET" => Datum::Int(0),
        "logging.DEBUG" => Datum::Int(10),
        "logging.INFO" => Datum::Int(20),
        "logging.WARNING" => Datum::Int(30),
        "logging.ERROR" => Datum::Int(40),
        "logging.CRITICAL" => Datum::Int(50),
        "re.I" | "re.IGNORECASE" => Datum::Int(2),
        "re.M" | "re.MULTILINE" => Datum::Int(8),
        "re.S" | "re.DOTALL" => Datum::Int(16),
        "re.X" | "re.VERBOSE" => Datum::Int(64),
        "re.A" | "re.ASCII" => Datum::Int(256),
        "typing.TYPE_CHECKING" => Datum::Bool(false),
        _ => return None,
    })
}

/// What to write in place of a Python name that the subset leaves out.
pub(crate) fn advice(name: &str) -> Option<String> {
    let advice = match name {
        "open" | "input" => "write a constant, and change it with `--set`",
        "eval" | "exec" | "compile" | "globals" | "locals" | "vars" | "__import__" => {
            "write the code or the name itself, or look it up in a dict"
        }
        "exit" | "quit" => "write `return` to end the moves",
        "id" => "compare values with `==`",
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
