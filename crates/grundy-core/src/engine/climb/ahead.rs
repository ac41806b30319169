//! Listing sorted rows' options ahead of a climb, on other threads.
//!
//! The ranks of a row's options depend on no value, and are most of the work. So any thread may
//! make a chunk of them, while the first thread alone takes the chunks in order.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::order::Order;
use crate::engine::game::Game;
use crate::memo::Ranks;

/// The most keys in a chunk, and the ranks after which it takes no more.
const KEYS: usize = 128;
const RANKS: usize = 1 << 20;
/// For each thread, the most chunks that are begun and not yet taken. A pause loses those.
const AHEAD: usize = 8;

#[derive(Default)]
pub(super) struct Chunk {
    /// Each key, and where its ranks end if it has them.
    keys: Vec<(u64, Option<usize>)>,
    ranks: Vec<u32>,
}

pub(super) struct Ahead {
    ranks: Arc<Ranks>,
    most: usize,
    queue: Mutex<Queue>,
}

struct Queue {
    /// At the first key that is in no chunk.
    order: Order,
    /// `None` for one that is being made.
    chunks: VecDeque<Option<Chunk>>,
    taken: usize,
    /// Those that have been used, for their memory.
    spare: Vec<Chunk>,
}

impl Chunk {
    pub(super) fn rows(&self) -> impl Iterator<Item = (u64, Option<&[u32]>)> {
        let mut start = 0;
        self.keys.iter().map(move |&(key, end)| {
            (key, end.map(|end| &self.ranks[std::mem::replace(&mut start, end)..end]))
        })
    }
}

impl Ahead {
    pub(super) fn new(order: Order, ranks: Arc<Ranks>, threads: usize) -> Self {
        let queue = Queue { order, chunks: VecDeque::new(), taken: 0, spare: Vec::new() };
        Self { ranks, most: AHEAD * threads, queue: Mutex::new(queue) }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes chunks until the budget says to stop.
    pub(super) fn help(&self, game: &mut Game) {
        while game.budget.check().is_ok() {
            if !self.make(game) {
                std::thread::yield_now();
            }
        }
    }

    /// The next chunk in exchange for the last, unless there is none or its maker is very late.
    pub(super) fn next(&self, last: Chunk, game: &mut Game) -> Option<Chunk> {
        self.queue().spare.push(last);
        loop {
            let mut queue = self.queue();
            if let Some(chunk) = queue.chunks.pop_front_if(|chunk| chunk.is_some()) {
                queue.taken += 1;
                return chunk;
            }
            drop(queue);
            if !self.make(game) {
                return None;
            }
        }
    }

    /// Makes a chunk, and says whether there was one to make.
    fn make(&self, game: &mut Game) -> bool {
        let mut queue = self.queue();
        if queue.chunks.len() == self.most || queue.order.run().is_none() {
            return false;
        }
        let (mut chunk, number) =
            (queue.spare.pop().unwrap_or_default(), queue.taken + queue.chunks.len());
        queue.chunks.push_back(None);
        chunk.keys.clear();
        while let Some(run) = queue.order.run().filter(|_| chunk.keys.len() < KEYS) {
            chunk.keys.push((run.start, None));
            queue.order.pass(1);
        }
        drop(queue);

        chunk.ranks.clear();
        let mut options = Vec::with_capacity(KEYS);
        for (key, end) in &mut chunk.keys {
            if chunk.ranks.len() < RANKS
                && super::list(game, &self.ranks, *key, &mut options, &mut chunk.ranks)
            {
                *end = Some(chunk.ranks.len());
            }
        }
        let mut queue = self.queue();
        let index = number - queue.taken;
        queue.chunks[index] = Some(chunk);
        true
    }
}
