//! The terms from which a move's choices are built, which come from the law and the rules.

use grundy_model::arrays::{Choice, Kind, Lambda, List, Name, Op, Term};
use grundy_model::expr::{Binary, Gather};
use itertools::{Itertools, iproduct};

use crate::arrays::lemmas::{self, Fact, Range};

const MOST_NUMBERS: usize = 32;

#[derive(Default)]
pub(in crate::arrays) struct Pieces {
    /// Of the position and the value to reach, the likeliest first.
    pub(super) numbers: Vec<Term>,
    /// What each entry of a sequence may become.
    rows: Vec<Lambda>,
    /// What the law asks at each place.
    tests: Vec<Lambda>,
    lists: Vec<Name>,
    /// What a lemma says of a piece that has this part.
    pub(super) hints: Vec<(Term, Fact)>,
}

impl Pieces {
    pub(in crate::arrays) fn new(arguments: &[(String, Kind)], law: &Term, target: &Term) -> Self {
        let lists = (0..).zip(arguments).filter(|(_, (_, kind))| *kind != Kind::Int);
        let mut pieces = Self { lists: lists.map(|(name, _)| name).collect(), ..Self::default() };
        let parts = law.parts().into_iter().filter(|part| part.is_closed()).collect_vec();
        let mut places =
            parts.iter().filter(|it| *it.op() == Op::Best).map(|&it| it.clone()).collect_vec();
        for &part in &parts {
            let Op::Total(gather) = *part.op() else { continue };
            let (range, body) = (Range::of(part), part.body(2));
            match gather {
                Gather::Xor => {
                    let around =
                        parts.iter().find(|it| *it.op() == Op::Xor && it.operands().contains(part));
                    let others =
                        around.map(|&all| Term::xor([all.clone(), part.clone(), target.clone()]));
                    pieces.lower_xor(&range, &body, others.as_ref().unwrap_or(target));
                }
                Gather::Columns(modulus @ 2..) => {
                    let (after, fact) = lemmas::balance(&range, modulus, &body);
                    pieces.hints.push((after.at(&0.into()), fact));
                    pieces.rows.push(after);
                }
                _ => {}
            }
            places.push(Term::first(&range.low, &range.high, |at| body.at(at)));
        }
        pieces.numbers.extend(
            [target.clone()].into_iter().chain((0..arguments.len() as Name).map(Term::var)),
        );
        let mut rarer = Vec::new();
        for list in pieces.lists.iter().map(|&name| List::argument(name)) {
            let ends = [1, -1].map(|sign| (sign, list.best(|_, entry| entry * sign)));
            places.extend(ends.iter().map(|(_, end)| end.clone()));
            // The runners-up, and the first entry that is not some total.
            for (sign, end) in ends {
                let test = Lambda::new(|at| !at.equal(&end));
                rarer.push(List { test, ..list.clone() }.best(|_, entry| entry * sign));
            }
            for &total in parts.iter().filter(|part| matches!(part.op(), Op::Total(_))) {
                rarer.push(Term::first(0, &list.span, |at| !list.member.at(at).equal(total)));
            }
        }
        let is_number =
            |part: &&&Term| !part.is_truth() && !matches!(part.op(), Op::Linear { .. } | Op::If);
        let own = parts.iter().filter(is_number).map(|&it| it.clone()).sorted_by_key(Term::size);
        let with_entries = |places: &[Term]| {
            let entries =
                iproduct!(places, &pieces.lists).map(|(place, &list)| Term::entry(list, place));
            places.iter().cloned().chain(entries).collect_vec()
        };
        let later = own.chain(with_entries(&places)).chain(with_entries(&rarer)).collect_vec();
        let all = std::mem::take(&mut pieces.numbers).into_iter().chain(later);
        pieces.numbers =
            all.filter(|it| it.as_int().is_none()).unique().take(MOST_NUMBERS).collect();
        let folds = parts.iter().filter(|part| matches!(part.op(), Op::Best | Op::Total(_)));
        pieces.tests =
            folds.map(|fold| fold.body(2)).filter(|it| it.as_constant().is_none()).collect();
        let modulus = |part: &Term| {
            (*part.op() == Op::Binary(Binary::Mod)).then(|| part.operands()[1].as_int())?
        };
        for (modulus, &list) in
            iproduct!(law.parts().into_iter().filter_map(modulus).unique(), &pieces.lists)
        {
            let rounded = |entry: Term| &entry - entry.binary(Binary::Mod, modulus);
            pieces.rows.push(Lambda::new(|at| rounded(Term::entry(list, at))));
        }
        pieces.rows.extend(pieces.numbers.iter().chain([&0.into()]).map(Lambda::constant));
        pieces
    }

