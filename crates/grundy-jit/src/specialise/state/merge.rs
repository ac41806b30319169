//! Where paths meet: finds one form for each variable, and puts it in registers on every path.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::{EitherOrBoth, Itertools};

use super::flow::Edge;
use super::hints::{Need, Site};
use super::types::Ty;
use super::value::{Env, Piece, Seq, Slot, Val, View};
use crate::ir::{Interval, Value};
use crate::runtime::Kind;
use crate::specialise::values::sequences::LENGTHS;
use crate::specialise::{Dead, Specialiser, Step};

/// Drafts that differ in more pieces than this are laid out in memory to be merged.
const MAX_DIFFERING_PIECES: usize = 8;

/// How a variable is held in registers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Form {
    pub(super) ty: Ty,
    /// It may be unbound, so a flag comes first.
    pub(super) maybe: bool,
}

/// One value to be merged, as each path has it.
type Column = Vec<Option<Val>>;

/// What to make of the merged columns.
enum Plan {
    Variable(Slot),
    /// A draft: the pieces that all paths share, then so many pairs of an item and a count.
    Draft(Slot, Vec<Piece>, usize),
}

/// The variables that are not the same in both.
pub(super) fn differences<'a>(first: &'a Env, second: &'a Env) -> impl Iterator<Item = Slot> + 'a {
    let both = first.iter().merge_join_by(second, |a, b| a.0.cmp(b.0));
    both.filter_map(|pair| match pair {
        EitherOrBoth::Both(a, b) if a.1 == b.1 => None,
        pair => Some(*pair.into_left().0),
    })
}

impl Form {
    pub(super) const NOTHING: Form = Form { ty: Ty::Never, maybe: false };

    /// Each register's bounds, and whether it may point into the arena.
    pub(super) fn registers(&self) -> Vec<(Interval, bool)> {
        fn of(ty: &Ty) -> Vec<(Interval, bool)> {
            match ty {
                Ty::Never | Ty::None => vec![],
                Ty::Bool => vec![(Interval::BIT, false)],
                Ty::Int(range) | Ty::Letter(range) => vec![(*range, false)],
                Ty::Float => vec![(Interval::FULL, false)],
                Ty::Fixed(_, items) => items.iter().flat_map(of).collect(),
                Ty::Seq(..) | Ty::Text => vec![(Interval::FULL, true), (LENGTHS, false)],
                _ => vec![(Interval::FULL, true)],
            }
        }
        self.maybe.then_some((Interval::BIT, false)).into_iter().chain(of(&self.ty)).collect()
    }

    /// The value that these registers hold, if there ever is one.
    pub(super) fn value(&self, registers: &mut impl Iterator<Item = Value>) -> Option<Val> {
        fn of(ty: &Ty, registers: &mut impl Iterator<Item = Value>) -> Option<Val> {
            let mut view = |kind, item| {
                Some(Val::view(kind, View::of_words(registers.next()?, registers.next()?, item)))
            };
            Some(match ty {
                Ty::Seq(kind, item) => view(*kind, Ty::clone(item))?,
                Ty::Text => view(Kind::Str, Ty::LETTER)?,
                Ty::Never => return None,
                Ty::None => Val::None,
                Ty::Bool => Val::Bool(registers.next()?),
                Ty::Int(_) => Val::Int(registers.next()?),
                Ty::Letter(_) => Val::Letter(registers.next()?),
                Ty::Float => Val::Float(registers.next()?),
                Ty::Fixed(kind, items) => Val::Seq(Seq::of(
                    *kind,
                    items.iter().map(|item| of(item, registers)).collect::<Option<Vec<_>>>()?,
                )),
                Ty::Likely(_) => Val::Boxed(registers.next()?, Ty::Any),
                _ => Val::Boxed(registers.next()?, ty.clone()),
            })
        }
        match self.maybe {
            true => Some(Val::Maybe(registers.next()?, Rc::new(of(&self.ty, registers)?))),
            false => of(&self.ty, registers),
        }
    }
}

impl Specialiser {
    /// The variable, for a join or loop that must carry it.
    pub(in crate::specialise) fn wake(&mut self, slot: Slot, value: Option<Val>) -> Option<Val> {
        match value? {
            Val::Dormant(site) => self.hints.require(site, Need::Variable(slot)),
            Val::Streamed(site, _) | Val::Skipped(site) => self.hints.require(site, Need::Order),
            value => return Some(value),
        }
        None
    }

    pub(in crate::specialise) fn wake_here(&mut self, slot: Slot) -> Option<Val> {
        self.wake(slot, self.body.env.get(&slot).cloned())
    }

