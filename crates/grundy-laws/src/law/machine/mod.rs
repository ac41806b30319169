//! A law that is a finite automaton over the digits of the arguments.
//!
//! Its values are an automatic or a synchronised sequence. Leading zeros never change a value, which
//! costs one step for each digit, or one for each digit and state where the value is read.

mod text;

use grundy_automata::Numeration;
use num_bigint::BigInt;

use crate::expr::Number;

/// Reads its arguments side by side, most significant digit first, from state 0.
///
/// A letter is one digit of each track, as a number in the system's radix whose top digit is the
/// first argument's. The value is the last state's output. But a machine that *reads its value*
/// has one more track, and the value is the number there that leads to the output 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DigitAutomaton {
    numeration: Numeration,
    arity: usize,
    reads_value: bool,
    table: Vec<u32>,
    outputs: Vec<u32>,
    weights: Vec<u64>,
    /// The state that every letter leaves alone, or the most used if there are several.
    sink: Option<u32>,
    headroom: usize,
}

impl DigitAutomaton {
    /// `table[state * letters + letter]` is the next state. `None` unless that fits `outputs`, and
    /// leading zeros stay in state 0.
    pub fn new(
        numeration: Numeration,
        arity: usize,
        reads_value: bool,
        table: Vec<u32>,
        outputs: Vec<u32>,
    ) -> Option<Self> {
        let tracks = u32::try_from(arity).ok()?.checked_add(reads_value.into())?;
        let letters = numeration.radix().checked_pow(tracks)?;
        if arity == 0
            || reads_value && numeration.is_recurrence()
            || table.first() != Some(&0)
            || Some(table.len()) != letters.checked_mul(outputs.len())
            || table.iter().any(|&next| next as usize >= outputs.len())
        {
            return None;
        }
        let rows = (0..).zip(table.chunks_exact(letters));
        let sinks = rows.filter(|(state, row)| row.iter().all(|next| next == state));
        let sink = sinks
            .map(|(state, _)| state)
            .filter(|&state| !reads_value || outputs[state as usize] != 1)
            .max_by_key(|state| table.iter().filter(|&next| next == state).count());
        let weights = numeration.small_weights();
        let mut machine =
            Self { numeration, arity, reads_value, table, outputs, weights, sink, headroom: 0 };
        machine.headroom = if reads_value { machine.states_on_zeros() - 1 } else { 0 };
        Some(machine)
    }

