//! Tables of facts about primes, and lists of primes, which the top level of a rule file has made.
//!
//! How it made them does not matter: every entry is compared with a sieve of the reader's own. An index
//! is presumed to lie within its table.

use grundy_core::Work;
use grundy_model::expr::{Binary, Expr, Unary};
use grundy_model::model::{Counter, Step};
use grundy_rules::snapshot::{Datum, Object, Packed};

use super::algebra::{FALSE, TRUE, at, binary, choice, less, not, unary};
use super::divisors;
use super::runner::{Run, Runner};
use super::statements::LONGEST_TABLE;
use super::value::{Kind, Many, Order, Piece, Value};

/// A table is first compared so far. A shorter one is read entry by entry.
const GLANCE: usize = 64;
const LONGEST: usize = 1 << 25;
const ENTRY_WORK: Work = Work(12);

pub(super) struct Sieve {
    length: usize,
    fact: Fact,
    /// The entries at 0 and 1, which programs fill as they like.
    first: [i64; 2],
}

/// What a table may hold for each number from 2.
#[derive(Clone, Copy)]
enum Fact {
    Of(Unary),
    IsComposite,
    /// The least prime factor, or 0 at a prime.
    LeastProperPrime,
}

const FACTS: [Fact; 7] = [
    Fact::Of(Unary::IsPrime),
    Fact::Of(Unary::LeastPrime),
    Fact::Of(Unary::GreatestPrime),
    Fact::Of(Unary::PrimeFactors),
    Fact::Of(Unary::DistinctPrimes),
    Fact::IsComposite,
    Fact::LeastProperPrime,
];

impl Fact {
    fn expr(self, n: &Expr) -> Expr {
        let of = |op| unary(op, n.clone());
        match self {
            Fact::Of(op) => of(op),
            Fact::IsComposite => not(of(Unary::IsPrime)),
            Fact::LeastProperPrime => choice(of(Unary::IsPrime), FALSE, of(Unary::LeastPrime)),
        }
    }

    /// As [`Fact::expr`], from each number's least prime factor.
    fn value(self, n: usize, least: &[u32]) -> i64 {
        let is_prime = least[n] as usize == n;
        let rests = std::iter::successors(Some(n), |&rest| Some(rest / least[rest] as usize));
        let primes = rests.map(|rest| i64::from(least[rest])).take_while(|&prime| prime > 1);
        match self {
            Fact::Of(Unary::IsPrime) => is_prime.into(),
            Fact::IsComposite => (!is_prime).into(),
            Fact::LeastProperPrime if is_prime => 0,
            Fact::Of(Unary::GreatestPrime) => primes.last().unwrap_or(1),
            Fact::Of(Unary::PrimeFactors) => primes.count() as i64,
            Fact::Of(Unary::DistinctPrimes) => itertools::Itertools::dedup(primes).count() as i64,
            _ => least[n].into(),
        }
    }
}

/// Of each number below `end`. It is 1 at 0 and 1.
fn least_primes(end: usize) -> Vec<u32> {
    let mut least: Vec<u32> = (0..end as u32).map(|n| n.max(1)).collect();
    for prime in 2..=end.isqrt() {
        if least[prime] as usize == prime {
            for multiple in least.iter_mut().skip(prime * prime).step_by(prime) {
                *multiple = (*multiple).min(prime as u32);
            }
        }
    }
    least
}

/// The length of a table, and its entry at each place if that is an int.
type Entries<'a> = (usize, Box<dyn Fn(usize) -> Option<i64> + 'a>);

fn entries(object: &Object) -> Option<Entries<'_>> {
    fn of<T: Copy + Into<i64>>(items: &[T]) -> Entries<'_> {
        (items.len(), Box::new(|place| Some(items[place].into())))
    }
    Some(match object {
        Object::Tuple(items)
        | Object::List(items)
        | Object::Set(items)
        | Object::FrozenSet(items) => {
            let entry = |place: usize| match items[place] {
                Datum::Int(value) => Some(value),
                Datum::Bool(value) => Some(value.into()),
                _ => None,
            };
            (items.len(), Box::new(entry))
        }
        Object::Packed(items) | Object::Bytes { items, .. } => match &**items {
            Packed::Bool(items) | Packed::U8(items) => of(items),
            Packed::U16(items) => of(items),
            Packed::I32(items) => of(items),
            Packed::I64(items) => of(items),
        },
        _ => return None,
    })
}

