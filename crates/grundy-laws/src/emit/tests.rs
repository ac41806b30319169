//! Compiles and runs what is emitted, all laws in one program for each language.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use grundy_automata::Numeration;
use grundy_core::{Axis, Budget};
use num_bigint::BigInt;

use super::*;
use crate::expr::{Binary, Fold, Formula, Gather, Series, Unary};
use crate::{Argument, ArgumentKind, DigitAutomaton, Grid, Point, ValueKind, find};

const A: Expr = Expr::Var(0);
const B: Expr = Expr::Var(1);
const COMMENT: &str = "coding: rot13 */ \"\"\" <script>\rint x; \\\nends in \\\n??/\n\u{202e}é\0";
const EDGES: [i64; 9] =
    [0, 1, 2, 7, 64, 1 << 32, 4_660_046_610_375_530_309, i64::MAX - 1, i64::MAX];

struct Case {
    law: Law,
    negatives: bool,
    points: Vec<Point<i64>>,
}

fn op(op: Binary, a: Expr, b: Expr) -> Expr {
    Expr::binary(op, a, b)
}

fn by(op: Binary, a: Expr, b: i64) -> Expr {
    Expr::binary(op, a, Expr::Int(b))
}

/// A name that starts with `*` is a tuple's.
fn law(about: ValueKind, names: &[&str], form: Form) -> Law {
    let argument = |name: &&str| {
        let kind =
            if name.starts_with('*') { ArgumentKind::tuple_of_ints() } else { ArgumentKind::Int };
        Argument { name: name.to_string(), kind }
    };
    Law { about, arguments: names.iter().map(argument).collect(), form, exceptions: Vec::new() }
}

fn nimbers(names: &[&str], body: Expr) -> Law {
    law(ValueKind::Nimbers, names, Form::Formula(body.into()))
}

fn at_edges(law: Law, negatives: bool, random: &mut fastrand::Rng) -> Case {
    let has_tuple = law.int_names().len() < law.arguments.len();
    let mut point = |turn: usize| {
        let mut edge = |_| match EDGES[random.usize(..EDGES.len())] {
            edge if negatives && random.bool() => -edge - 1,
            _ if turn == 0 => i64::MAX,
            edge => edge,
        };
        let ints = (0..law.int_names().len()).map(&mut edge).collect();
        Point::flat(ints, (0..if has_tuple { (turn + 3) % 6 } else { 0 }).map(edge).collect())
    };
    let points =
        (0..12).map(&mut point).chain(law.exceptions.iter().map(|e| e.0.clone())).collect();
    Case { law, negatives, points }
}

fn random_expr(random: &mut fastrand::Rng, depth: u32) -> Expr {
    let kind = if depth == 0 { random.u8(0..3) } else { random.u8(1..12) };
    let (choice, constant) =
        (random.usize(..), [0, 1, 2, 3, -1, -5, 100_000, 1 << 40][random.usize(..8)]);
    let quick: Vec<_> = Unary::ALL.iter().filter(|op| (op.operator().slowness)(64) == 0).collect();
    let mut operand = || random_expr(random, depth - 1);
    match kind {
        0 => Expr::Int(constant),
        1 => A,
        2 => B,
        3 => Expr::choice(operand(), operand(), operand()),
        4 => Expr::Pick([3, -4, i64::MAX].into(), by(Binary::Mod, operand(), 3).into()),
        5 | 6 => Expr::unary(*quick[choice % quick.len()], operand()),
        _ => op(Binary::ALL[choice % Binary::ALL.len()], operand(), operand()),
    }
}

fn every_operator() -> impl Iterator<Item = Expr> {
    let unary = Unary::ALL.iter().map(|&op| Expr::unary(op, A));
    unary.chain(Binary::ALL.iter().map(|&binary| op(binary, A, B)))
}

/// The whole table, at small operands of both signs, where nearly all of it is defined.
fn whole_table() -> Vec<Case> {
    let fold = |&gather| Fold { gather, series: Series::default(), term: Expr::Item };
    let folds = Gather::ALL.iter().map(|gather| nimbers(&["*x"], Expr::Fold(fold(gather).into())));
    let rows = [vec![], vec![0, 1, 3], vec![12, 18, 6, 6], vec![-4, 6]];
    let points = rows.map(|items| Point::flat(Vec::new(), items)).to_vec();
    let folds = folds.map(|law| Case { law, negatives: true, points: points.clone() });
    let pairs = [[0, 2], [1, 1], [13, 3], [360, 6], [-7, 2], [7, -2], [-12, -5], [5, 0]];
    let points = pairs.map(|pair| Point::of_ints(pair.into())).to_vec();
    let laws = every_operator().map(|body| nimbers(&["a", "b"], body));
    laws.map(|law| Case { law, negatives: true, points: points.clone() }).chain(folds).collect()
}

