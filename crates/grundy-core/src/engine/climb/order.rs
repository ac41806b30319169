//! An order of keys in which moves lead backwards, guessed from a sample of them.

use std::ops::Range;

/// The keys `code * stride`, summed over some axes.
pub(super) struct Lattice {
    /// The stride and the length of each.
    pub(super) axes: Vec<(u64, u64)>,
}

impl Lattice {
    pub(super) fn codes(&self, key: u64) -> Option<Vec<u64>> {
        let size: u64 = self.axes.iter().map(|&(_, len)| len).product();
        (key < size).then(|| self.axes.iter().map(|&(stride, len)| key / stride % len).collect())
    }
}

/// One axis, run through from the end of play.
#[derive(Debug)]
struct Wheel {
    axis: usize,
    /// The first code, and whether later ones are lower.
    origin: u64,
    is_reversed: bool,
    stride: u64,
    /// How many steps have been taken, of how many.
    at: u64,
    last: u64,
}

/// The keys that play from a root may reach, outermost wheel first.
#[derive(Debug)]
pub(super) struct Order {
    /// The next key.
    key: u64,
    wheels: Vec<Wheel>,
    is_over: bool,
}

impl Order {
    /// One in which each of `moves`, from some codes to others, leads backwards. The axes
    /// are nested as in `wish`, outermost first, as far as the moves allow.
    pub(super) fn of(
        lattice: &Lattice,
        root: &[u64],
        moves: &[[Vec<u64>; 2]],
        wish: &[usize],
    ) -> Option<Self> {
        let never = |moves: &[&[Vec<u64>; 2]], axis: usize, falls: bool| {
            moves
                .iter()
                .all(|[from, to]| from[axis] == to[axis] || (to[axis] < from[axis]) != falls)
        };
        let all: Vec<_> = moves.iter().collect();
        let (mut open, mut wheels) = (all.clone(), Vec::<Wheel>::new());
        while wheels.len() < root.len() {
            let free =
                wish.iter().copied().filter(|&axis| wheels.iter().all(|used| used.axis != axis));
            let mut choices = free.flat_map(|axis| [(axis, false), (axis, true)]);
            let (axis, is_reversed) = choices.find(|&(axis, falls)| never(&open, axis, falls))?;
            let (stride, len) = lattice.axes[axis];
            let origin = if is_reversed { len - 1 } else { 0 };
            let is_one_way = never(&all, axis, is_reversed);
            let last = if is_one_way { origin.abs_diff(root[axis]) } else { len - 1 };
            wheels.push(Wheel { axis, origin, is_reversed, stride, at: 0, last });
            open.retain(|[from, to]| from[axis] == to[axis]);
        }
        let key = wheels.iter().map(|wheel| wheel.offset(0)).sum();
        Some(Self { key, wheels, is_over: false })
    }

    /// Whether keys come in ascending order.
    pub(super) fn ascends(&self) -> bool {
        self.wheels.iter().enumerate().all(|(i, wheel)| wheel.axis == i && !wheel.is_reversed)
    }

    pub(super) fn has_runs(&self) -> bool {
        self.wheels.last().is_some_and(|inner| inner.stride == 1 && !inner.is_reversed)
    }

    /// A key a little nearer the end of play than `codes`, chosen by the bits of `random`.
    pub(super) fn near(&self, codes: &[u64], mut random: u64) -> u64 {
        let mut key = 0;
        for wheel in &self.wheels {
            let at = wheel.origin.abs_diff(codes[wheel.axis]).saturating_sub(random % 4);
            key += wheel.offset(at);
            random = random.rotate_right(2);
        }
        key
    }

    /// The next keys, as far as they are consecutive.
    #[inline]
    pub(super) fn run(&self) -> Option<Range<u64>> {
        let more = if self.has_runs() { self.room(self.wheels.len() - 1) } else { 0 };
        (!self.is_over && !self.wheels.is_empty()).then(|| self.key..self.key + 1 + more)
    }

    /// Passes some keys of the present run, and at least one.
    #[inline]
    pub(super) fn pass(&mut self, count: u64) {
        if let Some(inner) = self.wheels.last_mut() {
            inner.turn_to(inner.at + count - 1, &mut self.key);
        }
        match (0..self.wheels.len()).rfind(|&index| self.room(index) > 0) {
            Some(index) => {
                let (outer, inner) = self.wheels.split_at_mut(index + 1);
                outer[index].turn_to(outer[index].at + 1, &mut self.key);
                inner.iter_mut().for_each(|wheel| wheel.turn_to(0, &mut self.key));
            }
            None => self.is_over = true,
        }
    }

    /// How many more steps a wheel has.
    #[inline]
    fn room(&self, index: usize) -> u64 {
        let Wheel { at, last, .. } = self.wheels[index];
        last - at
    }
}

impl Wheel {
    #[inline]
    fn turn_to(&mut self, at: u64, key: &mut u64) {
        *key = *key - self.offset(self.at) + self.offset(at);
        self.at = at;
    }

    #[inline]
    fn offset(&self, at: u64) -> u64 {
        self.stride * if self.is_reversed { self.origin - at } else { at }
    }
}
