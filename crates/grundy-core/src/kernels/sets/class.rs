//! Finding the heaps of one value, a block at a time, from the earlier heaps that have it.

use crate::kernels::shifts::{Shifts, gather, gather_tiles, lanes, set_bit};

const WORDS: usize = 32;
/// Heaps in a block. Shorter steps are near, and others far.
pub(super) const BLOCK: usize = lanes(WORDS);
/// Blocks in a span. What the members before a span reach in it is worked out at once.
const SPAN: usize = 8;
/// Zero bits on each side of a bitset, for spans that overhang it.
const MARGIN: usize = (SPAN + 1) * 64 * WORDS;
/// Words in the near steps' bitset, shifted by up to a vector.
const NEAR_WORDS: usize = WORDS + 4;

/// Finds the heaps of one value: its class.
pub(super) struct Sieve {
    pub(super) longest: usize,
    /// For each shift within a word, the near steps, after three words of zeros.
    near: Vec<[u64; NEAR_WORDS + 3]>,
    near_words: usize,
    far: Listed,
    class: Listed,
    /// For each block of a span, the far steps that can reach it from within the span.
    within_span: [Window; SPAN],
    /// The latest span, and what the members before it reach.
    span: Option<usize>,
    distant: [[u64; WORDS]; SPAN],
    /// Heaps with no value yet, and the first word that has any.
    open: Vec<u64>,
    first_open: usize,
    /// What near steps reach in the block `self.block` and the next.
    reached: [u64; 3 * WORDS],
    block: usize,
    found: Vec<usize>,
}

/// A part of each list of shifts.
type Window = [(usize, usize); 8];

/// A set of ints, both as bits and as shifts, so that it can play either part in a convolution.
struct Listed {
    bits: Vec<u8>,
    shifts: Shifts<u32>,
    least: usize,
    /// The part of each list of shifts that was last used.
    used: Window,
}

impl Listed {
    fn new(bound: usize) -> Self {
        let bits = vec![0; (bound + 2 * MARGIN) / 8 + 1];
        Self { bits, shifts: Shifts::default(), least: usize::MAX, used: [(0, 0); 8] }
    }

    /// Ints come in ascending order.
    #[inline]
    fn insert(&mut self, int: usize) {
        set_bit(&mut self.bits, MARGIN + int);
        self.shifts.push(int, |back| back);
        self.least = self.least.min(int);
    }

    fn clear(&mut self) {
        for (remainder, list) in self.shifts.0.iter_mut().enumerate() {
            for back in list.drain(..) {
                self.bits[(MARGIN + 8 * back as usize - remainder) / 8] = 0;
            }
        }
        (self.least, self.used) = (usize::MAX, [(0, 0); 8]);
    }

    /// Narrows to about the ints from `low` to `high`, neither of which may fall.
    #[inline]
    fn narrow(&mut self, low: usize, high: usize) -> Window {
        let skip = |list: &[u32], from: usize, bytes: usize| {
            from + list[from..].iter().take_while(|&&back| (back as usize) < bytes).count()
        };
        for (list, (from, to)) in self.shifts.0.iter().zip(&mut self.used) {
            (*from, *to) = (skip(list, *from, low / 8), skip(list, *to, high / 8 + 2));
        }
        self.used
    }

    #[inline(always)]
    fn lists(&self, window: &Window) -> [&[u32]; 8] {
        let mut lists = [&[][..]; 8];
        for at in 0..8 {
            lists[at] = &self.shifts.0[at][window[at].0..window[at].1];
        }
        lists
    }
}

/// To add the members to the steps, each of the one is a shift of the other: whichever are fewer.
#[inline(always)]
fn fewer<'a>(sides: [(&'a Listed, &Window); 2]) -> (&'a [u8], [&'a [u32]; 8]) {
    let count = |window: &Window| window.iter().map(|(from, to)| to - from).sum::<usize>();
    let shifts = usize::from(count(sides[1].1) < count(sides[0].1));
    (&sides[1 - shifts].0.bits, sides[shifts].0.lists(sides[shifts].1))
}

