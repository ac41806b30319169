//! The classic theorems of impartial games, exact at any size.
//!
//! Heaps are given as [`Nimber`]s, or as anything that becomes one, such as `u64`.

use grundy_games::theorems as inner;
use num_bigint::BigUint;

use crate::{Error, Game, Integer, Nimber, Options, Outcome, Position, Result, Solver};

fn sizes(heaps: impl IntoIterator<Item = impl Into<Nimber>>) -> Vec<BigUint> {
    heaps.into_iter().map(|heap| heap.into().to_big()).collect()
}

/// The least nimber that is missing from `options`, in O(n).
///
/// By the Sprague–Grundy theorem, that is the value of a position with such options.
///
/// ```
/// assert_eq!(grundy::theorems::mex([0, 3, 1]), 2.into());
/// ```
pub fn mex(options: impl IntoIterator<Item = impl Into<Nimber>>) -> Nimber {
    let small = |option: Nimber| usize::try_from(option.to_u64()?).ok();
    let options: Vec<usize> = options.into_iter().map(Into::into).filter_map(small).collect();
    Nimber::from(inner::mex(&options) as u64)
}

/// The value of a sum of games with these values: their xor. This is Bouton's theorem.
///
/// ```
/// assert_eq!(grundy::theorems::nim_sum([3, 4, 5]), 2.into());
/// ```
pub fn nim_sum(parts: impl IntoIterator<Item = impl Into<Nimber>>) -> Nimber {
    parts.into_iter().fold(Nimber::ZERO, |sum, part| sum ^ part.into())
}

/// Conway's nim product, in at most n² steps for n bits.
///
/// By the Tartan theorem, it is the value of a coin in the product of two coin-turning games.
///
/// ```
/// assert_eq!(grundy::theorems::nim_product(8, 8), 13.into());
/// ```
pub fn nim_product(a: impl Into<Nimber>, b: impl Into<Nimber>) -> Nimber {
    Nimber::from_big(inner::nim_product(&a.into().to_big(), &b.into().to_big()))
}

/// Who wins Nim when taking the last stone loses, in O(n).
///
/// ```
/// use grundy::{Outcome, theorems::misere_nim};
///
/// assert_eq!(misere_nim([1, 1]), Outcome::FirstWins);
/// assert_eq!(misere_nim([2, 2]), Outcome::SecondWins);
/// ```
pub fn misere_nim(heaps: impl IntoIterator<Item = impl Into<Nimber>>) -> Outcome {
    Outcome::of(inner::misere_nim(&sizes(heaps)))
}

/// Who wins a sum in misère play by the SJ rule, or `None` if the rule's condition fails.
///
/// The rule plays the parts' normal nimbers as heaps of misère Nim. Its condition is that no move
/// splits a part, and that each position of nimber 0 has no move or has one to nimber 1. That is
/// checked on every position that play can reach, unless a catalogue game is known to meet it.
///
/// ```
/// use grundy::{Game, Options, Outcome, theorems::sj_rule};
///
/// let (takes, euclid) = (Game::named("sub:1,3,4").build()?, Game::named("euclid").build()?);
/// let sum = [(&takes, 50.into()), (&takes, 7.into())];
/// assert_eq!(sj_rule(&sum, &Options::new())?, Some(Outcome::SecondWins));
/// assert_eq!(sj_rule(&[(&euclid, (2, 3).into())], &Options::new())?, None);
/// # Ok::<(), grundy::Error>(())
/// ```
///
/// # Errors
///
/// A position is not valid, the rules fail, or a limit is reached.
pub fn sj_rule(sum: &[(&Game, Position)], options: &Options) -> Result<Option<Outcome>> {
    Solver::new(options).context.engines.sj_rule(sum, options)
}

/// The value of staircase Nim: the xor of the odd steps, in O(n).
///
/// The lowest step comes first, and stones leave play from it.
///
/// ```
/// assert_eq!(grundy::theorems::staircase_nim([3, 9, 5, 2]), (3 ^ 5).into());
/// ```
pub fn staircase_nim(steps: impl IntoIterator<Item = impl Into<Nimber>>) -> Nimber {
    Nimber::from_big(inner::staircase(&sizes(steps)))
}

