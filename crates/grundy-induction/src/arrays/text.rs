//! A proof on sequences, written for a person.

use std::collections::BTreeSet;

use grundy_core::saturate;
use grundy_model::arrays::{Choice, Kind, Lambda, Name, Op, Order, Part, Term};
use grundy_model::expr::{Binary, Gather, Names};
use grundy_model::{ArgumentKind, Layout};
use itertools::Itertools;

use super::Claim;
use super::domain::Property;
use super::search::Induction;
use super::witnesses::{Pick, TARGET, Witness};
use crate::text::{citation, mex_rule, unused};

const PLACES: [&str; 3] = ["j", "m", "p"];

pub(super) fn argument(claim: &Claim, induction: &Induction) -> String {
    let arguments = &claim.model.arguments;
    let properties = |all: &[Property]| match all {
        [] => String::new(),
        _ => format!(" where {}", all.iter().map(|it| &it.words).join(", and ")),
    };
    let mut writer = Writer::new(arguments);
    let v = writer.name(TARGET, "v");
    let moves = induction
        .moves
        .iter()
        .map(|(witness, option)| writer.witness(claim, witness, option))
        .join("");
    let named =
        writer.folds.iter().map(|(_, name, text)| format!("   Here {name} = {text}.\n")).join("");
    let in_play = match induction.law == claim.law {
        true => String::new(),
        false => {
            let (ints, sequences): (Vec<_>, Vec<_>) =
                claim.arguments.iter().partition(|it| it.kind == ArgumentKind::Int);
            let names = Names { sequences, ..Names::of(ints.iter().map(|it| &*it.name).collect()) };
            let meaning = if claim.is_of_nimbers { "the law" } else { "a win" };
            format!("\n   In D, take {meaning} to be {}.", names.text(&induction.law))
        }
    };
    let lemmas: BTreeSet<_> = induction.shown.iter().flat_map(|shown| &shown.lemmas).collect();
    let names = arguments.iter().map(|(name, _)| name).join(", ");
    let domain = match claim.model.is_tree {
        true if let Layout::Slots(width) = claim.arguments[0].shape.layout => format!(
            "Let D be all trees whose tuples have {width} slots or none, and suppose that what follows holds of the smaller ones.\n\
             Let {names}[j] stand for 0 if slot j is empty, and else for 1 more than the nimber of its subtree.\n\
             1. Subtrees. The rules only see if a slot is empty, pass its subtree on, or move in that. Such a move changes its\n   \
                nimber, and can reach each lesser one.\n\
             2. Exactness. The rules raise nowhere in D.\n\
             3. Closure. Every move leaves such a tree, and not the empty one.\n\
             4. Termination. Each move lowers"
        ),
        true => format!(
            "Let D be all trees, and suppose that what follows holds of the smaller ones. Let {names}[j] stand for the nimber of subtree j.\n\
             1. Subtrees. The rules only pass a subtree on, or move in it. Such a move changes its nimber, and can reach each lesser one.\n\
             2. Exactness. The rules raise nowhere in D.\n\
             3. Closure. Every move leaves a tree.\n\
             4. Termination. Each move lowers"
        ),
        false => format!(
            "Let D be the positions ({names}){}. Their sequences may have any length.\n\
             1. Start. Each valid position{} starts in D, and the law gives it the value of its start.{in_play}\n\
             2. Exactness. The rules raise nowhere in D.\n\
             3. Closure. Every move from D stays in D.\n\
             4. Termination. Each move lowers one of these, which cannot fall for ever, and raises none before it:",
            properties(&induction.domain),
            properties(&induction.scope),
        ),
    };
    format!(
        "{domain} {}.\n{}{moves}{named}\
         So the law is right throughout D, by induction. Each condition follows in linear arithmetic{}",
        induction.measure.words(arguments),
        mex_rule(claim.is_of_nimbers, claim.is_misere, &v),
        citation(lemmas.iter().map(|lemma| lemma.statement()))
    )
}

/// Writes terms much as Python would, with a name for each fold that stands alone.
struct Writer<'a> {
    arguments: &'a [(String, Kind)],
    names: Vec<(Name, String)>,
    places: Vec<Name>,
    folds: Vec<(Term, String, String)>,
}

