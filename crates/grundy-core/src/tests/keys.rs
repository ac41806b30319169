//! Containers against the standard library's.

use std::collections::HashMap;

use fastrand::Rng;
use num_bigint::BigInt;

use crate::memo::Memo;
use crate::simd::{Level, MOST};
use crate::{Axis, Budget, Digits, Field, Goal, Interner, Layout, Position, Stairs, key};

fn random_position(rng: &mut Rng, depth: u32) -> Position {
    match rng.u32(..if depth == 0 { 5 } else { 7 }) {
        0 => Position::None,
        1 => rng.i64(240..260).into(),
        2 => (rng.i64(..) >> rng.u32(..64)).into(),
        3 => (BigInt::from(rng.i64(-3..3)) << rng.u32(60..130)).into(),
        4 => (0..rng.u32(..3)).map(|_| rng.char(..)).collect::<String>().as_str().into(),
        5 => Position::tuple((0..rng.u32(..4)).map(|_| random_position(rng, depth - 1))),
        _ => Position::set((0..rng.u32(..4)).map(|_| random_position(rng, depth - 1))),
    }
}

#[test]
fn the_interner_numbers_positions_and_gives_them_back() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::unlimited());
    let mut interner = Interner::default();
    interner.use_members(&(240..255).map(Position::Int).collect());
    let mut numbers = HashMap::new();
    for _ in 0..30_000 {
        let position = random_position(&mut rng, 3);
        let key = interner.key(&position, &budget).unwrap();
        assert_eq!(interner.decoder(key).position().unwrap(), position);
        let next = key::INTERNED | numbers.len() as u64;
        assert_eq!(key, *numbers.entry(position).or_insert(next));
    }
}

#[test]
fn fields_are_packed_as_documented() {
    let fields = vec![
        Field::Int(Axis { low: -2, len: 5 }),
        Field::Row { digits: Digits::Ints { low: 1 }, bits: 2, max_len: 2 },
        Field::Row { digits: Digits::Letters(vec!['a', 'b']), bits: 1, max_len: 3 },
        Field::Set((3..7).map(Position::Int).collect()),
    ];
    let layout = Layout { fields, tuple: true };
    let position = |int: i64, item: i64, word: &str, member: i64| {
        let row = Position::tuple([item.into(), 2.into()]);
        Position::tuple([int.into(), row, word.into(), Position::set([member.into()])])
    };
    let key = ((4 * 32 + 0b1_01_11) * 16 + 0b110) * 16 + 0b1000;
    assert_eq!(layout.pack(&position(2, 4, "ab", 6)), Some(key));
    assert_eq!(layout.unpack(key), position(2, 4, "ab", 6));
    let misfits = [
        (3, 4, "", 6),
        (-3, 4, "", 6),
        (2, 5, "", 6),
        (2, 4, "c", 6),
        (2, 4, "aaaa", 6),
        (2, 4, "", 7),
    ];
    for (int, item, word, member) in misfits {
        assert_eq!(layout.pack(&position(int, item, word, member)), None);
    }
}

#[test]
fn a_subsequence_has_its_members_once_and_in_order() {
    let field = Field::Subsequence((3..7).map(Position::Int).collect());
    let layout = Layout { fields: vec![field], tuple: false };
    let row = |items: &[i64]| Position::tuple(items.iter().map(|&item| item.into()));
    assert_eq!(layout.pack(&row(&[3, 5])), Some(0b101));
    assert_eq!(layout.unpack(0b1010), row(&[4, 6]));
    for misfit in [row(&[5, 3]), row(&[5, 5]), row(&[2]), Position::set([3.into()])] {
        assert_eq!(layout.pack(&misfit), None);
    }
}

#[test]
fn exactly_the_sorted_rows_within_reach_have_codes() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..5_000 {
        let (low, height, descending) = (rng.i64(-2..3), rng.u32(..7), rng.bool());
        let (items, lens) =
            (Axis { low, len: 1 + u64::from(height) }, rng.u32(..2)..=rng.u32(1..4));
        let stairs = match rng.bool() {
            true => Stairs::ranked(items, lens.clone(), descending).unwrap(),
            false => Stairs { low, bits: height + 1, descending, lens: None },
        };
        let layout = Layout { fields: vec![Field::Sorted(stairs)], tuple: false };
        let row: Vec<_> = (0..rng.u32(..5)).map(|_| rng.i64(-2..8)).collect();
        let is_sorted = if descending { row.iter().rev().is_sorted() } else { row.is_sorted() };
        let top =
            low + i64::from(height) - if stairs.lens.is_some() { 0 } else { row.len() as i64 - 1 };
        let fits = row.iter().all(|item| (low..=top).contains(item))
            && (stairs.lens.is_none() || lens.contains(&(row.len() as u32)));
        let position = Position::tuple(row.iter().copied().map(Position::Int));
        let again = layout.pack(&position).map(|key| layout.unpack(key));
        assert_eq!(again, (is_sorted && fits).then_some(position));

        let key = rng.u64(..layout.size());
        assert_eq!(layout.pack(&layout.unpack(key)), Some(key));
        if let (Some(_), Some(next)) = (stairs.lens, stairs.next_outline(stairs.outline(key))) {
            assert_eq!(next, stairs.outline(key + 1));
        }
    }
}

#[test]
fn the_nth_one_is_found_on_each_kind_of_processor() {
    let mut rng = Rng::with_seed(1);
    for level in [Level::Portable, Level::Avx2] {
        MOST.set(level);
        for _ in 0..2_000 {
            let (word, n) = (rng.u64(..) | rng.u64(..), rng.u32(..70));
            let mut ones = (0..64).map(|place| word & 1 << place).filter(|&one| one != 0);
            assert_eq!(crate::nth_one(word, n), ones.nth(n as usize).unwrap_or(0));
        }
    }
}

#[test]
fn memos_keep_every_value_as_they_grow_and_widen() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::unlimited());
    for (key_bits, value_bits, count) in
        [(18, 20, 9_000), (40, 9, 450_000), (56, 9, 9_000), (62, 31, 9_000)]
    {
        let mut memo = match key_bits {
            ..20 => Memo::dense(Goal::Nimber, 1 << key_bits, &budget).unwrap(),
            _ => Memo::hashed(Goal::Nimber, 1 << key_bits, 0, &budget).unwrap(),
        };
        let mut expected = HashMap::new();
        for i in 0..count {
            let key = rng.u64(..1 << key_bits) >> rng.u32(..key_bits);
            assert_eq!(memo.get(key), expected.get(&key).copied());
            let value = *expected.entry(key).or_insert(rng.u32(..2 << (value_bits * i / count)));
            if memo.get(key).is_none() {
                memo.set(key, value, &budget).unwrap();
            }
        }
        assert!(expected.iter().all(|(&key, &value)| memo.get(key) == Some(value)));
        let listed = memo.try_for_each(&budget, |key, value| {
            assert_eq!(expected.remove(&key), Some(value));
            Ok(())
        });
        assert!(listed.is_ok() && expected.is_empty());
    }
}
