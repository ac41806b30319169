//! Tokens on cells, each of which moves as if it were alone.
//!
//! A move takes one token and leaves others. They pile up, or cancel in pairs as turned coins do.
//! Either way the nimber is the xor, over the tokens, of that of a board with just that one. Those
//! boards are asked of the rules, and the moves of fuller ones are compared with what they predict.

use std::collections::BTreeMap;

use grundy_core::{Position, Result, Rng, Work};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::marks::{self, Change, Mark};
use crate::{Referee, Step, Study, Verdict};

/// Trial boards first have 1, 2, 3... cells in use, and then any number.
const COUNTED_TRIALS: usize = 48;
const TRIALS: usize = 96;
const PROMISING_TRIALS: usize = 8;
/// What it costs to predict one token of an option.
const TOKEN_WORK: u64 = 40;

/// How many tokens lie on each cell that has any.
type Tokens = BTreeMap<usize, i64>;

pub(crate) struct TokenGame {
    root: Position,
    /// The root with no token, and the index of the argument that is the board, unless all of it is.
    blank: Position,
    board: Option<usize>,
    do_cancel: bool,
    /// Each cell as the mark of one token there. Those of the root come first.
    cells: Vec<Mark>,
    numbers: FxHashMap<Mark, usize>,
    start: Tokens,
    /// For each cell that has been asked about, the options of one token there.
    options: FxHashMap<usize, Vec<Tokens>>,
    nimbers: FxHashMap<usize, u32>,
    /// The cells that are being valued, each for the one before.
    stack: Vec<usize>,
    /// The counts that trials use.
    counts: Vec<i64>,
    trial: Option<Tokens>,
    trials: usize,
    random: Rng,
}

