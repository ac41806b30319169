//! A quotient as generators and relations.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::monoid::{Letter, Listing, NONE};
use crate::{Element, Quotient};

const ALPHABET: usize = 26;

#[derive(Clone, Debug)]
pub struct Presentation {
    pub generators: Vec<String>,
    /// Each word that is not the least of its element, though all its factors are, with that least
    /// word. Rewriting by these takes any word to its element's name.
    pub relations: Vec<(String, String)>,
    /// For each element, its least word, such as `ab^2`.
    pub names: Vec<String>,
}

impl Presentation {
    /// The generators are the images of atoms that are no products of earlier ones.
    pub fn of(quotient: &Quotient) -> Self {
        let (mut listing, mut letters) = (Listing::new(quotient.order()), Vec::new());
        for letter in 0..quotient.actions.len() as Letter {
            if listing.places[quotient.act(0, letter) as usize] == NONE {
                listing.extend(letters.len() as Letter, |element| quotient.act(element, letter));
                letters.push(letter);
            }
        }
        let generators = (0..letters.len()).map(generator).collect_vec();
        let mut words = vec![Vec::new(); quotient.order()];
        for (&element, &(before, last)) in listing.codes.iter().zip(&listing.steps).skip(1) {
            let before = &words[listing.codes[before as usize] as usize];
            words[element as usize] = [before, &[last as usize][..]].concat();
        }
        let write = |word: &[usize]| {
            let power = |(count, &index): (usize, &usize)| match count {
                1 => generators[index].clone(),
                _ => format!("{}^{count}", generators[index]),
            };
            if word.is_empty() {
                "1".into()
            } else {
                word.iter().dedup_with_count().map(power).join("")
            }
        };
        let least: FxHashSet<&[usize]> = words.iter().map(Vec::as_slice).collect();
        let mut relations = Vec::new();
        for (last, &letter) in letters.iter().enumerate() {
            for (element, word) in (0 as Element..).zip(&words) {
                let longer = [word, &[last][..]].concat();
                let without = |at: usize| [&longer[..at], &longer[at + 1..]].concat();
                if longer.is_sorted()
                    && !least.contains(&*longer)
                    && (0..word.len()).all(|at| least.contains(&*without(at)))
                {
                    let product = &words[quotient.act(element, letter) as usize];
                    relations.push((write(&longer), write(product)));
                }
            }
        }
        let names = words.iter().map(|word| write(word)).collect();
        Presentation { generators, relations, names }
    }
}

/// `a` to `z`, then `a1` to `z1`, and so on.
fn generator(index: usize) -> String {
    let letter = char::from(b'a' + (index % ALPHABET) as u8);
    if index < ALPHABET { letter.into() } else { format!("{letter}{}", index / ALPHABET) }
}
