//! Choosing among many options by looking one move further.
//!
//! Where a position has many moves, a wrong first choice is dear. So each option is expanded once
//! before any is searched. That settles most of them, and the rest are ordered by how many
//! different replies are still open, which favours small and symmetric positions.

use super::{Couples, Frame, Open, Verdict};
use crate::memo::Memo;

/// A position with fewer open options than this, or than half the most seen, takes no glances.
const WIDE: usize = 16;
/// An open reply makes an option as hard as so much size does.
const REPLY: u64 = 2;

impl Couples {
    /// Starts a frame's pass over its options in search of `target`.
    #[inline]
    pub(super) fn aim(&mut self, frame: &mut Frame, target: u32) {
        let count = self.opens.len() - frame.first_open;
        self.widest = self.widest.max(count);
        (frame.target, frame.cursor) = (target, frame.first_open);
        frame.glances = !frame.is_glance && count >= WIDE.max(self.widest / 2);
        if self.wants_move && target == 0 && self.frames.is_empty() {
            frame.glances = false;
            self.opens.sort_unstable_by_key(|open| open.end);
        } else if !frame.is_glance {
            self.sort(frame);
        }
    }

    /// Puts the easiest first. Among equals, those yielded midway go first: on a board they tend
    /// to block the most.
    pub(super) fn sort(&mut self, frame: &Frame) {
        let middle = frame.first_part.midpoint(self.parts.len()) as u32;
        let order = |open: &Open| {
            let offset = open.end.abs_diff(middle).min((1 << 30) - 1);
            (open.difficulty + REPLY * u64::from(open.replies)) << 30 | u64::from(offset)
        };
        self.opens[frame.first_open..].sort_unstable_by_key(order);
    }

    /// Tells the top frame how many replies its option, which is `frame`, has open, and passes it.
    pub(super) fn end_glance(&mut self, frame: &Frame, memo: &Memo) {
        self.options.clear();
        for open in &mut self.opens[frame.cursor..] {
            if let Verdict::Needs(_) = open.judge(frame.target, &self.parts, memo) {
                self.options.push(self.parts[open.end as usize - 1]);
            }
        }
        self.options.sort_unstable();
        self.options.dedup();
        if let Some(parent) = self.frames.last_mut() {
            self.opens[parent.cursor].replies =
                u16::try_from(self.options.len()).unwrap_or(u16::MAX);
            parent.cursor += 1;
        }
    }
}
