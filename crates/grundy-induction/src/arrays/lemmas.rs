//! All that the prover knows of terms, besides linear arithmetic.
//!
//! Each function gives a truth that holds whatever its arguments are, and whatever the variables and
//! arrays in them are. So it does not matter to a proof how the arguments are chosen.

use grundy_model::arrays::{Lambda, Name, Op, Term};
use grundy_model::expr::{Binary, Gather};
use itertools::Itertools;

use super::simplify::gathered;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lemma {
    Function,
    Division,
    Best,
    Order,
    Pieces,
    Step,
    Same,
    Sum,
    Xor,
    XorBound,
    XorFalls,
    Divisor,
    Or,
    Unpaired,
    Inversions,
    Moore,
}

impl Lemma {
    pub(super) fn statement(self) -> &'static str {
        match self {
            Lemma::Function => {
                "Equal places hold equal entries, and equal numbers give equal results."
            }
            Lemma::Division => "For m >= 1, x = (x // m) * m + x % m, and 0 <= x % m < m.",
            Lemma::Best => {
                "If some place passes a test, one such place is the first, or has the least key."
            }
            Lemma::Order => {
                "If each entry is at least, or at most, d above the one before, it is so k * d above the one k before."
            }
            Lemma::Pieces => "A sum or an xor over a range is that of the pieces of the range.",
            Lemma::Step => "A fold over one more place takes one more step.",
            Lemma::Same => "Folds over the same members are equal.",
            Lemma::Sum => {
                "If n members are each at least c, their sum is at least any one of them plus (n - 1) * c."
            }
            Lemma::Xor => "The order of an xor does not matter, x ^ x = 0, and x ^ 0 = x.",
            Lemma::XorBound => {
                "An xor of members that are all 0, all 0 or 1, or all at least 0, is so too."
            }
            Lemma::XorFalls => {
                "If 0 <= v < X, the xor of members that are at least 0, then x ^ X ^ v < x for some member x."
            }
            Lemma::Divisor => "m divides a gcd exactly if it divides each member.",
            Lemma::Or => {
                "An `or` of bits is 0, is 0 or 1, or is at least 0, exactly if each member is. The lowest bits of an `or` or an xor come from those of its members."
            }
            Lemma::Unpaired => {
                "Striking out equal neighbours leaves all members, if none are, or else an even number fewer. Whichever two go first, as many are left."
            }
            Lemma::Inversions => {
                "There are no inversions exactly if no member exceeds the next. Swapping one that does with the next takes away one."
            }
            Lemma::Moore => {
                "Call heaps balanced if m divides each column of their bits. Lowering from 1 to m - 1 of them can balance others, and never keeps a balance (Moore, 1910)."
            }
        }
    }
}

/// What a lemma says in one case.
#[derive(Clone, Debug)]
pub(super) struct Fact {
    pub(super) lemma: Lemma,
    pub(super) truth: Term,
}

/// That where the premise holds, some place in the range passes the test.
pub(super) struct Existence {
    pub(super) lemma: Lemma,
    pub(super) premise: Term,
    pub(super) range: Range,
    pub(super) test: Lambda,
}

/// From `low` to before `high`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Range {
    pub(super) low: Term,
    pub(super) high: Term,
}

fn fact(lemma: Lemma, truth: Term) -> Fact {
    Fact { lemma, truth }
}

impl Range {
    /// Of a `Total` or a `Best`.
    pub(super) fn of(fold: &Term) -> Self {
        Self { low: fold.operands()[0].clone(), high: fold.operands()[1].clone() }
    }

    pub(super) fn holds(&self, place: &Term) -> Term {
        place.is_within(&self.low, &self.high)
    }

    pub(super) fn total(&self, gather: Gather, body: &Lambda) -> Term {
        Term::total(gather, &self.low, &self.high, body.clone())
    }

    fn every(&self, test: impl FnOnce(&Term) -> Term) -> Term {
        Term::every(&self.low, &self.high, test)
    }

    fn has(&self, lemma: Lemma, premise: Term, test: impl FnOnce(&Term) -> Term) -> Existence {
        Existence { lemma, premise, range: self.clone(), test: Lambda::new(test) }
    }
}

impl Existence {
    pub(super) fn place(&self) -> Term {
        Term::first(&self.range.low, &self.range.high, |at| self.test.at(at))
    }

    pub(super) fn fact(&self) -> Fact {
        fact(self.lemma, self.premise.implies(self.place().less(&self.range.high)))
    }
}