impl<'a> Writer<'a> {
    fn new(arguments: &'a [(String, Kind)]) -> Self {
        let names = (0..).zip(arguments).map(|(name, (text, _))| (name, text.clone())).collect();
        Self { arguments, names, places: Vec::new(), folds: Vec::new() }
    }

    fn unused(&self, wanted: &str) -> String {
        unused(wanted, self.arguments.iter().map(|(name, _)| name))
    }

    fn name(&mut self, name: Name, wanted: &str) -> String {
        let text = self.unused(wanted);
        self.names.push((name, text.clone()));
        text
    }

    fn name_of(&self, name: Name) -> &str {
        self.names.iter().rfind(|it| it.0 == name).map_or("_", |it| &it.1)
    }

    fn witness(&mut self, claim: &Claim, witness: &Witness, option: &[Part]) -> String {
        let choices = claim.model.moves[witness.family]
            .region
            .0
            .iter()
            .filter(|it| !matches!(it, Choice::Test(_)));
        let mut picks = Vec::new();
        for (rank, ((name, pick), choice)) in (1..).zip(witness.picks.iter().zip(choices)) {
            let value = match (pick, choice) {
                (Pick::Row(row), Choice::Row { span, .. }) => {
                    format!("[{}]", self.each(row, None, &0.into(), span))
                }
                (Pick::Counter(term), _) => self.text(term),
                _ => continue,
            };
            picks.push(format!("{} = {value}", self.name(*name, &format!("k{rank}"))));
        }
        let part = |part: &Part| match part {
            Part::Int(term) => self.text(term),
            Part::List(list) => {
                let members = self.each(&list.member, Some(&list.test), &0.into(), &list.span);
                match list.order {
                    Order::ByPlace => format!("[{members}]"),
                    Order::Ascending => format!("sorted({members})"),
                    Order::Descending => format!("sorted({members})[::-1]"),
                }
            }
        };
        let option = option.iter().map(part).join(", ");
        format!(
            "   {option}{}{}\n",
            if picks.is_empty() { "" } else { ", with " },
            picks.join(" and ")
        )
    }

    /// A comprehension, without its brackets.
    fn each(&mut self, member: &Lambda, test: Option<&Lambda>, low: &Term, high: &Term) -> String {
        let range = match low.is(0) {
            true => format!("range({})", self.text(high)),
            false => format!("range({}, {})", self.text(low), self.text(high)),
        };
        let ((name, place), depth) = (Term::fresh(), self.places.len());
        let text = self.name(name, &PLACES.get(depth).map_or(format!("j{depth}"), |&it| it.into()));
        self.places.push(name);
        let test = test.map(|test| test.at(&place)).filter(|test| !test.is(1));
        let test = test.map_or(String::new(), |test| format!(" if {}", self.tight(&test)));
        let member = self.text(&member.at(&place));
        self.places.pop();
        format!("{member} for {text} in {range}{test}")
    }

    /// In brackets, unless it binds as tightly as a call.
    fn tight(&mut self, term: &Term) -> String {
        let is_call = match term.op() {
            Op::Binary(op) => symbol(*op).is_none(),
            op => op.is_fold() || matches!(op, Op::Var(_) | Op::Entry(_) | Op::Unary(_)),
        };
        let text = self.text(term);
        if is_call || term.as_int() >= Some(0) { text } else { format!("({text})") }
    }

    /// The summands with positive factors, and the others negated.
    fn sides(&mut self, term: &Term) -> [Vec<String>; 2] {
        let ((summands, constant), mut sides) = (term.summands(), [Vec::new(), Vec::new()]);
        for (factor, summand) in summands {
            let (text, times) = (self.tight(&summand), factor.unsigned_abs());
            sides[usize::from(factor < 0)].push(if times == 1 {
                text
            } else {
                format!("{times} * {text}")
            });
        }
        sides[usize::from(constant < 0)]
            .extend((constant != 0).then(|| constant.unsigned_abs().to_string()));
        sides
    }

    fn comparison(&mut self, side: &Term, symbol: &str) -> String {
        let [left, right] =
            self.sides(side).map(|it| if it.is_empty() { "0".into() } else { it.join(" + ") });
        format!("{left} {symbol} {right}")
    }

