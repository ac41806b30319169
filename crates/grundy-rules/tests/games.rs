//! Rule files as games: positions, hooks, settings, faults and limits.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use grundy_core::{Budget, Error, Limit, Position, Result, Rules, Work};
use grundy_rules::snapshot::{Datum, Object, Packed, Snapshot};
use grundy_rules::{Interpreted, Module, TopLevel, call_builtin, settable_names};

fn load(text: &str, settings: &[(&str, &str)], budget: &Budget) -> Result<Module> {
    let settings: Vec<_> = settings.iter().map(|(a, b)| (a.to_string(), b.to_string())).collect();
    Module::load("rules.py", text, &settings, budget, None)
}

fn game(text: &str, raw: bool) -> Interpreted {
    Interpreted::new(
        Arc::new(load(text, &[], &Budget::unlimited()).unwrap()),
        raw,
        Budget::unlimited(),
    )
}

fn show(parts: &[Position]) -> String {
    format!("[{}]", parts.iter().map(Position::to_string).collect::<Vec<_>>().join(" + "))
}

/// The options of the typed position 3.
fn options_within(text: &str, settings: &[(&str, &str)], budget: Budget) -> Result<String> {
    let mut game = Interpreted::new(Arc::new(load(text, settings, &budget)?), false, budget);
    let (mut shown, parts) = (String::new(), game.enter(&Position::Int(3))?.unwrap());
    game.options(&parts[0], &mut |parts| {
        shown += &show(parts);
        ControlFlow::Continue(())
    })?;
    Ok(shown)
}

fn options(text: &str) -> Result<String> {
    options_within(text, &[], Budget::unlimited())
}

fn pair(a: i64, b: i64) -> Position {
    Position::tuple([a, b].map(Position::Int))
}

#[test]
fn moves_become_positions() {
    for (text, expected) in [
        ("def moves(n):\n yield n > 0\n yield [1, 'a']\n yield []", "[1][1 + 'a'][]"),
        ("def moves(n):\n return [1, [2, 3]]", "[1][2 + 3]"),
        ("def moves(n):\n return range(2)", "[0][1]"),
        ("def moves(n):\n pass", ""),
        ("def moves(n, last=None):\n yield 1\n yield 1, n", "[(1, None)][(1, 3)]"),
        ("def moves(*heaps):\n yield heaps * 2\n yield 1\n yield ()", "[(3, 3)][(1,)][()]"),
        ("import functools\n@functools.cache\ndef moves(n):\n yield n - 1", "[2]"),
        ("from functools import *\nmoves = partial(lambda k, n: [n - k], 2)", "[1]"),
        ("\u{feff}S = '''a\r\nb'''\r\ndef moves(n):\r\n\tyield len(S)", "[3]"),
        ("def moves(n):\n if n < 0: yield unknown\nif __name__ == '__main__':\n import os", ""),
        (
            "from collections import *\nD = defaultdict(int)\ndef moves(n):\n yield D[n], len(D)",
            "[(0, 0)]",
        ),
        ("sum = sum([1, 2])\ndef moves(n):\n yield sum", "[3]"),
        ("def f():\n global K\n K = 2\nf()\ndef moves(n):\n yield K", "[2]"),
    ] {
        assert_eq!(options(text).unwrap(), expected, "{text}");
    }
}

#[test]
fn named_tuples_in_positions_keep_their_fields() {
    let with = |rules: &str| {
        let head = "from collections import namedtuple\nP = namedtuple('P', 'a b')\n";
        options(&format!("{head}def start(n): return P(n, frozenset([P(1, 2)]))\n{rules}"))
    };
    let fields = "def moves(p):\n yield p._replace(b=p.a)\n yield min(p.b).b\n yield P(*p).a";
    assert_eq!(with(fields).unwrap(), "[(3, 3)][2][3]");
    for (rules, mention) in [
        ("def moves(p):\n yield isinstance(p, P)", "does not record"),
        ("def moves(p):\n yield type(p) is tuple", "does not record"),
        ("Q = namedtuple('Q', 'b a')\ndef moves(p):\n yield p.a", "Name(*position)"),
        ("Q = namedtuple('Q', 'b a')\ndef moves(p):\n yield p._replace(a=1)", "Name(*position)"),
    ] {
        assert!(format!("{:?}", with(rules).unwrap_err()).contains(mention), "{rules}");
    }
}