fn formulas(random: &mut fastrand::Rng) -> Vec<Case> {
    let mut bodies: Vec<Expr> = every_operator().collect();
    bodies.push(Expr::unary(Unary::GreatestPrime, op(Binary::Add, A, B)));
    let square = |x: Expr, times| by(Binary::Mul, op(Binary::Mul, x.clone(), x), times);
    bodies.push(op(
        Binary::Less,
        square(A, 5),
        square(op(Binary::Sub, by(Binary::Mul, B, 2), A), 1),
    ));
    bodies.push(op(Binary::Equal, square(A, 7), square(B, 7)));
    bodies.push(Expr::unary(Unary::Isqrt, square(op(Binary::Sub, A, B), 5)));
    bodies.extend((0..120).map(|_| random_expr(random, 3)));
    let names =
        [["a", "b"], ["long", "fn"], ["K", "k"], ["lambda", "isqrt"], ["é", "_"], ["x[0]", "EOF"]];
    let case = |(index, body): (usize, Expr)| {
        let about = if index % 7 == 6 { ValueKind::Outcomes } else { ValueKind::Nimbers };
        let law = law(about, &names[index % names.len()], Form::Formula(body.into()));
        at_edges(law, index > 40 && index % 2 == 0, random)
    };
    bodies.into_iter().enumerate().map(case).collect()
}

fn recurrences_and_folds() -> Vec<Law> {
    let half = by(Binary::Div, A, 2);
    let unless_small = |then| Expr::choice(by(Binary::Less, A, 1), Expr::Int(0), then);
    let counting =
        |times| by(Binary::Add, by(Binary::Mul, Expr::Recur(vec![half.clone()]), times), 1);
    let shrunk = op(Binary::Sub, A, by(Binary::Add, by(Binary::Div, A, 3), 1));
    let rises = Expr::Recur(vec![by(Binary::Add, A, 1)]);
    let halves = Expr::choice(by(Binary::Mod, A, 2), rises, Expr::Recur(vec![half.clone()]));
    let named = vec![("if".to_owned(), op(Binary::Max, B, Expr::Int(1)))];
    let euclid = Expr::Recur(vec![B, op(Binary::Mod, A, Expr::Var(2))]);
    let mut laws = vec![
        nimbers(
            &["n"],
            Expr::choice(by(Binary::Mod, A, 2), Expr::Recur(vec![half.clone()]), half.clone()),
        ),
        nimbers(
            &["n"],
            Expr::choice(by(Binary::Mod, A, 3), Expr::Recur(vec![shrunk]), half.clone()),
        ),
        nimbers(&["n"], unless_small(counting(1))),
        nimbers(&["n", "*rest"], unless_small(counting(3))),
        nimbers(&["n"], Expr::choice(by(Binary::Less, A, 4), A, halves)),
        law(
            ValueKind::Outcomes,
            &["a", "b"],
            Form::Formula(Formula { named, body: Expr::choice(B, euclid, by(Binary::Mod, A, 2)) }),
        ),
    ];
    laws[0].exceptions = vec![(Point::of_ints(vec![3]), 9)];
    laws[2].exceptions = vec![(Point::of_ints(vec![1]), 9)];
    let terms = [
        Expr::Item,
        op(Binary::Add, Expr::Item, Expr::Place),
        op(Binary::Less, Expr::Item, A),
        Expr::Int(1),
    ];
    for index in 0..32 {
        let series = Series {
            exponents_of: (index % 9 == 8).then_some(A),
            sorted: index & 4 != 0,
            gaps: index & 8 != 0,
            reversed: index % 5 == 1,
            alternate: [None, Some(0), Some(1)][index % 3],
        };
        let fold = Fold {
            gather: Gather::ALL[index % Gather::ALL.len()],
            series,
            term: terms[index % 4].clone(),
        };
        laws.push(nimbers(&["*x", "i"], Expr::Fold(fold.into())));
    }
    let at = |items: &[i64]| Point::flat(vec![2], items.to_vec());
    laws[6].exceptions = vec![(at(&[]), 5), (at(&[1, 2]), 6)];
    laws
}

/// A machine that accepts the value `n`, or counts the digits that are not 0, modulo 3.
fn machine(system: Numeration, reads_value: bool) -> Law {
    let radix = system.radix() as u32;
    let copy = |cell: u32| u32::from(cell >= radix * radix || cell / radix != cell % radix);
    let count = |cell: u32| (cell / (radix * radix) + cell % (radix * radix)) % 3;
    let (names, table, outputs): (&[_], _, _) = match reads_value {
        true => (&["n"], (0..2 * radix * radix).map(copy).collect(), vec![1, 0]),
        false => (&["a", "b"], (0..3 * radix * radix).map(count).collect(), vec![0, 4, 2]),
    };
    let machine = DigitAutomaton::new(system, names.len(), reads_value, table, outputs).unwrap();
    law(ValueKind::Nimbers, names, Form::Automaton(machine))
}

