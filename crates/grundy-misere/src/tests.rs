//! Everything here is compared with a search of whole sums.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

use grundy_core::{Budget, Heaps, Part, Position, Rules, Work};
use itertools::Itertools;

use crate::*;

/// For each position, what its moves leave.
#[derive(Clone, Debug)]
struct Listed(Vec<Vec<Vec<usize>>>);

impl Rules for Listed {
    fn options(
        &mut self,
        position: &Position,
        visit: &mut dyn FnMut(&[Position]) -> ControlFlow<()>,
    ) -> grundy_core::Result<()> {
        let mut options = self.0[position.as_int().unwrap() as usize].iter();
        let parts =
            |option: &Vec<usize>| option.iter().map(|&n| Position::Int(n as i64)).collect_vec();
        let _ = options.try_for_each(|option| visit(&parts(option)));
        Ok(())
    }
}

impl Listed {
    /// Any moves to sums of lesser positions, or those of a code.
    fn random(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        if seed.is_multiple_of(2) {
            let option = |n: usize, rng: &mut fastrand::Rng| {
                (0..[0, 1, 1, 1, 2][rng.usize(..5)]).map(|_| rng.usize(..n)).collect()
            };
            let moves =
                |n: usize| (0..rng.usize(..4).min(2 * n)).map(|_| option(n, &mut rng)).collect();
            return Listed((0..7).map(moves).collect());
        }
        let digits = [rng.usize(..2) * 4, rng.usize(..8), rng.usize(..8), rng.usize(..16)];
        let moves = |n: usize| {
            let takes = digits.iter().zip(0..=n).flat_map(move |(digit, take)| {
                let counts = (0..4).filter(move |heaps| digit >> heaps & 1 == 1);
                let sums =
                    counts.flat_map(move |heaps| (1..n).combinations_with_replacement(heaps));
                sums.filter(move |sum| sum.iter().sum::<usize>() == n - take)
            });
            takes.collect()
        };
        Listed((0..11).map(moves).collect())
    }

    /// The mex rule over whole sums, with `end` where there is no move.
    fn value(&self, mut sum: Vec<usize>, end: u32, memo: &mut HashMap<Vec<usize>, u32>) -> u32 {
        sum.retain(|&part| !self.0[part].is_empty());
        sum.sort();
        if sum.is_empty() {
            return end;
        } else if let Some(&value) = memo.get(&sum) {
            return value;
        }
        let mut values = BTreeSet::new();
        for (index, &part) in sum.iter().enumerate() {
            for option in &self.0[part] {
                values.insert(self.value(
                    [&sum[..index], option, &sum[index + 1..]].concat(),
                    end,
                    memo,
                ));
            }
        }
        let value = (0..).find(|value| !values.contains(value)).unwrap();
        memo.insert(sum, value);
        value
    }
}

/// Each position from 0 is the atom with its number.
fn walk(rules: impl Rules + 'static, count: usize) -> Walk {
    let mut walk = Walk::new(vec![Box::new(rules)]);
    for heap in 0..count {
        let part = Part { game: 0, position: Position::Int(heap as i64) };
        assert_eq!(walk.atom(&part, &Budget::unlimited()).unwrap(), heap as Atom);
    }
    walk
}

fn code(code: &str, count: usize) -> Walk {
    walk(Heaps::code(code, Budget::unlimited()).unwrap(), count)
}

/// As far as turns of doubling length go, up to `most`.
fn build(atoms: &Atoms, most: Work) -> Builder {
    let (mut builder, budget, mut turn) = (Builder::default(), Budget::unlimited(), Work(100));
    while builder.quotient().atom_count() < atoms.count() && budget.spent() < most {
        if budget.within(turn, || builder.step(atoms, &budget)).is_err() {
            turn = turn * 2;
        }
    }
    builder
}

fn sums(atoms: usize, most: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..=most).flat_map(move |count| (0..atoms).combinations_with_replacement(count))
}

fn as_atoms(sum: &[usize]) -> Vec<Atom> {
    sum.iter().map(|&part| part as Atom).collect()
}

#[test]
fn quotients_and_tame_values_give_the_outcomes_of_sums() {
    let (mut wild, mut tame, budget) = (0, 0, Budget::unlimited());
    for seed in 0..120 {
        let game = Listed::random(seed);
        let walk = walk(game.clone(), game.0.len());
        let (builder, mut values) = (build(walk.atoms(), Work::millions(10)), Tame::default());
        assert!(is_quotient(builder.quotient(), walk.atoms(), &budget).unwrap(), "{game:?}");
        tame += u32::from(values.extend(walk.atoms(), &budget).unwrap());
        wild += u32::from(builder.quotient().atom_count() > values.atom_count());
        let mut memo = HashMap::new();
        for addition in [builder.quotient() as &dyn Addition, &values] {
            for sum in sums(addition.atom_count(), 3).filter(|sum| sum.iter().sum::<usize>() < 19) {
                let is_p = addition.is_p(addition.image(&as_atoms(&sum)));
                assert_eq!(is_p, game.value(sum.clone(), 1, &mut memo) == 0, "{sum:?} in {game:?}");
            }
        }
    }
    assert!(wild > 20 && tame > 20, "{wild} {tame}");
}

