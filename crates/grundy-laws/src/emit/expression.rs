//! An expression in the target language, with arithmetic that cannot wrap.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::Language::{self, Cpp, Python, Rust};
use crate::Argument;
use crate::expr::bounds::Bounds;
use crate::expr::{Binary, Each, Expr, Level, Notation, Operator, Unary, letter_text};

#[derive(Clone)]
pub(super) struct Code {
    pub(super) text: String,
    pub(super) level: Level,
    pub(super) bounds: Bounds,
    /// False for literals and what is made of them alone, which compilers take for 32 bits.
    pub(super) is_typed: bool,
}

/// The variables, each as its own code.
#[derive(Clone)]
pub(super) struct Scope {
    pub(super) vars: Vec<Code>,
    /// Each with the bounds of its entries.
    pub(super) sequences: Vec<(Code, Argument)>,
    pub(super) items: [Code; Each::MOST_LISTS],
    pub(super) place: Code,
    pub(super) state: Code,
    /// A list of the children of a vertex, or of the members of a group.
    pub(super) group: String,
}

pub(super) struct Writer {
    pub(super) language: Language,
    /// Of the arithmetic in C++ and Rust: 64 or 128.
    pub(super) bits: u64,
    /// What a recursive call gives.
    pub(super) recursion: Bounds,
    /// The function that is called in place of itself.
    pub(super) reader: Option<&'static str>,
    /// Some value did not fit `bits`.
    pub(super) overflows: Cell<bool>,
    /// The arguments of each recursive call.
    pub(super) calls: RefCell<Vec<Vec<Bounds>>>,
    pub(super) tables: RefCell<Vec<Arc<[i64]>>>,
}

impl Code {
    pub(super) fn atom(text: impl Into<String>, bounds: Bounds) -> Self {
        Self { text: text.into(), level: Level::Atom, bounds, is_typed: true }
    }

    pub(super) fn call(name: &str, arguments: &[&Code], bounds: Bounds) -> Self {
        let arguments: Vec<&str> = arguments.iter().map(|argument| &*argument.text).collect();
        Self::atom(format!("{name}({})", arguments.join(", ")), bounds)
    }

    pub(super) fn truth(text: String, level: Level) -> Self {
        Self { text, level, bounds: Bounds::new(0, 1), is_typed: false }
    }

    pub(super) fn within(&self, least: Level) -> String {
        if self.level < least { format!("({})", self.text) } else { self.text.clone() }
    }
}

pub(super) fn table_name(index: usize) -> String {
    if index == 0 { "TABLE".to_owned() } else { format!("TABLE_{}", index + 1) }
}

impl Scope {
    /// With what `test` shows of the variables, where it `holds` or not.
    pub(super) fn given(&self, test: &Expr, holds: bool, writer: &Writer) -> Self {
        let mut scope = self.clone();
        let Expr::Binary(op @ (Binary::Less | Binary::AtMost), a, b) = test else { return scope };
        let (less, more) = if holds { (a, b) } else { (b, a) };
        let gap = i32::from(holds == (*op == Binary::Less));
        let [below, above] = [less, more].map(|side| writer.int(side, self).bounds);
        if let Expr::Var(index) = **less {
            let high = (&above.high - gap).clamp(below.low.clone(), below.high.clone());
            scope.vars[index].bounds.high = high;
        }
        if let Expr::Var(index) = **more {
            scope.vars[index].bounds.low = (&below.low + gap).clamp(above.low, above.high);
        }
        scope
    }
}

impl Writer {
    pub(super) fn new(language: Language, bits: u64, recursion: Bounds) -> Self {
        let (overflows, calls, tables) = Default::default();
        Self { language, bits, recursion, reader: None, overflows, calls, tables }
    }

