//! Clauses and a partial assignment: unit propagation by watched literals, and learning at the first
//! unique implication point. It knows no arithmetic, and leaves each decision to its caller.

use std::ops::Not;

/// A conflict counts this many times as much as the one before it.
const GROWTH: f64 = 1.05;
const MOST_ACTIVITY: f64 = 1e100;

/// A variable or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Literal(u32);

impl Literal {
    pub(super) fn variable(self) -> usize {
        self.index() / 2
    }

    /// Its place in a table of all literals.
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Literal(self.0 ^ 1)
    }
}

#[derive(Clone, Default)]
struct Variable {
    level: usize,
    /// The clause that forced it, whose first literal it is.
    reason: Option<usize>,
    activity: f64,
    /// Its literal that was last true.
    phase: Option<Literal>,
    is_seen: bool,
}

#[derive(Clone, Default)]
pub(super) struct Clauses {
    /// The first two literals of each are watched.
    clauses: Vec<Vec<Literal>>,
    /// For each literal, the clauses that watch it, each with another of its literals.
    watches: Vec<Vec<(usize, Literal)>>,
    is_true: Vec<bool>,
    variables: Vec<Variable>,
    /// The true literals, in order.
    trail: Vec<Literal>,
    /// Where each decision stands in the trail.
    decisions: Vec<usize>,
    propagated: usize,
    /// What a conflict adds to an activity, less 1.
    bonus: f64,
    pub(super) is_refuted: bool,
    /// How many literals have been read, for the budget.
    pub(super) effort: usize,
}

impl Clauses {
    pub(super) fn fresh(&mut self) -> Literal {
        self.variables.push(Variable::default());
        self.watches.extend([Vec::new(), Vec::new()]);
        self.is_true.extend([false; 2]);
        Literal(self.is_true.len() as u32 - 2)
    }

    pub(super) fn is_true(&self, literal: Literal) -> bool {
        self.is_true[literal.index()]
    }

    pub(super) fn was_true(&self, literal: Literal) -> bool {
        self.variables[literal.variable()].phase == Some(literal)
    }

    /// How much it had to do with recent conflicts.
    pub(super) fn activity(&self, literal: Literal) -> f64 {
        self.variables[literal.variable()].activity
    }

    pub(super) fn trail(&self) -> &[Literal] {
        &self.trail
    }

    fn level(&self, literal: Literal) -> usize {
        self.variables[literal.variable()].level
    }

    /// Adds a clause of distinct literals. If one is false, every decision is first taken back.
    pub(super) fn add(&mut self, mut clause: Vec<Literal>) {
        if clause.len() < 2 || clause.iter().any(|&literal| self.is_true(!literal)) {
            self.backtrack(0);
            clause.retain(|&literal| !self.is_true(!literal));
        }
        match clause[..] {
            [] => self.is_refuted = true,
            [only] if self.is_true(only) => {}
            [only] => self.assign(only, None),
            _ => _ = self.watch(clause),
        }
    }

    fn watch(&mut self, clause: Vec<Literal>) -> usize {
        let index = self.clauses.len();
        self.watches[clause[0].index()].push((index, clause[1]));
        self.watches[clause[1].index()].push((index, clause[0]));
        self.clauses.push(clause);
        index
    }

    fn assign(&mut self, literal: Literal, reason: Option<usize>) {
        let variable = &mut self.variables[literal.variable()];
        (variable.level, variable.reason) = (self.decisions.len(), reason);
        variable.phase = Some(literal);
        self.is_true[literal.index()] = true;
        self.trail.push(literal);
    }

    /// Supposes a literal, unless its variable has a value.
    pub(super) fn decide(&mut self, literal: Literal) {
        if !self.is_true(literal) && !self.is_true(!literal) {
            self.decisions.push(self.trail.len());
            self.assign(literal, None);
        }
    }

    /// Keeps only so many decisions.
    pub(super) fn backtrack(&mut self, level: usize) {
        let Some(&kept) = self.decisions.get(level) else { return };
        self.trail.drain(kept..).for_each(|literal| self.is_true[literal.index()] = false);
        self.decisions.truncate(level);
        self.propagated = self.propagated.min(kept);
    }