#[test]
fn hooks_take_what_the_user_types() {
    let text = "def valid(n): return n > 0\ndef start(n): return [(n, n - 1), 1]\ndef moves(n, most=9): pass";
    let entered = |raw, typed| game(text, raw).enter(&typed).unwrap().map(|parts| show(&parts));
    assert_eq!(entered(false, Position::Int(3)).unwrap(), "[(3, 2) + (1, 9)]");
    assert_eq!(entered(false, Position::Int(0)), None);
    assert_eq!(entered(true, pair(0, 5)).unwrap(), "[(0, 5)]");
    let lone = game("def moves(rows, k=0): pass", false).enter(&pair(1, 2)).unwrap().unwrap();
    assert_eq!(show(&lone), "[((1, 2), 0)]");
    for hook in ["(a, b): return b, a", "(p): return p[::-1]"] {
        let mut game = game(&format!("def moves(a, b): pass\ndef canonical{hook}"), false);
        assert_eq!(game.canonical(pair(2, 1)).unwrap(), pair(1, 2));
    }
}

#[test]
fn settings_replace_constants() {
    let text = "K = 1 // 0\nA, B = 1, 2\nC = A + K\ndef moves(n):\n yield B, C";
    let set = |settings| options_within(text, settings, Budget::unlimited());
    assert_eq!(set(&[("K", "-5"), ("A", "7"), ("B", "1,'a'")]).unwrap(), "[((1, 'a'), 2)]");
    assert_eq!(settable_names("rules.py", text).unwrap(), ["K", "A", "B", "C"]);
    for bad in [&[("K", "HT")], &[("K", "1+1")], &[("moves", "1")]] {
        assert!(matches!(set(bad), Err(Error::Fault(_))), "{bad:?}");
    }
}

#[test]
fn faults_say_where_and_why() {
    for (text, line, words) in [
        ("def moves(n):\n yield n / 2", 2, "write `//`"),
        ("def f(n):\n yield None\ndef moves(n):\n yield from f(n)", 2, "None"),
        ("def moves(n):\n return n - 1", 2, "write `yield`"),
        ("def moves(n):\n return [1,\n {2}]", 2, "frozenset"),
        ("def moves(n, k=0):\n yield 1, 2, 3", 2, "at the position (3, 0)"),
        ("LIMIT = 1\ndef moves(n):\n yield LIMT", 3, "did you mean `LIMIT`"),
        ("def moves(n):\n yield gcd(n, 2)", 2, "from math import gcd"),
        ("STEPS = map(abs, [1])\ndef moves(n):\n yield from STEPS", 3, "`STEPS`"),
        ("import itertools\ndef moves(n):\n return itertools.chain(n)", 3, "loop over"),
        ("\nimport os\ndef moves(n):\n yield os.getpid()", 2, "`os`"),
        ("class Game: pass\ndef moves(n):\n yield Game()", 3, "--python"),
        ("class Game(list): pass\ndef moves(n):\n yield Game()", 1, "--python"),
        ("def moves(n):\n try: n.x\n except: pass", 2, "--python"),
        ("def moves(n):\n try: n + ''\n except: pass", 2, "--python"),
        ("def moves(n):\n x = yield n", 2, "own"),
        ("def moves(n):\n if n\n  yield 0", 2, "not Python"),
        ("moves = 3", 1, "not a function"),
    ] {
        let Err(Error::Fault(fault)) = options(text) else { panic!("{text}") };
        let place = fault.place.as_ref().unwrap();
        assert_eq!(place.text[..place.span.start].matches('\n').count() + 1, line, "{text}");
        let said = format!("{} {:?} {:?}", fault.message, fault.notes, fault.help);
        assert!(said.contains(words), "{text}: {said}");
    }
}

#[test]
fn deep_source_is_refused() {
    let deep =
        |part: &str, end: &str| format!("x = {}1{}", part.repeat(100_000), end.repeat(100_000));
    let branches = format!("if 0: pass\n{}", "elif 0: pass\n".repeat(5000));
    let chains =
        format!("x = {}1{}", "(".repeat(150), format!("{})", "+1".repeat(5000)).repeat(150));
    for text in [
        deep("(", ")"),
        deep("-", ""),
        deep("", "+1"),
        deep("", "()"),
        deep("lambda a, b: ", ""),
        branches,
        chains,
    ] {
        let Err(Error::Fault(fault)) = options(&text) else { panic!() };
        assert!(fault.message.contains("more than") && fault.place.is_some(), "{}", fault.message);
    }
    assert_eq!(
        options(&format!("def moves(n):\n yield 0{}", "+1".repeat(1500))).unwrap(),
        "[1500]"
    );
}

