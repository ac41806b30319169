//! Where a row of images repeats.

/// From `start` on, each value comes again after `length`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub start: usize,
    pub length: usize,
}

impl Cycle {
    /// Where the first lap ends.
    pub fn end(self) -> usize {
        self.start + self.length
    }
}

/// The cycle that ends soonest, if the row holds twice as much. It takes linear time.
pub fn cycle<T: PartialEq>(row: &[T]) -> Option<Cycle> {
    // Read from the end, the row's longest border gives the shortest period of each stretch.
    let back = |index: usize| &row[row.len() - 1 - index];
    let (mut borders, mut best) = (vec![0; row.len()], None::<Cycle>);
    for index in 1..row.len() {
        let mut border = borders[index - 1];
        while border > 0 && back(border) != back(index) {
            border = borders[border - 1];
        }
        borders[index] = border + usize::from(back(border) == back(index));
        let cycle = Cycle { start: row.len() - 1 - index, length: index + 1 - borders[index] };
        if best.is_none_or(|best| cycle.end() < best.end()) {
            best = Some(cycle);
        }
    }
    best.filter(|cycle| 2 * cycle.end() <= row.len())
}