/// The value of a coin-turning game in normal play: the xor of its tails, each taken alone.
///
/// Coins count from 0. A move turns a coin from tails to heads, and with it one of the sets of
/// earlier coins that `turns` gives for that coin. The time is the size of all those sets.
///
/// ```
/// // Mock Turtles: up to two more coins may be turned.
/// let turns = |coin: usize| {
///     let pairs = (0..coin).flat_map(|a| (0..a).map(move |b| vec![a, b]));
///     pairs.chain((0..coin).map(|a| vec![a])).chain([vec![]])
/// };
/// let tails = [false, false, true, false, true];
/// assert_eq!(grundy::theorems::coin_turning(&tails, turns)?, (4 ^ 8).into());
/// # Ok::<(), grundy::Error>(())
/// ```
///
/// # Errors
///
/// A set holds a coin that is not earlier, or holds one twice.
pub fn coin_turning<Sets, Set>(
    tails: &[bool],
    mut turns: impl FnMut(usize) -> Sets,
) -> Result<Nimber>
where
    Sets: IntoIterator<Item = Set>,
    Set: IntoIterator<Item = usize>,
{
    let mut values: Vec<usize> = Vec::new();
    for coin in 0..tails.iter().rposition(|&tail| tail).map_or(0, |last| last + 1) {
        let worth = |set: Set| {
            let mut set = Vec::from_iter(set);
            set.sort_unstable();
            if set.last().is_some_and(|&last| last >= coin) || !set.is_sorted_by(|a, b| a < b) {
                return Err(Error::input(format!("coin {coin} is turned with the coins {set:?}"))
                    .help("list only earlier coins, each once"));
            }
            Ok(set.iter().fold(0, |sum, &other| sum ^ values[other]))
        };
        let options: Vec<usize> = turns(coin).into_iter().map(worth).collect::<Result<_>>()?;
        values.push(inner::mex(&options));
    }
    Ok(nim_sum(values.iter().zip(tails).filter(|&(_, &tail)| tail).map(|(&value, _)| value as u64)))
}

/// The value of cutting edges from a rooted tree, by the colon principle, in O(n log n).
///
/// Vertices may have any numbers, and edges may come in any order and direction.
///
/// ```
/// assert_eq!(grundy::theorems::colon_principle(1, &[(1, 2), (3, 2), (2, 4), (1, 5)])?, 0.into());
/// # Ok::<(), grundy::Error>(())
/// ```
///
/// # Errors
///
/// The edges are not a tree that holds `root`.
pub fn colon_principle(root: usize, edges: &[(usize, usize)]) -> Result<Nimber> {
    let mut numbers = std::collections::BTreeMap::from([(root, 0)]);
    let mut number = |vertex| {
        let next = numbers.len();
        *numbers.entry(vertex).or_insert(next)
    };
    let renumbered: Vec<_> = edges.iter().map(|&(a, b)| (number(a), number(b))).collect();
    match inner::Tree::new(numbers.len(), &renumbered) {
        Ok(tree) => Ok(Nimber::from(tree.nimber(0) as u64)),
        Err(Some(index)) => {
            Err(Error::input(format!("the edge {:?} closes a cycle", edges[index])))
        }
        Err(None) => Err(Error::input(format!("the edges do not join every vertex to {root}"))),
    }
}

/// The terms of a number's Zeckendorf form, ascending, or `None` if it is negative.
///
/// They are the one choice out of 1, 2, 3, 5, 8, ... that adds up to it and has no two neighbours.
/// This takes n² steps for n bits.
///
/// ```
/// assert_eq!(grundy::theorems::zeckendorf(100), Some(vec![3.into(), 8.into(), 89.into()]));
/// ```
pub fn zeckendorf(number: impl Into<Integer>) -> Option<Vec<Integer>> {
    let form = inner::Zeckendorf::new(&number.into().0.to_biguint()?);
    Some(form.terms().map(|term| Integer(term.into())).collect())
}
