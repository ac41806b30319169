//! An expression as people read it: in Python, with a plain name for each function that it lacks.

use itertools::Itertools;

use super::{Binary, Each, Expr, Fold, Gather, Level, Notation, Seq, Step, Type, View};
use crate::{Argument, ArgumentKind};

/// What the members of lists are called.
pub const ITEM_NAMES: [&str; Each::MOST_LISTS] = ["x", "y", "z"];

/// As Python writes it.
pub fn letter_text(letter: char) -> String {
    match letter {
        '\'' | '\\' => format!("'\\{letter}'"),
        _ if letter == ' ' || letter.is_ascii_graphic() || letter.is_alphanumeric() => {
            format!("'{letter}'")
        }
        _ => format!("'\\U{:08x}'", u32::from(letter)),
    }
}

/// What to call the things that an expression mentions.
#[derive(Clone, Debug)]
pub struct Names<'a> {
    pub vars: Vec<&'a str>,
    /// The arguments that are not ints.
    pub sequences: Vec<&'a Argument>,
    /// For [`Expr::Recur`].
    pub function: &'a str,
}

impl<'a> Names<'a> {
    pub fn of(vars: Vec<&'a str>) -> Self {
        Self { vars, sequences: Vec::new(), function: "g" }
    }

    pub fn text(&self, expr: &Expr) -> String {
        self.within(expr, Level::Choice)
    }

    fn within(&self, expr: &Expr, least: Level) -> String {
        match self.write(expr) {
            (text, level) if level < least => format!("({text})"),
            (text, _) => text,
        }
    }

    /// The first of `name`, `name_`, ... that is no argument's.
    fn unused(&self, name: &str) -> String {
        let mut name = name.to_owned();
        while self.vars.contains(&&*name)
            || self.sequences.iter().any(|argument| argument.name == name)
        {
            name.push('_');
        }
        name
    }

    fn call(&self, name: &str, arguments: Vec<&Expr>) -> (String, Level) {
        let arguments: Vec<String> = arguments.into_iter().map(|expr| self.text(expr)).collect();
        (format!("{name}({})", arguments.join(", ")), Level::Atom)
    }

    fn write(&self, expr: &Expr) -> (String, Level) {
        match expr {
            Expr::Int(value) => {
                (value.to_string(), if *value < 0 { Level::Sign } else { Level::Atom })
            }
            Expr::Var(index) => (self.vars.get(*index).unwrap_or(&"?").to_string(), Level::Atom),
            Expr::Letter(letter) => (letter_text(*letter), Level::Atom),
            Expr::Item(index) => (self.unused(ITEM_NAMES[usize::from(*index)]), Level::Atom),
            Expr::State => (self.unused("state"), Level::Atom),
            Expr::Place => (self.unused("i"), Level::Atom),
            Expr::Unary(op, a) => match op.operator().notation {
                Notation::Pattern { text, level, operand } => {
                    (text.replace('_', &self.within(a, operand)), level)
                }
                _ => self.call(op.name(), vec![a]),
            },
            Expr::Binary(op, a, b) => self.binary(*op, a, b),
            Expr::If(parts) => {
                let [test, then] = [&parts[0], &parts[1]].map(|part| self.within(part, Level::Or));
                (format!("{then} if {test} else {}", self.text(&parts[2])), Level::Choice)
            }
            Expr::Pick(list, index) => (format!("{list:?}[{}]", self.text(index)), Level::Atom),
            Expr::Recur(_) => self.call(self.function, expr.operands()),
            Expr::Fold(fold) => (self.fold(fold), Level::Atom),
        }
    }

    fn binary(&self, op: Binary, a: &Expr, b: &Expr) -> (String, Level) {
        if op == Binary::Add && a == b {
            return self.binary(Binary::Mul, &Expr::Int(2), a);
        }
        let chains = |side: &Expr| matches!(side, Expr::Binary(inner, ..) if *inner == op);
        let (level, [left, right]) = match op.operator().notation {
            Notation::Infix(level) if op.operator().operands == [Type::Truth; 2] => {
                // Python's own would give an operand, and not 1 or 0.
                let side = |side: &Expr| match side.is_truth() {
                    true if chains(side) => self.text(side),
                    true => self.within(side, Level::Not),
                    false if is_choice_of_truths(side) => self.within(side, Level::Not),
                    false => format!("{} != 0", self.within(side, Level::Sum)),
                };
                return (format!("{} {} {}", side(a), op.name(), side(b)), level);
            }
            Notation::Infix(level) => (level, level.sides(chains(a))),
            Notation::Comparison([_, exchanged, _])
                if matches!(a, Expr::Int(_)) && !op.operator().commutes =>
            {
                let (a, b) = (self.text(a), self.within(b, Level::Sum));
                return (format!("{b} {exchanged} {a}"), Level::Comparison);
            }
            Notation::Comparison(_) => (Level::Comparison, [Level::Sum; 2]),
            Notation::Call | Notation::Pattern { .. } => return self.call(op.name(), vec![a, b]),
        };
        (format!("{} {} {}", self.within(a, left), op.name(), self.within(b, right)), level)
    }

