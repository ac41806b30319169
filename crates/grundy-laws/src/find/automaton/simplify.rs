//! Drops the states that only tell canonical digits and valid positions from others.

use rustc_hash::FxHashMap;

/// An automaton whose output is left open at some states.
pub(super) struct Draft {
    pub(super) table: Vec<u32>,
    pub(super) outputs: Vec<Option<u32>>,
}

/// The outputs that can be reached from a state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Future {
    Open,
    Only(u32),
    Mixed,
}

impl Future {
    fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Open, any) | (any, Self::Open) => any,
            _ if self == other => self,
            _ => Self::Mixed,
        }
    }
}

impl Draft {
    /// Has the same outputs wherever this one has any. State 0 stays first.
    pub(super) fn simplified(self, letters: usize) -> Self {
        let futures = self.futures(letters);
        let settled = futures.iter().filter_map(|future| match future {
            Future::Only(output) => Some(*output),
            _ => None,
        });
        let usual = settled.clone().max_by_key(|&a| settled.clone().filter(|&b| a == b).count());
        let output = |(future, own): (&Future, &Option<u32>)| match future {
            Future::Only(output) => Some(*output),
            _ => own.or(usual).or(Some(0)),
        };
        let outputs: Vec<Option<u32>> = futures.iter().zip(&self.outputs).map(output).collect();
        let mut table = self.table;
        for (state, row) in (0..).zip(table.chunks_exact_mut(letters)) {
            if futures[state as usize] != Future::Mixed {
                row.fill(state);
            }
        }
        Self { table, outputs }.minimised(letters)
    }

    fn futures(&self, letters: usize) -> Vec<Future> {
        let mut futures: Vec<Future> =
            self.outputs.iter().map(|output| output.map_or(Future::Open, Future::Only)).collect();
        loop {
            let rows = self.table.chunks_exact(letters).zip(&futures);
            let further: Vec<Future> = rows
                .map(|(row, &own)| {
                    row.iter().fold(own, |all, &next| all.with(futures[next as usize]))
                })
                .collect();
            if further == futures {
                return futures;
            }
            futures = further;
        }
    }

    /// Moore's algorithm, with the classes numbered as a search from state 0 meets them.
    fn minimised(self, letters: usize) -> Self {
        let row = |state: usize| &self.table[state * letters..][..letters];
        let mut classes = vec![0; self.outputs.len()];
        loop {
            let mut seen = FxHashMap::default();
            let class = |state: usize| {
                let nexts: Vec<usize> = row(state).iter().map(|&s| classes[s as usize]).collect();
                *seen.entry((self.outputs[state], nexts)).or_insert(state)
            };
            let refined: Vec<usize> = (0..classes.len()).map(class).collect();
            if refined == classes {
                break;
            }
            classes = refined;
        }
        let (mut kept, mut table) = (vec![0], Vec::new());
        while let Some(&state) = kept.get(table.len() / letters) {
            for class in row(state).iter().map(|&next| classes[next as usize]) {
                let place = kept.iter().position(|&old| old == class).unwrap_or(kept.len());
                kept.extend((place == kept.len()).then_some(class));
                table.push(place as u32);
            }
        }
        Self { table, outputs: kept.into_iter().map(|state| self.outputs[state]).collect() }
    }
}