/// What is said of each unknown as soon as it is met.
pub(super) fn definition(term: &Term) -> Option<Fact> {
    let zeros = |total: &Term, of: &dyn Fn(Term) -> Term| {
        let are_zero = Range::of(total).every(|at| !of(total.body(2).at(at)));
        fact(Lemma::Divisor, of(total.clone()).choose(!&are_zero, &are_zero))
    };
    Some(match (term.op(), term.operands()) {
        (Op::Binary(Binary::Mod), [total, m])
            if let Some(m @ 1..) = m.as_int()
                && *total.op() == Op::Total(Gather::Gcd) =>
        {
            let divides = zeros(total, &|member| member.modulo(m));
            fact(Lemma::Divisor, divides.truth.and(term.is_within(0, m)))
        }
        (Op::Binary(Binary::Mod), [x, m]) => {
            let exact = match m.as_int() {
                Some(m) => x.equal(x.binary(Binary::Div, m) * m + term),
                None => {
                    let once = x.is_within(m, m * 2).implies(term.equal(x - m));
                    x.is_within(0, m).implies(term.equal(x)).and(once)
                }
            };
            fact(Lemma::Division, m.at_least(1).implies(term.is_within(0, m).and(exact)))
        }
        (Op::Binary(Binary::Div), [x, m]) => {
            let exact = match m.as_int() {
                Some(m) => (x - term * m).is_within(0, m),
                None => x.at_least(0).implies(x.less(m).choose(!term, term.is_within(1, x + 1))),
            };
            fact(Lemma::Division, m.at_least(1).implies(exact))
        }
        (Op::Xor, members) => {
            let are_natural = Term::all(members.iter().map(|member| member.at_least(0)));
            fact(Lemma::XorBound, are_natural.implies(term.at_least(0)))
        }
        (Op::Best, [low, high, ..]) => fact(
            Lemma::Best,
            term.equal(high).or(term.is_within(low, high).and(term.body(2).at(term))),
        ),
        (Op::Total(gather @ (Gather::Sum | Gather::Xor)), [low, high, _]) => {
            let prefix = |end| Term::up_to(Op::Prefix(*gather), end, term.body(2));
            let (before, whole) = (gathered(*gather, [term.clone(), prefix(low)]), prefix(high));
            fact(Lemma::Pieces, low.less(high).choose(before.equal(whole), !term))
        }
        (Op::Total(Gather::Gcd), _) => zeros(term, &|member| member),
        (Op::Total(Gather::Or), _) => {
            let tests: [fn(&Term) -> Term; 3] =
                [|it| !it, |it| it.is_within(0, 2), |it| it.at_least(0)];
            let each = tests.map(|test| {
                iff(test(term), Range::of(term).every(|at| test(&term.body(2).at(at))))
            });
            fact(Lemma::Or, Term::all(each))
        }
        (Op::Total(Gather::Inversions), _) => {
            let is_sorted = neighbours(term, |first, next| first.at_most(next));
            fact(Lemma::Inversions, term.at_least(0).and(iff(!term, is_sorted)))
        }
        (Op::Unpaired, [low, high, _]) => {
            let struck = high.max(low) - low - term;
            let is_whole = iff(!&struck, neighbours(term, |first, next| !first.equal(next)));
            fact(
                Lemma::Unpaired,
                Term::all([term.at_least(0), struck.at_least(0), !struck.modulo(2), is_whole]),
            )
        }
        (Op::Prefix(_), [end, _]) => fact(Lemma::Step, (!end).implies(!term)),
        (Op::Carry(_), [end, _]) => fact(Lemma::Step, end.at_most(0).implies(!term)),
        _ => return None,
    })
}

fn iff(a: Term, b: Term) -> Term {
    a.choose(&b, !&b)
}

/// That each member of a fold and the next pass the test.
fn neighbours(fold: &Term, test: impl FnOnce(Term, Term) -> Term) -> Term {
    let (Range { low, high }, body) = (Range::of(fold), fold.body(2));
    Term::every(low, high - 1, |at| test(body.at(at), body.at(&(at + 1))))
}

/// Of two counts of inversions, or of what is left unpaired. Unless the second is what it would be with
/// the member at this place and the next swapped, or struck out, it has some other member.
pub(super) fn at_neighbours([before, after]: [&Term; 2], place: &Term) -> Option<Existence> {
    (before.op() == after.op() && before.operands().len() == 3).then_some(())?;
    let ([old, new], body) = ([before, after].map(Range::of), before.body(2));
    let [first, next] = [place, &(place + 1)].map(|at| body.at(at));
    let is_there = Term::all([old.holds(place), old.holds(&(place + 1)), old.low.equal(&new.low)]);
    let (lemma, premises, source) = match before.op() {
        Op::Unpaired => (
            Lemma::Unpaired,
            [new.high.equal(&old.high - 2), first.equal(next), !before.equal(after)],
            Lambda::new(|at| at.less(place).choose(body.at(at), body.at(&(at + 2)))),
        ),
        Op::Total(Gather::Inversions) => (
            Lemma::Inversions,
            [new.high.equal(&old.high), next.less(&first), !before.equal(after + 1)],
            Lambda::new(|at| {
                at.equal(place).choose(&next, at.equal(place + 1).choose(&first, body.at(at)))
            }),
        ),
        _ => return None,
    };
    let premise = is_there.and(Term::all(premises));
    Some(new.has(lemma, premise, |at| !after.body(2).at(at).equal(source.at(at))))
}

