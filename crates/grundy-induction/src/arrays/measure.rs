//! Why play ends: of a list of amounts, each move lowers one, and raises none before it.

use grundy_core::Budget;
use grundy_model::Entries;
use grundy_model::arrays::{Kind, Lambda, List, Part, Term};
use grundy_model::expr::Gather;
use itertools::Itertools;

use super::Claim;
use super::samples::{self, Sample};
use crate::{Halt, Step};

const MOVES_A_SAMPLE: usize = 3;
const LAST_LETTER: i64 = char::MAX as i64;

/// Of the argument at this index.
#[derive(Clone, Copy)]
enum Amount {
    /// An int itself, or the length of a sequence.
    Size(usize),
    Sum(usize),
    /// The edges of a tree whose subtrees have as many as the entries say.
    Edges,
    Count(usize, char),
    /// How far the entries are below the int at the other index, in all.
    Room(usize, usize),
    /// The entries as a word in a dictionary. The length must stay the same.
    Word {
        of: usize,
        is_backward: bool,
        is_rising: bool,
    },
}

pub(super) struct Measure(Vec<Amount>);

impl Amount {
    /// That it falls from a value of at least 0, and that it does not rise.
    fn changes(self, before: &[Part], after: &[Part]) -> Option<[Term; 2]> {
        let list =
            |part: &Part| if let Part::List(list) = part { Some(list.clone()) } else { None };
        let value = |position: &[Part]| {
            let sum = |of: usize, term: &dyn Fn(&Term) -> Term| {
                Some(list(&position[of])?.total(Gather::Sum, term))
            };
            match self {
                Amount::Size(of) if let Part::Int(int) = &position[of] => Some(int.clone()),
                Amount::Size(of) => Some(list(&position[of])?.length()),
                Amount::Sum(of) => sum(of, &Term::clone),
                Amount::Edges => sum(0, &|it| it + 1),
                Amount::Count(of, letter) => sum(of, &|it| it.equal(i64::from(u32::from(letter)))),
                Amount::Room(of, end) if let Part::Int(end) = &position[end] => {
                    sum(of, &|it| end - it)
                }
                _ => None,
            }
        };
        let Amount::Word { of, is_backward, is_rising } = self else {
            let (old, new) = (value(before)?, value(after)?);
            return Some([new.less(&old).and(old.at_least(0)), new.at_most(old)]);
        };
        let [old, new] = [before, after].map(|position| list(&position[of]).filter(List::is_plain));
        let (old, new) = (old?, new?);
        let differing = List {
            test: Lambda::new(|at| !old.member.at(at).equal(new.member.at(at))),
            ..old.clone()
        };
        let place = differing.best(|at, _| if is_backward { -at } else { at.clone() });
        let [from, to] = [&old, &new].map(|list| list.member.at(&place));
        let falls = match is_rising {
            true => from.less(to).and(from.at_most(LAST_LETTER)),
            false => to.less(&from).and(from.at_least(0)),
        };
        Some([Term::all([old.span.equal(&new.span), place.less(&old.span), falls]), false.into()])
    }
}

impl Measure {
    pub(super) fn size_of_tree() -> Self {
        Self(vec![Amount::Edges])
    }

    /// No play can meet this for ever: the first amount can only fall so often, then the second, and so on.
    pub(super) fn falls(&self, before: &[Part], after: &[Part]) -> Term {
        self.0.iter().rev().fold(false.into(), |later, amount| {
            let [falls, stays] =
                amount.changes(before, after).unwrap_or([false, false].map(Term::from));
            falls.or(stays.and(later))
        })
    }

    pub(super) fn find(claim: &Claim, samples: &[Sample], budget: &Budget) -> Step<Self> {
        let arguments = &claim.model.arguments;
        let both = Part::arguments(&[&arguments[..], arguments].concat());
        let (before, after) = both.split_at(arguments.len());
        let amounts =
            amounts(claim).into_iter().filter_map(|it| Some((it, it.changes(before, after)?)));
        let mut amounts = amounts.collect_vec();
        let mut left = Vec::new();
        for Sample { position, moves, .. } in samples {
            let some = moves.iter().step_by(moves.len().div_ceil(MOVES_A_SAMPLE).max(1));
            left.extend(some.chain(moves.last()).map(|it| [&position[..], &it.option].concat()));
        }
        let mut measure = Vec::new();
        while !left.is_empty() {
            let is_last = |it: &(_, [Term; 2])| it.1[1].is(0);
            let mut chosen = None;
            'amounts: for (index, (_, [falls, stays])) in
                amounts.iter().enumerate().sorted_by_key(|it| is_last(it.1))
            {
                let mut rest = Vec::new();
                for pair in &left {
                    match samples::at(pair, budget, |values| {
                        [falls, stays].map(|it| values.holds(it))
                    })? {
                        [Some(true), _] => {}
                        [_, Some(true)] => rest.push(pair.clone()),
                        _ => continue 'amounts,
                    }
                }
                if rest.len() < left.len() {
                    chosen = Some((index, rest));
                    break;
                }
            }
            let (index, rest) = chosen.ok_or_else(|| {
                Halt::Unproved("no measure was found that falls with every move".into())
            })?;
            measure.push(amounts.remove(index).0);
            left = rest;
        }
        Ok(Self(measure))
    }

    pub(super) fn words(&self, arguments: &[(String, Kind)]) -> String {
        let words = self.0.iter().map(|&amount| match amount {
            Amount::Size(of) if arguments[of].1 == Kind::Int => arguments[of].0.clone(),
            Amount::Size(of) => format!("len({})", arguments[of].0),
            Amount::Edges => "the number of edges".into(),
            Amount::Sum(of) => format!("sum({})", arguments[of].0),
            Amount::Count(of, letter) => format!("{}.count({letter:?})", arguments[of].0),
            Amount::Room(of, end) => {
                format!("sum({} - x for x in {})", arguments[end].0, arguments[of].0)
            }
            Amount::Word { of, is_backward, is_rising } => format!(
                "{}{} in {}dictionary order, at a fixed length",
                arguments[of].0,
                if is_backward { "[::-1]" } else { "" },
                if is_rising { "reverse " } else { "" }
            ),
        });
        words.format("; ").to_string()
    }
}

/// The plainest first.
fn amounts(claim: &Claim) -> Vec<Amount> {
    let kinds = claim.model.arguments.iter().map(|(_, kind)| *kind).collect_vec();
    let mut amounts = (0..kinds.len()).map(Amount::Size).collect_vec();
    for (of, kind) in kinds.iter().enumerate() {
        let word = |is_backward, is_rising| Amount::Word { of, is_backward, is_rising };
        amounts.extend([word(false, false), word(true, false)]);
        if let Entries::Letters(letters) = &claim.arguments[of].shape.entries {
            amounts.extend(letters.iter().map(|&letter| Amount::Count(of, letter)));
        }
        match kind {
            Kind::Text => amounts.extend([word(false, true), word(true, true)]),
            _ => amounts.extend(
                [Amount::Sum(of)]
                    .into_iter()
                    .chain((0..kinds.len()).map(|end| Amount::Room(of, end))),
            ),
        }
    }
    amounts
}