    fn joined(&mut self, terms: &[Term], between: &str) -> String {
        terms.iter().map(|term| self.tight(term)).join(between)
    }

    fn text(&mut self, term: &Term) -> String {
        match (term.op(), term.operands()) {
            (Op::Linear { constant, .. }, []) => constant.to_string(),
            (Op::Linear { .. }, _) => {
                let [added, taken] = self.sides(term);
                let taken = taken.iter().map(|it| format!(" - {it}")).join("");
                format!("{}{taken}", if added.is_empty() { "0".into() } else { added.join(" + ") })
            }
            (&Op::Var(name), _) => match self.arguments.get(saturate(name)) {
                Some((list, kind)) if *kind != Kind::Int => format!("len({list})"),
                _ => self.name_of(name).into(),
            },
            (&Op::Entry(array), [index]) => {
                format!("{1}[{0}]", self.text(index), self.name_of(array))
            }
            (Op::AtMostZero, [side]) if side.summands().1 > 0 => self.comparison(&(side - 1), "<"),
            (Op::AtMostZero, [side]) => self.comparison(side, "<="),
            (Op::IsZero, [side]) => self.comparison(side, "=="),
            (Op::Not, [test]) if *test.op() == Op::IsZero => {
                self.comparison(&test.operands()[0], "!=")
            }
            (Op::Not, [test]) if *test.op() == Op::All => {
                self.joined(&test.operands().iter().map(|it| !it).collect_vec(), " or ")
            }
            (Op::Not, [test]) => format!("not {}", self.tight(test)),
            (Op::All, tests) => self.joined(tests, " and "),
            (Op::Xor, terms) => self.joined(terms, " ^ "),
            (Op::If, [test, then, otherwise]) => {
                format!("{} if {} else {}", self.tight(then), self.text(test), self.text(otherwise))
            }
            (Op::Binary(op), both) if let Some(symbol) = symbol(*op) => self.joined(both, symbol),
            (Op::Binary(op), both) => format!("{}({})", op.name(), self.joined(both, ", ")),
            (Op::Unary(op), [operand]) => format!("{}({})", op.name(), self.text(operand)),
            _ if self.places.iter().any(|&place| term.mentions(place)) => self.fold(term),
            _ if let Some(known) = self.folds.iter().find(|it| it.0 == *term) => known.1.clone(),
            _ => {
                let around = std::mem::take(&mut self.places);
                let (text, name) =
                    (self.fold(term), self.unused(&format!("t{}", self.folds.len() + 1)));
                self.folds.push((term.clone(), name.clone(), text));
                self.places = around;
                name
            }
        }
    }

    fn fold(&mut self, term: &Term) -> String {
        match (term.op(), term.operands()) {
            (Op::Total(gather), [low, high, _]) => {
                let members = self.each(&term.body(2), None, low, high);
                match gather {
                    Gather::Columns(modulus) => format!("columns([{members}], {modulus})"),
                    _ => format!("{}({members})", gather.name()),
                }
            }
            (Op::Unpaired, [low, high, _]) => {
                format!("len(unpaired({}))", self.each(&term.body(2), None, low, high))
            }
            (Op::Best, [low, high, ..]) => {
                let (key, high_text) = (term.body(3), self.text(high));
                let (places, keys) =
                    (Lambda::new(Term::clone), self.each(&key, Some(&term.body(2)), low, high));
                let kind = if key == places { "next" } else { "place_of_least" };
                format!("{kind}(({keys}), {high_text})")
            }
            (Op::Balanced(modulus), [low, high, place, _]) => {
                format!(
                    "balanced([{}], {modulus})[{}]",
                    self.each(&term.body(3), None, low, high),
                    self.text(&(place - low))
                )
            }
            (_, [end, _]) => format!("carry({})", self.each(&term.body(1), None, &0.into(), end)),
            _ => "_".into(),
        }
    }
}

fn symbol(op: Binary) -> Option<&'static str> {
    use Binary::*;
    let symbols = [
        (Add, " + "),
        (Mul, " * "),
        (Div, " // "),
        (Mod, " % "),
        (Pow, " ** "),
        (BitAnd, " & "),
        (BitOr, " | "),
        (Shl, " << "),
        (Shr, " >> "),
    ];
    symbols.into_iter().find(|it| it.0 == op).map(|it| it.1)
}