/// The position with every int or letter as `filler`, and every set empty.
fn cleared(position: &Position, filler: &Position) -> Option<Position> {
    Some(match (position, filler) {
        (Position::Int(_), Position::Int(_)) => filler.clone(),
        (Position::Str(text), Position::Str(letter)) => {
            Position::Str(letter.repeat(text.len()).into())
        }
        (Position::Set(_), Position::None) => Position::set([]),
        (Position::Tuple(items), _) => {
            Position::Tuple(items.iter().map(|item| cleared(item, filler)).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

fn letters(position: &Position) -> Vec<char> {
    match position {
        Position::Str(text) => text.chars().collect(),
        Position::Tuple(items) => items.iter().flat_map(letters).collect(),
        _ => Vec::new(),
    }
}

impl TokenGame {
    /// One for each way to see tokens in the root. `named` are the numbers that the rules name.
    pub(crate) fn readings(root: &Position, named: &[i64]) -> Vec<Self> {
        let mut letters = letters(root);
        letters.sort_unstable();
        letters.dedup();
        let mut fillers =
            vec![(Position::Int(0), false), (Position::Int(0), true), (Position::Int(1), true)];
        fillers.push((Position::None, true));
        if letters.len() == 2 {
            fillers.extend(
                letters.iter().map(|letter| (Position::Str(letter.to_string().into()), true)),
            );
        }
        let arguments = match root {
            Position::Tuple(arguments) if arguments.len() <= 4 => &arguments[..],
            _ => &[],
        };
        let mut readings = Vec::new();
        for (filler, do_cancel) in fillers {
            let with_blank = |index: usize| {
                let mut all = arguments.to_vec();
                all[index] =
                    cleared(&all[index], &filler).filter(|it| !matches!(it, Position::Int(_)))?;
                Some((Position::tuple(all), Some(index)))
            };
            let whole = cleared(root, &filler).map(|blank| (blank, None));
            let blanks = whole.into_iter().chain((0..arguments.len()).filter_map(with_blank));
            readings.extend(
                blanks.filter_map(|(blank, board)| Self::new(root, blank, board, do_cancel, named)),
            );
        }
        readings
    }

    fn new(
        root: &Position,
        blank: Position,
        board: Option<usize>,
        do_cancel: bool,
        named: &[i64],
    ) -> Option<Self> {
        let near = named.iter().flat_map(|&number| [number, number.saturating_add(1)]);
        let mut game = TokenGame {
            root: root.clone(),
            blank,
            board,
            do_cancel,
            cells: Vec::new(),
            numbers: FxHashMap::default(),
            start: Tokens::new(),
            options: FxHashMap::default(),
            nimbers: FxHashMap::default(),
            stack: Vec::new(),
            counts: (1..=4).chain(near.filter(|&count| count > 4)).collect(),
            trial: None,
            trials: 0,
            random: Rng::with_seed(0),
        };
        game.start = game.tokens(root)?;
        (!game.start.is_empty()).then_some(game)
    }

    fn tokens(&mut self, position: &Position) -> Option<Tokens> {
        let token = |mut mark: Mark| {
            let count = match &mut mark.change {
                _ if self.board.is_some_and(|board| mark.path.first() != Some(&board)) => {
                    return None;
                }
                Change::Put(Position::Int(count @ 1..)) if !self.do_cancel => {
                    std::mem::replace(count, 1)
                }
                Change::Put(Position::Int(0 | 1)) | Change::Letter(_) | Change::Add(_)
                    if self.do_cancel =>
                {
                    1
                }
                _ => return None,
            };
            let number = *self.numbers.entry(mark).or_insert_with_key(|mark| {
                self.cells.push(mark.clone());
                self.cells.len() - 1
            });
            Some((number, count))
        };
        marks::between(&self.blank.clone(), position).into_iter().map(token).collect()
    }

    /// The options that the rules give, unless one is no board of tokens.
    fn ask(&mut self, tokens: &Tokens, referee: &mut Referee) -> Result<Option<Vec<Tokens>>> {
        let mark = |(&cell, &count): (&usize, &i64)| match &self.cells[cell] {
            mark if self.do_cancel => mark.clone(),
            mark => Mark { change: Change::Put(Position::Int(count)), ..mark.clone() },
        };
        let marks: Vec<_> = tokens.iter().map(mark).collect();
        let Some(position) = marks::apply(&self.blank, &Vec::from_iter(&marks), 0) else {
            return Ok(None);
        };
        let Some(options) = referee.options(&position)? else { return Ok(None) };
        let options: Option<Vec<_>> = options.iter().map(|option| self.tokens(option)).collect();
        let size: usize = options.iter().flatten().map(Tokens::len).sum();
        referee.budget.spend(Work(4 * TOKEN_WORK * size as u64))?;
        Ok(options)
    }

    fn learn(&mut self, cell: usize, referee: &mut Referee) -> Result<Option<()>> {
        let Some(options) = self.ask(&[(cell, 1)].into(), referee)? else { return Ok(None) };
        referee.budget.afford(options.iter().map(|option| 200 + 24 * option.len()).sum())?;
        self.options.insert(cell, options);
        Ok(Some(()))
    }

    /// The last trial is the root itself.
    fn draw(&mut self) -> Tokens {
        let size = match self.trials {
            trial if trial + 1 == TRIALS => return self.start.clone(),
            trial if trial < COUNTED_TRIALS => 1 + trial,
            _ => self.random.usize(1..=self.start.len()),
        };
        let cells = self.random.choose_multiple(0..self.cells.len(), size);
        let mut count = |cell| match self.start.get(&cell) {
            _ if self.do_cancel => 1,
            Some(&count) if self.random.u8(..4) == 0 => count,
            _ => self.counts[self.random.usize(..self.counts.len())],
        };
        cells.into_iter().map(|cell| (cell, count(cell))).collect()
    }

    fn predict(&self, tokens: &Tokens) -> Option<FxHashSet<Tokens>> {
        let moved = |from: usize, left: &Tokens| {
            let mut tokens = tokens.clone();
            for (cell, change) in
                left.iter().map(|(&cell, &count)| (cell, count)).chain([(from, -1)])
            {
                let count = tokens.remove(&cell).unwrap_or(0).checked_add(change)?;
                let count = if self.do_cancel { count & 1 } else { count };
                tokens.extend((count != 0).then_some((cell, count)));
            }
            Some(tokens)
        };
        let moves =
            tokens.keys().flat_map(|cell| self.options[cell].iter().map(move |left| (*cell, left)));
        moves.map(|(from, left)| moved(from, left)).collect()
    }

    fn test(&mut self, referee: &mut Referee) -> Result<Option<()>> {
        let trial = self.trial.take().unwrap_or_else(|| self.draw());
        if let Some(&cell) = trial.keys().find(|cell| !self.options.contains_key(cell)) {
            self.trial = Some(trial);
            return self.learn(cell, referee);
        }
        self.trials += 1;
        let Some(real) = self.ask(&trial, referee)? else { return Ok(None) };
        let count: usize = trial.keys().map(|cell| self.options[cell].len()).sum();
        referee.budget.require(Work(TOKEN_WORK * count as u64 * trial.len() as u64))?;
        Ok((self.predict(&trial) == Some(real.into_iter().collect())).then_some(()))
    }

    /// The nimber, or else a cell that must be valued first.
    fn nimber(&self, tokens: &Tokens) -> std::result::Result<u32, usize> {
        tokens.iter().try_fold(0, |all, (cell, count)| {
            Ok(all ^ (self.nimbers.get(cell).ok_or(*cell)? * (count & 1) as u32))
        })
    }

    fn value(&mut self, cell: usize, referee: &mut Referee) -> Result<Option<()>> {
        let Some(options) = self.options.get(&cell) else { return self.learn(cell, referee) };
        referee.budget.spend(Work(TOKEN_WORK * (self.stack.len() + options.len()) as u64))?;
        match options.iter().map(|option| self.nimber(option)).collect() {
            // A token that can come back makes play endless.
            Err(next) if self.stack.contains(&next) => return Ok(None),
            Err(next) => self.stack.push(next),
            Ok(nimbers) => {
                self.nimbers.insert(cell, grundy_core::mex_of(nimbers));
                self.stack.pop();
            }
        }
        Ok(Some(()))
    }

    fn verdict(&mut self, nimber: u32, referee: &mut Referee) -> Result<Step> {
        let mut winning = referee.options(&self.root)?.unwrap_or_default();
        winning.retain(|option| {
            self.tokens(option).is_some_and(|tokens| self.nimber(&tokens) == Ok(0))
        });
        let law = format!(
            "each {} moves as if it were alone, so the nimber is the xor of a value for each. {} cells were valued",
            if self.do_cancel { "cell that is turned" } else { "token on a cell" },
            self.nimbers.len()
        );
        referee.conclude(
            &self.root,
            Verdict { nimber: Some(nimber), winning, law, trials: self.trials },
        )
    }
}

impl Study for TokenGame {
    fn step(&mut self, referee: &mut Referee) -> Result<Step> {
        referee.budget.spend(Work(TOKEN_WORK * self.start.len() as u64))?;
        let fits = match self.stack.last() {
            _ if self.trials < TRIALS => self.test(referee)?,
            Some(&cell) => self.value(cell, referee)?,
            None => match self.nimber(&self.start) {
                Ok(nimber) => return self.verdict(nimber, referee),
                Err(cell) => {
                    self.stack.push(cell);
                    Some(())
                }
            },
        };
        Ok(fits.map_or(Step::Misfit, |()| Step::More))
    }

    fn is_promising(&self) -> bool {
        self.trials > PROMISING_TRIALS
    }
}