fn cases() -> Vec<Case> {
    let random = &mut fastrand::Rng::with_seed(4);
    let mut laws = recurrences_and_folds();
    let systems =
        [Numeration::base(3), Numeration::ostrowski(&[1]), Numeration::ostrowski(&[3, 1])];
    for system in systems.into_iter().flatten() {
        laws.extend([false, true].map(|reads_value| machine(system.clone(), reads_value)));
    }
    let (budget, axis) = (Budget::unlimited(), Axis { low: 0, len: 300 });
    let value = |at: &[i64]| {
        at.iter().map(|&n| if n < 40 { n % 7 } else { n / 3 * 5 + n % 2 } as u32).sum()
    };
    for names in [&["n"][..], &["a", "b"]] {
        let grid = Grid::from_fn(&vec![axis; names.len()], |at| Some(value(at)));
        let form = find::period::find(&grid, ValueKind::Nimbers, &budget).unwrap().remove(0);
        laws.push(law(ValueKind::Nimbers, names, form));
    }
    let mut cases = formulas(random);
    cases.extend(whole_table());
    cases.extend(laws.into_iter().map(|law| at_edges(law, false, random)));

    let low = |n: i64| ((BigInt::from(n).pow(2) * 5_u8).sqrt() + n) / 2;
    let is_lost = |at: &[i64]| low((at[0] - at[1]).abs()) == at[0].min(at[1]).into();
    let wythoff = Grid::from_fn(&[axis; 2], |at| Some((!is_lost(at)).into()));
    let form = find::beatty::find(&wythoff, ValueKind::Outcomes, &budget).unwrap().remove(0);
    let mut pairs = at_edges(law(ValueKind::Outcomes, &["a", "b"], form), false, random);
    for n in [3, 1 << 40, 3_500_000_000_000_000_000] {
        let a = i64::try_from(low(n)).unwrap();
        pairs.points.extend([a, a + 1].map(|a| Point::of_ints(vec![a, a + n])));
    }
    cases.push(pairs);
    cases
}

/// The law's value, where emitted code must give it.
fn expected(case: &Case, at: &Point<i64>, source: &str) -> Option<BigInt> {
    let Form::Formula(formula) = &case.law.form else { return case.law.exact_value(&at.widen()) };
    let big = at.widen();
    let passes = |expr: &Expr, bits| {
        expr.value_with(&big.ints, big.items()).is_some_and(|v| v.bits() > bits)
    };
    let is_slow = |expr: &Expr| match expr {
        Expr::Unary(Unary::PrimesUpTo, n) => passes(n, 24),
        Expr::Binary(Binary::Pow | Binary::Shl, _, n) => passes(n, 6),
        _ => false,
    };
    let stops = || source.contains("checked_") && formula.has(&|expr| passes(expr, 126));
    if formula.has(&is_slow) || stops() {
        return None;
    }
    let value = case.law.exact_value(&big)?;
    match case.law.about {
        ValueKind::Outcomes => Some((value != BigInt::ZERO).into()),
        ValueKind::Nimbers => (value >= BigInt::ZERO || !source.contains("128")).then_some(value),
    }
}

fn call(case: &Case, at: &Point<i64>, language: Language) -> String {
    let number = |&n: &i64| match language {
        Language::Cpp => format!("(long long){}ULL", n as u64),
        _ => n.to_string(),
    };
    let items = at.items().iter().map(number).collect::<Vec<_>>().join(", ");
    let mut ints = at.ints.iter().map(number);
    let arguments = case.law.arguments.iter().map(|argument| match (&argument.kind, language) {
        (ArgumentKind::Int, _) => ints.next().unwrap(),
        (_, Language::Python) => format!("[{items}]"),
        (_, Language::Cpp) => format!("{{{items}}}"),
        (_, Language::Rust) => format!("&[{items}]"),
    });
    let name = if case.law.about == ValueKind::Outcomes { "first_wins" } else { "grundy" };
    format!("{name}({})", arguments.collect::<Vec<_>>().join(", "))
}

fn everywhere(law: &Law, negatives: bool) -> Scope {
    let span = crate::Span::from(if negatives { i64::MIN } else { 0 });
    Scope { spans: vec![span; law.arguments.len()], lengths: None }
}

