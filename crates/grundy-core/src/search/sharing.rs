//! How a search keeps out of the way of others that share its memo.

use super::{Frame, Search};
use crate::memo::Memo;
use crate::{Goal, Result};

/// A search looks this often at what the others have found.
pub(super) const LOOK_EVERY: u64 = 64;
/// It looks at so many frames from the root.
pub(super) const WATCHED: usize = 128;

impl Search {
    /// Moves the option in hand behind the top frame's others, unless it was put off before.
    #[cold]
    pub(super) fn put_off(&mut self, key: u64) -> bool {
        let Some(top) = self.frames.last() else { return false };
        let entry = (self.frames.len(), top.key, key);
        let (waiting, frames) = (top.waiting as usize, &self.frames);
        self.put_off
            .retain(|&(depth, parent, _)| frames.get(depth - 1).is_some_and(|at| at.key == parent));
        if waiting == 0 || self.put_off.contains(&entry) {
            return false;
        }
        let (len, bottom) = (self.next_sum().len(), self.held.len() - waiting);
        self.held[bottom..].rotate_right(len);
        self.put_off.push(entry);
        len < waiting
    }

    /// Leaves the frames that another thread's values have settled.
    #[cold]
    pub(super) fn catch_up(&mut self, memo: &mut Memo) -> Result<()> {
        let is_known = |frame: &Frame| memo.get(frame.key).is_some();
        if let Some(depth) = self.frames.iter().take(WATCHED).position(is_known) {
            self.unwind(depth, memo);
        }
        let wins = |&&(depth, parent, option): &&(usize, u64, u64)| {
            self.frames
                .get(depth - 1)
                .is_some_and(|at| at.key == parent && at.words != Frame::AGAIN)
                && memo.get(option) == Some(0)
        };
        if memo.goal() != Goal::Nimber
            && let Some(&(depth, ..)) = self.put_off.iter().find(wins)
        {
            self.unwind(depth, memo);
            self.settle(1, memo)?;
        }
        Ok(())
    }

    fn unwind(&mut self, depth: usize, memo: &Memo) {
        self.next = None;
        for frame in self.frames.drain(depth..) {
            memo.release(frame.key);
            let words = if frame.words == Frame::AGAIN { 0 } else { frame.words };
            self.held.truncate(self.held.len() - frame.waiting as usize - words as usize);
        }
    }
}
