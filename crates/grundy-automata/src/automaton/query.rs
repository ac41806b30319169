//! The numbers that an automaton accepts: the least, all that fit some given ones, and how many.

use std::collections::VecDeque;

use num_bigint::BigUint;

use super::project::Walker;
use super::{Automaton, NO_NODE, Node};
use crate::{Limits, Result, Stop, Var};

/// Totals over a finite set of tuples.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub count: BigUint,
    /// Of one variable.
    pub sum: BigUint,
}

impl Automaton {
    /// The values of the first `arity` variables in the shortest word accepted, and of those the
    /// first in dictionary order. For one track that is the least number.
    pub fn least(&self, arity: usize) -> Option<Vec<BigUint>> {
        if self.accepts[0] {
            return Some(vec![BigUint::ZERO; arity]);
        }
        let unseen = |nodes: &Vec<Node>| vec![(NO_NODE, 0); nodes.len() / self.radix];
        let mut parents: Vec<Vec<(Node, u8)>> = self.layers.iter().map(unseen).collect();
        parents.first_mut()?[0].0 = 0;
        let mut queue = VecDeque::from([(0, 0)]);
        let (mut layer, mut node) = loop {
            let (layer, node) = queue.pop_front()?;
            if layer == 0 && self.accepts[node as usize] {
                break (layer, node);
            }
            let next = self.next_layer(layer);
            for (digit, &child) in (0..).zip(self.children(layer, node)) {
                if parents[next][child as usize].0 == NO_NODE {
                    parents[next][child as usize] = (node, digit);
                    queue.push_back((next, child));
                }
            }
        };
        let mut word = Vec::new();
        while (layer, node) != (0, 0) {
            let (parent, digit) = parents[layer][node as usize];
            word.push(digit);
            (layer, node) = (layer.checked_sub(1).unwrap_or(self.layers.len() - 1), parent);
        }
        word.reverse();
        Some(self.values(&word, arity))
    }

    /// Up to `most` values of the first `arity` variables, of which the first few are `given`.
    /// If there are finitely many and no more than `most`, these are all.
    pub fn completions(
        &self,
        given: &[BigUint],
        arity: usize,
        most: usize,
        limits: &Limits,
    ) -> Result<Vec<Vec<BigUint>>> {
        let words = self.words(given, most, limits)?;
        let complete = |word: Vec<u8>| {
            limits.spend(word.len())?;
            let mut values = self.values(&word, arity);
            values[..given.len()].clone_from_slice(given);
            Ok(values)
        };
        words.into_iter().map(complete).collect()
    }

    fn words(&self, given: &[BigUint], most: usize, limits: &Limits) -> Result<Vec<Vec<u8>>> {
        let depth = self.layers.len();
        if depth == 0 {
            return Ok(vec![Vec::new(); usize::from(self.accepts[0]).min(most)]);
        }
        let digits: Vec<Vec<u8>> = given.iter().map(|n| self.numeration.digits(n)).collect();
        let digit = |layer: usize, place: usize| {
            digits.get(self.tracks[layer]).map(|digits| digits.get(place).copied().unwrap_or(0))
        };
        let longest = digits.iter().map(Vec::len).max().unwrap_or(0);
        let mut walker = Walker::new(self);
        // A longer run of leading zeros would repeat a state, and so have no end of words.
        let zeros: Vec<Option<u8>> = (0..depth).map(|layer| digit(layer, longest)).collect();
        let places = longest + walker.closure(&zeros).len();
        let steps: Vec<(usize, Option<u8>)> = (0..places * depth)
            .map(|step| (step % depth, digit(step % depth, places - 1 - step / depth)))
            .collect();
        let choices = |step: usize| steps[step].1.map_or(0..self.radix as u8, |d| d..d + 1);

        let mut useful = vec![vec![0]];
        let mut members = 0;
        walker.nodes = vec![0];
        for &(layer, digit) in &steps {
            walker.advance(layer, digit);
            limits.spend(walker.nodes.len())?;
            members += walker.nodes.len();
            if members > limits.transitions * 4 {
                return Err(Stop::TooLarge);
            }
            walker.nodes.sort_unstable();
            useful.push(walker.nodes.clone());
        }
        useful[steps.len()].retain(|&state| self.accepts[state as usize]);
        for step in (0..steps.len()).rev() {
            let (earlier, later) = useful.split_at_mut(step + 1);
            earlier[step].retain(|&node| {
                let mut children = choices(step).map(|d| self.child(steps[step].0, node, d));
                children.any(|child| later[0].binary_search(&child).is_ok())
            });
        }

        let (mut words, mut word) = (Vec::new(), Vec::new());
        let mut stack: Vec<(usize, u8, Node)> = useful[0].iter().map(|&s| (0, 0, s)).collect();
        while let Some((step, digit, node)) = stack.pop().filter(|_| words.len() < most) {
            limits.spend(1)?;
            if step > 0 {
                word.truncate(step - 1);
                word.push(digit);
            }
            if step == steps.len() {
                words.push(word.clone());
                continue;
            }
            let children = choices(step).map(|d| (step + 1, d, self.child(steps[step].0, node, d)));
            stack.extend(children.rev().filter(|c| useful[step + 1].binary_search(&c.2).is_ok()));
        }
        Ok(words)
    }

    /// How many values of its tracks it accepts, and the sum of one. `None` if there is no end.
    pub fn tally(&self, summed: Option<Var>, limits: &Limits) -> Result<Option<Tally>> {
        let one = |&accepts: &bool| Tally { count: u8::from(accepts).into(), ..Tally::default() };
        // For each node, the totals of the words of one length that lead from it to acceptance.
        let mut tallies: Vec<Tally> = self.accepts.iter().map(one).collect();
        for weight in self.numeration.weights().take(self.states() + 1) {
            let shorter = tallies.clone();
            for (layer, nodes) in self.layers.iter().enumerate().rev() {
                limits.spend(nodes.len())?;
                let total = |children: &[Node]| {
                    let mut total = Tally::default();
                    for (digit, child) in (0_u8..).zip(children) {
                        let below = &tallies[*child as usize];
                        total.count += &below.count;
                        total.sum += &below.sum;
                        if summed == Some(self.tracks[layer]) {
                            total.sum += &below.count * &weight * digit;
                        }
                    }
                    total
                };
                tallies = nodes.chunks_exact(self.radix).map(total).collect();
            }
            if tallies == shorter && tallies[1..].iter().all(|rest| rest.count == BigUint::ZERO) {
                return Ok(Some(tallies.swap_remove(0)));
            }
        }
        Ok(None)
    }

    /// A variable with no track is 0.
    fn values(&self, word: &[u8], arity: usize) -> Vec<BigUint> {
        let value = |layer: usize| {
            let digits = word.iter().skip(layer).step_by(self.layers.len());
            self.numeration.value(&digits.rev().copied().collect::<Vec<u8>>())
        };
        (0..arity).map(|var| self.tracks.binary_search(&var).map_or(BigUint::ZERO, value)).collect()
    }
}
