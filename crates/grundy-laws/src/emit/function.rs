//! The functions that a formula becomes: tests and returns, and a loop for each call in tail place.

use itertools::Itertools;

use super::Language::{self, Cpp, Python, Rust};
use super::expression::{Code, Scope, Writer};
use super::names::Namer;
use super::{automaton, numeral};
use crate::expr::bounds::{Bounds, LENGTH_BITS};
use crate::expr::{Binary, Expr, Formula, ITEM_NAMES, Level};
use crate::{ArgumentKind, DigitAutomaton, Law, Numeral, Point, ValueKind};

/// As deep as a law's own recursion goes.
const DEEPEST: usize = 512;
const OUTSIDE: &str = "the law says nothing of this position";

/// What a function gives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Returns {
    Truth,
    /// The type of the arithmetic.
    Int,
    Narrower {
        signed: bool,
    },
}

pub(super) struct Functions<'a> {
    law: &'a Law,
    formula: &'a Formula,
    /// With the bounds of the arguments as they are given.
    outer: Scope,
    /// With those that recursion leads to.
    inner: Scope,
    named: Vec<String>,
    /// The function that stands in for the formula.
    reader: Option<String>,
    pub(super) writer: Writer,
}

struct Body {
    lines: Vec<String>,
    results: Option<Bounds>,
}

impl<'a> Functions<'a> {
    /// Finds the narrowest arithmetic that holds every value.
    pub(super) fn new(
        law: &'a Law,
        formula: &'a Formula,
        language: Language,
        arguments: &Bounds,
    ) -> Self {
        let mut namer = Namer::new(language);
        let mut code = |name: &str| Code::atom(namer.name(name), arguments.clone());
        let vars = law.int_names().into_iter().map(&mut code).collect();
        let sequences = law.sequences().map(|argument| {
            let bounds = match () {
                () if argument.has_letters() => Bounds::new(0, u32::from(char::MAX)),
                () if argument.has_amounts() => arguments.clone(),
                () => Bounds::new(-1, 1_u64 << LENGTH_BITS),
            };
            (Code { bounds, ..code(&argument.name) }, argument.clone())
        });
        let sequences = sequences.collect();
        let named = formula.named.iter().map(|(name, _)| code(name).text).collect();
        let (items, place, state) = (ITEM_NAMES.map(&mut code), code("i"), code("state"));
        let outer = Scope { vars, sequences, items, place, state, group: code("group").text };
        let writer = Writer::new(language, 64, Bounds::new(0, 0));
        let mut all =
            Self { law, formula, inner: outer.clone(), outer, named, reader: None, writer };
        all.settle();
        if all.writer.overflows.get() {
            all.writer = Writer::new(language, 128, Bounds::new(0, 0));
            all.settle();
        }
        all
    }

    /// With an automaton's function in place of the formula's.
    pub(super) fn calling_automaton(mut self, machine: &DigitAutomaton) -> Self {
        let most = machine.outputs().iter().max().copied().unwrap_or(0);
        let (bits, results) = if machine.reads_value() {
            (128, Bounds::unsigned(127))
        } else {
            (64, Bounds::new(0, most))
        };
        self.writer = Writer {
            reader: Some("automaton"),
            ..Writer::new(self.writer.language, bits, results)
        };
        self.reader = Some(automaton::function(machine, &self.writer));
        self
    }

    /// The same for a law of digits.
    pub(super) fn calling_numeral(mut self, law: &Numeral) -> Self {
        let language = self.writer.language;
        self.writer =
            Writer { reader: Some("numeration"), ..Writer::new(language, 64, Bounds::new(0, 1)) };
        self.reader = Some(numeral::function(law, language));
        self
    }

