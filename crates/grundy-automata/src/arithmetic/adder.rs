//! A proof by induction that the automaton of `x + y == z` adds.

use std::sync::Arc;

use crate::{Claim, Decider, Linear, Relation, Result};

impl Decider<'_> {
    /// Whether this system's adder obeys the recursion that defines addition.
    ///
    /// The successor comes from the dictionary order of digits, and owes nothing to the adder.
    pub fn adder_is_right(&self) -> Result<bool> {
        let [x, y, z] = [0, 1, 2].map(Linear::var);
        self.adds(&self.relation("add", 3, &Claim::equal(&x.plus(&y), &z))?)
    }

    fn adds(&self, adder: &Arc<Relation>) -> Result<bool> {
        let less = |a, b| Claim::less(&Linear::var(a), &Linear::var(b));
        let between = Claim::exists(vec![2], Claim::all([less(0, 2), less(2, 1)]));
        let next = self.relation("next", 2, &Claim::all([less(0, 1), !between]))?;
        let is_zero = |var| !Claim::exists(vec![5], less(5, var));
        let (x, y, z, y_next, z_next) = (0, 1, 2, 3, 4);
        let steps = [next.of(&[y, y_next]), next.of(&[z, z_next])];
        let faults = [
            Claim::all([
                is_zero(y),
                Claim::differ(adder.of(&[x, y, z]), !Claim::any([less(x, z), less(z, x)])),
            ]),
            Claim::all([!is_zero(y), is_zero(z), adder.of(&[x, y, z])]),
            Claim::all(
                [adder.of(&[x, y, z]), !adder.of(&[x, y_next, z_next])]
                    .into_iter()
                    .chain(steps.clone()),
            ),
            Claim::all(
                [!adder.of(&[x, y, z]), adder.of(&[x, y_next, z_next])].into_iter().chain(steps),
            ),
        ];
        Ok(self.automaton(&Claim::exists((0..5).collect(), Claim::any(faults)))?.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Limits, Numeration};

    #[test]
    fn an_adder_with_one_wrong_sum_is_caught() {
        let decider = Decider::new(Numeration::ostrowski(&[1]).unwrap(), Limits::default());
        let [x, y, z] = [0, 1, 2].map(Linear::var);
        let sum = Claim::equal(&x.plus(&y), &z);
        for wrong in [[5, 0, 5], [5, 0, 6], [3, 4, 0], [40, 60, 100], [40, 60, 99]] {
            let here = [&x, &y, &z].into_iter().zip(wrong);
            let here = Claim::all(here.map(|(var, n)| Claim::equal(var, &Linear::constant(n))));
            let adder = decider.relation("add", 3, &Claim::differ(sum.clone(), here)).unwrap();
            assert_eq!(decider.adds(&adder), Ok(false), "{wrong:?}");
        }
    }
}
