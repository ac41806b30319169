//! A move as the marks that it makes: the entries that it sets, and the members that it adds or removes.

use std::sync::Arc;

use grundy_core::Position;

const CHUNK: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mark {
    /// The indices that lead to the entry, the letter or the collection.
    pub(crate) path: Vec<usize>,
    pub(crate) change: Change,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Change {
    Put(Position),
    Letter(u8),
    Add(Position),
    Remove(Position),
}

/// What turns `from` into `to`.
pub(crate) fn between(from: &Position, to: &Position) -> Vec<Mark> {
    let mut marks = Vec::new();
    compare(from, to, &mut Vec::new(), &mut marks);
    marks
}

fn compare(from: &Position, to: &Position, path: &mut Vec<usize>, marks: &mut Vec<Mark>) {
    let mut mark = |path: &[usize], change| marks.push(Mark { path: path.to_vec(), change });
    match (from, to) {
        _ if from == to => {}
        (Position::Tuple(old), Position::Tuple(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new.iter()).enumerate() {
                path.push(index);
                compare(old, new, path, marks);
                path.pop();
            }
        }
        (Position::Tuple(old), Position::Tuple(new)) if new.len() < old.len() => {
            let mut kept = new.iter().peekable();
            for item in old.iter().filter(|item| kept.next_if_eq(item).is_none()) {
                mark(path, Change::Remove(item.clone()));
            }
            // This is no sub-sequence, and no position will match.
            kept.for_each(|item| mark(path, Change::Add(item.clone())));
        }
        (Position::Set(old), Position::Set(new)) => {
            let mut new = new.iter().peekable();
            for item in old.iter() {
                while let Some(added) = new.next_if(|next| *next < item) {
                    mark(path, Change::Add(added.clone()));
                }
                if new.next_if_eq(&item).is_none() {
                    mark(path, Change::Remove(item.clone()));
                }
            }
            new.for_each(|added| mark(path, Change::Add(added.clone())));
        }
        (Position::Str(old), Position::Str(new))
            if old.len() == new.len() && old.is_ascii() && new.is_ascii() =>
        {
            // Most of a long string is as it was, and whole chunks are compared at once.
            let chunks = old.as_bytes().chunks(CHUNK).zip(new.as_bytes().chunks(CHUNK)).enumerate();
            for (chunk, (old, new)) in chunks.filter(|(_, (old, new))| old != new) {
                for at in (0..old.len()).filter(|&at| old[at] != new[at]) {
                    mark(&[&path[..], &[chunk * CHUNK + at]].concat(), Change::Letter(new[at]));
                }
            }
        }
        _ => mark(path, Change::Put(to.clone())),
    }
}

/// `position` with the marks made in order, from this depth of their paths. `None` if one does not fit.
pub(crate) fn apply(position: &Position, marks: &[&Mark], depth: usize) -> Option<Position> {
    let (here, mut below): (Vec<&Mark>, Vec<&Mark>) =
        marks.iter().partition(|mark| mark.path.len() == depth);
    below.sort_by_key(|mark| mark.path[depth]);
    let mut position = position.clone();
    match &mut position {
        _ if below.is_empty() => {}
        Position::Tuple(items) => {
            let items = Arc::make_mut(items);
            for group in below.chunk_by(|a, b| a.path[depth] == b.path[depth]) {
                let item = items.get_mut(group[0].path[depth])?;
                *item = apply(item, group, depth + 1)?;
            }
        }
        Position::Str(text) => {
            let mut letters = text.as_bytes().to_vec();
            for mark in below {
                let Change::Letter(letter) = mark.change else { return None };
                *letters.get_mut(mark.path[depth])? = letter;
            }
            *text = String::from_utf8(letters).ok()?.into();
        }
        _ => return None,
    }
    let (mut added, mut removed) = (Vec::new(), Vec::new());
    for mark in here {
        match &mark.change {
            Change::Put(value) => position = value.clone(),
            Change::Add(item) => added.push(item.clone()),
            Change::Remove(item) => removed.push(item),
            Change::Letter(_) => return None,
        }
    }
    removed.sort_unstable();
    let is_kept = |item: &&Position| removed.binary_search(item).is_err();
    match &position {
        _ if added.is_empty() && removed.is_empty() => Some(position),
        Position::Set(items) => {
            Some(Position::set(items.iter().filter(is_kept).cloned().chain(added)))
        }
        Position::Tuple(items) if added.is_empty() => {
            Some(Position::tuple(items.iter().filter(is_kept).cloned()))
        }
        _ => None,
    }
}