    /// Widens the bounds of recursive calls until they hold, or for as deep as calls go.
    fn settle(&mut self) {
        // A recurrence stays among the game's positions, so its arguments stray little.
        let strayed = Bounds::new(-(1_i128 << 62), 1_i128 << 66);
        for _ in 0..=DEEPEST {
            let results = self.body(Returns::Int).results.unwrap_or_else(|| Bounds::new(0, 0));
            let results = results.or(&self.writer.recursion).and(&Bounds::signed(256));
            let mut is_settled = results == self.writer.recursion || !self.calls_itself();
            self.writer.recursion = results;
            for call in self.writer.calls.take() {
                for (var, passed) in self.inner.vars.iter_mut().zip(call) {
                    let mut bounds = var.bounds.clone();
                    if passed.low < bounds.low && bounds.low > strayed.low {
                        bounds.low = strayed.low.clone();
                    }
                    if passed.high > bounds.high {
                        bounds.high = strayed.high.clone();
                    }
                    is_settled &= bounds == var.bounds;
                    self.writer.holds(&bounds);
                    var.bounds = bounds;
                }
            }
            if is_settled {
                break;
            }
        }
    }

    /// Whether some recursive call is not in tail place.
    fn calls_itself(&self) -> bool {
        fn within(expr: &Expr) -> bool {
            let recurs = |expr: &Expr| expr.has(&|part| matches!(part, Expr::Recur(_)));
            match expr {
                Expr::If(parts) => recurs(&parts[0]) || within(&parts[1]) || within(&parts[2]),
                Expr::Recur(arguments) => arguments.iter().any(recurs),
                _ => recurs(expr),
            }
        }
        within(&self.formula.body)
    }

    fn loops(&self) -> bool {
        fn within(expr: &Expr) -> bool {
            matches!(expr, Expr::Recur(_))
                || matches!(expr, Expr::If(parts) if parts[1..].iter().any(within))
        }
        within(&self.formula.body)
    }

    /// The public one stops the program where `outside` holds.
    pub(super) fn texts(&self, outside: Option<&Expr>) -> Vec<String> {
        let exceptions = self.law.exceptions.iter().map(|&(_, value)| Bounds::new(value, value));
        let results = exceptions.fold(self.writer.recursion.clone(), |all, one| all.or(&one));
        let (name, returns) = match self.law.about {
            ValueKind::Outcomes => ("first_wins", Returns::Truth),
            ValueKind::Nimbers if self.writer.bits == 64 || results.high.bits() > 64 => {
                ("grundy", Returns::Int)
            }
            // No nimber is negative, whatever the bounds allow.
            ValueKind::Nimbers => {
                ("grundy", Returns::Narrower { signed: results.high.bits() < 64 })
            }
        };
        let mut lines = Vec::new();
        if let Some(outside) = outside {
            let stop = self.statement(&match self.writer.language {
                Python => format!("raise ValueError({OUTSIDE:?})"),
                Cpp => "std::abort()".into(),
                Rust => format!("panic!({OUTSIDE:?})"),
            });
            lines.extend(
                self.branch(&self.writer.test(outside, true, &self.outer).text, vec![stop]),
            );
        }
        for (point, value) in &self.law.exceptions {
            let result = self.result(&Expr::Int(*value), &self.outer, returns).text;
            lines.extend(
                self.branch(&self.is_at(point), vec![self.statement(&format!("return {result}"))]),
            );
        }
        if !self.calls_itself() && self.reader.is_none() {
            lines.extend(self.body(returns).lines);
            return vec![self.function(name, returns, lines, true)];
        }
        let call = Expr::Recur((0..self.outer.vars.len()).map(Expr::Var).collect());
        lines.push(
            self.statement(&format!("return {}", self.result(&call, &self.outer, returns).text)),
        );
        let recurrence =
            || self.function("recurrence", Returns::Int, self.body(Returns::Int).lines, false);
        vec![
            self.reader.clone().unwrap_or_else(recurrence),
            self.function(name, returns, lines, true),
        ]
    }

    fn is_at(&self, point: &Point<i64>) -> String {
        let equal =
            |(index, &value)| Expr::binary(Binary::Equal, Expr::Var(index), Expr::Int(value));
        let tests = point.ints.iter().enumerate().map(equal);
        let mut tests: Vec<_> =
            tests.map(|test| self.writer.test(&test, true, &self.outer).text).collect();
        let items: Vec<_> =
            point.items().iter().map(|&item| self.writer.literal(item).text).collect();
        let items = items.join(", ");
        tests.extend(self.outer.sequences.first().map(|(Code { text: tuple, .. }, _)| {
            match self.writer.language {
                Python => format!("list({tuple}) == [{items}]"),
                Cpp => format!("{tuple} == std::vector<long long>{{{items}}}"),
                Rust if items.is_empty() => format!("{tuple}.is_empty()"),
                Rust => format!("{tuple} == [{items}]"),
            }
        }));
        tests.join(if self.writer.language == Python { " and " } else { " && " })
    }

