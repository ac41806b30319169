//! From a claim to the automaton of the values that make it true.

use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};
use rustc_hash::FxHashMap;

use crate::arithmetic::{canonical, comparison, number, sum_between};
use crate::{
    Automaton, Claim, Definition, Interval, Limits, Linear, Numeration, Relation, Result, Stop, Var,
};

/// A sum's automaton grows with its bounds, so a larger bound gets a track of its own.
const LARGEST_BOUND: i64 = 32;
/// A sum with a larger coefficient has too many states for any budget.
const LARGEST_COEFFICIENT: i64 = 1 << 22;

/// Makes automata in one numeration system.
#[derive(Debug)]
pub struct Decider<'a> {
    numeration: Numeration,
    limits: Limits<'a>,
    /// These two are over the variables from 0.
    intervals: RefCell<FxHashMap<Interval, Automaton>>,
    universes: RefCell<FxHashMap<usize, Automaton>>,
    largest: Cell<usize>,
}

impl<'a> Decider<'a> {
    pub fn new(numeration: Numeration, limits: Limits<'a>) -> Self {
        let (intervals, universes) = Default::default();
        Self { numeration, limits, intervals, universes, largest: Cell::new(1) }
    }

    pub fn numeration(&self) -> &Numeration {
        &self.numeration
    }

