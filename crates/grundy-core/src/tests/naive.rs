//! The definitions, on games given as lists. Shares no code with the engines.

use std::collections::{BTreeMap, BTreeSet};

/// For each node, its options, each a sum of nodes.
pub(super) type Lists = Vec<Vec<Vec<usize>>>;

/// For games whose moves lead to lower nodes.
pub(super) fn nimbers(game: &Lists) -> Vec<u32> {
    let mut nimbers: Vec<u32> = Vec::new();
    for options in game {
        let seen: BTreeSet<u32> = options
            .iter()
            .map(|sum| sum.iter().fold(0, |xor, &node| xor ^ nimbers[node]))
            .collect();
        nimbers.push((0..).find(|value| !seen.contains(value)).unwrap());
    }
    nimbers
}

/// Outcomes of sums played whole, as `'N'`, `'P'` or `'D'`.
pub(super) struct Outcomes<'a> {
    game: &'a Lists,
    misere: bool,
    known: BTreeMap<Vec<usize>, char>,
}

impl<'a> Outcomes<'a> {
    pub(super) fn new(game: &'a Lists, misere: bool) -> Self {
        Self { game, misere, known: BTreeMap::new() }
    }

    pub(super) fn of(&mut self, sum: &[usize]) -> char {
        let root = self.tidy(sum.to_vec());
        let mut open = BTreeMap::new();
        let mut stack = vec![root.clone()];
        while let Some(sum) = stack.pop() {
            if !self.known.contains_key(&sum) && !open.contains_key(&sum) {
                let options = self.options(&sum);
                stack.extend(options.clone());
                open.insert(sum, options);
            }
        }
        loop {
            let before = open.len();
            open.retain(|sum, options| {
                let is = |outcome| {
                    options.iter().filter(|to| self.known.get(*to) == Some(&outcome)).count()
                };
                let outcome = match (options.len(), is('P'), is('N')) {
                    (0, _, _) if self.misere => 'N',
                    (_, 1.., _) => 'N',
                    (all, _, wins) if all == wins => 'P',
                    _ => return true,
                };
                self.known.insert(sum.clone(), outcome);
                false
            });
            if open.len() == before {
                self.known.extend(open.into_keys().map(|sum| (sum, 'D')));
                return self.known[&root];
            }
        }
    }

    fn options(&self, sum: &[usize]) -> Vec<Vec<usize>> {
        let mut options = Vec::new();
        for (i, &node) in sum.iter().enumerate() {
            for option in &self.game[node] {
                options.push(self.tidy([&sum[..i], option, &sum[i + 1..]].concat()));
            }
        }
        options
    }

    fn tidy(&self, mut sum: Vec<usize>) -> Vec<usize> {
        sum.retain(|&node| !self.game[node].is_empty());
        sum.sort();
        sum
    }
}