    fn fold(&self, fold: &Fold) -> String {
        let [x, y, state] =
            [Expr::Item(0), Expr::Item(1), Expr::State].map(|name| self.text(&name));
        match fold {
            Fold::Reduce(gather, of) => self.reduction(*gather, of),
            Fold::Carry(of, step) => {
                format!("carry({}, lambda {state}, {x}: {})", self.list(of), self.text(step))
            }
            Fold::FromLeaves { parents, labels, gather, term } => {
                let labels =
                    labels.iter().map(|labels| format!(", {}", self.list(labels))).join("");
                let children = self.unused("children");
                let terms = format!("[{} for {x}, {state} in {children}]", self.text(term));
                let (parents, gathered) = (self.list(parents), gathered(*gather, &terms));
                format!("from_leaves({parents}, lambda {y}, {children}: {gathered}{labels})")
            }
        }
    }

    fn reduction(&self, gather: Gather, of: &Seq) -> String {
        fn is_whole(list: &Seq) -> bool {
            match list {
                Seq::Step(Step::Sorted | Step::Gaps | Step::Counts | Step::RunLengths, of) => {
                    is_whole(of)
                }
                _ => matches!(list, Seq::Argument(..)),
            }
        }
        let needs_list =
            gather.is_ordered() || gather == Gather::Len || gather.parameter().is_some();
        match (gather, of) {
            (Gather::First, Seq::Each(each))
                if let ([list], Expr::Item(0), Some(Expr::Binary(Binary::Equal, i, place))) =
                    (&each.over[..], &each.term, &each.test)
                    && **i == Expr::Place
                    && ![Expr::Place, Expr::Item(0)].iter().any(|own| place.mentions(own)) =>
            {
                format!("{}[{}]", self.list(list), self.text(place))
            }
            (Gather::First, _) if is_whole(of) => format!("{}[0]", self.list(of)),
            (Gather::Last, _) if is_whole(of) => format!("{}[-1]", self.list(of)),
            (_, Seq::Each(each)) if !needs_list => gathered(gather, &self.comprehension(each)),
            _ => gathered(gather, &self.list(of)),
        }
    }

    fn list(&self, list: &Seq) -> String {
        match list {
            Seq::Argument(index, view) => {
                let Some(Argument { name, kind, .. }) = self.sequences.get(*index) else {
                    return "?".into();
                };
                // The rows of a set come in ascending order.
                let is_set_of_rows = kind.has_rows() && matches!(kind, ArgumentKind::Set(_));
                let name = if is_set_of_rows { format!("sorted({name})") } else { name.clone() };
                match view {
                    View::Entries if !kind.has_rows() => name,
                    View::Field(place) => format!("{}({name}, {place})", view.name()),
                    _ => format!("{}({name})", view.name()),
                }
            }
            Seq::Exponents(number) => format!("exponents({})", self.text(number)),
            Seq::Step(step, of) => match step.operator().notation {
                Notation::Pattern { text, .. } => text.replace('_', &self.list(of)),
                _ => format!("{}({})", step.operator().name, self.list(of)),
            },
            Seq::Each(each) => format!("[{}]", self.comprehension(each)),
            Seq::Groups(gather, both) => {
                let ([keys, values], group) =
                    (both.each_ref().map(|list| self.list(list)), self.unused("group"));
                format!("[{} for {group} in groups({keys}, {values})]", gathered(*gather, &group))
            }
            Seq::Rooted(ends, root) => format!("rooted({}, {})", self.list(ends), self.text(root)),
        }
    }

    fn comprehension(&self, each: &Each) -> String {
        let items =
            (0..each.over.len() as u8).map(|index| self.text(&Expr::Item(index))).collect_vec();
        let lists = each.over.iter().map(|list| self.list(list)).collect_vec();
        let place = each.has_place().then(|| self.text(&Expr::Place));
        let test = each.test.as_ref().map(|test| self.within(test, Level::Or));
        comprehension(&self.text(&each.term), (&items, &lists), place.as_deref(), test.as_deref())
    }
}

/// Python's, less its brackets, with an item for each list.
pub fn comprehension(
    term: &str,
    (items, lists): (&[String], &[String]),
    place: Option<&str>,
    test: Option<&str>,
) -> String {
    let (is_zipped, items, lists) = (lists.len() > 1, items.join(", "), lists.join(", "));
    let lists = if is_zipped { format!("zip({lists})") } else { lists };
    let head = match place {
        Some(place) if is_zipped => format!("{place}, ({items}) in enumerate({lists})"),
        Some(place) => format!("{place}, {items} in enumerate({lists})"),
        None => format!("{items} in {lists}"),
    };
    format!("{term} for {head}{}", test.map(|test| format!(" if {test}")).unwrap_or_default())
}

fn is_choice_of_truths(expr: &Expr) -> bool {
    let is_truth = |part: &Expr| part.is_truth() || is_choice_of_truths(part);
    matches!(expr, Expr::If(parts) if parts[1..].iter().all(is_truth))
}

fn gathered(gather: Gather, members: &str) -> String {
    let parameter = gather.parameter().map(|last| format!(", {last}")).unwrap_or_default();
    format!("{}({members}{parameter})", gather.name())
}

impl View {
    /// The function that gives it, of an argument that has rows.
    pub fn name(self) -> &'static str {
        match self {
            Self::Entries => "cells",
            Self::Rows => "row_numbers",
            Self::Columns => "column_numbers",
            Self::Lengths => "row_lengths",
            Self::Field(_) => "field",
            Self::Parents => "parents_in",
        }
    }
}
