//! A finite commutative monoid, with its P portion and the image of each atom.
//!
//! There is no table of all products. A *letter* is an element that is some atom's image, and only
//! products with letters are held. Sums are in colex order: by their last atom, then by the next.
//! Every move goes down in that order. Elements are numbered in the order of their least sums.

use fixedbitset::FixedBitSet;
use grundy_core::{Budget, Result, Work};
use rustc_hash::FxHashMap;

use crate::{Addition, Atom, Atoms, Element};

pub(crate) type Letter = u32;

pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Quotient {
    /// For each letter, its product with each element.
    pub(crate) actions: Vec<Vec<Element>>,
    /// For each atom. Letters are numbered in the order of their first atoms.
    pub(crate) letters: Vec<Letter>,
    pub(crate) is_p: Vec<bool>,
    /// For each element but the identity, its least sum's last letter, and the element before that.
    pub(crate) steps: Vec<(Element, Letter)>,
}

/// The elements that some letters generate, as codes in the order of their least sums.
pub(crate) struct Listing {
    pub(crate) codes: Vec<u32>,
    /// For each code, its place in `codes`, or [`NONE`].
    pub(crate) places: Vec<u32>,
    /// As [`Quotient::steps`].
    pub(crate) steps: Vec<(u32, Letter)>,
}

impl Listing {
    /// The identity alone, whose code is 0.
    pub(crate) fn new(code_count: usize) -> Self {
        let mut places = vec![NONE; code_count];
        places[0] = 0;
        Listing { codes: vec![0], places, steps: vec![(0, NONE)] }
    }

    /// Adds all the products with a further letter.
    #[inline]
    pub(crate) fn extend(&mut self, letter: Letter, act: impl Fn(u32) -> u32) {
        let mut place = 0;
        while let Some(&code) = self.codes.get(place) {
            let product = act(code);
            if self.places[product as usize] == NONE {
                self.places[product as usize] = self.codes.len() as u32;
                self.codes.push(product);
                self.steps.push((place as u32, letter));
            }
            place += 1;
        }
    }

    /// The monoid with these elements, none of them P yet.
    pub(crate) fn monoid(
        &self,
        letters: Vec<Letter>,
        act: impl Fn(u32, Letter) -> u32,
    ) -> Quotient {
        let count = letters.iter().max().map_or(0, |last| last + 1);
        let action = |letter| {
            self.codes.iter().map(|&code| self.places[act(code, letter) as usize]).collect()
        };
        let (actions, is_p) = ((0..count).map(action).collect(), vec![false; self.codes.len()]);
        Quotient { actions, letters, is_p, steps: self.steps.clone() }
    }
}

/// Numbers values by their first places. Gives each one's number, and the value of each number.
pub(crate) fn numbered<T: Copy + Eq + std::hash::Hash>(
    values: impl Iterator<Item = T>,
) -> (Vec<u32>, Vec<T>) {
    let (mut numbers, mut distinct) = (FxHashMap::default(), Vec::new());
    let number = |value| {
        *numbers.entry(value).or_insert_with(|| {
            distinct.push(value);
            distinct.len() as u32 - 1
        })
    };
    (values.map(number).collect(), distinct)
}

impl Default for Quotient {
    /// That of no atoms.
    fn default() -> Self {
        Listing::new(1).monoid(Vec::new(), |code, _| code)
    }
}

impl Quotient {
    /// From the products of generators with each element, and the generator that is each atom's
    /// image. `None` if some number is out of range. Only [`crate::is_quotient`] can vouch for it.
    pub fn from_tables(actions: &[Vec<Element>], is_p: &[bool], images: &[u32]) -> Option<Self> {
        let order = is_p.len();
        let fits = |action: &Vec<Element>| {
            action.len() == order && action.iter().all(|&product| (product as usize) < order)
        };
        let (letters, generators) = numbered(images.iter().map(|&image| image as usize));
        if order == 0 || !actions.iter().all(fits) || generators.iter().any(|&g| g >= actions.len())
        {
            return None;
        }
        let act = |code: u32, letter: Letter| actions[generators[letter as usize]][code as usize];
        let mut listing = Listing::new(order);
        (0..generators.len() as Letter).for_each(|it| listing.extend(it, |code| act(code, it)));
        let is_closed = (0..generators.len() as Letter).all(|letter| {
            listing.codes.iter().all(|&code| listing.places[act(code, letter) as usize] != NONE)
        });
        let is_p = listing.codes.iter().map(|&code| is_p[code as usize]).collect();
        is_closed.then(|| Quotient { is_p, ..listing.monoid(letters, act) })
    }