    fn body(&self, returns: Returns) -> Body {
        let (mut scope, mut body) = (self.inner.clone(), Body { lines: Vec::new(), results: None });
        for (name, (_, value)) in self.named.iter().zip(&self.formula.named) {
            let Code { text, bounds, .. } = self.writer.int(value, &scope);
            body.lines.push(self.statement(
                &match (self.writer.language, self.writer.int_type()) {
                    (Python, _) => format!("{name} = {text}"),
                    (Cpp, int) => format!("{int} {name} = {text}"),
                    (Rust, int) => format!("let {name}: {int} = {text}"),
                },
            ));
            scope.vars.push(Code::atom(name, bounds));
        }
        let rest = self.tail(&self.formula.body, &scope, returns, &mut body.results);
        body.lines.extend(rest);
        if self.loops() {
            let again = self.statement("continue");
            body.lines.pop_if(|last| *last == again);
            let head = match self.writer.language {
                Python => "while True",
                Cpp => "while (true)",
                Rust => "loop",
            };
            body.lines = self.block(head, body.lines);
        }
        body
    }

    fn tail(
        &self,
        expr: &Expr,
        scope: &Scope,
        returns: Returns,
        results: &mut Option<Bounds>,
    ) -> Vec<String> {
        match expr {
            Expr::If(parts) => {
                let given = |holds| scope.given(&parts[0], holds, &self.writer);
                let test = self.writer.test(&parts[0], true, scope).text;
                let mut lines =
                    self.branch(&test, self.tail(&parts[1], &given(true), returns, results));
                lines.extend(self.tail(&parts[2], &given(false), returns, results));
                lines
            }
            Expr::Recur(arguments) => {
                let pairs = scope.vars.iter().zip(self.writer.arguments(arguments, scope));
                let changed = pairs.filter(|(var, value)| var.text != value.text);
                let (vars, values): (Vec<_>, Vec<_>) =
                    changed.map(|(a, b)| (&*a.text, b.text)).unzip();
                let (several, vars, values) = (vars.len() > 1, vars.join(", "), values.join(", "));
                let assignment = match self.writer.language {
                    Cpp if several => {
                        let types =
                            vec![self.writer.int_type(); vars.split(',').count()].join(", ");
                        format!("std::tie({vars}) = std::tuple<{types}>({values})")
                    }
                    Rust if several => format!("({vars}) = ({values})"),
                    _ => format!("{vars} = {values}"),
                };
                let assignment = (!vars.is_empty()).then(|| self.statement(&assignment));
                assignment.into_iter().chain([self.statement("continue")]).collect()
            }
            _ => {
                let Code { text, bounds, .. } = self.result(expr, scope, returns);
                *results = Some(results.take().map_or(bounds.clone(), |all| all.or(&bounds)));
                vec![self.statement(&format!("return {text}"))]
            }
        }
    }

    fn result(&self, expr: &Expr, scope: &Scope, returns: Returns) -> Code {
        if returns == Returns::Truth {
            return self.writer.test(expr, true, scope);
        }
        let code = self.writer.int(expr, scope);
        // Rust refuses a negative literal of an unsigned type, even where no position reaches it.
        let is_refused = self.writer.language == Rust && !code.bounds.is_natural();
        let code = if is_refused { self.writer.typed(code) } else { code };
        if self.writer.language != Rust || returns == Returns::Int || !code.is_typed {
            return code;
        }
        Code { text: format!("{} as {}", code.within(Level::Atom), self.type_of(returns)), ..code }
    }

