//! `floor(n √d)` as a relation, in an Ostrowski system of the same quadratic field.
//!
//! Let `p[i] / q[i]` be the convergents of θ. If `k - 1` has the digits `Σ d[i] q[i]`, then
//! `Σ d[i] (q[i] θ - p[i])` lies between `-θ` and `1 - θ`, so `floor(k θ) = Σ d[i] p[i]`. That sum
//! is a linear function of `k - 1` and of the same digits moved up by one period.

use std::sync::Arc;

use num_integer::Integer;

use crate::{Claim, Decider, Linear, Numeration, Relation, Result};

/// The square root of an integer that is no square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Surd(u32);

/// One period of θ = [0; a1, ..., an, a1, ...].
struct Period {
    /// `q[i + n] = q[n] q[i] + q[n - 1] p[i]`
    last: i64,
    before: i64,
    /// θ is `(√discriminant - middle) / (2 before)`.
    middle: i64,
    discriminant: i128,
}

impl Period {
    fn of(quotients: &[u8]) -> Self {
        let (mut p, mut q) = ((1, 0), (0, 1));
        for quotient in quotients.iter().copied().map(i64::from) {
            (p, q) = ((p.1, quotient * p.1 + p.0), (q.1, quotient * q.1 + q.0));
        }
        // θ = (p[n] + p[n - 1] θ) / (q[n] + q[n - 1] θ)
        let middle = q.1 - p.0;
        let discriminant = i128::from(middle).pow(2) + 4 * i128::from(q.0) * i128::from(p.1);
        Self { last: q.1, before: q.0, middle, discriminant }
    }
}

impl Surd {
    pub fn new(square: u32) -> Option<Self> {
        (square.isqrt().pow(2) != square).then_some(Self(square))
    }

    pub fn square(self) -> u32 {
        self.0
    }

    /// The system that makes the smallest automata of its multiples, if any has a short period.
    pub fn numeration(self) -> Option<Numeration> {
        let single = (1..=12).map(|a| vec![a]);
        let pairs = (2..=12).flat_map(|b| (1..b).map(move |a| vec![a, b]));
        let quadruples = (1..=8).flat_map(|c| (1..=c).map(move |b| vec![1, b, 1, c]));
        let mut systems =
            single.chain(pairs).chain(quadruples).flat_map(|p| Numeration::ostrowski(&p));
        systems.find(|system| self.in_terms_of(system).is_some())
    }

    /// `[a, b, c]` such that this is `(a θ + b) / c`, where `a` and `c` are positive.
    fn in_terms_of(self, numeration: &Numeration) -> Option<[i64; 3]> {
        if numeration.as_base().is_some() || numeration.is_recurrence() {
            return None;
        }
        let period = Period::of(numeration.period());
        // √d = √(d D) √D / D
        let product = period.discriminant.checked_mul(self.0.into())?;
        let root = Some(product.isqrt()).filter(|root| root * root == product)?;
        let a = root.checked_mul((2 * period.before).into())?;
        let (b, c) = (root.checked_mul(period.middle.into())?, period.discriminant);
        let common = a.gcd(&b).gcd(&c);
        let [a, b, c] = [a, b, c].map(|part| i64::try_from(part / common).ok());
        Some([a?, b?, c?])
    }
}

impl Decider<'_> {
    /// `x1 == floor(x0 surd)`, unless the surd is foreign to this system.
    pub fn floor_of_multiple(&self, surd: Surd) -> Result<Option<Arc<Relation>>> {
        let Some([a, b, c]) = surd.in_terms_of(self.numeration()) else { return Ok(None) };
        let floor_theta = self.floor_of_theta()?;
        let [n, result, k, floor] = [0, 1, 2, 3].map(Linear::var);
        let scaled = Claim::all([Claim::equal(&k, &n.times(&a.into())), floor_theta.of(&[2, 3])]);
        let rest = floor.plus(&n.times(&b.into())).minus(&result.times(&c.into()));
        let claim =
            Claim::all([scaled, Claim::between(&rest, Some(0.into()), Some((c - 1).into()))]);
        let name = format!("root{}", surd.0);
        self.relation(&name, 2, &Claim::exists(vec![2, 3], claim)).map(Some)
    }

    fn floor_of_theta(&self) -> Result<Arc<Relation>> {
        let period = Period::of(self.numeration().period());
        let [k, floor, before, moved] = [0, 1, 2, 3].map(Linear::var);
        let combination =
            before.times(&period.last.into()).plus(&floor.times(&period.before.into()));
        let positive = Claim::all([
            Claim::equal(&k, &before.plus(&Linear::constant(1))),
            self.shift()?.of(&[2, 3]),
            Claim::equal(&moved, &combination),
        ]);
        let zero = Claim::equal(&k.plus(&floor), &Linear::constant(0));
        self.relation("floor", 2, &Claim::any([zero, Claim::exists(vec![2, 3], positive)]))
    }

    /// The digits of `x1` are those of `x0`, and then one period of zeros.
    fn shift(&self) -> Result<Arc<Relation>> {
        let step = |layer, owed: &Option<Vec<u8>>, digit| match (layer, owed.as_deref()?) {
            (0, owed) => (owed[0] == digit).then(|| owed[1..].to_vec()),
            (_, owed) => Some([owed, &[digit]].concat()),
        };
        let start = Some(vec![0; self.numeration().period().len()]);
        self.machine("shift", 2, start.clone(), step, |owed| *owed == start)
    }
}
