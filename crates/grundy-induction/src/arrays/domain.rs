//! The positions of which a law speaks, and guesses at what holds of all that play reaches from them.

use grundy_model::arrays::{Kind, Lambda, List, Name, Order, Part, Term};
use grundy_model::{Entries, Layout};

use super::Claim;
use super::lemmas::is_in_order;

/// Of the arrays that say where the members of an option come from.
pub(super) const SOURCES: Name = 1 << 30;

/// A truth of a position, and its words.
#[derive(Clone)]
pub(super) struct Property {
    pub(super) truth: Term,
    pub(super) words: String,
}

fn all_entries(array: Name, test: impl FnOnce(&Term) -> Term) -> Term {
    !List::argument(array).any(|entry| !test(entry))
}

/// What holds of all arguments of these kinds.
pub(super) fn givens(arguments: &[(String, Kind)]) -> Term {
    Term::all((0..).zip(arguments).map(|(name, (_, kind))| match kind {
        Kind::Int => true.into(),
        Kind::Tuple | Kind::Text => Term::var(name).at_least(0),
        Kind::Set => Term::var(name).at_least(0).and(is_in_order(name, 1, 1)),
    }))
}

/// It holds at each typed position of which the law speaks, and may hold at others.
pub(super) fn scope(claim: &Claim, covers_empty: bool) -> Vec<Property> {
    let mut all = Vec::new();
    let arguments = claim.arguments.iter().zip(claim.spans).zip(&claim.model.typed);
    for (name, ((argument, span), (text, kind))) in (0..).zip(arguments) {
        let mut add = |truth, words: String| all.push(Property { truth, words });
        let each = |test: &dyn Fn(&Term) -> Term| match kind {
            Kind::Int => test(&Term::var(name)),
            _ => all_entries(name, test),
        };
        let subject =
            if *kind == Kind::Int { text.clone() } else { format!("each entry of {text}") };
        if let Entries::Letters(letters) = &argument.shape.entries {
            let is = |entry: &Term, letter: &char| entry.equal(i64::from(u32::from(*letter)));
            let truth = each(&|entry| Term::any(letters.iter().map(|letter| is(entry, letter))));
            add(truth, format!("{subject} is in {:?}", String::from_iter(letters)));
        } else if *kind != Kind::Text {
            add(each(&|it| it.at_least(span.low)), format!("{subject} is at least {}", span.low));
            if let Some(high) = span.high {
                add(each(&|it| it.at_most(high)), format!("{subject} is at most {high}"));
            }
        }
        if let Layout::Ordered { is_rising, is_strict } = argument.shape.layout {
            all.push(in_order(name, text, is_rising, is_strict));
        } else if let Layout::Slots(width) = argument.shape.layout {
            let truth = Term::any([0, width as i64].map(|length| Term::var(name).equal(length)));
            all.push(Property { truth, words: format!("len({text}) is 0 or {width}") });
        }
    }
    let lists = (0..).zip(&claim.model.typed).filter(|(_, (_, kind))| *kind != Kind::Int);
    let (truths, words): (Vec<_>, Vec<_>) = lists
        .map(|(name, (text, _))| has_length(name, text, 1))
        .map(|it| (it.truth, it.words))
        .unzip();
    all.extend(
        (!covers_empty).then(|| Property { truth: Term::any(truths), words: words.join(" or ") }),
    );
    all
}

fn in_order(name: Name, text: &str, is_rising: bool, is_strict: bool) -> Property {
    let words = [["never rises", "falls"], ["never falls", "rises"]][usize::from(is_rising)];
    Property {
        truth: is_in_order(name, if is_rising { 1 } else { -1 }, is_strict.into()),
        words: format!("{text} {} from left to right", words[usize::from(is_strict)]),
    }
}

fn has_length(name: Name, text: &str, least: i64) -> Property {
    Property { truth: Term::var(name).at_least(least), words: format!("len({text}) >= {least}") }
}

/// Chains of properties, in each of which one is only wanted if those before it do not hold.
pub(super) fn guesses(claim: &Claim, scope: &[Property]) -> Vec<Vec<Property>> {
    let mut chains = Vec::new();
    for (name, (text, kind)) in (0..).zip(&claim.model.arguments) {
        let at_least = |low: i64| match kind {
            Kind::Int => Property {
                truth: Term::var(name).at_least(low),
                words: format!("{text} is at least {low}"),
            },
            _ => Property {
                truth: all_entries(name, |entry| entry.at_least(low)),
                words: format!("each entry of {text} is at least {low}"),
            },
        };
        if *kind != Kind::Text {
            chains.push([1, 0].map(at_least).into());
        }
        if *kind != Kind::Int {
            chains.push([2, 1].map(|least| has_length(name, text, least)).into());
        }
        if *kind == Kind::Tuple {
            let chain = |is_rising| {
                [true, false].map(|is_strict| in_order(name, text, is_rising, is_strict))
            };
            chains.extend([true, false].map(|is_rising| chain(is_rising).into()));
        }
    }
    let tests = claim.model.valid.conjuncts();
    let tests = (1..).zip(tests).map(|(rank, truth)| {
        let words = if tests.len() == 1 {
            "`valid` holds".into()
        } else {
            format!("test {rank} of `valid` holds")
        };
        Property { truth: truth.clone(), words }
    });
    for property in scope.iter().cloned().chain(tests).filter(|it| !it.truth.is(1)) {
        if !chains.iter().flatten().any(|known: &Property| known.truth == property.truth) {
            chains.push(vec![property]);
        }
    }
    chains
}

/// A truth of the arguments, at another position. It has this value for some arrays that meet the
/// premise, which comes first.
pub(super) fn at(truth: &Term, position: &[Part]) -> (Term, Term) {
    let (mut vars, mut arrays, mut premises) = (Vec::new(), Vec::new(), Vec::new());
    for (name, part) in (0..).zip(position) {
        match part {
            Part::Int(term) => vars.push((name, term.clone())),
            Part::List(list) if list.is_plain() => {
                vars.push((name, list.span.clone()));
                arrays.push((name, list.member.clone()));
            }
            // Each member comes from some place, and neighbours come from different ones.
            Part::List(list) => {
                let (length, source) =
                    (Term::var(SOURCES + name), |at: &Term| Term::entry(SOURCES + name, at));
                let member = |at: &Term| list.member.at(&source(at));
                let follows = |before: &Term, at: &Term| match list.order {
                    Order::ByPlace => source(before).less(source(at)),
                    Order::Ascending => member(before).at_most(member(at)),
                    Order::Descending => member(before).at_least(member(at)),
                };
                let is_kept =
                    |at: &Term| source(at).is_within(0, &list.span).and(list.test.at(&source(at)));
                premises.extend([
                    length.equal(list.length()),
                    Term::every(0, &length, is_kept),
                    Term::every(1, &length, |at| {
                        follows(&(at - 1), at).and(!source(&(at - 1)).equal(source(at)))
                    }),
                ]);
                vars.push((name, length));
                arrays.push((name, Lambda::new(member)));
            }
        }
    }
    (Term::all(premises), truth.substitute(&vars, &arrays))
}
