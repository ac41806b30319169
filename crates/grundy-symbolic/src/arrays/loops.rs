//! Loops. The body is run once for an unknown turn, with a stand-in for each cell that turns change.
//!
//! The stand-ins are found by trial: a cell that the body changes gets one, and the body is run
//! again. Once the other cells stay as they were, they do so at every turn, by induction.

use grundy_model::arrays::{Choice, Name, Term};

use super::carried::{Carried, Stand, Stands, extends};
use super::runner::{Exit, Heap, Run, Runner, Step, condition};
use super::value::{Change, Node, Order, Repeats, Seq, Type, Value, put, rename};

pub(super) const LOST: Value = Value::Unknown("a value that a loop carries from turn to turn");

pub(super) type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Runner<'a>, &Value) -> Run<()>;
/// Runs the body, for what the change makes of the loop's choice.
type Body<'v, 'a> = &'v mut dyn FnMut(&mut Runner<'a>, Change) -> Run<()>;

#[derive(Clone)]
pub(super) struct Loop {
    /// It has a new name. A test stands for turns that are written out one by one.
    pub(super) choice: Choice,
    /// Of the turns, against the order of the choice.
    pub(super) order: Order,
    pub(super) repeats: Repeats,
    /// What the turns are sorted by.
    pub(super) key: Option<Term>,
    /// Its counter starts at 0 and has no real end.
    pub(super) is_endless: bool,
}

/// What a turn leaves.
pub(super) struct Turn {
    /// If it does not jump.
    pub(super) heap: Heap,
    pub(super) exits: Vec<Exit>,
    /// That it jumps.
    pub(super) jumps: Term,
}

impl Loop {
    pub(super) fn counter(&self) -> Option<(Name, &Term, &Term)> {
        if let Choice::Counter { name, low, high } = &self.choice {
            Some((*name, low, high))
        } else {
            None
        }
    }

    pub(super) fn is_ordered(&self) -> bool {
        (self.order, self.repeats) == (Order::AsNodes, Repeats::AsNodes)
    }
}

impl<'a> Runner<'a> {
    /// Runs `visit` on each member, as a `for` does. A `break` in it has yet to land.
    pub(super) fn for_each(&mut self, values: &Value, visit: Visit<'_, 'a>) -> Run<()> {
        let mut each = |this: &mut Self, values: &Value| {
            let (seq, watch) = this.watched(|this| this.items(values))?;
            let mut visit = |this: &mut Self, member: &Value| {
                visit(this, member).and_then(|()| this.check(&watch))
            };
            this.run_through(&seq, &mut visit).map(|()| Value::None)
        };
        self.cases(values, &mut each).map(drop)
    }

    /// What `visit` makes of each member.
    pub(super) fn mapped(
        &mut self,
        values: &Value,
        visit: &mut dyn FnMut(&mut Self, &Value) -> Run<Value>,
    ) -> Run<Seq> {
        let cell = self.cell(Seq::new(Type::Iterator, Vec::new()).into());
        self.for_each(values, &mut |this, member| {
            visit(this, member).and_then(|value| this.append(cell, &value))
        })?;
        self.items(&Value::Object(cell)).map(|seq| (*seq).clone())
    }

    fn run_through(&mut self, seq: &Seq, visit: Visit<'_, 'a>) -> Run<()> {
        let mut seq = seq.clone();
        if self.is_literal() || self.rises(&seq) || seq.nodes.len() == 1 && seq.written().is_some()
        {
            seq = self.counted(&seq).unwrap_or(seq);
        }
        if self.is_literal() && seq.repeats == Repeats::AsNodes {
            seq = self.in_order(&seq).ok().flatten().unwrap_or(seq);
        }
        let (order, repeats) = (seq.order, seq.repeats);
        let mut turns = Loop {
            choice: Choice::Test(true.into()),
            order,
            repeats,
            key: None,
            is_endless: false,
        };
        match &seq.nodes[..] {
            nodes if turns.is_ordered() => self.walk(nodes, &turns, visit),
            [Node::For(counter @ Choice::Counter { name, .. }, body)]
                if self.single(body).is_ok() =>
            {
                let (name, body) = Node::opened(*name, body);
                turns.key = self.int(&self.single(&body)?.1).ok();
                turns.choice = counter.clone().named(name);
                let inner = turns.clone();
                self.repeat(&turns, &mut |this, at| this.walk(&Node::map(&body, at), &inner, visit))
            }
            // The members come in no known order, so no turn may see what another one left.
            nodes => {
                let mut apart = |this: &mut Self, member: &Value| {
                    let before = this.heap.clone();
                    visit(this, member)?;
                    for (cell, old) in before {
                        let new = &this.heap[&cell];
                        if !this.is_same(new, &old) && !extends(new, &old) {
                            this.heap.insert(cell, LOST);
                        }
                    }
                    Ok(())
                };
                self.repeat(&turns, &mut |this, _| this.walk(nodes, &turns, &mut apart))
            }
        }
    }