    pub(super) fn int_type(&self) -> &'static str {
        match (self.language, self.bits) {
            (Python, _) => "int",
            (Cpp, 64) => "long long",
            (Cpp, _) => "__int128",
            (Rust, 64) => "i64",
            (Rust, _) => "i128",
        }
    }

    /// Whether the arithmetic holds such values.
    pub(super) fn holds(&self, bounds: &Bounds) -> bool {
        let holds = self.language == Python || bounds.fits(self.bits);
        self.overflows.set(self.overflows.get() || !holds);
        holds
    }

    /// A call that stops the program rather than pass the type.
    pub(super) fn checked(&self, name: &str, arguments: &[&Code], bounds: &Bounds) -> Code {
        Code::call(name, arguments, bounds.and(&Bounds::signed(self.bits)))
    }

    /// The operator's symbol or function.
    pub(super) fn spelled(&self, operator: &Operator) -> String {
        self.language.spelling(operator).name.replace("INT", self.int_type())
    }

    /// The code of one of the operator's operands.
    pub(super) fn operand(&self, operator: &Operator, expr: &Expr, scope: &Scope) -> Code {
        if operator.takes_words { self.word(expr, scope) } else { self.int(expr, scope) }
    }

    /// Whether `expr` is not 0; or is, unless `holds`.
    pub(super) fn test(&self, expr: &Expr, holds: bool, scope: &Scope) -> Code {
        match expr {
            Expr::Int(value) => {
                let word = ((*value != 0) == holds).to_string();
                let word = if self.language == Python {
                    word[..1].to_uppercase() + &word[1..]
                } else {
                    word
                };
                Code::truth(word, Level::Atom)
            }
            Expr::Unary(Unary::Not, operand) => self.test(operand, !holds, scope),
            Expr::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                let is_both = (*op == Binary::And) == holds;
                let word = self.spelled(if is_both { Binary::And } else { Binary::Or }.operator());
                let [a, b] = [a, b].map(|side| {
                    let chains = matches!(**side, Expr::Binary(inner, ..) if inner == *op);
                    self.test(side, holds, scope).within(if chains {
                        Level::Or
                    } else {
                        Level::Comparison
                    })
                });
                Code::truth(format!("{a} {word} {b}"), Level::Or)
            }
            Expr::Binary(op, a, b) if let Notation::Comparison(others) = op.operator().notation => {
                let [negated, exchanged, both] = others;
                let symbols = if holds { [op.name(), exchanged] } else { [negated, both] };
                self.comparison(symbols, a, b, scope)
            }
            Expr::Fold(fold) if expr.is_truth() => {
                let call = self.fold(fold, scope);
                match (self.language, holds) {
                    (Python, true) => call,
                    (Python, false) => Code::truth(format!("not {}", call.text), Level::Comparison),
                    _ => Code::truth(
                        format!("{} {} 0", call.text, if holds { "!=" } else { "==" }),
                        Level::Comparison,
                    ),
                }
            }
            _ if let Some(operator) = expr.operator().filter(|_| expr.is_truth()) => {
                let operands = expr.operands().into_iter();
                let codes: Vec<Code> = operands.map(|a| self.operand(operator, a, scope)).collect();
                let codes: Vec<&Code> = codes.iter().collect();
                let call = Code::call(&self.spelled(operator), &codes, Bounds::new(0, 1));
                let not = self.spelled(Unary::Not.operator());
                match (holds, self.language) {
                    (true, _) => call,
                    (false, Python) => {
                        Code::truth(format!("{not} {}", call.text), Level::Comparison)
                    }
                    (false, _) => Code::truth(not + &call.text, Level::Sign),
                }
            }
            _ => self.comparison([if holds { "!=" } else { "==" }; 2], expr, &Expr::Int(0), scope),
        }
    }

    /// The second symbol is for the sides exchanged, which puts a constant last.
    fn comparison(&self, symbols: [&str; 2], a: &Expr, b: &Expr, scope: &Scope) -> Code {
        let exchanged = matches!(a, Expr::Int(_));
        let (a, b) = if exchanged { (b, a) } else { (a, b) };
        let symbol = symbols[usize::from(exchanged)];
        let difference = Expr::binary(Binary::Sub, a.clone(), b.clone());
        let text = if [a, b].iter().any(|side| self.wide(side, scope).is_some())
            && let Some(wide) = self.wide(if *b == Expr::Int(0) { a } else { &difference }, scope)
        {
            format!("wide_sign({}) {symbol} 0", wide.text)
        } else {
            let (a, b) = self.operands(a, b, scope);
            format!("{} {symbol} {}", a.within(Level::Sum), b.within(Level::Sum))
        };
        Code::truth(text, Level::Comparison)
    }

    pub(super) fn int(&self, expr: &Expr, scope: &Scope) -> Code {
        match expr {
            _ if expr.is_truth() => {
                let test = self.test(expr, true, scope);
                match self.language {
                    Python => Code::call("int", &[&test], Bounds::new(0, 1)),
                    Cpp => self.typed(test),
                    Rust => Code::call(
                        &format!("{}::from", self.int_type()),
                        &[&test],
                        Bounds::new(0, 1),
                    ),
                }
            }
            Expr::Int(value) => self.literal(*value),
            Expr::Var(index) => scope.vars[*index].clone(),
            Expr::Letter(letter) => {
                let code = self.literal(u32::from(*letter).into());
                let is_plain = letter.is_ascii_graphic() && *letter != '?';
                match self.language {
                    Python => Code { text: letter_text(*letter), ..code },
                    Cpp if is_plain => Code { text: letter_text(*letter), ..code },
                    Rust if is_plain => Code::atom(
                        format!("{}::from(b{})", self.int_type(), letter_text(*letter)),
                        code.bounds,
                    ),
                    _ => code,
                }
            }
            Expr::Item(index) => scope.items[usize::from(*index)].clone(),
            Expr::State => scope.state.clone(),
            Expr::Place => scope.place.clone(),
            Expr::Unary(op, operand) => self.unary(*op, operand, scope),
            Expr::Binary(op, a, b) => self.binary(*op, a, b, scope),
            Expr::If(parts) => {
                let test = self.test(&parts[0], true, scope);
                let [a, b] =
                    [1, 2].map(|i| self.int(&parts[i], &scope.given(&parts[0], i == 1, self)));
                let (then, otherwise) = (a.within(Level::Or), &b.text);
                let text = match self.language {
                    Python => format!("{then} if {} else {otherwise}", test.text),
                    Cpp => format!("{} ? {then} : {otherwise}", test.text),
                    Rust => format!("if {} {{ {} }} else {{ {otherwise} }}", test.text, a.text),
                };
                let is_typed = a.is_typed || b.is_typed;
                Code { text, level: Level::Choice, bounds: a.bounds.or(&b.bounds), is_typed }
            }
            Expr::Pick(list, index) => self.pick(list, &self.int(index, scope)),
            Expr::Recur(arguments) => {
                let arguments = self.arguments(arguments, scope);
                let sequences = scope.sequences.iter().map(|(code, _)| code);
                let all: Vec<&Code> = arguments.iter().chain(sequences).collect();
                let mut call = Code::call("", &all, self.recursion.clone());
                let list = &call.text[1..call.text.len() - 1];
                call.text = match (self.reader, self.language) {
                    (None, _) => format!("recurrence({list})"),
                    (Some(name), Python) => format!("{name}([{list}])"),
                    (Some(name), Cpp) => format!("{name}({{{list}}})"),
                    (Some(name), Rust) => format!("{name}(&[{list}])"),
                };
                call
            }
            Expr::Fold(fold) => self.fold(fold, scope),
        }
    }

    /// Those of a recursive call.
    pub(super) fn arguments(&self, arguments: &[Expr], scope: &Scope) -> Vec<Code> {
        let codes: Vec<Code> = arguments.iter().map(|argument| self.int(argument, scope)).collect();
        self.calls.borrow_mut().push(codes.iter().map(|code| code.bounds.clone()).collect());
        codes
    }

    pub(super) fn literal(&self, value: i64) -> Code {
        let (text, level) = match value {
            i64::MIN if self.language == Cpp => (format!("{} - 1", value + 1), Level::Sum),
            _ => (value.to_string(), if value < 0 { Level::Sign } else { Level::Atom }),
        };
        Code { text, level, bounds: Bounds::new(value, value), is_typed: false }
    }

    pub(super) fn typed(&self, code: Code) -> Code {
        let (int, text) = (self.int_type(), code.within(Level::Atom));
        match self.language {
            Cpp if !code.is_typed => {
                Code { text: format!("({int}){text}"), level: Level::Sign, is_typed: true, ..code }
            }
            Rust if !code.is_typed => {
                Code::atom(format!("{int}::from({})", with_suffix(&code.text)), code.bounds)
            }
            _ => code,
        }
    }

    /// Of which one at least has the type of the arithmetic.
    pub(super) fn operands(&self, a: &Expr, b: &Expr, scope: &Scope) -> (Code, Code) {
        let (a, b) = (self.int(a, scope), self.int(b, scope));
        (if b.is_typed { a } else { self.typed(a) }, b)
    }

    /// An operand of the helpers on primes, which work below 2^64.
    pub(super) fn word(&self, expr: &Expr, scope: &Scope) -> Code {
        let (code, words) = (self.int(expr, scope), Bounds::unsigned(64));
        if self.language == Python || code.bounds.high <= words.high {
            return code;
        }
        self.checked("checked_word", &[&code], &words)
    }

    fn pick(&self, list: &Arc<[i64]>, index: &Code) -> Code {
        let mut tables = self.tables.borrow_mut();
        let place = tables.iter().position(|table| Arc::ptr_eq(table, list) || table == list);
        let name = table_name(place.unwrap_or(tables.len()));
        tables.extend(place.is_none().then(|| Arc::clone(list)));
        let ends = [list.iter().min(), list.iter().max()].map(|end| end.copied().unwrap_or(0));
        let bounds = Bounds::new(ends[0], ends[1]);
        match self.language {
            Rust => Code::atom(format!("{name}[{} as usize]", index.within(Level::Atom)), bounds),
            _ => Code::atom(format!("{name}[{}]", index.text), bounds),
        }
    }
}

/// Rust's code for a literal, or a choice between such, as an `i64`.
fn with_suffix(text: &str) -> String {
    match text.strip_suffix(" }") {
        Some(inner) => with_suffix(inner) + " }",
        None => format!("{text}_i64"),
    }
}
