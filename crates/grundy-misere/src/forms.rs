//! Misère canonical forms, and their genus (Conway, On Numbers and Games, chapter 12).
//!
//! Two games are equal in every misère sum just when they have the same form. A sum's form does not
//! follow cheaply from its parts', so each sum that play reaches is worked out once.

use std::fmt::{self, Write};

use grundy_core::{Budget, Result, Work, mex_of};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{Atom, Atoms};

/// What it costs to make and look up one option of a sum.
const OPTION_WORK: Work = Work(150);

/// A game in canonical form. Its options have lesser numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(u32);

const ZERO: Form = Form(0);

/// A game's nimber, and its misère nimber beside 0, 1, 2, ... Nim heaps of two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Genus {
    pub nimber: u32,
    /// The shortest list whose last two entries repeat for ever.
    pub exponents: Vec<u32>,
}

struct Game {
    /// Ascending.
    options: Box<[Form]>,
    genus: Genus,
    is_tame: bool,
    /// The size of the Nim heap that it is.
    heap: Option<usize>,
    /// The first atom that has this form.
    atom: Option<Atom>,
}

pub struct Forms {
    games: Vec<Game>,
    by_options: FxHashMap<Box<[Form]>, Form>,
    of_atoms: Vec<Form>,
    /// By the forms of their parts, ascending.
    of_sums: FxHashMap<Vec<Form>, Form>,
}

impl Genus {
    pub(crate) fn new(nimber: u32, mut exponents: Vec<u32>) -> Self {
        while matches!(exponents[..], [.., a, _, c] if a == c) {
            exponents.pop();
        }
        Genus { nimber, exponents }
    }

    fn of(options: &[&Genus]) -> Self {
        let settled = options.iter().map(|option| option.exponents.len()).max().unwrap_or(0);
        let mut exponents: Vec<u32> = Vec::new();
        // Once the options' exponents alternate, one that comes again two places on does so for ever.
        while exponents.len() <= settled || !matches!(exponents[..], [.., a, _, c] if a == c) {
            let in_game = options.iter().map(|option| option.exponent(exponents.len()));
            let in_heap = exponents.last().into_iter().flat_map(|&last| [last, last ^ 1]);
            let is_over = options.is_empty() && exponents.is_empty();
            exponents.push(if is_over { 1 } else { mex_of(in_game.chain(in_heap).collect()) });
        }
        Genus::new(mex_of(options.iter().map(|option| option.nimber).collect()), exponents)
    }

    fn exponent(&self, twos: usize) -> u32 {
        let last_two = self.exponents.len() - 2;
        self.exponents[if twos < last_two { twos } else { last_two + (twos - last_two) % 2 }]
    }

    /// Whether some position of Nim has it.
    fn is_of_nim(&self) -> bool {
        match self.exponents[..] {
            [first, _] => first == self.nimber,
            [first, second, _] => first + self.nimber == 1 && second == self.nimber ^ 2,
            _ => false,
        }
    }
}

/// As Winning Ways writes it, such as `4^146`, with brackets round a number of several digits.
impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}^", self.nimber)?;
        self.exponents.iter().try_for_each(|exponent| match exponent {
            0..10 => write!(f, "{exponent}"),
            _ => write!(f, "({exponent})"),
        })
    }
}

impl Default for Forms {
    fn default() -> Self {
        let (games, by_options, of_atoms, of_sums) = Default::default();
        let mut forms = Forms { games, by_options, of_atoms, of_sums };
        forms.with_options(Vec::new());
        forms
    }
}

impl Forms {
    fn game(&self, form: Form) -> &Game {
        &self.games[form.0 as usize]
    }

    pub fn genus(&self, form: Form) -> &Genus {
        &self.game(form).genus
    }

    /// Whether it plays like a position of Nim in every sum of tame games.
    pub fn is_tame(&self, form: Form) -> bool {
        self.game(form).is_tame
    }

    /// Such as `{{*2}, *3, 0}`, unless that takes more than `most` bytes.
    pub fn write(&self, form: Form, most: usize) -> Option<String> {
        let mut text = String::new();
        self.write_to(&mut text, form, most).ok().map(|()| text)
    }

    fn write_to(&self, text: &mut String, form: Form, most: usize) -> fmt::Result {
        match self.game(form) {
            _ if text.len() > most => Err(fmt::Error),
            Game { heap: Some(0), .. } => text.write_char('0'),
            Game { heap: Some(size), .. } => write!(text, "*{size}"),
            Game { options, .. } => {
                for (index, &option) in options.iter().rev().enumerate() {
                    text.push_str(if index == 0 { "{" } else { ", " });
                    self.write_to(text, option, most)?;
                }
                text.write_char('}')
            }
        }
    }

