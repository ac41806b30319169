//! Carrying values to and from a checkpoint, and from one box of ints to the next.

use super::Engine;
use super::pruning::Pruning;
use crate::checkpoint::{Contents, Subject, Writer};
use crate::search::Known;
use crate::{Budget, Cells, Goal, Layout, Result};

pub(super) const RESUMED: &str = "work goes on from the values in the checkpoint";

impl Engine {
    /// Saves the checkpoint, if there is one and it is time.
    pub(crate) fn save_if_due(&mut self) -> Result<()> {
        if self.checkpoint.as_ref().is_some_and(|file| file.is_due()) {
            self.save()
        } else {
            Ok(())
        }
    }

    /// Saves the checkpoint, once the engine has [taken in](Self::restore) what it held.
    fn save(&mut self) -> Result<()> {
        let Some(mut checkpoint) = self.checkpoint.take() else { return Ok(()) };
        let saved = match checkpoint.contents {
            None if checkpoint.sums.is_some() => {
                checkpoint.save(|writer| self.write_values(writer))
            }
            _ => Ok(()),
        };
        self.checkpoint = Some(checkpoint);
        saved
    }

    /// Saves the checkpoint, and lets go of it.
    pub(crate) fn save_last(&mut self) -> Result<()> {
        let saved = self.save();
        self.checkpoint = None;
        saved
    }

    pub(crate) fn write_values(&self, writer: &mut Writer) -> Result<()> {
        // The last save comes after the run's own budget is spent.
        let (keys, budget) = (&self.game.keys, &Budget::unlimited());
        for memo in self.tracks.iter().flatten().map(|track| &track.memo) {
            let subject = Subject::of(memo.goal());
            let boxed = memo.dense_cells().filter(|_| keys.layout.axes().is_some());
            if let Some(cells) = boxed {
                writer.cells(subject, &keys.layout, cells);
            }
            let entry = |key, value| keys.position(key).map(|at| writer.entry(subject, &at, value));
            match boxed {
                Some(_) => memo.try_for_each_interned(budget, entry)?,
                None => memo.try_for_each(budget, entry)?,
            }
        }
        let Pruning::On(pruner) = &self.pruning else { return Ok(()) };
        pruner.memo.try_for_each(budget, |key, known| {
            if let Some(nimber) = Known(known).nimber() {
                writer.entry(Subject::Nimbers, &keys.position(key)?, nimber);
            }
            Ok(())
        })
    }

    /// Takes in what the checkpoint held, under a plan that suits it and all that is expected.
    pub(crate) fn restore(&mut self) -> Result<()> {
        self.game.budget.check()?;
        // Out of reach meanwhile, so that a failure does not save a part in place of the whole.
        let Some(mut checkpoint) = self.checkpoint.take() else { return Ok(()) };
        let contents = checkpoint.contents.take().unwrap_or_default();
        if !(contents.boxes.is_empty() && contents.lists.is_empty()) {
            self.plan_for(&contents)?;
            let outcomes = Goal::Outcome { misere: self.settings.misere };
            let goal = |subject| if subject == Subject::Nimbers { Goal::Nimber } else { outcomes };
            for (subject, layout, cells) in contents.boxes {
                self.take_in(goal(subject), &layout, cells)?;
            }
            for (subject, list) in contents.lists {
                let (game, track) = self.track(goal(subject))?;
                for (position, value) in list.entries() {
                    game.budget.check()?;
                    let key = game.keys.key(&position, &game.budget)?;
                    track.memo.replace(key, value, &game.budget)?;
                }
            }
            self.explain_once(RESUMED);
        }
        self.checkpoint = Some(checkpoint);
        Ok(())
    }

    fn plan_for(&mut self, contents: &Contents) -> Result<()> {
        if self.settings.plain || self.is_pinned {
            return Ok(());
        }
        for (_, layout, _) in &contents.boxes {
            self.expected = self.expected.max(layout.size());
            for corner in [0, layout.size() - 1] {
                self.game.stats.add(&layout.unpack(corner));
            }
        }
        // Beside a box, a list holds the few positions that were not worth a larger one.
        for (_, list) in contents.lists.iter().filter(|_| contents.boxes.is_empty()) {
            self.game.budget.check()?;
            list.entries().for_each(|(position, _)| self.game.stats.add(&position));
        }
        self.plan()
    }

    /// Takes in the cells of a box, for a goal with no values yet. If the present layout is a box
    /// too, those outside it are dropped.
    pub(super) fn take_in(&mut self, goal: Goal, old: &Layout, cells: Cells) -> Result<()> {
        let (game, track) = self.track(goal)?;
        let (keys, budget, memo) = (&mut game.keys, &game.budget, &mut track.memo);
        let Some(own) = memo.cells().filter(|_| keys.layout.axes().is_some()) else {
            return cells.try_for_each(budget, |key, value| {
                memo.set(keys.rekey(old, key, budget)?, value, budget)
            });
        };
        if *old == keys.layout {
            *own = cells;
        } else {
            own.copy_overlap(&keys.layout, (old, &cells), budget)?;
        }
        if let end @ 1.. = own.known_end() {
            memo.note(0..end);
        }
        Ok(())
    }
}
