//! How a search by couples keeps out of the way of others that share its memo.

use super::{Couples, Frame, Known, Verdict};
use crate::memo::Memo;
use crate::search::sharing::WATCHED;

impl Couples {
    /// Moves the option that `frame` is for behind its parent's others, unless it was put off before.
    #[cold]
    pub(super) fn put_off(&mut self, frame: &Frame) -> bool {
        let Some(parent) = self.frames.last() else { return false };
        let [open, _, ..] = &mut self.opens[parent.cursor..frame.first_open] else { return false };
        if std::mem::replace(&mut open.was_put_off, true) {
            return false;
        }
        self.opens[parent.cursor..frame.first_open].rotate_left(1);
        true
    }

    /// Leaves the frames that another thread's findings have made needless.
    #[cold]
    pub(super) fn catch_up(&mut self, memo: &Memo) {
        for depth in 0..self.frames.len().min(WATCHED) {
            let end = self.frames.get(depth + 1).map_or(self.opens.len(), |next| next.first_open);
            let frame = &mut self.frames[depth];
            if Known::of(frame.key, memo).settles(frame.guess) {
                return self.unwind(depth, memo);
            }
            for open in self.opens[frame.cursor..end].iter_mut().filter(|open| open.was_put_off) {
                if let Verdict::Worth(nimber) = open.judge(frame.target, &self.parts, memo) {
                    frame.seen |= 1 << nimber;
                }
            }
            if frame.wanted() != Some(frame.target) {
                return self.unwind(depth + 1, memo);
            }
        }
    }

    fn unwind(&mut self, depth: usize, memo: &Memo) {
        self.next = None;
        if let Some(lowest) = self.frames.get(depth) {
            self.opens.truncate(lowest.first_open);
            self.parts.truncate(lowest.first_part);
        }
        self.frames.drain(depth..).for_each(|frame| memo.release(frame.key));
    }
}
