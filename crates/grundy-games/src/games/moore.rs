use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "moore",
    description: "Moore's Nim: take from up to K heaps at once",
    rules: "Take any positive number of stones from each of at least one and at most K heaps.",
    position: "A tuple of heaps, or `@FILE` of numbers. K is 2, or `--set K=3`.",
    example: "10^18,10^17,10^16,5",
    law: "Write the heaps in binary. The player to move loses exactly when the count of ones in \
        each column is a multiple of K + 1. Nimbers need a search.",
    proof: "A move changes the count of its highest changed column by 1 to K. Otherwise mend the \
        columns from the top: a heap that has been lowered may have any digits below, so at most K \
        heaps are ever needed.",
    rule_file: include_str!("moore.py"),
    file: Some(FileForm::Numbers),
    open: |constants| match constants.get("K").map(|most| at_least(most, 1)) {
        Some(Ok(most)) => expert(Moore { modulus: saturated(&most).saturating_add(1), most }),
        _ => Ok(None),
    },
    ..Entry::USUAL
};

struct Moore {
    most: BigUint,
    /// One more, or the largest size.
    modulus: usize,
}

/// From the highest.
fn columns(heaps: &[BigUint]) -> impl Iterator<Item = u64> + use<> {
    (0..heaps.iter().map(BigUint::bits).max().unwrap_or(0)).rev()
}

fn ones(heaps: &[BigUint], column: u64) -> usize {
    heaps.iter().filter(|heap| heap.bit(column)).count()
}

impl Moore {
    /// The heaps after a winning move, or as they are if there is none.
    fn balanced(&self, heaps: &[BigUint], budget: &Budget) -> Result<Vec<BigUint>> {
        let (mut after, mut lowered) = (heaps.to_vec(), Vec::<usize>::new());
        for column in columns(heaps) {
            budget.check()?;
            lowered.iter().for_each(|&heap| after[heap].set_bit(column, false));
            let excess = ones(&after, column) % self.modulus;
            match lowered.get(..self.modulus - excess) {
                Some(raised) => raised.iter().for_each(|&heap| after[heap].set_bit(column, true)),
                None => {
                    let holders = after.iter_mut().enumerate().filter(|(_, heap)| heap.bit(column));
                    for (index, heap) in holders.take(excess) {
                        heap.set_bit(column, false);
                        lowered.push(index);
                    }
                }
            }
        }
        Ok(after)
    }
}

impl Theory for Moore {
    type Part = Vec<BigUint>;

    fn read(&self, raw: &Position) -> Checked<Self::Part> {
        naturals(raw)
    }

    fn value(&mut self, heaps: &Self::Part, budget: &Budget) -> Result<Value> {
        Ok(Value::of_outcome(self.balanced(heaps, budget)? != *heaps))
    }

    fn moves_to(
        &mut self,
        heaps: &Self::Part,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        let after = self.balanced(heaps, &found.budget())?;
        if target.is_zero() && after != *heaps {
            let text = self.describe(heaps, std::slice::from_ref(&after));
            found.add_told(text, heaps.len(), || vec![ints(&after)])?;
        }
        Ok(Coverage::Partial)
    }

    fn describe(&self, from: &Self::Part, to: &[Self::Part]) -> String {
        let changes =
            (1..).zip(from.iter().zip(&to[0])).filter(|(_, (before, after))| before != after);
        let takes =
            changes.map(|(heap, (before, after))| format!("{} from heap {heap}", before - after));
        format!("take {}", takes.collect::<Vec<_>>().join(" and "))
    }

    fn explain(&mut self, heaps: &Self::Part, _: &Budget) -> Result<String> {
        let counts = words::list(columns(heaps).map(|column| ones(heaps, column)), ", ");
        Ok(format!(
            "the columns hold {counts} ones; it is lost only if {} divides each",
            &self.most + 1u8
        ))
    }

    fn effort(&self, heaps: &Self::Part) -> f64 {
        let sizes = || heaps.iter().map(|heap| roughly(heap) + 1.0);
        let (positions, stones) = (sizes().product::<f64>(), sizes().sum::<f64>());
        // Each move builds a list and a tuple of the heaps.
        let moves = stones.powf((self.modulus - 1) as f64).min(positions);
        positions * moves * heaps.len() as f64
    }
}