    pub(super) fn form_of(&mut self, value: Option<&Val>) -> Form {
        match value {
            None => Form { ty: Ty::Never, maybe: true },
            Some(Val::Maybe(_, value)) => Form { ty: self.ty(value), maybe: true },
            Some(value) => Form { ty: self.ty(value), maybe: false },
        }
    }

    pub(super) fn put_in_registers(
        &mut self,
        value: Option<Val>,
        form: &Form,
        out: &mut Vec<Value>,
    ) -> Step<()> {
        let (flag, value) = match value {
            None => {
                out.extend(
                    form.registers()
                        .iter()
                        .map(|(range, _)| self.b.constant(0.clamp(range.low, range.high))),
                );
                return Ok(());
            }
            Some(Val::Maybe(flag, value)) => (flag, Val::clone(&value)),
            Some(value) => (self.b.constant(1), value),
        };
        out.extend(form.maybe.then_some(flag));
        if self.b.known(flag) == Some(1) || self.ty(&value) == form.ty {
            return self.spread(value, &form.ty, out);
        }
        // To convert a value is to read it, which is safe only where it is bound.
        let count = Form { maybe: false, ..form.clone() }.registers().len();
        let registers = |s: &mut Self, value: Option<Val>| {
            let mut out = Vec::new();
            s.put_in_registers(value, &Form { maybe: false, ..form.clone() }, &mut out)?;
            Ok((s.b.here(), out))
        };
        let paths: Vec<_> = (self.b.branch(flag).into_iter().zip([Some(value), None]))
            .filter_map(|(point, value)| {
                self.b.resume(point);
                registers(self, value).map_err(|Dead| ()).ok()
            })
            .collect();
        out.extend(self.b.join(paths).into_iter().take(count));
        Ok(())
    }

    fn spread(&mut self, value: Val, ty: &Ty, out: &mut Vec<Value>) -> Step<()> {
        match (ty, &value) {
            (Ty::None, _) => {}
            (Ty::Bool, &Val::Bool(register))
            | (Ty::Int(_), &Val::Int(register))
            | (Ty::Float, &Val::Float(register))
            | (Ty::Letter(_), &Val::Letter(register)) => out.push(register),
            (Ty::Fixed(_, types), Val::Seq(seq)) => {
                for (item, ty) in seq.fixed().into_iter().flatten().zip(types.iter()) {
                    self.spread(item, ty, out)?;
                }
            }
            (Ty::Seq(..) | Ty::Text, _) => {
                let seq = self.sequence(value)?;
                let view = self.flat_words(&seq)?;
                out.extend([view.items, view.len]);
            }
            _ => out.push(self.word(value)?),
        }
        Ok(())
    }

    pub(super) fn merge(&mut self, site: Site, mut edges: Vec<Edge>) -> Step<()> {
        if edges.len() <= 1 {
            self.enter(edges.pop().ok_or(Dead)?);
            self.b.step_out();
            return Ok(());
        }
        let differing = |edges: &[Edge]| -> BTreeSet<Slot> {
            edges[1..].iter().flat_map(|edge| differences(&edges[0].env, &edge.env)).collect()
        };
        let is_draft = |slot: &Slot| matches!(edges[0].env.get(slot), Some(Val::Draft(_)));
        for slot in edges[0].env.keys().copied().filter(is_draft).collect::<Vec<_>>() {
            self.unite_drafts(site, slot, &mut edges);
        }
        let mut env = edges[0].env.clone();
        let (mut plans, mut columns) = (Vec::new(), Vec::new());
        for slot in differing(&edges) {
            env.remove(&slot);
            let is_cheap = edges.iter().all(|edge| edge.env.get(&slot).is_some_and(Val::is_plain));
            if slot.is_draft() {
                plans.extend(self.plan_draft(slot, &edges, &mut columns));
            } else if is_cheap
                || slot == Slot::result(slot.0)
                || self.hints.needs(site, Need::Variable(slot))
            {
                plans.push(Plan::Variable(slot));
                columns.push(
                    edges
                        .iter()
                        .map(|edge| self.wake(slot, edge.env.get(&slot).cloned()))
                        .collect(),
                );
            } else {
                env.insert(slot, Val::Dormant(site));
            }
        }
        let mut merged = self.merge_columns(edges, &columns)?.into_iter();
        for plan in plans {
            let mut next = || merged.next().flatten();
            match plan {
                Plan::Variable(slot) => env.extend(next().map(|value| (slot, value))),
                Plan::Draft(slot, mut pieces, pairs) => {
                    for _ in 0..pairs {
                        let item = next().map(|item| {
                            if let Val::Maybe(_, item) = item { Val::clone(&item) } else { item }
                        });
                        if let (Some(item), Some(Val::Int(count))) = (item, next()) {
                            pieces.push(if self.b.known(count) == Some(1) {
                                Piece::One(item)
                            } else {
                                Piece::Repeat(item, count)
                            });
                        }
                    }
                    env.insert(slot, Val::Seq(Seq::new(Kind::List, pieces)));
                }
            }
        }
        self.body.env = env;
        Ok(())
    }

