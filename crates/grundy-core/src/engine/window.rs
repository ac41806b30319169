//! Keeping only a window of a box, where moves reach a bounded way back along its first axis.

use super::{Canonical, Engine};
use crate::{Atom, Axis, Family, Goal, KeyPlan, Layout, Position, Result, Term};

pub(crate) struct Reach {
    /// How far the first coordinate may fall.
    pub(crate) back: u64,
    /// A cell has so many moves that a kernel, which needs the whole box, may be much quicker.
    pub(crate) suits_kernels: bool,
}

impl Engine {
    /// How far the moves from a box reach, if its shapes show a bound and that no coordinate
    /// rises. Forgets all values. `samples` are positions of the box.
    pub(crate) fn reach(&mut self, layout: &Layout, samples: &[Position]) -> Result<Option<Reach>> {
        let (Some(axes), false) = (layout.axes(), self.settings.plain) else { return Ok(None) };
        // A mirror image may lie anywhere in the box.
        let game = &mut self.game;
        if !samples.iter().all(|at| game.representative(at.clone()).is_ok_and(|image| image == *at))
        {
            return game.budget.check().map(|()| None);
        }
        self.forget();
        let shapes = self.game.shapes(&self.plan_of(layout.clone(), samples.to_vec()));
        self.game.restore_plan();
        let Some(shapes) = shapes?.filter(|shapes| shapes.left_opaque.is_empty()) else {
            return Ok(None);
        };
        let (mut back, mut moves) = (0, 0);
        for family in &shapes.families {
            let Some(reach) = reach_of(family, &axes) else { return Ok(None) };
            let span = family.last.clone() - family.first.clone() + 1;
            let most = span.bounds(&axes).map_or(i64::MAX, |bounds| bounds.1).max(0).unsigned_abs();
            back = reach.max(back);
            moves =
                family.only.as_ref().map_or(most, |only| only.len() as u64).saturating_add(moves);
        }
        Ok(Some(Reach { back, suits_kernels: moves >= self.tuning.kernel_moves }))
    }

    /// Moves to an array for this box, keeps only the values for `goal` that lie in it, and stays
    /// there until moved again.
    pub(crate) fn slide(&mut self, layout: Layout, samples: &[Position], goal: Goal) -> Result<()> {
        self.game.budget.check()?;
        // Out of reach meanwhile, so that a failure does not save an empty window.
        let checkpoint = self.checkpoint.take();
        let (old, track) = (self.game.keys.layout.clone(), self.tracks[goal.index()].take());
        let cells = track.and_then(|track| track.into_memo(&mut self.visits).into_cells());
        self.forget();
        self.game.prepare(self.plan_of(layout, samples.to_vec()), true);
        (self.dense, self.is_pinned) = (true, true);
        if let Some(cells) = cells {
            self.take_in(goal, &old, cells)?;
        }
        self.checkpoint = checkpoint;
        Ok(())
    }

    /// Forgets a window, if there is one, so that other questions get a plan of their own.
    pub(crate) fn unpin(&mut self) {
        if self.is_pinned {
            self.forget();
        }
    }

    pub(super) fn plan_of(&self, layout: Layout, samples: Vec<Position>) -> KeyPlan {
        let pairs_cancel = !self.settings.misere && !self.settings.loopy;
        let canonical = self.game.canonical == Canonical::Now;
        KeyPlan {
            members: self.game.stats.members_beyond(&layout),
            layout,
            samples,
            pairs_cancel,
            canonical,
        }
    }
}

fn reach_of(family: &Family, axes: &[Axis]) -> Option<u64> {
    let mut spans = vec![[family.first.clone(), family.last.clone()]];
    if let Some(only) = &family.only {
        let Some((&first, &last)) = only.first().zip(only.last()) else { return Some(0) };
        spans.push([first.into(), last.into()]);
    }
    // A bound on `base + step * t`, which is greatest at one end of each span of `t`.
    let most = |base: Term, step: i64| {
        let ends = spans.iter().map(|span| span[usize::from(step > 0)].clone() * step);
        let terms = ends.flat_map(|end| (end + base.clone()).alternatives());
        terms.filter_map(|term| Some(term.bounds(axes)?.1)).min()
    };
    let mut reach = 0;
    for (index, at) in family.parts.iter().flat_map(|part| part.iter().enumerate()) {
        let rise = at.base.clone() - Atom::Arg(index);
        most(rise.clone(), at.step).filter(|&rise| rise <= 0)?;
        if index == 0 {
            reach = reach.max(most(-rise, -at.step)?);
        }
    }
    Some(reach.unsigned_abs())
}
