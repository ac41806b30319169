//! Compiles and runs what is emitted, all laws in one program for each language.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use grundy_automata::Numeration;
use grundy_core::{Axis, Budget, Position, Rng};
use grundy_model::Value;
use num_bigint::BigInt;

use super::*;
use crate::expr::{Binary, Each, Fold, Formula, Gather, Step, Unary};
use crate::law::numeral::Pattern;
use crate::law::numeral::places::Places;
use crate::{Argument, ArgumentKind, DigitAutomaton, Grid, Numeral, Point, ValueKind, find};

const A: Expr = Expr::Var(0);
const B: Expr = Expr::Var(1);
const X: Expr = Expr::Item(0);
const Y: Expr = Expr::Item(1);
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
        Argument::new(*name, kind)
    };
    Law { about, arguments: names.iter().map(argument).collect(), form, exceptions: Vec::new() }
}

fn nimbers(names: &[&str], body: Expr) -> Law {
    law(ValueKind::Nimbers, names, Form::Formula(body.into()))
}

fn at_edges(law: Law, negatives: bool, random: &mut Rng) -> Case {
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

fn random_expr(random: &mut Rng, depth: u32) -> Expr {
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
    let folds = Gather::ALL.iter().map(|&gather| nimbers(&["*x"], Seq::entries(0).reduce(gather)));
    let rows = [vec![], vec![0, 1, 3], vec![12, 18, 6, 6], vec![-4, 6]];
    let points = rows.map(|items| Point::flat(Vec::new(), items)).to_vec();
    let folds = folds.map(|law| Case { law, negatives: true, points: points.clone() });
    let pairs = [[0, 2], [1, 1], [13, 3], [360, 6], [-7, 2], [7, -2], [-12, -5], [5, 0]];
    let points = pairs.map(|pair| Point::of_ints(pair.into())).to_vec();
    let laws = every_operator().map(|body| nimbers(&["a", "b"], body));
    laws.map(|law| Case { law, negatives: true, points: points.clone() }).chain(folds).collect()
}

fn formulas(random: &mut Rng) -> Vec<Case> {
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
    let terms = [X, op(Binary::Add, X, Expr::Place), op(Binary::Less, X, A), Expr::Int(1)];
    for index in 0..32 {
        let source = if index % 9 == 8 { Seq::Exponents(A.into()) } else { Seq::entries(0) };
        let steps = [(index & 4 != 0).then_some(Step::Sorted), Some(Step::ALL[index % 17])];
        let list =
            steps.into_iter().flatten().fold(source, Seq::then).each(terms[index % 4].clone());
        laws.push(nimbers(&["*x", "i"], list.reduce(Gather::ALL[index % Gather::ALL.len()])));
    }
    let at = |items: &[i64]| Point::flat(vec![2], items.to_vec());
    laws[6].exceptions = vec![(at(&[]), 5), (at(&[1, 2]), 6)];
    laws
}

/// A number that changes with each member of a list, and with its place.
fn digest(list: Seq) -> Expr {
    let weighted = op(Binary::Mul, by(Binary::Add, X, 2), by(Binary::Add, Expr::Place, 3));
    list.each(weighted).reduce(Gather::Sum)
}

/// Every step, view and kind of fold, on random points of each shape.
fn shaped(random: &mut Rng) -> Vec<Case> {
    let ints = |ints: &[i64]| Position::tuple(ints.iter().map(|&int| Position::Int(int)));
    let rows = |rows: &[&[i64]]| Position::tuple(rows.iter().map(|row| ints(row)));
    let text = |text: &str| Position::Str(text.into());
    let each = |over, term, test| Seq::Each(Each { over, term, test }.into());
    let (own, view) = (Seq::entries(0), |view| Seq::Argument(0, view));
    let is = |letter| op(Binary::Equal, X, Expr::Letter(letter));
    let tree = Seq::Rooted(own.clone().into(), A.into());
    let from_leaves = |parents: &Seq, labels, gather, term| {
        Fold::FromLeaves { parents: parents.clone(), labels, gather, term }.into()
    };
    let least = own.clone().reduce(Gather::Min);
    let three = vec![own.clone(), view(View::Rows), view(View::Columns)];
    let games: Vec<(Vec<Position>, Vec<Expr>)> = vec![
        (
            vec![ints(&[5, 1, 7])],
            Step::ALL[..17]
                .iter()
                .map(|&step| digest(own.clone().then(step)))
                .chain([
                    Fold::Carry(
                        own.clone(),
                        op(Binary::Sub, X, op(Binary::AtMost, X, Expr::State)),
                    )
                    .into(),
                    Fold::Carry(own.clone(), op(Binary::Add, X, by(Binary::Mul, Expr::State, 3)))
                        .into(),
                    digest(each(
                        vec![own.clone()],
                        op(Binary::Div, Expr::Int(9), X),
                        Some(op(Binary::Less, least, X)),
                    )),
                ])
                .collect(),
        ),
        (
            vec![text("a'?b")],
            vec![
                digest(own.clone().each(op(Binary::Or, is('\''), is('?')))),
                digest(own.clone().then(Step::RunLengths)),
                op(
                    Binary::Equal,
                    own.clone().reduce(Gather::First),
                    own.clone().then(Step::Sorted).reduce(Gather::Last),
                ),
            ],
        ),
        (vec![text("2907")], vec![digest(own.clone().then(Step::Digits))]),
        (
            vec![Position::tuple([text("#.."), text(".#.")])],
            vec![digest(each(three.clone(), op(Binary::Sub, Y, Expr::Item(2)), Some(is('#'))))],
        ),
        (
            vec![rows(&[&[1, 2], &[3]])],
            vec![
                digest(view(View::Lengths)),
                digest(Seq::Groups(
                    Gather::Xor,
                    [each(three[1..].to_vec(), op(Binary::Add, X, Y), None), own.clone()].into(),
                )),
            ],
        ),
        (vec![Position::set([ints(&[7, 2]), ints(&[3, 3])])], vec![digest(view(View::Field(1)))]),
        (
            vec![rows(&[&[1, 2], &[3, 1]]), ints(&[4, 4, 9]), Position::Int(2)],
            Step::ALL[19..]
                .iter()
                .map(|&step| digest(tree.clone().then(step)))
                .chain([Seq::entries(1).at(by(Binary::Sub, A, 1))])
                .chain([from_leaves(
                    &tree,
                    Some(Seq::entries(1)),
                    Gather::Sum,
                    op(Binary::Add, Expr::State, op(Binary::Less, X, Y)),
                )])
                .collect(),
        ),
        (
            vec![ints(&[0, 0, 1])],
            vec![digest(own.clone().then(Step::UnderRoot).then(Step::Depths))],
        ),
        (
            vec![Position::tuple([rows(&[&[], &[]]), ints(&[])])],
            vec![from_leaves(
                &view(View::Parents),
                None,
                Gather::Xor,
                by(Binary::Add, Expr::State, 1),
            )],
        ),
    ];
    let mut cases = Vec::new();
    for (samples, bodies) in games {
        let arguments =
            Argument::readings(&["x", "state", "at"].map(String::from), &samples, &[]).remove(0);
        for body in bodies {
            let law = Law { arguments: arguments.clone(), ..nimbers(&[], body) };
            let draw = |size| {
                Argument::draw(&arguments, size, &mut random.fork(), &mut |_| random.i64(0..4))
            };
            let points: Vec<_> = (1..10).map(draw).collect();
            assert!(points.iter().all(|at| law.value(at).is_some()), "{}", law.text());
            cases.push(Case { law, negatives: false, points });
        }
    }
    cases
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
    let random = &mut Rng::with_seed(4);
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
    cases.extend(shaped(random));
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
    cases.extend(numerals(random));
    cases
}

/// At the edges, and at and beside runs of places, which are often P-positions.
fn numerals(random: &mut Rng) -> Vec<Case> {
    let least = Pattern::Least { heap: 1, limit: 0, times: [5, 2], plus: -1, needs_limit: true };
    let case = |(names, first, factors, offset, pattern): (&[&str], &[i64], &[i64], _, _)| {
        let places = Places::new(first.to_vec(), factors.to_vec()).unwrap();
        let runs = places.small().windows(names.len()).rev().step_by(5).take(6);
        let points = runs.flat_map(|run| {
            [0, 1]
                .map(|more| Point::of_ints(run.iter().map(|place| place - offset + more).collect()))
        });
        let points: Vec<_> = points.collect();
        let form = Form::Numeral(Numeral { places, offset, pattern });
        let mut case = at_edges(law(ValueKind::Outcomes, names, form), offset < 0, random);
        case.points.extend(points);
        case
    };
    [
        (&["a", "b"][..], &[1, 4][..], &[3, 2][..], 0, Pattern::Shifts),
        (&["a", "numeration", "c"], &[1, 2, 4], &[1, 1, 1], -1, Pattern::Shifts),
        (&["last", "n"], &[1, 2, 3, 4, 6], &[1, 0, 0, 1], 1, least),
        (&["n"], &[1, 3], &[3, -1], 1, Pattern::place(0, 1)),
    ]
    .map(case)
    .into()
}

/// The law's value, where emitted code must give it.
fn expected(case: &Case, at: &Point<i64>, source: &str) -> Option<BigInt> {
    let Form::Formula(formula) = &case.law.form else { return case.law.exact_value(&at.widen()) };
    let big = at.widen();
    let passes = |expr: &Expr, bits| {
        expr.value_with(&big.ints, big.sequences()).is_some_and(|v| v.bits() > bits)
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

fn written(value: Value<i64>, kind: &ArgumentKind, language: Language) -> String {
    let (entry, entries) = match (kind, value) {
        (_, Value::Int(n)) if language == Language::Cpp => {
            return format!("(long long){}ULL", n as u64);
        }
        (_, Value::Int(n)) => return n.to_string(),
        (ArgumentKind::Text, text) => {
            let text: String = text.numbers().map(|&letter| char::from(letter as u8)).collect();
            return if language == Language::Cpp {
                format!("std::string({text:?})").replace('?', "\\?")
            } else {
                format!("{text:?}")
            };
        }
        (ArgumentKind::Tree, tree) if language != Language::Python => {
            let parents =
                Seq::Argument(0, View::Parents).members(&Point::of_values([tree])).unwrap();
            (&ArgumentKind::Int, parents.into_iter().map(Value::Int).collect())
        }
        (ArgumentKind::Tuple(entry) | ArgumentKind::Set(entry), value) => {
            (&**entry, value.into_entries().unwrap())
        }
        (_, value) => (kind, value.into_entries().unwrap()),
    };
    let mut entries: Vec<_> =
        entries.into_iter().map(|value| written(value, entry, language)).collect();
    if matches!(kind, ArgumentKind::Set(_)) {
        entries.reverse();
    }
    match language {
        Language::Python => format!("[{}]", entries.join(", ")),
        Language::Cpp => format!("{{{}}}", entries.join(", ")),
        Language::Rust => format!("vec![{}]", entries.join(", ")),
    }
}

fn call(case: &Case, at: &Point<i64>, language: Language) -> String {
    let arguments =
        at.values(&case.law.arguments).zip(&case.law.arguments).map(|(value, argument)| {
            let text = written(value, &argument.kind, language);
            if text.starts_with("vec!") { format!("&{text}") } else { text }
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