    /// Where a variable holds another draft on each path, and nothing else holds those, makes them one.
    fn unite_drafts(&mut self, site: Site, slot: Slot, edges: &mut [Edge]) {
        let own_draft = |edge: &Edge| match edge.env.get(&slot) {
            Some(draft @ Val::Draft(site)) => {
                let is_shared = edge
                    .env
                    .iter()
                    .any(|(other, value)| *other != slot && value.holds(&|held| held == draft));
                Some(Slot::draft(*site)).filter(|items| !is_shared && edge.env.contains_key(items))
            }
            _ => None,
        };
        if edges.iter().all(|edge| edge.env.get(&slot) == edges[0].env.get(&slot)) {
            return;
        }
        let Some(drafts) = edges.iter().map(own_draft).collect::<Option<Vec<_>>>() else { return };
        let united = self.hints.site(site, slot.1 as usize);
        if !self.hints.needs(united, Need::Memory) {
            for (edge, draft) in edges.iter_mut().zip(drafts) {
                let items = edge.env.remove(&draft);
                edge.env.extend(items.map(|items| (Slot::draft(united), items)));
                edge.env.insert(slot, Val::Draft(united));
            }
        }
    }

    fn plan_draft(
        &mut self,
        slot: Slot,
        edges: &[Edge],
        columns: &mut Vec<Column>,
    ) -> Option<Plan> {
        let pieces_on = |edge: &Edge| {
            if let Val::Seq(seq) = edge.env.get(&slot)? { Some(seq.clone()) } else { None }
        };
        let drafts = edges.iter().map(pieces_on).collect::<Option<Vec<_>>>()?;
        let is_shared =
            |&at: &usize| drafts.iter().all(|seq| seq.pieces.get(at) == drafts[0].pieces.get(at));
        let shared = (0..drafts[0].pieces.len()).take_while(is_shared).count();
        let longest = drafts.iter().map(|seq| seq.pieces.len()).max()?;
        let has_view = drafts
            .iter()
            .any(|seq| seq.pieces[shared..].iter().any(|piece| matches!(piece, Piece::View(_))));
        if has_view || longest - shared > MAX_DIFFERING_PIECES {
            columns.push(drafts.into_iter().map(|seq| Some(Val::Seq(seq))).collect());
            return Some(Plan::Variable(slot));
        }
        for at in shared..longest {
            let (items, counts) = (drafts.iter())
                .map(|seq| match seq.pieces.get(at) {
                    Some(Piece::One(item)) => (Some(item.clone()), self.b.constant(1)),
                    Some(Piece::Repeat(item, count)) => (Some(item.clone()), *count),
                    _ => (None, self.b.constant(0)),
                })
                .map(|(item, count)| (item, Some(Val::Int(count))))
                .unzip();
            columns.extend([items, counts]);
        }
        Some(Plan::Draft(slot, drafts[0].pieces[..shared].to_vec(), longest - shared))
    }

    fn merge_columns(&mut self, edges: Vec<Edge>, columns: &[Column]) -> Step<Vec<Option<Val>>> {
        let mut forms = vec![Form::NOTHING; columns.len()];
        let mut visited = Vec::new();
        for (path, edge) in edges.into_iter().enumerate() {
            self.enter(edge);
            for (form, column) in forms.iter_mut().zip(columns) {
                let here = self.form_of(column[path].as_ref());
                *form = Form {
                    ty: self.hints.join(&form.ty, &here.ty),
                    maybe: form.maybe || here.maybe,
                };
            }
            visited.push(self.leave());
        }
        let mut paths = Vec::new();
        for (path, edge) in visited.into_iter().enumerate() {
            self.enter(edge);
            let mut registers = Vec::new();
            let mut pairs = forms.iter().zip(columns);
            if pairs
                .try_for_each(|(form, column)| {
                    self.put_in_registers(column[path].clone(), form, &mut registers)
                })
                .is_ok()
            {
                paths.push((self.b.here(), registers));
            }
        }
        if paths.is_empty() {
            return Err(Dead);
        }
        let mut registers = self.b.join(paths).into_iter();
        Ok(forms.iter().map(|form| form.value(&mut registers)).collect())
    }
}