/// Of two uses of one operation. A fold's body must be the same in both.
pub(super) fn function(a: &Term, b: &Term) -> Option<Fact> {
    let mut premises = Vec::new();
    for (index, (x, y)) in a.operands().iter().zip(b.operands()).enumerate() {
        premises.push(if a.op().binds(index) { (x == y).into() } else { x.equal(y) });
    }
    let is_same = a.op() == b.op() && a.operands().len() == b.operands().len();
    is_same.then(|| fact(Lemma::Function, Term::all(premises).implies(a.equal(b))))
}

/// Of two numbers that are at most m apart, as they are divided by m.
pub(super) fn near(x: &Term, y: &Term, m: &Term) -> Fact {
    let apart = |op| x.binary(op, m) - y.binary(op, m);
    let case = |laps: i64| {
        apart(Binary::Div).equal(laps).and((x - y).equal(m * laps + apart(Binary::Mod)))
    };
    let premise = m.at_least(1).and((x - y).is_within(-m, m + 1));
    fact(Lemma::Division, premise.implies(Term::any([-1, 0, 1].map(case))))
}

/// Of a `Best`, and another place.
pub(super) fn is_best(best: &Term, place: &Term) -> Fact {
    let (range, key) = (Range::of(best), best.body(3));
    let is_better = best.less(&range.high).and(key.at(best).at_most(key.at(place)));
    fact(Lemma::Best, range.holds(place).and(best.body(2).at(place)).implies(is_better))
}

/// That each entry of an argument, times `sign`, is at least `gap` above the one before.
pub(super) fn is_in_order(array: Name, sign: i64, gap: i64) -> Term {
    let entry = |at: &Term| Term::entry(array, at) * sign;
    Term::every(1, Term::var(array), |at| entry(at).at_least(entry(&(at - 1)) + gap))
}

pub(super) fn order(array: Name, sign: i64, gap: i64, [earlier, later]: [&Term; 2]) -> Fact {
    let rise = (Term::entry(array, later) - Term::entry(array, earlier)) * sign;
    let premises = [earlier.at_least(0), later.is_within(earlier, Term::var(array))];
    let premise = is_in_order(array, sign, gap).and(Term::all(premises));
    fact(Lemma::Order, premise.implies(rise.at_least((later - earlier) * gap)))
}

/// That entries which rise by more than `gap` a place, times `sign`, do so at some one step.
pub(super) fn rise(array: Name, sign: i64, gap: i64, [earlier, later]: [&Term; 2]) -> Existence {
    let is_steep = |from: &Term, to: &Term| {
        ((to - from) * gap).less((Term::entry(array, to) - Term::entry(array, from)) * sign)
    };
    let (range, premise) =
        (Range { low: earlier.clone(), high: later.clone() }, earlier.at_most(later));
    range.has(Lemma::Order, premise.and(is_steep(earlier, later)), |at| is_steep(at, &(at + 1)))
}

/// Of a `Prefix` or a `Carry` with this body, from the place `start` for so many steps.
pub(super) fn steps(op: &Op, body: &Lambda, start: &Term, count: i64) -> Fact {
    let up_to = |end: Term| Term::up_to(op.clone(), end, body.clone());
    let members = (0..count).map(|step| body.at(&(start + step)));
    let (premise, last) = match op {
        Op::Carry(step) => {
            let next = |state, member| step.substitute(&[(0, state), (1, member)], &[]);
            (start.at_least(0), members.fold(up_to(start.clone()), next))
        }
        Op::Prefix(gather) => {
            (true.into(), gathered(*gather, members.chain([up_to(start.clone())])))
        }
        _ => return fact(Lemma::Step, true.into()),
    };
    fact(Lemma::Step, premise.implies(up_to(start + count).equal(last)))
}

/// `fold` must depend on a body only through its values in the range.
pub(super) fn same(
    range: &Range,
    fold: impl Fn(&Lambda) -> Term,
    [f, g]: [&Lambda; 2],
) -> Existence {
    range.has(Lemma::Same, !fold(f).equal(fold(g)), |at| !f.at(at).equal(g.at(at)))
}

