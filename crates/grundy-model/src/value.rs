//! What a part of a sum is worth, and how such values add.

use num_bigint::BigUint;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    Nimbers,
    /// The value is 0 where the player to move loses, and 1 where they win.
    Outcomes,
}

/// What is known of a part. `K` tells equal parts from others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PartValue<K = ()> {
    /// A lost part, in either way of playing, is the nimber 0.
    Nimber(BigUint),
    /// The player to move wins this part, and no more is known.
    Won(K),
}

/// A sum, as far as its parts settle it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Total<K = ()> {
    /// The xor of the nimbers that are known.
    pub nimber: BigUint,
    /// The won parts that do not cancel.
    pub unpaired: Vec<K>,
}

impl<K: PartialEq> PartValue<K> {
    /// A law's value of this kind.
    pub fn new(kind: ValueKind, value: BigUint, part: K) -> Self {
        let is_exact = kind == ValueKind::Nimbers || value == BigUint::ZERO;
        if is_exact { Self::Nimber(value) } else { Self::Won(part) }
    }

    /// In normal play nimbers add by xor, and equal parts cancel. In misère play nothing adds, so
    /// only a sum of at most one part has a total; the empty sum is won.
    pub fn sum(parts: impl IntoIterator<Item = Self>, misere: bool) -> Option<Total<K>> {
        let (mut total, mut count) = (Total { nimber: BigUint::ZERO, unpaired: Vec::new() }, 0);
        for part in parts {
            count += 1;
            match part {
                Self::Nimber(nimber) => total.nimber ^= nimber,
                Self::Won(part) => match total.unpaired.iter().position(|other| *other == part) {
                    Some(twin) => drop(total.unpaired.swap_remove(twin)),
                    None => total.unpaired.push(part),
                },
            }
        }
        match (misere, count) {
            (true, 0) => Some(Total { nimber: 1_u8.into(), ..total }),
            (true, 2..) => None,
            _ => Some(total),
        }
    }
}

impl<K> Total<K> {
    /// Whether the player to move wins. One won part decides a sum whose other parts add to 0.
    pub fn wins(&self) -> Option<bool> {
        match (self.unpaired.len(), self.nimber == BigUint::ZERO) {
            (0, is_zero) => Some(!is_zero),
            (1, true) => Some(true),
            _ => None,
        }
    }

    /// As a law of this kind would give it.
    pub fn value(&self, kind: ValueKind) -> Option<BigUint> {
        match kind {
            ValueKind::Nimbers => self.unpaired.is_empty().then(|| self.nimber.clone()),
            ValueKind::Outcomes => self.wins().map(|wins| u8::from(wins).into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_total_never_contradicts_the_nimbers_that_it_was_not_told() {
        for code in 0..4_u32.pow(3) * 8 {
            let heaps = [0, 1, 2].map(|place| (code >> (3 + 2 * place)) & 3);
            let part = |place: usize| {
                let kind = [ValueKind::Nimbers, ValueKind::Outcomes][(code >> place) as usize & 1];
                PartValue::new(kind, heaps[place].into(), heaps[place])
            };
            let total = PartValue::sum((0..3).map(part), false).unwrap();
            let truth = heaps[0] ^ heaps[1] ^ heaps[2];
            assert!(total.wins().is_none_or(|wins| wins == (truth != 0)));
            assert!(total.value(ValueKind::Nimbers).is_none_or(|nimber| nimber == truth.into()));
            assert!(code & 7 != 0 || total.wins().is_some());
        }
    }
}