impl Sieve {
    pub(super) fn new(steps: &[usize], size: usize, known: usize) -> Self {
        let longest = steps[steps.len() - 1];
        let (near_steps, far_steps) = steps.split_at(steps.partition_point(|&step| step < BLOCK));
        let mut near = vec![[0; NEAR_WORDS + 3]; 64];
        for (shift, words) in near.iter_mut().enumerate() {
            for bit in near_steps.iter().map(|step| step + shift) {
                words[3 + bit / 64] |= 1 << (bit % 64);
            }
        }
        let near_words = (near_steps.last().unwrap_or(&0) / 64 + 5).next_multiple_of(4);
        let mut far = Listed::new(longest);
        far_steps.iter().for_each(|&step| far.insert(step));
        let within_span = std::array::from_fn(|block| far.narrow(0, (block + 1) * BLOCK));
        let below = |end: usize, word: usize| match end.saturating_sub(64 * word) {
            64.. => u64::MAX,
            bits => (1 << bits) - 1,
        };
        let words = 0..size.next_multiple_of(BLOCK) / 64;
        Self {
            longest,
            near,
            near_words: near_words.min(NEAR_WORDS),
            far,
            class: Listed::new(size),
            within_span,
            span: None,
            distant: [[0; WORDS]; SPAN],
            open: words.map(|word| below(size, word) & !below(known, word)).collect(),
            first_open: 0,
            reached: [0; 3 * WORDS],
            block: 0,
            found: Vec::new(),
        }
    }

    pub(super) fn start_class(&mut self) {
        self.class.clear();
        (self.far.used, self.span) = ([(0, 0); 8], None);
        self.first_open += self.open[self.first_open..].iter().take_while(|&&w| w == 0).count();
        (self.reached, self.block) = ([0; 3 * WORDS], 0);
    }

    pub(super) fn first_block(&self, known: usize) -> usize {
        (64 * self.first_open).max(known) / BLOCK
    }

    #[inline(always)]
    fn go_to(&mut self, block: usize) {
        if block == self.block + 1 {
            self.reached.copy_within(BLOCK / 64.., 0);
            self.reached[3 * WORDS - BLOCK / 64..].fill(0);
        } else if block != self.block {
            self.reached.fill(0);
        }
        self.block = block;
    }

    /// Adds a heap to the class. Heaps come in ascending order.
    #[inline(always)]
    pub(super) fn admit(&mut self, key: usize) {
        self.go_to(key / BLOCK);
        self.class.insert(key);
        let word = key % BLOCK / 64;
        let steps = &self.near[key % 64][3 - word % 4..][..self.near_words];
        let reached = self.reached[word - word % 4..].as_chunks_mut::<4>().0;
        for (reached, steps) in reached.iter_mut().zip(steps.as_chunks::<4>().0) {
            let ([a, b, c, d], [e, f, g, h]) = (*reached, *steps);
            *reached = [a | e, b | f, c | g, d | h];
        }
    }

    #[inline(always)]
    pub(super) fn has(&self, key: usize) -> bool {
        self.class.bits[(MARGIN + key) / 8] >> (key % 8) & 1 == 1
    }

    /// The heaps of a block that join the class, unless another move `bars` them.
    #[inline(always)]
    pub(super) fn sift(&mut self, block: usize, bars: impl Fn(&Self, usize) -> bool) -> &[usize] {
        self.go_to(block);
        self.found.clear();
        let (start, first_word) = (block * BLOCK, block * BLOCK / 64);
        if self.open[first_word..][..BLOCK / 64].iter().fold(0, |any, word| any | word) == 0 {
            return &self.found;
        }
        let far = self.reached_from_afar(block);
        for (word, far) in far[..BLOCK / 64].iter().enumerate() {
            let mut free = self.open[first_word + word] & !far & !self.reached[word];
            while free != 0 {
                let bit = free.trailing_zeros() as usize;
                if bars(self, start + 64 * word + bit) {
                    free &= free - 1;
                    continue;
                }
                self.admit(start + 64 * word + bit);
                self.found.push(start + 64 * word + bit);
                self.open[first_word + word] ^= 1 << bit;
                free &= (free - 1) & !self.near[bit][3];
            }
        }
        &self.found
    }

    #[inline(always)]
    fn reached_from_afar(&mut self, block: usize) -> [u64; WORDS] {
        if self.class.least >= block * BLOCK || self.longest < BLOCK {
            return [0; WORDS];
        }
        if self.span.replace(block / SPAN) != Some(block / SPAN) {
            let start = block / SPAN * SPAN * BLOCK;
            let steps = self.far.narrow(0, start + SPAN * BLOCK - self.class.least);
            let members = self.class.narrow(start.saturating_sub(self.longest), start);
            let (bits, lists) = fewer([(&self.far, &steps), (&self.class, &members)]);
            gather_tiles(bits, lists, (MARGIN + start) / 8, &mut self.distant);
        }
        let mut members = self.class.used;
        for (window, list) in members.iter_mut().zip(&self.class.shifts.0) {
            *window = (window.1, list.len());
        }
        let (bits, lists) =
            fewer([(&self.far, &self.within_span[block % SPAN]), (&self.class, &members)]);
        let mut all: [u64; WORDS] =
            gather(bits, lists, |back| (MARGIN + block * BLOCK) / 8 - back as usize);
        let distant = &self.distant.as_flattened()[block % SPAN * BLOCK / 64..];
        all.iter_mut().zip(distant).for_each(|(word, more)| *word |= more);
        all
    }
}