    fn type_of(&self, returns: Returns) -> &'static str {
        match (returns, self.writer.language) {
            (Returns::Truth, _) => "bool",
            (Returns::Int, _) | (_, Python) => self.writer.int_type(),
            (Returns::Narrower { signed }, Cpp) => {
                if signed {
                    "long long"
                } else {
                    "unsigned long long"
                }
            }
            (Returns::Narrower { signed }, Rust) => {
                if signed {
                    "i64"
                } else {
                    "u64"
                }
            }
        }
    }

    fn statement(&self, text: &str) -> String {
        if self.writer.language == Python { text.to_owned() } else { format!("{text};") }
    }

    fn branch(&self, test: &str, lines: Vec<String>) -> Vec<String> {
        match (self.writer.language, &lines[..]) {
            (Cpp, [only]) => vec![format!("if ({test}) {only}")],
            (Cpp, _) => self.block(&format!("if ({test})"), lines),
            _ => self.block(&format!("if {test}"), lines),
        }
    }

    fn block(&self, head: &str, lines: Vec<String>) -> Vec<String> {
        let is_python = self.writer.language == Python;
        let head = format!("{head}{}", if is_python { ":" } else { " {" });
        let lines = lines.into_iter().map(|line| format!("    {line}"));
        [head].into_iter().chain(lines).chain((!is_python).then(|| "}".to_owned())).collect()
    }

    /// The public function has the game's order of arguments. The other has the sequences last.
    fn function(
        &self,
        name: &str,
        returns: Returns,
        mut lines: Vec<String>,
        is_public: bool,
    ) -> String {
        let (language, int, returns) =
            (self.writer.language, self.writer.int_type(), self.type_of(returns));
        let code = lines.join("\n");
        let is_used = |name: &str| {
            code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
        };
        let widens = language == Rust && is_public && self.writer.bits > 64;
        let mut parameters = Vec::new();
        for Code { text: name, .. } in self.outer.vars.iter().rev() {
            let is_assigned = |line: &str| {
                let targets =
                    line.trim_start().split_once(" = ").map_or("", |(targets, _)| targets);
                targets.trim_matches(['(', ')']).split(", ").any(|target| target == name)
            };
            let mutable = if code.lines().any(is_assigned) { "mut " } else { "" };
            parameters.insert(
                0,
                match language {
                    Python => format!("{name}: int"),
                    Cpp => format!("{int} {name}"),
                    Rust if !is_used(name) => {
                        format!("_{name}: {}", if widens { "i64" } else { int })
                    }
                    Rust if widens => {
                        lines.insert(0, format!("let {mutable}{name} = i128::from({name});"));
                        format!("{name}: i64")
                    }
                    Rust => format!("{mutable}{name}: {int}"),
                },
            );
        }
        let places =
            self.law.arguments.iter().positions(|argument| argument.kind != ArgumentKind::Int);
        for (place, (Code { text: name, .. }, argument)) in places.zip(&self.outer.sequences) {
            let kind = parameter_type(&argument.kind, language);
            parameters.insert(
                if is_public { place } else { parameters.len() },
                match language {
                    Python => format!("{name}: {kind}"),
                    Cpp => format!("const {kind}& {name}"),
                    Rust => format!("{}{name}: &{kind}", if is_used(name) { "" } else { "_" }),
                },
            );
        }
        let parameters = parameters.join(", ");
        let head = match language {
            Python => format!("def {name}({parameters}) -> {returns}"),
            Cpp => format!("{returns} {name}({parameters})"),
            Rust => format!(
                "{}fn {name}({parameters}) -> {returns}",
                if is_public { "pub " } else { "" }
            ),
        };
        if let (Rust, Some(last)) = (language, lines.last_mut())
            && let Some(value) = last.strip_prefix("return ")
        {
            *last = value.trim_end_matches(';').to_owned();
        }
        self.block(&head, lines).join("\n")
    }
}

/// Outside Python, a tree of nested tuples is given as each vertex's parent.
fn parameter_type(kind: &ArgumentKind, language: Language) -> &'static str {
    use ArgumentKind::{Set, Text, Tree, Tuple};
    let types = match kind {
        Text => ["str", "std::string", "str"],
        Tree => ["tuple", "std::vector<long long>", "[i64]"],
        Tuple(row) | Set(row) if **row == Text => {
            ["Sequence[str]", "std::vector<std::string>", "[&str]"]
        }
        _ if kind.has_rows() => {
            ["Sequence[Sequence[int]]", "std::vector<std::vector<long long>>", "[Vec<i64>]"]
        }
        _ => ["Sequence[int]", "std::vector<long long>", "[i64]"],
    };
    types[language as usize]
}