    /// The form of the game with these options.
    pub(crate) fn with_options(&mut self, mut options: Vec<Form>) -> Form {
        options.sort_unstable();
        options.dedup();
        if let Some(form) = self.by_options.get(&*options).copied().or(self.simpler(&options)) {
            return form;
        }
        let genus = Genus::of(&options.iter().map(|&option| self.genus(option)).collect_vec());
        let is_heap =
            (0..).zip(&options).all(|(size, &option)| self.game(option).heap == Some(size));
        let (form, is_tame) = (Form(self.games.len() as u32), self.would_be_tame(&options, &genus));
        let (heap, options) = (is_heap.then_some(options.len()), options.into_boxed_slice());
        self.by_options.insert(options.clone(), form);
        self.games.push(Game { options, genus, is_tame, heap, atom: None });
        form
    }

    /// A game equals a simpler one if it has all its options, and each other option has a move back
    /// to it. To equal 0 it must also be won.
    fn simpler(&self, options: &[Form]) -> Option<Form> {
        let has = |forms: &[Form], form: &Form| forms.binary_search(form).is_ok();
        let is_won = || options.iter().any(|&option| self.genus(option).exponents[0] == 0);
        self.game(*options.last()?).options.iter().copied().find(|simpler| {
            let own = &self.game(*simpler).options;
            own.len() < options.len()
                && options.iter().rev().all(|o| has(own, o) || has(&self.game(*o).options, simpler))
                && own.iter().all(|option| has(options, option))
                && (*simpler != ZERO || is_won())
        })
    }

    /// As Winning Ways has it: the tame options alone give a genus of Nim, and from each wild one
    /// there are moves back to tame games with that nimber, and with that misère nimber.
    fn would_be_tame(&self, options: &[Form], genus: &Genus) -> bool {
        let tame = |forms: &[Form]| {
            let tame = forms.iter().filter(|&&form| self.is_tame(form));
            tame.map(|&form| self.genus(form)).collect_vec()
        };
        let reverts = |&wild: &Form| {
            let replies = tame(&self.game(wild).options);
            replies.iter().any(|reply| reply.nimber == genus.nimber)
                && replies.iter().any(|reply| reply.exponents[0] == genus.exponents[0])
        };
        genus.is_of_nim()
            && Genus::of(&tame(options)) == *genus
            && options.iter().filter(|&&option| !self.is_tame(option)).all(reverts)
    }

    /// The form of a sum. After a pause, asking again finds the sums that were finished.
    pub fn of_sum(&mut self, sum: &[Atom], atoms: &Atoms, budget: &Budget) -> Result<Form> {
        for atom in self.of_atoms.len() as Atom..sum.iter().max().map_or(0, |last| last + 1) {
            let mut options = Vec::new();
            for option in atoms.options(atom) {
                budget.spend(OPTION_WORK)?;
                options.push(self.of_parts(self.parts(&[], &option), atoms, budget)?);
            }
            let form = self.with_options(options);
            self.games[form.0 as usize].atom.get_or_insert(atom);
            self.of_atoms.push(form);
        }
        self.of_parts(self.parts(&[], sum), atoms, budget)
    }

    /// Forms and atoms together, ascending, less 0 and pairs of heaps of one, which make 0.
    fn parts(&self, forms: &[Form], atoms: &[Atom]) -> Vec<Form> {
        let all =
            forms.iter().copied().chain(atoms.iter().map(|&atom| self.of_atoms[atom as usize]));
        let mut parts = all.filter(|&form| form != ZERO).sorted_unstable().collect_vec();
        // A heap of one is the first form that any game can have after 0.
        let ones = parts.iter().take_while(|&&form| self.game(form).heap == Some(1)).count();
        parts.drain(..ones / 2 * 2);
        parts
    }

    fn known(&self, parts: &[Form]) -> Option<Form> {
        match parts {
            [] => Some(ZERO),
            [form] => Some(*form),
            _ => self.of_sums.get(parts).copied(),
        }
    }

    fn of_parts(&mut self, root: Vec<Form>, atoms: &Atoms, budget: &Budget) -> Result<Form> {
        let (mut stack, mut last) = (vec![root], ZERO);
        while let Some(parts) = stack.pop() {
            if let Some(form) = self.known(&parts) {
                last = form;
                continue;
            }
            let (mut options, mut unknown) = (Vec::new(), Vec::new());
            for (index, &part) in parts.iter().enumerate().dedup_by(|a, b| a.1 == b.1) {
                let rest = [&parts[..index], &parts[index + 1..]].concat();
                for option in self.game(part).atom.into_iter().flat_map(|atom| atoms.options(atom))
                {
                    let sum = self.parts(&rest, &option);
                    match self.known(&sum) {
                        Some(form) => options.push(form),
                        None => unknown.push(sum),
                    }
                }
            }
            budget.spend(
                (OPTION_WORK + Work(parts.len() as u64)) * (options.len() + unknown.len()) as u64,
            )?;
            if unknown.is_empty() {
                last = self.with_options(options);
                self.of_sums.insert(parts, last);
            } else {
                stack.push(parts);
                stack.append(&mut unknown);
            }
        }
        Ok(last)
    }
}