#[test]
fn deep_recursion_and_deep_data_work() {
    for body in [
        "f = cache(lambda k: k and f(k - 1) + 1)\n yield f(200_000)",
        "f = lambda k: k and sum(f(j) + 1 for j in [k - 1])\n yield f(200_000)",
        "a, b = (reduce(lambda t, _: (t,), range(200_000), ()) for _ in 'ab')\n yield len({a, b}) * 200_000",
    ] {
        let text = format!("from functools import *\ndef moves(n):\n {body}");
        assert_eq!(options(&text).unwrap(), "[200000]", "{body}");
    }
}

#[test]
fn endless_work_meets_a_limit() {
    let limit = |body: &str, budget| {
        let text = format!("from itertools import *\ndef moves(n):\n {body}");
        let Err(Error::Limit(limit)) = options_within(&text, &[], budget) else { panic!("{body}") };
        limit
    };
    for body in [
        "while True: pass",
        "sum(range(10**18))",
        "-1 in count()",
        "t = ()\n for _ in range(99): t = t, t\n hash(t)",
    ] {
        assert_eq!(limit(body, Budget::new(Some(Duration::from_millis(20)), None)), Limit::Time);
        let budget = Budget::unlimited();
        let cut = budget.within(Work::millions(5), || limit(body, budget.clone()));
        assert_eq!(cut, Limit::Work(Work::ZERO));
    }
    for body in
        ["[0] * 10**12", "'ab' * 10**30", "list(range(10**18))", "list(count())", "return moves(n)"]
    {
        assert_eq!(limit(body, Budget::new(None, Some(32 << 20))), Limit::Memory);
    }
    for body in ["10**10**10", "1 << 10**20", "t = ()\n for _ in range(2000): t = (t,)\n yield t"] {
        assert!(matches!(limit(body, Budget::unlimited()), Limit::Reach(_)));
    }
}

#[test]
fn a_call_is_charged_the_same_whatever_came_before() {
    let charges = [0; 3].map(|_| {
        let budget = Budget::unlimited();
        options_within("def moves(n):\n yield sum(k % n for k in range(50))", &[], budget.clone())
            .unwrap();
        budget.spent()
    });
    assert!(charges[0] > Work::ZERO && charges == [charges[0]; 3]);
}

#[test]
fn long_lists_are_packed() {
    let module =
        load("T = [0] * 100_000\nT[5] = 300\nmoves = lambda n: None", &[], &Budget::unlimited())
            .unwrap();
    let Some(Datum::Object(table)) = module.global("T") else { panic!() };
    let Object::Packed(packed) = &module.snapshot().objects[*table] else { panic!() };
    assert!(matches!(&**packed, Packed::U16(items) if items[5] == 300));
}

#[test]
fn only_a_slow_top_level_is_accelerated() {
    let run = |size: u32, accelerator: &grundy_rules::Accelerator| {
        let text = format!("A = sum(range({size}))\nB = A + 1\nmoves = lambda n: None");
        let module =
            Module::load("rules.py", &text, &[], &Budget::unlimited(), Some(accelerator)).unwrap();
        let Some(Datum::Int(b)) = module.global("B") else { panic!() };
        (*b, module.top_level())
    };
    let state = || {
        Some((Snapshot { globals: vec![Some(Datum::Int(41)), None, None], objects: Vec::new() }, 1))
    };
    assert_eq!(run(4, &move |_, _| state()), (7, TopLevel::Interpreted));
    assert_eq!(run(1_000_000, &move |_, _| state()), (42, TopLevel::Accelerated(1)));
    assert_eq!(run(1_000_000, &|_, _| None), (499_999_500_001, TopLevel::Declined));
}

#[test]
fn builtins_can_be_called_with_plain_data() {
    let call =
        |name, args: &[Datum]| call_builtin(name, args, &[], &[], &Budget::unlimited()).unwrap();
    let (padded, _) = call("str.zfill", &[Datum::Str("7".into()), Datum::Int(3)]);
    assert!(matches!(padded, Datum::Str(text) if &*text == "007"));
    let (Datum::Object(list), objects) = call("itertools.repeat", &[Datum::Int(5), Datum::Int(2)])
    else {
        panic!()
    };
    assert!(
        matches!(&objects[list], Object::List(items) if matches!(items[..], [Datum::Int(5), Datum::Int(5)]))
    );
}

#[test]
fn the_example_in_the_manual_is_wythoffs_game() {
    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rules.md"))
            .unwrap();
    let example = manual.split("```").nth(1).unwrap().trim_start_matches("python");
    let text = format!("{example}def start(n): return 1, 1");
    assert_eq!(options(&text).unwrap(), "[(0, 1)][(1, 0)][(0, 0)]");
}