#[test]
fn the_checker_refuses_every_altered_quotient() {
    let (walk, budget) = (code("0.123", 14), Budget::unlimited());
    let builder = build(walk.atoms(), Work::UNLIMITED);
    let (actions, is_p, letters) = builder.quotient().tables();
    let passes = |actions: &[Vec<u32>], is_p: &[bool], letters: &[u32]| {
        let quotient = Quotient::from_tables(actions, is_p, letters);
        quotient.is_some_and(|quotient| is_quotient(&quotient, walk.atoms(), &budget).unwrap())
    };
    assert!(is_p.len() == 20 && passes(actions, is_p, letters));
    for element in 0..is_p.len() {
        let mut wrong = is_p.to_vec();
        wrong[element] ^= true;
        assert!(!passes(actions, &wrong, letters));
        for (letter, product) in (0..actions.len()).cartesian_product(0..=is_p.len() as u32) {
            let mut wrong = actions.to_vec();
            wrong[letter][element] = product;
            assert_eq!(passes(&wrong, is_p, letters), wrong == actions);
        }
    }
    for (atom, letter) in (0..letters.len()).cartesian_product(0..=actions.len() as u32) {
        let mut wrong = letters.to_vec();
        wrong[atom] = letter;
        assert_eq!(passes(actions, is_p, &wrong), wrong == letters);
    }
}

#[test]
fn kayles_has_its_published_quotient() {
    let builder = build(code("0.77", 170).atoms(), Work::UNLIMITED);
    let quotient = builder.quotient();
    assert_eq!(builder.growth().last(), Some(&(27, 40)));
    assert_eq!(cycle(quotient.tables().2), Some(Cycle { start: 71, length: 12 }));
}

#[test]
fn a_presentation_names_the_quotient_of_nim() {
    let builder = build(code("0.333", 4).atoms(), Work::UNLIMITED);
    let Presentation { generators, relations, names } = Presentation::of(builder.quotient());
    assert_eq!(generators, ["a", "b"]);
    assert_eq!(relations, [("a^2".into(), "1".into()), ("b^3".into(), "b".into())]);
    assert_eq!(names, ["1", "a", "b", "ab", "b^2", "ab^2"]);
}

#[test]
fn a_cycle_is_the_one_that_ends_soonest() {
    for row in (0..9).flat_map(|length| (0..length).map(|_| 0..3).multi_cartesian_product()) {
        let cycles =
            (1..=row.len() / 2).flat_map(|end| (0..end).map(move |start| (start, end - start)));
        let mut cycles = cycles.map(|(start, length)| Cycle { start, length });
        let first = cycles.find(|it| (it.end()..row.len()).all(|n| row[n] == row[n - it.length]));
        assert_eq!(cycle(&row), first, "{row:?}");
    }
}

#[test]
fn twenty_two_games_are_born_by_day_four() {
    let (mut forms, mut born, mut counts) = (Forms::default(), Vec::new(), Vec::new());
    for _ in 0..=4 {
        born = born.into_iter().powerset().map(|set| forms.with_options(set)).unique().collect();
        counts.push(born.len());
    }
    assert_eq!(counts, [1, 2, 3, 5, 22]);
}

#[test]
fn a_genus_gives_the_nimbers_beside_heaps_of_two() {
    for seed in 0..60 {
        let mut game = Listed::random(seed);
        let (count, budget) = (game.0.len(), Budget::unlimited());
        let (walk, mut forms, mut tame) =
            (walk(game.clone(), count), Forms::default(), Tame::default());
        tame.extend(walk.atoms(), &budget).unwrap();
        game.0.extend([vec![vec![]], vec![vec![], vec![count]]]);
        let (mut normal, mut misere) = (HashMap::new(), HashMap::new());
        let mut tame_sums = Vec::new();
        for sum in sums(count, 2).filter(|sum| sum.iter().sum::<usize>() < 12) {
            let form = forms.of_sum(&as_atoms(&sum), walk.atoms(), &budget).unwrap();
            let genus = forms.genus(form);
            let beside =
                |twos| game.value([&sum[..], &vec![count + 1; twos]].concat(), 1, &mut misere);
            let exponents = (0..genus.exponents.len() + 3).map(beside).collect();
            let expected = Genus::new(game.value(sum.clone(), 0, &mut normal), exponents);
            assert_eq!(*genus, expected, "{sum:?} in {game:?}");
            if sum.iter().all(|&part| part < tame.atom_count()) {
                assert!(forms.is_tame(form) && Tame::genus(tame.image(&as_atoms(&sum))) == *genus);
            }
            tame_sums.extend((forms.is_tame(form) && sum.len() == 1).then_some((sum, expected)));
        }
        for [(a, left), (b, right)] in tame_sums.iter().array_combinations() {
            let is_fickle = left.exponents.len() == 3 && right.exponents.len() == 3;
            let expected = left.nimber ^ right.nimber ^ u32::from(is_fickle);
            assert_eq!(game.value([&a[..], b].concat(), 1, &mut misere), expected, "{game:?}");
        }
    }
}

#[test]
fn forms_are_written_as_sets_of_options() {
    let (walk, mut forms) = (code("0.77", 6), Forms::default());
    let mut written = |sum: &[Atom], most| {
        let form = forms.of_sum(sum, walk.atoms(), &Budget::unlimited()).unwrap();
        (forms.genus(form).to_string(), forms.write(form, most))
    };
    assert_eq!(written(&[1, 1], 9), ("0^120".into(), Some("0".into())));
    assert_eq!(written(&[2, 2], 9), ("0^02".into(), Some("{*3, *2}".into())));
    assert_eq!(written(&[5], 3), ("4^146".into(), None));
}

#[test]
fn a_cycle_of_moves_is_refused() {
    let mut walk = Walk::new(vec![Box::new(Listed(vec![vec![vec![1]], vec![vec![0]]]))]);
    assert!(
        walk.atom(&Part { game: 0, position: Position::Int(1) }, &Budget::unlimited()).is_err()
    );
}