    /// Bouton's move: the member to lower, and by how much.
    fn lower_xor(&mut self, range: &Range, body: &Lambda, target: &Term) {
        let falls = lemmas::xor_falls(range, body, target);
        let (place, member) = (falls.place(), body.at(&falls.place()));
        let lowered = Term::xor([member.clone(), range.total(Gather::Xor, body), target.clone()]);
        self.numbers.extend([place.clone(), member - &lowered, lowered]);
        self.hints.push((place, falls.fact()));
    }

    /// More numbers for the counter that is the first of these choices, after those other counters.
    pub(super) fn for_counter(&self, choices: &[Choice], earlier: &[Name]) -> Vec<Term> {
        let [Choice::Counter { name, low, high }, rest @ ..] = choices else { return Vec::new() };
        let mut numbers = vec![low.clone(), high.clone()];
        for (&counter, &list, shift) in iproduct!(earlier, &self.lists, [0, -1, 1]) {
            numbers.extend([Term::var(counter), Term::entry(list, &(Term::var(counter) + shift))]);
        }
        // The first and the last value that leave a move to make.
        let tests = rest
            .iter()
            .map_while(|it| if let Choice::Test(test) = it { Some(test.clone()) } else { None });
        let has_room = match rest.iter().find(|it| !matches!(it, Choice::Test(_))) {
            Some(Choice::Counter { low, high, .. }) => low.less(high),
            _ => true.into(),
        };
        let is_open = Lambda::bind(*name, &Term::all(tests).and(has_room));
        if is_open.as_constant().is_none() {
            let key = |sign: i64| Lambda::new(|at| at * sign);
            numbers.extend([1, -1].map(|sign| Term::best(low, high, is_open.clone(), key(sign))));
        }
        if rest.iter().any(|it| matches!(it, Choice::Row { .. })) {
            for (row, &list) in
                iproduct!(self.rows.iter().filter(|it| it.as_constant().is_none()), &self.lists)
            {
                let changes = Lambda::new(|at| !Term::entry(list, at).equal(row.at(at)));
                numbers.insert(0, Term::total(Gather::Sum, 0, Term::var(list), changes));
            }
        }
        numbers.into_iter().filter(|it| it.as_int() != Some(0)).unique().collect()
    }

    /// What the row that is the first of these choices may be.
    pub(super) fn for_row(&self, choices: &[Choice]) -> Vec<Lambda> {
        let [Choice::Row { name, span, count }, rest @ ..] = choices else { return Vec::new() };
        let forms: [fn(Term, Term) -> Term; 6] = [
            |old, new| !old.equal(new),
            |old, new| new.less(old),
            |_, new| new,
            |old, new| old - new,
            |old, new| old - new - 1,
            |_, new| new - 1,
        ];
        let wanted = rest.iter().find_map(|choice| wanted_count(choice, *name));
        let mut rows = Vec::new();
        let formed = iproduct!(&self.rows, &self.lists, forms)
            .map(|(new, &list, form)| Lambda::new(|at| form(Term::entry(list, at), new.at(at))));
        let tests =
            self.tests.iter().flat_map(|test| [test.clone(), Lambda::new(|at| !test.at(at))]);
        for row in formed.chain(tests) {
            let row = Lambda::new(|at| {
                let (entry, count) = (row.at(at), count.at(at));
                let fits = entry.is_truth() && count.as_int() >= Some(2);
                if fits { entry } else { entry.is_within(0, count).choose(&entry, 0) }
            });
            rows.push(row.clone());
            if let Some(wanted) = wanted.as_ref().filter(|_| row.is_truth()) {
                let is_enough =
                    |end: &Term| Term::total(Gather::Sum, 0, end, row.clone()).at_least(wanted);
                let end = Term::first(0, span, is_enough);
                rows.push(Lambda::new(|at| at.less(&end).and(row.at(at))));
            }
        }
        rows.into_iter().unique().collect()
    }
}

/// How many entries of the row must be 1, if the choice is a test that says so.
fn wanted_count(choice: &Choice, row: Name) -> Option<Term> {
    let Choice::Test(test) = choice else { return None };
    test.conjuncts().iter().filter(|it| *it.op() == Op::IsZero).find_map(|test| {
        let side = &test.operands()[0];
        let (factor, total) =
            side.summands().0.into_iter().filter(|it| it.1.mentions(row)).exactly_one().ok()?;
        (*total.op() == Op::Total(Gather::Sum) && factor.unsigned_abs() == 1)
            .then(|| total - side * factor)
    })
}