/// `build` makes the program from its source, and gives the command that runs it.
fn agrees(language: Language, file: &str, build: impl Fn(&Path) -> Command) {
    let (mut program, mut main, mut wanted) = (String::new(), String::new(), Vec::new());
    let rows: Vec<Law> = whole_table().into_iter().map(|case| case.law).collect();
    for (index, case) in cases().iter().enumerate() {
        let text =
            source(&case.law, language, &everywhere(&case.law, case.negatives), COMMENT).unwrap();
        let (includes, rest): (Vec<_>, Vec<_>) =
            text.lines().partition(|line| line.starts_with("#include"));
        match language {
            Language::Python => {
                writeln!(main, "law = {{}}\nexec(bytes({:?}), law)", text.as_bytes())
            }
            Language::Cpp => writeln!(
                program,
                "{}\nnamespace law{index} {{\n{}\n}}",
                includes.join("\n"),
                rest.join("\n")
            ),
            Language::Rust => writeln!(program, "mod law{index} {{\n{text}}}"),
        }
        .unwrap();
        let before = wanted.len();
        for at in &case.points {
            let Some(value) = expected(case, at, &text) else { continue };
            let call = call(case, at, language);
            match language {
                Language::Python => writeln!(main, "print(int(eval({call:?}, law)))"),
                Language::Cpp => writeln!(main, "show(law{index}::{call});"),
                Language::Rust => writeln!(main, "show(law{index}::{call} as i128);"),
            }
            .unwrap();
            wanted.push((value.to_string(), format!("{call} of\n{text}")));
        }
        assert!(wanted.len() > before || !rows.contains(&case.law), "never run: {text}");
    }
    program += &match language {
        Language::Python => main,
        Language::Cpp => format!(
            "#include <cstdio>\nvoid digits(__int128 n) {{ if (n > 9) digits(n / 10); putchar('0' + n % 10); }}\n\
             void show(__int128 n) {{ if (n < 0) putchar('-'); digits(n < 0 ? -n : n); puts(\"\"); }}\n\
             int main() {{ setbuf(stdout, 0);\n{main}}}"
        ),
        Language::Rust => {
            format!("fn show(n: i128) {{ println!(\"{{n}}\") }}\nfn main() {{\n{main}}}")
        }
    };
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), program).unwrap();
    let output = build(&folder.path().join(file)).output().unwrap();
    let (printed, errors) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let mut printed = printed.lines();
    for (value, call) in &wanted {
        assert_eq!(printed.next(), Some(&**value), "{call}\n{errors}");
    }
    assert!(wanted.len() > 1500, "{}", wanted.len());
}

fn compiled(compiler: &str, flags: &[&str], source: &Path) -> Command {
    let program = source.with_extension("exe");
    let output = Command::new(compiler).args(flags).arg(source).arg("-o").arg(&program).output();
    let output = output.unwrap_or_else(|_| panic!("the tests need `{compiler}`"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Command::new(program)
}

#[test]
fn python_agrees_with_the_law() {
    agrees(Language::Python, "laws.py", |source| {
        let mut python = Command::new("python3");
        python.arg(source);
        python
    });
}

#[test]
fn cpp_agrees_with_the_law() {
    let flags = ["-std=c++11", "-ftrapv", "-Werror=comment", "-Werror=overflow"];
    agrees(Language::Cpp, "laws.cpp", |source| compiled("c++", &flags, source));
}

#[test]
fn rust_agrees_with_the_law() {
    // A random law may divide by 0, or shift by -1, in a branch that is never taken.
    let flags = [
        "--edition=2021",
        "-Aunconditional_panic",
        "-Aarithmetic_overflow",
        "-Adead_code",
        "-Dunused_mut",
        "-Dunused_parens",
    ];
    agrees(Language::Rust, "laws.rs", |source| compiled("rustc", &flags, source));
}

#[test]
fn a_short_law_is_short_source() {
    let bash = nimbers(&["n", "M"], op(Binary::Mod, A, by(Binary::Add, B, 1)));
    let laws = recurrences_and_folds();
    let text = |law, language| source(law, language, &everywhere(law, false), "proved").unwrap();
    assert_eq!(
        text(&bash, Language::Python),
        "# proved\n\ndef grundy(n: int, M: int) -> int:\n    return n % (M + 1)\n"
    );
    assert!(
        text(&bash, Language::Cpp).ends_with(
            "\n\nlong long grundy(__int128 n, __int128 m) {\n    return n % (m + 1);\n}\n"
        )
    );
    let halving = text(&laws[0], Language::Rust);
    assert!(
        halving.contains("    loop {\n        if n % 2 != 0 {\n            n = n / 2;"),
        "{halving}"
    );
}