    pub fn numeration(&self) -> &Numeration {
        &self.numeration
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    pub fn reads_value(&self) -> bool {
        self.reads_value
    }

    pub fn table(&self) -> &[u32] {
        &self.table
    }

    pub fn outputs(&self) -> &[u32] {
        &self.outputs
    }

    pub fn letters(&self) -> usize {
        self.table().len() / self.outputs().len()
    }

    /// How many more digits than its arguments a value that is read can have.
    pub fn headroom(&self) -> usize {
        self.headroom
    }

    /// As [`crate::expr::Expr::size`]: a formula of a dozen nodes beats any automaton.
    pub fn cost(&self) -> usize {
        12 + self.table().iter().filter(|&&next| Some(next) != self.sink).count()
    }

    /// `None` at a negative argument, and where no value or several would be accepted.
    pub fn value<N: Number>(&self, arguments: &[N]) -> Option<N> {
        let word = self.word(arguments)?;
        if !self.reads_value() {
            let state = word.iter().rev().fold(0, |state, &letter| self.next(state, letter));
            return Some(i64::from(self.outputs()[state as usize]).into());
        }
        let digits = self.accepted_digits(&word)?;
        let add = |sum: i64, (place, &digit): (usize, &u8)| match digit {
            0 => Some(sum),
            _ => {
                let weight = i64::try_from(*self.weights.get(place)?).ok()?;
                sum.checked_add(weight.checked_mul(digit.into())?)
            }
        };
        match digits.iter().enumerate().try_fold(0, add) {
            Some(value) => Some(value.into()),
            None => from_big(self.numeration().value(&digits).into()),
        }
    }

    #[inline]
    pub(crate) fn next(&self, state: u32, letter: usize) -> u32 {
        self.table()[state as usize * self.letters() + letter]
    }

    /// The arguments' letters, least significant first.
    fn word<N: Number>(&self, arguments: &[N]) -> Option<Vec<usize>> {
        if arguments.len() != self.arity() {
            return None;
        }
        let (radix, mut word) = (self.numeration().radix(), Vec::with_capacity(32));
        let mut scale = radix.pow(self.arity() as u32);
        for argument in arguments {
            scale /= radix;
            let mut add = |place: usize, digit: usize| {
                word.resize(word.len().max(place + 1), 0);
                word[place] += digit * scale;
            };
            if let Some(small) = argument.small() {
                let mut rest = u64::try_from(small).ok()?;
                for place in (0..self.weights.partition_point(|&weight| weight <= rest)).rev() {
                    add(place, (rest / self.weights[place]) as usize);
                    rest %= self.weights[place];
                }
            } else {
                let digits = self.numeration().digits(&argument.big().to_biguint()?);
                digits.into_iter().enumerate().for_each(|(place, digit)| add(place, digit.into()));
            }
        }
        Some(word)
    }

    /// The one canonical value track, least significant first, that is accepted beside `word`.
    fn accepted_digits(&self, word: &[usize]) -> Option<Vec<u8>> {
        #[derive(Clone, Copy)]
        struct Path {
            state: u32,
            /// The last digit was the largest, so the next must be 0.
            is_full: bool,
            is_unique: bool,
            digit: u8,
            parent: usize,
        }
        let (system, radix) = (self.numeration(), self.numeration().radix());
        let mut paths =
            vec![Path { state: 0, is_full: false, is_unique: true, digit: 0, parent: 0 }];
        let (places, mut level) = (word.len() + self.headroom, 0..1);
        for place in (0..places).rev() {
            let quotient = system.quotient(place);
            let may_fill =
                system.as_base().is_none() && (place > 0 || system.weight_before_first() == 1);
            for parent in level.clone() {
                let from = paths[parent];
                for digit in 0..if from.is_full { 1 } else { quotient + u8::from(may_fill) } {
                    let letter = word.get(place).unwrap_or(&0) * radix + usize::from(digit);
                    let (state, is_full) = (self.next(from.state, letter), digit == quotient);
                    let mut twins = paths[level.end..].iter_mut();
                    match twins.find(|path| (path.state, path.is_full) == (state, is_full)) {
                        Some(twin) => twin.is_unique = false,
                        None if Some(state) == self.sink => {}
                        None => paths.push(Path { state, is_full, digit, parent, ..from }),
                    }
                }
            }
            level = level.end..paths.len();
        }
        let mut ends = paths[level].iter().filter(|path| self.outputs()[path.state as usize] == 1);
        let end = ends.next().filter(|end| end.is_unique && ends.next().is_none())?;
        let back = std::iter::successors(Some(end), |path| Some(&paths[path.parent]));
        Some(back.take(places).map(|path| path.digit).collect())
    }

    /// How many states the value track alone can reach, in the pairs that `accepted_digits` keeps.
    fn states_on_zeros(&self) -> usize {
        let mut reached = vec![0];
        let mut done = 0;
        while let Some(&state) = reached.get(done) {
            for next in (0..self.numeration().radix()).map(|digit| self.next(state, digit)) {
                if Some(next) != self.sink && !reached.contains(&next) {
                    reached.push(next);
                }
            }
            done += 1;
        }
        let system = self.numeration();
        reached.len() * if system.as_base().is_some() { 1 } else { 2 * system.period().len() }
    }
}

/// `None` if it does not fit `N`.
fn from_big<N: Number>(value: BigInt) -> Option<N> {
    use crate::expr::Binary::{Add, Shl};
    value.iter_u32_digits().rev().try_fold(N::from(0), |high, low| {
        N::binary(Add, &N::binary(Shl, &high, &32.into())?, &i64::from(low).into())
    })
}