    /// As [`Quotient::from_tables`] takes them.
    pub fn tables(&self) -> (&[Vec<Element>], &[bool], &[u32]) {
        (&self.actions, &self.is_p, &self.letters)
    }

    pub fn order(&self) -> usize {
        self.is_p.len()
    }

    #[inline]
    pub(crate) fn act(&self, element: Element, letter: Letter) -> Element {
        self.actions[letter as usize][element as usize]
    }

    /// The letters of an element's least sum, the last first.
    pub(crate) fn word(&self, mut element: Element) -> impl Iterator<Item = Letter> {
        std::iter::from_fn(move || {
            let (before, letter) = self.steps[element as usize];
            (std::mem::replace(&mut element, before) != 0).then_some(letter)
        })
    }

    /// The first atom of each letter.
    pub(crate) fn first_atoms(&self) -> Vec<Atom> {
        let mut firsts = Vec::new();
        for (atom, &letter) in (0..).zip(&self.letters) {
            firsts.extend((letter as usize == firsts.len()).then_some(atom));
        }
        firsts
    }

    /// Gives the next atom this image.
    pub(crate) fn push(&mut self, image: Element) {
        let known = self.actions.iter().position(|action| action[0] == image);
        self.letters.push(known.unwrap_or(self.actions.len()) as Letter);
        if known.is_none() {
            self.actions.push((0..self.order() as Element).map(|x| self.times(x, image)).collect());
        }
    }

    /// The images of an atom's options.
    pub(crate) fn options(
        &self,
        atoms: &Atoms,
        atom: Atom,
        budget: &Budget,
    ) -> Result<FixedBitSet> {
        let mut images = FixedBitSet::with_capacity(self.order());
        let add = |sum, part| self.add(sum, part);
        let count = atoms.fold(atom, 0, add, |image| images.insert(image as usize));
        budget.spend(Work(50 + 4 * count))?;
        Ok(images)
    }

    /// Merges the elements that no context tells apart, as Moore minimises an automaton. Letters
    /// commute, so classes that one letter no longer splits stay so while others split them.
    pub(crate) fn reduced(&self, budget: &Budget) -> Result<Self> {
        let (mut classes, kinds) = numbered(self.is_p.iter().copied());
        let mut count = kinds.len();
        for action in &self.actions {
            loop {
                budget.spend(Work(3) * self.order() as u64)?;
                // Those that go where the first of their class goes keep its number.
                let (mut targets, mut others) = (vec![NONE; count], FxHashMap::default());
                let split = classes.iter().zip(action).map(|(&class, &product)| {
                    let (target, usual) = (classes[product as usize], &mut targets[class as usize]);
                    if *usual == NONE || *usual == target {
                        *usual = target;
                        return class;
                    }
                    let fresh = (count + others.len()) as u32;
                    *others.entry((class, target)).or_insert(fresh)
                });
                classes = split.collect();
                count += others.len();
                if others.is_empty() {
                    break;
                }
            }
        }
        let (mut numbers, mut firsts) = (vec![NONE; count], Vec::new());
        for (element, &class) in (0..).zip(&classes) {
            if numbers[class as usize] == NONE {
                numbers[class as usize] = firsts.len() as Element;
                firsts.push(element);
            }
        }
        let merged = |element: Element| numbers[classes[element as usize] as usize];
        let (renamed, _) = numbered(self.actions.iter().map(|action| merged(action[0])));
        let mut actions = Vec::new();
        for (action, &letter) in self.actions.iter().zip(&renamed) {
            if letter as usize == actions.len() {
                actions.push(firsts.iter().map(|&first| merged(action[first as usize])).collect());
            }
        }
        let step = |&first: &Element| {
            let (before, letter) = self.steps[first as usize];
            (merged(before), renamed.get(letter as usize).copied().unwrap_or(NONE))
        };
        Ok(Quotient {
            actions,
            letters: self.letters.iter().map(|&letter| renamed[letter as usize]).collect(),
            is_p: firsts.iter().map(|&first| self.is_p[first as usize]).collect(),
            steps: firsts.iter().map(step).collect(),
        })
    }
}

impl Addition for Quotient {
    fn atom_count(&self) -> usize {
        self.letters.len()
    }

    #[inline]
    fn add(&self, sum: Element, atom: Atom) -> Element {
        self.act(sum, self.letters[atom as usize])
    }

    #[inline]
    fn times(&self, left: Element, right: Element) -> Element {
        self.word(right).fold(left, |product, letter| self.act(product, letter))
    }

    #[inline]
    fn is_p(&self, sum: Element) -> bool {
        self.is_p[sum as usize]
    }
}
