//! A move in a long position, told by what it changes.

use std::collections::BTreeMap;

use grundy::{Position, PositionKind};

/// A position with fewer entries is written whole.
const LONG: usize = 40;
/// So many changes are told, and so many entries in each.
const MOST_TOLD: usize = 8;

/// Words that follow "move". `None` if the position is short, or the move changes too much of it.
pub(super) fn change(from: &Position, to: &Position) -> Option<String> {
    let mut changes = Vec::new();
    (size(from) >= LONG).then(|| compare("", from, to, &mut changes))??;
    (1..=MOST_TOLD).contains(&changes.len()).then(|| changes.join(" and "))
}

fn size(position: &Position) -> usize {
    position
        .as_str()
        .map_or_else(|| position.items().map(|item| size(&item)).sum::<usize>().max(1), str::len)
}

fn entries(position: &Position) -> Vec<Position> {
    match position.as_str() {
        Some(text) => text.chars().map(|letter| letter.to_string().into()).collect(),
        None => position.items().collect(),
    }
}

/// `path` is the indices that lead here, as Python writes them.
fn compare(path: &str, from: &Position, to: &Position, changes: &mut Vec<String>) -> Option<()> {
    let within = if path.is_empty() { String::new() } else { format!(" in entry {path}") };
    if size(from).max(size(to)) <= MOST_TOLD
        && (from.kind(), to.kind()) != (PositionKind::Tuple, PositionKind::Tuple)
    {
        changes.push(format!("entry {path} from {from} to {to}"));
        return Some(());
    }
    let (old, new) = (entries(from), entries(to));
    let places = || (0..old.len()).filter(|&place| old[place] != new[place]);
    (from.kind() == to.kind()).then_some(())?;
    if from.kind() != PositionKind::Set && old.len() == new.len() && places().count() <= MOST_TOLD {
        return places().try_for_each(|place| {
            compare(&format!("{path}[{place}]"), &old[place], &new[place], changes)
        });
    }
    let same = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let after =
        old[same..].iter().rev().zip(new[same..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[same..old.len() - after], &new[same..new.len() - after]);
    let list = |entries: &[Position]| match from.as_str() {
        Some(_) => Position::from(entries.iter().filter_map(Position::as_str).collect::<String>()),
        None => Position::tuple(entries),
    };
    if from.kind() != PositionKind::Set && old.len().max(new.len()) <= MOST_TOLD {
        changes.push(format!(
            "entries {path}[{same}:{}] from {} to {}",
            same + old.len(),
            list(old),
            list(new)
        ));
    } else {
        // Where the order is not the move's doing, only the members matter.
        let (gone, come) = (missing(old, new), missing(new, old));
        let is_unordered =
            from.kind() == PositionKind::Set || new.is_sorted() || new.iter().rev().is_sorted();
        (is_unordered && gone.len().max(come.len()) <= MOST_TOLD).then_some(())?;
        changes.push(format!("the members {}{within} to {}", list(&gone), list(&come)));
    }
    Some(())
}

/// Those of `all` that are left once each of `others` has taken one.
fn missing(all: &[Position], others: &[Position]) -> Vec<Position> {
    let mut counts = BTreeMap::<Position, usize>::new();
    others.iter().for_each(|other| *counts.entry(other.clone()).or_default() += 1);
    let is_left = |entry: &&Position| {
        counts.get_mut(*entry).filter(|count| **count > 0).map(|count| *count -= 1).is_none()
    };
    all.iter().filter(is_left).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_position_is_told_by_what_changes() {
        let row = |change: &dyn Fn(&mut Vec<i64>)| {
            let mut row: Vec<i64> = (10..60).collect();
            change(&mut row);
            Position::tuple(row)
        };
        let told = |to: Position| change(&row(&|_| {}), &to);
        assert_eq!(told(row(&|row| row[7] = 99)).unwrap(), "entry [7] from 17 to 99");
        assert_eq!(
            told(row(&|row| row.retain(|&n| n != 12))).unwrap(),
            "entries [2:3] from (12,) to ()"
        );
        let sorted = |row: &mut Vec<i64>| {
            row[30] = 3;
            row.sort_unstable();
        };
        assert_eq!(told(row(&sorted)).unwrap(), "the members (40,) to (3,)");
        assert_eq!(told(row(&|row| row.rotate_left(20))), None);
        assert_eq!(change(&Position::tuple([1, 2]), &Position::tuple([1, 0])), None);
        let game = |text: String, k: i64| Position::tuple([Position::from(text), k.into()]);
        assert_eq!(
            change(&game("+".repeat(50), 3), &game("+--".to_owned() + &"+".repeat(47), 2)).unwrap(),
            "entry [0][1] from '+' to '-' and entry [0][2] from '+' to '-' and entry [1] from 3 to 2"
        );
    }
}
