//! Games for tests: any function as [`Rules`], with every fast path made from it.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use crate::key::{INTERNED, MORE, NOTHING};
use crate::{
    Axis, Budget, Filled, Goal, Interner, KeyPlan, Layout, Position, Result, Rules, RulesFactory,
    SharedCells, Stop,
};

type Options = Vec<Vec<Position>>;
type Function<T> = Box<dyn Fn(&Position) -> T>;

pub(super) struct Scripted {
    pub(super) moves: Function<Result<Options>>,
    pub(super) canonical: Option<Function<Position>>,
    pub(super) enter: Option<Function<Option<Vec<Position>>>>,
    /// The chance in 256 that a fast path declines a position.
    pub(super) reluctance: u8,
    pub(super) can_fill: bool,
    pub(super) twin: Option<Arc<dyn Fn() -> Scripted + Send + Sync>>,
    rng: fastrand::Rng,
    layout: Option<Layout>,
    uses_canonical: bool,
    budget: Budget,
}

impl Scripted {
    pub(super) fn new(
        budget: &Budget,
        moves: impl Fn(&Position) -> Result<Options> + 'static,
    ) -> Self {
        Self {
            moves: Box::new(moves),
            canonical: None,
            enter: None,
            reluctance: 0,
            can_fill: true,
            twin: None,
            rng: fastrand::Rng::with_seed(1),
            layout: None,
            uses_canonical: false,
            budget: budget.clone(),
        }
    }

    /// A game on one int, without sums.
    pub(super) fn on_ints(
        budget: &Budget,
        moves: impl Fn(i64) -> Result<Vec<i64>> + 'static,
    ) -> Self {
        Self::new(budget, move |position| {
            Ok(moves(position.as_int().unwrap())?.into_iter().map(|to| vec![to.into()]).collect())
        })
    }

    fn layout(&self) -> &Layout {
        self.layout.as_ref().expect("fast paths come after a plan")
    }

    fn image(&self, part: &Position) -> Position {
        let canonical = self.canonical.as_ref().filter(|_| self.uses_canonical);
        canonical.map_or_else(|| part.clone(), |canonical| canonical(part))
    }

    fn declines(&mut self) -> bool {
        self.rng.u8(..) < self.reluctance
    }

    fn append(&self, sum: &[Position], interner: &mut Interner, keys: &mut Vec<u64>) -> Result<()> {
        for part in sum.iter().map(|part| self.image(part)) {
            let key = self.layout().pack(&part);
            keys.push(MORE | key.map_or_else(|| interner.key(&part, &self.budget), Ok)?);
        }
        if sum.is_empty() {
            keys.push(NOTHING);
        }
        *keys.last_mut().unwrap() &= !MORE;
        Ok(())
    }

    fn value(&self, key: u64, cells: SharedCells, goal: Goal) -> Option<u32> {
        let cell = |part: &Position| cells.get(self.layout().pack(&self.image(part))?);
        let mut seen = BTreeSet::new();
        for sum in (self.moves)(&self.layout().unpack(key)).ok()? {
            seen.insert(match (goal, sum.len()) {
                (Goal::Outcome { misere }, 0) => misere.into(),
                (Goal::Outcome { .. }, 2..) => return None,
                _ => sum.iter().try_fold(0, |xor, part| Some(xor ^ cell(part)?))?,
            });
        }
        match goal {
            Goal::Nimber => (0..).find(|value| !seen.contains(value)),
            Goal::Outcome { misere } => {
                Some((seen.contains(&0) || misere && seen.is_empty()).into())
            }
        }
    }
}

impl Rules for Scripted {
    fn options(
        &mut self,
        position: &Position,
        visit: &mut dyn FnMut(&[Position]) -> ControlFlow<()>,
    ) -> Result<()> {
        let _ = (self.moves)(position)?.iter().try_for_each(|sum| visit(sum));
        Ok(())
    }

    fn canonical(&mut self, position: Position) -> Result<Position> {
        Ok(self.canonical.as_ref().map_or(position.clone(), |canonical| canonical(&position)))
    }

    fn has_canonical(&self) -> bool {
        self.canonical.is_some()
    }

    fn enter(&mut self, typed: &Position) -> Result<Option<Vec<Position>>> {
        Ok(self.enter.as_ref().map_or(Some(vec![typed.clone()]), |enter| enter(typed)))
    }

    fn enters_as_typed(&self) -> bool {
        self.enter.is_none()
    }

    fn prepare(&mut self, plan: &KeyPlan) {
        assert!(!plan.samples.is_empty() && plan.layout.size() <= INTERNED);
        (self.layout, self.uses_canonical) = (Some(plan.layout.clone()), plan.canonical);
    }

    fn expand(&mut self, key: u64, interner: &mut Interner, keys: &mut Vec<u64>) -> Result<bool> {
        let position = match key {
            ..INTERNED => self.layout().unpack(key),
            _ => interner.decoder(key).position()?,
        };
        let (false, Ok(options)) = (self.declines(), (self.moves)(&position)) else {
            return Ok(false);
        };
        options.iter().try_for_each(|sum| self.append(sum, interner, keys)).map(|()| true)
    }

    fn twin(&self) -> Option<RulesFactory> {
        let make = self.twin.clone()?;
        Some(Box::new(move || Box::new(make())))
    }

    fn fill_shared(&mut self, cells: SharedCells, run: Range<u64>, goal: Goal) -> Result<Filled> {
        assert!(self.layout().fillable_axes().is_some() && cells.count() == self.layout().size());
        if !self.can_fill {
            return Ok(Filled { next: run.start, stop: Stop::Declined });
        }
        for key in run.clone() {
            if cells.get(key).is_some() {
                continue;
            }
            let value = self.value(key, cells, goal).filter(|_| !self.declines());
            self.budget.check()?;
            match value {
                None => return Ok(Filled { next: key, stop: Stop::Blocked }),
                Some(value) if cells.set(key, value) => {}
                Some(_) => return Ok(Filled { next: key, stop: Stop::Widen }),
            }
        }
        Ok(Filled { next: run.end, stop: Stop::Done })
    }

    fn enter_ints(
        &mut self,
        axes: &[Axis],
        ints: &[i64],
        interner: &mut Interner,
        keys: &mut Vec<u64>,
    ) -> Result<bool> {
        assert!(axes.iter().zip(ints).all(|(axis, &int)| axis.code(int).is_some()));
        if self.declines() {
            return Ok(false);
        }
        let typed = match ints {
            [int] => Position::Int(*int),
            _ => Position::tuple(ints.iter().map(|&int| int.into())),
        };
        if let Some(sum) = self.enter(&typed)? {
            self.append(&sum, interner, keys)?;
        }
        Ok(true)
    }
}