impl Runner<'_> {
    /// An object of the module, if it is a sieve or a list of primes that is not read entry by entry.
    pub(super) fn long_table(&mut self, object: &Object) -> Option<Value> {
        let entries = entries(object).filter(|_| self.manner.has_limits)?;
        let kind = match object {
            Object::Set(_) | Object::FrozenSet(_) => Kind::Set,
            Object::Tuple(_) => Kind::Tuple,
            _ => Kind::List,
        };
        let is_long =
            entries.0 > LONGEST_TABLE || matches!(object, Object::Packed(_) | Object::Bytes { .. });
        // A few primes are better read one by one, which leaves no limit.
        let is_last_try = self.manner.longest_listed < GLANCE as i64 && entries.0 >= GLANCE / 4;
        let sieve = || (is_long && kind != Kind::Set).then(|| self.sieve(&entries))?;
        sieve()
            .map(|sieve| Value::Sieve(sieve.into()))
            .or_else(|| (is_long || is_last_try).then(|| self.primes(&entries, kind))?)
    }

    fn least_primes(&self, end: usize) -> Option<Vec<u32>> {
        let is_afforded = end <= LONGEST
            && self.budget.fits(end * size_of::<u32>())
            && self.budget.spend(ENTRY_WORK * end as u64).is_ok();
        is_afforded.then(|| least_primes(end))
    }

    fn sieve(&self, (length, entry): &Entries) -> Option<Sieve> {
        let holds = |fact: &Fact, least: &[u32]| {
            (2..least.len()).all(|n| entry(n) == Some(fact.value(n, least)))
        };
        let few = (*length > GLANCE).then(|| least_primes(GLANCE))?;
        let fact = FACTS.into_iter().find(|fact| holds(fact, &few))?;
        holds(&fact, &self.least_primes(*length)?).then_some(Sieve {
            length: *length,
            fact,
            first: [entry(0)?, entry(1)?],
        })
    }

    /// All the primes up to some number, as a loop with a test.
    fn primes(&mut self, (length, entry): &Entries, kind: Kind) -> Option<Value> {
        let sorted: Option<Vec<i64>> = (kind == Kind::Set).then(|| {
            itertools::sorted((0..*length).map(|place| entry(place).unwrap_or(0))).collect()
        });
        let entry = |place: usize| sorted.as_ref().map_or(entry(place), |all| Some(all[place]));
        let last =
            (*length > 2 && entry(0)? == 2 && entry(2)? == 5).then(|| entry(length - 1))??;
        // No two primes in reach are further apart.
        let least = self.least_primes(usize::try_from(last).ok()?.checked_add(256)?)?;
        let mut primes = (2..least.len()).filter(|&n| least[n] as usize == n).map(|n| n as i64);
        (0..*length)
            .all(|place| entry(place).is_some_and(|own| primes.next() == Some(own)))
            .then_some(())?;
        let limit = *self.limits.push_mut(primes.next()? - 1);
        let var = self.fresh();
        let counter =
            Counter { var, low: Expr::Int(2), high: Some(Expr::Int(limit)), within: Vec::new() };
        let steps = vec![Step::Count(counter), Step::Test(unary(Unary::IsPrime, Expr::Var(var)))];
        let piece = Piece { steps, value: Value::Int(Expr::Var(var)), offset: 0 };
        Some(Many::sealed(kind, vec![piece], Order::of(kind == Kind::Set)))
    }

    /// `table[index]`, if the table is a sieve.
    pub(super) fn look_up(&mut self, table: &Value, index: &Expr) -> Run<Option<Value>> {
        let short = match table {
            Value::Sieve(sieve) => return self.entry(sieve, index).map(Some),
            _ if !self.manner.has_limits || matches!(index, Expr::Int(_)) => None,
            Value::Tuple(items) => Some(items.clone()),
            Value::Many(many) if many.kind == Kind::List => self.row(table).ok(),
            _ => None,
        };
        let sieve = short.and_then(|items| {
            let entry = |place: usize| items[place].as_int()?.value(&[]);
            self.sieve(&(items.len(), Box::new(entry)))
        });
        sieve.map(|sieve| self.entry(&sieve, index)).transpose()
    }

    fn entry(&mut self, Sieve { length, fact, first }: &Sieve, index: &Expr) -> Run<Value> {
        self.presume_within(divisors::whole_of(index), 0, *length as i64 - 1)?;
        let general = fact.expr(&Expr::Var(0));
        let is_general = |n: usize| at(&general, 0, &Expr::Int(n as i64)) == Expr::Int(first[n]);
        let odd = [1, 0].into_iter().filter(|&n| !is_general(n));
        Ok(Value::Int(odd.fold(fact.expr(index), |rest, n| {
            let is_here = match n {
                0 => less(index.clone(), TRUE),
                _ => binary(Binary::Equal, index.clone(), TRUE),
            };
            choice(is_here, Expr::Int(first[n]), rest)
        })))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sieve_gives_each_fact_the_value_of_its_expression() {
        for (fact, end) in itertools::iproduct!(FACTS, [GLANCE, 169, 170, 3000]) {
            let (expr, least) = (fact.expr(&Expr::Var(0)), least_primes(end));
            for n in 2..end {
                assert_eq!(Some(fact.value(n, &least)), expr.value(&[n as i64]), "{expr:?} at {n}");
            }
        }
    }
}
