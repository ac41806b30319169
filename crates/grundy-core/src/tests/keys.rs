//! Containers against the standard library's.

use std::collections::HashMap;

use fastrand::Rng;
use num_bigint::BigInt;

use crate::memo::Memo;
use crate::{Axis, Budget, Digits, Encoder, Field, Goal, Interner, Layout, Position, key};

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
    let (mut interner, mut encoder) = (Interner::default(), Encoder::default());
    let mut numbers = HashMap::new();
    for _ in 0..30_000 {
        let position = random_position(&mut rng, 2);
        encoder.clear();
        encoder.position(&position);
        let key = interner.intern(&encoder, &budget).unwrap();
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
        Field::Set { low: 3, bits: 4 },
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
