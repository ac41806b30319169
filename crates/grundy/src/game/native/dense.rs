//! The fast paths for positions that are rows of ints, compiled around the game's own `moves`.

use std::ops::Range;

use grundy_core::{Axis, Budget, Cells, Filled, Goal, KeyPlan, Stop, key};

use super::typed::sealed::Typed;
use super::{Moves, Rules, sealed};

/// Rows of more ints take the general path.
const MAX_INTS: usize = 16;

/// A layout with one axis for each int of the position's type.
pub(super) struct Grid {
    axes: [Axis; MAX_INTS],
    canonical: bool,
}

/// How many ints `P` is. It is a constant, so loops over it unroll.
#[inline]
fn width<P: Typed>() -> usize {
    P::INTS.unwrap_or(0).min(MAX_INTS)
}

impl Grid {
    pub(super) fn of<P: Typed>(KeyPlan { layout, canonical, .. }: &KeyPlan) -> Option<Self> {
        let given = layout.axes().filter(|axes| Some(axes.len()) == P::INTS)?;
        let mut axes = [Axis { low: 0, len: 1 }; MAX_INTS];
        axes.get_mut(..given.len())?.copy_from_slice(&given);
        (layout.tuple != P::IS_INT).then_some(Grid { axes, canonical: *canonical })
    }

    #[inline]
    fn pack<P: Typed>(&self, position: &P) -> Option<u64> {
        (0..width::<P>()).try_fold(0, |key, index| {
            let axis = self.axes[index];
            Some(key * axis.len + axis.code(position.int(index)?)?)
        })
    }

    /// The key of the position that stands for this one.
    #[inline]
    fn key<R: Rules>(&self, rules: &R, position: R::Position) -> Option<u64> {
        self.pack(&if self.canonical { rules.canonical(position) } else { position })
    }

    #[inline]
    fn unpack<P: Typed>(&self, mut key: u64) -> Option<P> {
        let mut ints = [0; MAX_INTS];
        for index in (1..width::<P>()).rev() {
            let Axis { low, len } = self.axes[index];
            ints[index] = low.wrapping_add_unsigned(key % len);
            key /= len;
        }
        ints[0] = self.axes[0].low.wrapping_add_unsigned(key);
        P::from_ints(&ints)
    }

    pub(super) fn enter<R: Rules>(&self, rules: &R, ints: &[i64], options: &mut Vec<u64>) -> bool {
        let Some(position) = R::Position::from_ints(ints).filter(|p| rules.is_valid(p)) else {
            return true;
        };
        self.key(rules, position).map(|key| options.push(key)).is_some()
    }

    pub(super) fn expand<R: Rules>(&self, rules: &R, key: u64, options: &mut Vec<u64>) -> bool {
        let position = (key & key::INTERNED == 0).then(|| self.unpack(key)).flatten();
        let Some(position) = position else { return false };
        let before = options.len();
        let mut packer = Packer { grid: self, rules, options, all_fit: true };
        rules.moves(&position, &mut packer);
        let all_fit = packer.all_fit;
        if !all_fit {
            options.truncate(before);
        }
        all_fit
    }

    pub(super) fn fill<R: Rules>(
        &self,
        rules: &R,
        cells: &mut Cells,
        run: Range<u64>,
        goal: Goal,
        seen: &mut Vec<u64>,
        budget: &Budget,
    ) -> grundy_core::Result<Filled> {
        for next in run.clone() {
            budget.check()?;
            if cells.get(next).is_some() {
                continue;
            }
            seen.fill(0);
            let mut marker = Marker { grid: self, rules, cells, goal, seen, is_blocked: false };
            let value = self.unpack(next).and_then(|position| {
                rules.moves(&position, &mut marker);
                marker.value()
            });
            match value {
                None => return Ok(Filled { next, stop: Stop::Blocked }),
                Some(value) if value > cells.width().max_value() => {
                    return Ok(Filled { next, stop: Stop::Widen });
                }
                Some(value) => cells.set(next, value, budget)?,
            }
        }
        Ok(Filled { next: run.end, stop: Stop::Done })
    }
}

/// Appends each move's keys.
struct Packer<'a, R> {
    grid: &'a Grid,
    rules: &'a R,
    options: &'a mut Vec<u64>,
    all_fit: bool,
}

impl<R> sealed::Sealed for Packer<'_, R> {}

impl<R: Rules> Moves<R::Position> for Packer<'_, R> {
    #[inline]
    fn to_sum(&mut self, parts: impl IntoIterator<Item = R::Position>) {
        let before = self.options.len();
        for part in parts {
            match self.grid.key(self.rules, part) {
                Some(packed) => self.options.push(packed | key::MORE),
                None => self.all_fit = false,
            }
        }
        match self.options[before..].last_mut() {
            Some(last) => *last &= !key::MORE,
            None => self.options.push(key::NOTHING),
        }
    }
}

/// Marks each move's value in a bit set.
struct Marker<'a, R> {
    grid: &'a Grid,
    rules: &'a R,
    cells: &'a Cells,
    goal: Goal,
    seen: &'a mut Vec<u64>,
    /// Some move's value is unknown.
    is_blocked: bool,
}

impl<R: Rules> Marker<'_, R> {
    #[inline]
    fn look_up(&self, part: R::Position) -> Option<u32> {
        self.cells.get(self.grid.key(self.rules, part)?)
    }

    #[inline]
    fn mark(&mut self, value: Option<u32>) {
        let Some(value) = value else { return self.is_blocked = true };
        let word = value as usize / 64;
        if word >= self.seen.len() {
            self.seen.resize(word + 1, 0);
        }
        self.seen[word] |= 1 << (value % 64);
    }

    fn value(&self) -> Option<u32> {
        let first = self.seen.first().copied().unwrap_or(0);
        match self.goal {
            Goal::Outcome { .. } if first & 1 == 1 => Some(1),
            _ if self.is_blocked => None,
            Goal::Outcome { misere } => Some(u32::from(misere && first == 0)),
            Goal::Nimber => {
                let full = self.seen.iter().take_while(|&&word| word == u64::MAX).count();
                let rest = self.seen.get(full).map_or(0, |word| word.trailing_ones());
                u32::try_from(full * 64 + rest as usize).ok()
            }
        }
    }
}

impl<R> sealed::Sealed for Marker<'_, R> {}

impl<R: Rules> Moves<R::Position> for Marker<'_, R> {
    #[inline]
    fn to(&mut self, position: R::Position) {
        self.mark(self.look_up(position));
    }

    #[inline]
    fn to_sum(&mut self, parts: impl IntoIterator<Item = R::Position>) {
        let mut parts = parts.into_iter();
        let value = match self.goal {
            Goal::Nimber => parts.try_fold(0, |sum, part| Some(sum ^ self.look_up(part)?)),
            // Outcomes do not add.
            Goal::Outcome { misere } => match (parts.next(), parts.next()) {
                (None, _) => Some(u32::from(misere)),
                (Some(only), None) => self.look_up(only),
                _ => None,
            },
        };
        self.mark(value);
    }
}