    /// Assigns all that is forced, or else gives a clause that has become false.
    pub(super) fn propagate(&mut self) -> Option<Vec<Literal>> {
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let mut watches = std::mem::take(&mut self.watches[(!literal).index()]);
            self.effort += 1 + watches.len();
            let mut conflict = None;
            watches.retain_mut(|(index, other)| {
                if conflict.is_some() || self.is_true(*other) {
                    return true;
                }
                let (clause, is_true) = (&mut self.clauses[*index], &self.is_true);
                if clause[0] == !literal {
                    clause.swap(0, 1);
                }
                *other = clause[0];
                if is_true[other.index()] {
                    return true;
                }
                self.effort += clause.len();
                match (2..clause.len()).find(|&at| !is_true[(!clause[at]).index()]) {
                    Some(at) => {
                        clause.swap(1, at);
                        self.watches[clause[1].index()].push((*index, *other));
                        return false;
                    }
                    None if is_true[(!*other).index()] => conflict = Some(clause.clone()),
                    None => self.assign(*other, Some(*index)),
                }
                true
            });
            self.watches[(!literal).index()] = watches;
            if conflict.is_some() {
                return conflict;
            }
        }
        None
    }

    /// Learns from a clause that must hold and is false, and goes back to where the lesson forces a literal.
    pub(super) fn learn(&mut self, conflict: Vec<Literal>) {
        let level = conflict.iter().map(|&literal| self.level(literal)).max().unwrap_or(0);
        self.backtrack(level);
        if level == 0 {
            self.is_refuted = true;
            return;
        }
        let (last, earlier) = self.resolve(conflict);
        // A literal adds nothing if the others force it.
        let is_implied = |literal: &Literal| {
            let is_known =
                |it: &Literal| self.variables[it.variable()].is_seen || self.level(*it) == 0;
            let reason = self.variables[literal.variable()].reason;
            reason.is_some_and(|reason| self.clauses[reason][1..].iter().all(is_known))
        };
        let mut lesson = vec![last];
        lesson.extend(earlier.iter().filter(|literal| !is_implied(literal)));
        earlier.iter().for_each(|literal| self.variables[literal.variable()].is_seen = false);
        lesson[1..].sort_by_key(|&literal| std::cmp::Reverse(self.level(literal)));
        self.backtrack(lesson.get(1).map_or(0, |&literal| self.level(literal)));
        let reason = (lesson.len() > 1).then(|| self.watch(lesson));
        self.assign(last, reason);
        self.bonus = (self.bonus + 1.0) * GROWTH - 1.0;
        if self.bonus > MOST_ACTIVITY {
            self.variables.iter_mut().for_each(|variable| variable.activity /= self.bonus);
            self.bonus = 0.0;
        }
    }

    /// Resolves a false clause with reasons until it has one literal of the last level. Gives that one,
    /// and those of earlier levels, which it leaves marked as seen.
    fn resolve(&mut self, mut clause: Vec<Literal>) -> (Literal, Vec<Literal>) {
        let (mut earlier, mut pending, mut at) = (Vec::new(), 0, self.trail.len());
        loop {
            self.effort += 4 * clause.len();
            for literal in clause.drain(..) {
                let variable = &mut self.variables[literal.variable()];
                if variable.level > 0 && !std::mem::replace(&mut variable.is_seen, true) {
                    variable.activity += 1.0 + self.bonus;
                    match variable.level == self.decisions.len() {
                        true => pending += 1,
                        false => earlier.push(literal),
                    }
                }
            }
            at -= 1;
            while !std::mem::take(&mut self.variables[self.trail[at].variable()].is_seen) {
                at -= 1;
            }
            pending -= 1;
            match self.variables[self.trail[at].variable()].reason {
                Some(reason) if pending > 0 => clause.extend(&self.clauses[reason][1..]),
                // The decision has no reason, and comes first in its level, so nothing is pending.
                _ => return (!self.trail[at], earlier),
            }
        }
    }
}