/// Of the members that are these multiples of these bodies, plus a constant. If their sum is below
/// 0, or below the member at some place, then some member is below 0.
pub(super) fn sum(
    range: &Range,
    bodies: &[(i64, &Lambda)],
    constant: i64,
    place: Option<&Term>,
) -> Existence {
    let member =
        |at: &Term| Term::linear(bodies.iter().map(|(k, body)| (*k, body.at(at))), constant);
    let totals = bodies.iter().map(|(factor, body)| (*factor, range.total(Gather::Sum, body)));
    let total = Term::linear(totals, 0) + (&range.high - &range.low) * constant;
    let premise = match place {
        Some(place) => range.holds(place).and(total.less(member(place))),
        None => range.low.less(&range.high).and(total.less(0)),
    };
    range.has(Lemma::Sum, premise, |at| member(at).less(0))
}

/// That the xor is from 0 to before 2^bits, or else at least 0, if all the members are.
pub(super) fn xor_bound(range: &Range, body: &Lambda, bits: Option<u8>) -> Existence {
    let is_out =
        |it: Term| it.less(0).or(bits.map_or(false.into(), |bits| it.at_least(1_i64 << bits)));
    range.has(Lemma::XorBound, is_out(range.total(Gather::Xor, body)), |at| is_out(body.at(at)))
}

/// That the members are not all equal to the first, unless they cancel in pairs.
pub(super) fn xor_of_equals(range: &Range, body: &Lambda) -> Existence {
    let first = body.at(&range.low);
    let is_other = !range
        .total(Gather::Xor, body)
        .equal((&range.high - &range.low).modulo(2).choose(&first, 0));
    range.has(Lemma::Xor, range.low.less(&range.high).and(is_other), |at| !body.at(at).equal(first))
}

pub(super) fn xor_falls(range: &Range, body: &Lambda, target: &Term) -> Existence {
    let total = range.total(Gather::Xor, body);
    let premise = target.is_within(0, &total).and(range.every(|at| body.at(at).at_least(0)));
    let changed = |at: &Term| Term::xor([body.at(at), total.clone(), target.clone()]);
    range.has(Lemma::XorFalls, premise, |at| changed(at).less(body.at(at)))
}

/// An xor and its members have the xor 0. So of all these xors and their members, if some are 0
/// and others are equal in pairs, then the rest have the xor 0.
pub(super) fn xors_cancel(xors: &[&Term], value: impl Fn(&Term) -> Option<i128>) -> Fact {
    let mut terms: Vec<&Term> = Vec::new();
    let with_members = xors.iter().filter(|xor| *xor.op() == Op::Xor);
    for term in with_members.flat_map(|&xor| xor.operands().iter().chain([xor])) {
        match terms.iter().position(|known| *known == term) {
            Some(twin) => drop(terms.remove(twin)),
            None => terms.push(term),
        }
    }
    let (mut premises, mut rest) = (Vec::new(), Vec::new());
    while let Some(term) = terms.pop() {
        match terms.iter().position(|other| value(other) == value(term)) {
            _ if value(term) == Some(0) => premises.push(!term),
            Some(twin) => premises.push(term.equal(terms.remove(twin))),
            None => rest.push(term.clone()),
        }
    }
    let are_zero = match rest.iter().collect_tuple() {
        Some((a, b)) => a.equal(b),
        None => !Term::xor(rest),
    };
    fact(Lemma::Xor, Term::all(premises).implies(are_zero))
}

fn changes(range: &Range, [f, g]: [&Lambda; 2]) -> Term {
    range.total(Gather::Sum, &Lambda::new(|at| !f.at(at).equal(g.at(at))))
}

/// That `after` is not `before` with a few heaps lowered, if both are balanced.
pub(super) fn stays_unbalanced(
    range: &Range,
    modulus: u32,
    [before, after]: [&Lambda; 2],
) -> Existence {
    let is_balanced = |heaps| !range.total(Gather::Columns(modulus), heaps);
    let are_few = changes(range, [before, after]).is_within(1, i64::from(modulus));
    let premise = Term::all([is_balanced(before), is_balanced(after), are_few]);
    range.has(Lemma::Moore, premise, |at| !after.at(at).is_within(0, before.at(at) + 1))
}

/// The heaps after Moore's strategy, and what is known of them. The modulus is at least 2.
pub(super) fn balance(range: &Range, modulus: u32, before: &Lambda) -> (Lambda, Fact) {
    let after =
        Lambda::new(|at| Term::balanced(modulus, [&range.low, &range.high], at, before.clone()));
    let columns = |heaps| range.total(Gather::Columns(modulus), heaps);
    let premise = range.every(|at| before.at(at).at_least(0)).and(columns(before));
    let conclusion = Term::all([
        !columns(&after),
        changes(range, [before, &after]).is_within(1, i64::from(modulus)),
        range.every(|at| after.at(at).is_within(0, before.at(at) + 1)),
    ]);
    (after, fact(Lemma::Moore, premise.implies(conclusion)))
}