    pub fn limits(&self) -> &Limits<'a> {
        &self.limits
    }

    /// The most states of any product so far.
    pub fn largest(&self) -> usize {
        self.largest.get()
    }

    /// The relation that a claim about the first `arity` variables defines.
    pub fn relation(&self, name: &str, arity: usize, claim: &Claim) -> Result<Arc<Relation>> {
        self.relation_over(name, &(0..arity).collect::<Vec<Var>>(), claim)
    }

    /// The relation between these variables that holds where some values of the others make the
    /// claim true.
    pub fn relation_over(&self, name: &str, vars: &[Var], claim: &Claim) -> Result<Arc<Relation>> {
        let claim = claim.clone().keeping(|var| vars.contains(&var));
        let mut places = vec![0; vars.iter().max().map_or(0, |last| last + 1)];
        vars.iter().enumerate().for_each(|(place, &var)| places[var] = place);
        let automaton = self.automaton(&claim)?.renamed(&places, &self.limits)?;
        let definition = Some(Definition { parameters: vars.to_vec(), claim });
        Ok(Arc::new(Relation { name: name.into(), arity: vars.len(), automaton, definition }))
    }

    /// Whether some values of its free variables make the claim true.
    pub fn is_possible(&self, claim: &Claim) -> Result<bool> {
        Ok(!self.automaton(&claim.clone().keeping(|_| false))?.is_empty())
    }

    /// Values of `vars` with which the claim can be true, as [`Automaton::least`] picks them.
    pub fn witness(&self, claim: &Claim, vars: &[Var]) -> Result<Option<Vec<BigUint>>> {
        Ok(self.relation_over("witness", vars, claim)?.automaton.least(vars.len()))
    }

    /// Every value of `var` with which the claim can be true, unless there are more than `most`.
    pub fn values(&self, claim: &Claim, var: Var, most: usize) -> Result<Option<Vec<BigUint>>> {
        let automaton = &self.relation_over("values", &[var], claim)?.automaton;
        let is_free = automaton.tracks().is_empty() && !automaton.is_empty();
        if is_free || automaton.tally(None, &self.limits)?.is_none_or(|t| t.count > most.into()) {
            return Ok(None);
        }
        Ok(Some(automaton.completions(&[], 1, most, &self.limits)?.concat()))
    }

    /// The claim that an odd number of values of `hidden` make this one true. Whatever the other
    /// variables are, only finitely many may.
    pub fn odd(&self, hidden: &[Var], claim: &Claim) -> Result<Claim> {
        let all = self.automaton(claim)?;
        if all.is_empty() {
            return Ok(Claim::Is(false));
        } else if hidden.iter().any(|var| !all.tracks().contains(var)) {
            return Err(Stop::TooLarge);
        }
        let odd = all.odd(hidden, &self.limits)?;
        let (vars, arity) = (odd.tracks().to_vec(), odd.tracks().len());
        let place = |var| vars.partition_point(|&track| track < var);
        let places: Vec<Var> = (0..vars.last().map_or(0, |last| last + 1)).map(place).collect();
        let automaton = odd.renamed(&places, &self.limits)?;
        Ok(Arc::new(Relation { name: "odd".into(), arity, automaton, definition: None }).of(&vars))
    }

    /// The relation of a machine whose `step` gets a track's number and digit, track after track.
    ///
    /// # Panics
    ///
    /// If leading zeros change what it accepts.
    pub fn machine<S: Clone + Eq + Hash>(
        &self,
        name: &str,
        arity: usize,
        start: S,
        step: impl Fn(usize, &S, u8) -> S,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Arc<Relation>> {
        let step = |track, state: &S, digit| Ok(step(track, state, digit));
        let tracks = (0..arity).collect();
        let raw = Automaton::explore(&self.numeration, tracks, start, step, accepts, &self.limits)?;
        let automaton = self.restricted(raw)?;
        assert_eq!(automaton.after(0, &vec![0; arity]), 0, "{name} counts leading zeros");
        Ok(Arc::new(Relation { name: name.into(), arity, automaton, definition: None }))
    }

    /// # Panics
    ///
    /// If the claim holds a relation of another numeration system.
    pub fn automaton(&self, claim: &Claim) -> Result<Automaton> {
        match claim {
            Claim::Is(truth) => Ok(Automaton::constant(&self.numeration, *truth)),
            Claim::Between(interval) => self.interval(interval),
            Claim::Holds(relation, arguments) => {
                assert_eq!(relation.automaton.numeration(), &self.numeration);
                relation.automaton.renamed(arguments, &self.limits)
            }
            Claim::Not(inner) => {
                let inner = self.automaton(inner)?;
                self.product(&self.universe(inner.tracks())?, &inner, |all, some| all && !some)
            }
            Claim::All(parts) => self.conjunction(&[], parts),
            Claim::Exists(hidden, body) => self.conjunction(hidden, body.conjuncts()),
            Claim::Any(parts) => self.disjunction(parts),
        }
    }

    /// By halves, so that a long list of exceptions does not cost its square.
    fn disjunction(&self, parts: &[Claim]) -> Result<Automaton> {
        let (left, right) = match parts {
            [] => return self.automaton(&Claim::Is(false)),
            [only] => return self.automaton(only),
            _ => parts.split_at(parts.len() / 2),
        };
        let (left, right) = (self.disjunction(left)?, self.disjunction(right)?);
        let either = self.product(&left, &right, |a, b| a || b)?;
        if left.tracks() == right.tracks() { Ok(either) } else { self.restricted(either) }
    }

    /// Hides each variable as soon as all that mentions it has been joined.
    fn conjunction(&self, hidden: &[Var], parts: &[Claim]) -> Result<Automaton> {
        let mut factors = Vec::new();
        for part in parts {
            factors.push(self.automaton(part)?);
            if factors.last().is_some_and(Automaton::is_empty) {
                return self.automaton(&Claim::Is(false));
            }
        }
        let reads = |factor: &Automaton, var: Var| factor.tracks().contains(&var);
        let mut hidden = hidden.to_vec();
        loop {
            let width = |&var: &Var| {
                let readers = factors.iter().filter(|factor| reads(factor, var));
                let mut tracks: Vec<Var> = readers.flat_map(Automaton::tracks).copied().collect();
                tracks.sort_unstable();
                tracks.dedup();
                tracks
            };
            let Some(tracks) = hidden.iter().map(width).min_by_key(Vec::len) else {
                return self.joined(factors);
            };
            let (now, later): (Vec<Var>, Vec<Var>) =
                hidden.iter().partition(|var| width(var).iter().all(|t| tracks.contains(t)));
            // A factor within these tracks costs no width, and may cut much away.
            let is_due = |factor: &Automaton| {
                factor.tracks().iter().all(|track| tracks.contains(track))
                    && factor.tracks().iter().any(|track| hidden.contains(track))
            };
            let (due, rest) = factors.into_iter().partition(is_due);
            factors = rest;
            factors.push(self.joined(due)?.projected(&now, &self.limits)?);
            hidden = later;
        }
    }

    /// Begins with the sparsest factor, and goes on with those that bring the fewest new tracks.
    fn joined(&self, factors: Vec<Automaton>) -> Result<Automaton> {
        let mut factors: Vec<(u32, Automaton)> =
            factors.into_iter().map(|factor| (factor.freedom(), factor)).collect();
        factors.sort_by_key(|(freedom, factor)| (*freedom, factor.states()));
        let mut factors: Vec<Automaton> = factors.into_iter().map(|(_, factor)| factor).collect();
        if factors.is_empty() {
            return self.automaton(&Claim::Is(true));
        }
        let mut whole = factors.remove(0);
        while !whole.is_empty() && !factors.is_empty() {
            let is_inside = |f: &Automaton| f.tracks().iter().all(|t| whole.tracks().contains(t));
            let touches = |f: &Automaton| f.tracks().iter().any(|t| whole.tracks().contains(t));
            let next = factors.iter().position(is_inside).or(factors.iter().position(touches));
            whole = self.product(&whole, &factors.remove(next.unwrap_or(0)), |a, b| a && b)?;
        }
        Ok(whole)
    }

    fn interval(&self, interval: &Interval) -> Result<Automaton> {
        let vars: Vec<Var> = interval.sum.vars().collect();
        let terms = interval.sum.terms().enumerate().map(|(var, (_, c))| Linear::var(var).times(c));
        let sum = terms.fold(Linear::default(), |sum, term| sum.plus(&term));
        let key = Interval { sum, ..interval.clone() };
        if !self.intervals.borrow().contains_key(&key) {
            let automaton = self.new_interval(&key)?;
            self.intervals.borrow_mut().insert(key.clone(), automaton);
        }
        self.intervals.borrow()[&key].renamed(&vars, &self.limits)
    }

    fn new_interval(&self, interval: &Interval) -> Result<Automaton> {
        let small = |n: &BigInt, most: i64| n.to_i64().filter(|n| (-most..=most).contains(n));
        let Interval { sum, low, high } = interval;
        if let Some(bound) = low.iter().chain(high).find(|b| small(b, LARGEST_BOUND).is_none()) {
            return self.distant_interval(interval, bound);
        }
        let coefficients: Option<Vec<i64>> =
            sum.terms().map(|(_, c)| small(c, LARGEST_COEFFICIENT)).collect();
        let [low, high] = [low, high].map(|bound| bound.as_ref().and_then(ToPrimitive::to_i64));
        let coefficients = coefficients.ok_or(Stop::TooLarge)?;
        let is_order = coefficients == [1, -1]
            && low.is_none_or(|low| low == 0 || low == 1)
            && high.is_none_or(|high| high == 0 || high == -1);
        self.restricted(if is_order {
            let range = low.unwrap_or(-1)..=high.unwrap_or(1);
            comparison(&self.numeration, |order| range.contains(&(order as i64)), &self.limits)?
        } else {
            sum_between(&self.numeration, &coefficients, (low, high), &self.limits)?
        })
    }

    fn distant_interval(&self, interval: &Interval, bound: &BigInt) -> Result<Automaton> {
        let Interval { sum, low, high } = interval.clone();
        if low.as_ref().zip(high.as_ref()).is_some_and(|(l, h)| h - l > LARGEST_BOUND.into()) {
            let above = self.automaton(&Claim::between(&sum, low, None))?;
            let below = self.automaton(&Claim::between(&sum, None, high))?;
            return self.product(&above, &below, |a, b| a && b);
        }
        let track = sum.vars().count();
        let size = number(&self.numeration, bound.magnitude(), &self.limits)?;
        let size = size.renamed(&[track], &self.limits)?;
        let offset = sum.minus(&Linear::var(track).times(&bound.signum()));
        let near = Claim::between(&offset, low.map(|l| l - bound), high.map(|h| h - bound));
        let both = self.product(&size, &self.automaton(&near)?, |a, b| a && b)?;
        both.projected(&[track], &self.limits)
    }

    /// Without the words whose digits are not canonical.
    fn restricted(&self, automaton: Automaton) -> Result<Automaton> {
        if self.numeration.as_base().is_some() {
            return Ok(automaton);
        }
        self.product(&automaton, &self.universe(automaton.tracks())?, |a, b| a && b)
    }

    /// Accepts all numbers on these tracks.
    fn universe(&self, tracks: &[Var]) -> Result<Automaton> {
        let count = tracks.len();
        if count == 0 || self.numeration.as_base().is_some() {
            return self.automaton(&Claim::Is(true));
        }
        if !self.universes.borrow().contains_key(&count) {
            let others = self.universe(&(1..count).collect::<Vec<Var>>())?;
            let first = canonical(&self.numeration, &self.limits)?;
            let all = self.product(&first, &others, |a, b| a && b)?;
            self.universes.borrow_mut().insert(count, all);
        }
        self.universes.borrow()[&count].renamed(tracks, &self.limits)
    }

    fn product(
        &self,
        a: &Automaton,
        b: &Automaton,
        op: fn(bool, bool) -> bool,
    ) -> Result<Automaton> {
        let product = a.product(b, op, &self.limits)?;
        self.largest.set(self.largest.get().max(product.states()));
        Ok(product)
    }
}