    fn walk(&mut self, nodes: &[Node], like: &Loop, visit: Visit<'_, 'a>) -> Run<()> {
        for node in nodes {
            match node {
                _ if self.is_dead => {}
                Node::One(member) => visit(self, &member.map(&|term| self.tidy(term)))?,
                Node::If(test, then, otherwise) => {
                    self.branch(test, &mut |this, holds| {
                        this.walk(if holds { then } else { otherwise }, like, visit)?;
                        Ok(Value::None)
                    })?;
                }
                Node::For(choice, body) if let Some(old) = choice.name() => {
                    let name = Term::fresh().0;
                    let body = Node::map(body, &rename(old, name));
                    let choice = choice.map_terms(|term| self.tidy(term)).named(name);
                    let turns = Loop { choice, key: None, ..*like };
                    self.repeat(&turns, &mut |this, at| {
                        this.walk(&Node::map(&body, at), like, visit)
                    })?;
                }
                _ => return self.unreadable(node),
            }
        }
        Ok(())
    }

    /// Runs the body until it jumps. It is told how many turns came before.
    pub(super) fn forever(&mut self, body: &mut dyn FnMut(&mut Self, &Term) -> Run<()>) -> Run<()> {
        let (name, turn) = Term::fresh();
        let choice = Choice::Counter { name, low: 0.into(), high: Term::fresh().1 };
        let (order, repeats) = (Order::AsNodes, Repeats::AsNodes);
        let turns = Loop { choice, order, repeats, key: None, is_endless: true };
        self.repeat(&turns, &mut |this, at| body(this, &at(&turn)))
    }

    /// Runs the body from this heap, after these steps. It changes nothing but the faults.
    fn turn(&mut self, steps: Vec<Step>, start: &Heap, body: Body<'_, 'a>) -> Run<Turn> {
        self.spend(start.len() as u64)?;
        let (depth, exits) = (self.path.len(), self.exits.len());
        let before = std::mem::replace(&mut self.heap, start.clone());
        self.path.extend(steps);
        let inner = self.path.len();
        body(self, &Term::clone)?;
        let heap = std::mem::replace(&mut self.heap, before);
        let heap = if std::mem::take(&mut self.is_dead) { start.clone() } else { heap };
        self.path.truncate(depth);
        let exits = self.exits.split_off(exits);
        let jumps =
            self.small(Term::any(exits.iter().map(|exit| condition(&exit.path[inner..]))))?;
        Ok(Turn { heap, exits, jumps })
    }

    fn repeat(&mut self, turns: &Loop, body: Body<'_, 'a>) -> Run<()> {
        let (faults, span) = (self.faults.len(), self.span);
        let (mut stands, mut start) = (Stands::new(), self.heap.clone());
        let trial = loop {
            self.faults.truncate(faults);
            let known = stands.values().filter_map(Stand::known);
            let steps = [Step::Chosen(turns.choice.clone())].into_iter().chain(known).collect();
            let trial = self.turn(steps, &start, body)?;
            if !self.revise(&mut stands, &mut start, &trial, turns) {
                break trial;
            }
        };
        self.span = span;
        let Carried { forms, unsolved, jumps } = self.solve(&stands, &start, &trial, turns)?;
        let is_settled = !turns.is_endless
            && trial.exits.is_empty()
            && stands.values().all(|stand| stand.unknowns().is_empty());
        if unsolved.iter().any(|&name| jumps.mentions(name)) {
            return self.refuse("a loop whose end depends on what it carries from turn to turn");
        }
        let Choice::Counter { name, low, high } = &turns.choice else {
            return match trial.exits.is_empty() {
                true => self.leave(&stands, &Heap::new(), &trial.heap, turns),
                false => self.refuse("a jump out of a loop whose order is not known"),
            };
        };
        let after = |end: &Term| -> Heap {
            forms.iter().map(|(&cell, form)| (cell, form.map(&put(*name, end)))).collect()
        };
        if is_settled || !turns.is_ordered() {
            let is_used = |name| {
                let is_grown = |(_, stand): &(_, &Stand)| matches!(stand, Stand::Grown(_));
                stands.iter().filter(is_grown).any(|(cell, _)| trial.heap[cell].mentions(name))
                    || self.faults[faults..].iter().any(|fault| fault.condition().mentions(name))
            };
            if unsolved.iter().copied().any(is_used) {
                return self.refuse("a running total in a loop whose order is not known");
            }
            self.leave_anyhow(&stands, &start, &trial, turns)?;
            return self.leave(&stands, &after(&self.greatest(low, high)), &trial.heap, turns);
        }
        // The trial had unknowns and ran past the jump, so the turns are run again with closed forms.
        self.faults.truncate(faults);
        let (stop, does_jump) = self.first_jump(&jumps, turns)?;
        for (cell, stand) in &stands {
            if !stand.unknowns().is_empty() {
                start.insert(*cell, forms.get(cell).cloned().unwrap_or(LOST));
            }
        }
        let high = if trial.exits.is_empty() { high.clone() } else { stop.clone() };
        let whole = Loop {
            choice: Choice::Counter { name: *name, low: low.clone(), high },
            ..turns.clone()
        };
        let steps = vec![Step::Chosen(whole.choice.clone()), Step::Known(!&jumps)];
        let turn = self.turn(steps, &start, body)?;
        self.leave(&stands, &after(&stop), &turn.heap, &whole)?;
        // The turn that jumps is run by itself, after the whole ones.
        let at = put(*name, &stop);
        let mut last = |this: &mut Self, holds: bool| {
            if holds {
                this.path.push(Step::Known(this.small(at(&jumps))?.and(stop.at_least(low))));
                body(this, &at)?;
                this.is_dead = true;
            }
            Ok(Value::None)
        };
        self.branch(&does_jump, &mut last).map(drop)
    }
}
