//! A second thread, which works out the lower values of blocks that are still to come.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::stage::{Found, Stage};
use crate::host::{self, Clock};

/// A helper works this many blocks ahead, so it can only split off heaps of that many blocks.
pub(super) const LEAD: usize = 2;
/// A wait is mostly shorter than it takes to wake a thread.
const SPIN: Duration = Duration::from_micros(300);

/// A stage on a thread of its own, with its own copy of the bitsets.
pub(super) struct Helper {
    /// The heaps of a block, and how many values to work out for a later one.
    orders: Option<Sender<(Vec<u32>, u32)>>,
    found: Receiver<Found>,
    thread: Option<JoinHandle<()>>,
    /// That number for each block that is under way, and for the next.
    shares: VecDeque<u32>,
    next_share: u32,
    cut: u32,
}

impl Helper {
    /// For some of the values below `cut`. `None` if no thread can be had.
    pub(super) fn start(mut stage: Stage, cut: u32) -> Option<Self> {
        let ((orders, orders_in), (found_out, found)) = (channel::<(Vec<u32>, u32)>(), channel());
        let work = move || {
            while let Some((heaps, share)) = receive(&orders_in) {
                let mut found = Found::new();
                stage.add(&heaps);
                stage.advance(0..share, &mut found);
                if found_out.send(found).is_err() {
                    break;
                }
            }
        };
        let thread = Some(host::spawn("splits", work).ok()?);
        let (orders, shares) = (Some(orders), VecDeque::new());
        let mut helper = Self { orders, found, thread, shares, next_share: cut - cut / 4, cut };
        (0..LEAD).for_each(|_| helper.send(Vec::new()));
        Some(helper)
    }

    pub(super) fn send(&mut self, heaps: Vec<u32>) {
        self.shares.push_back(self.next_share);
        // A helper that has died is noticed when its answer is due.
        let _ = self.orders.as_ref().map(|orders| orders.send((heaps, self.next_share)));
    }

    /// How many values the next answer has.
    pub(super) fn share(&self) -> u32 {
        self.shares[0]
    }

    /// The next answer. A helper that has it ready is given more to do, and a late one less.
    pub(super) fn receive(&mut self) -> Found {
        self.shares.pop_front();
        let (ready, step) = (self.found.try_recv().ok(), self.cut.div_ceil(128));
        self.next_share = match ready {
            Some(_) => self.cut.min(self.next_share + step),
            None => self.next_share.saturating_sub(2 * step),
        };
        ready.or_else(|| receive(&self.found)).expect("a helper lives as long as its sender")
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.orders = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn receive<T>(from: &Receiver<T>) -> Option<T> {
    let started = Clock::start();
    loop {
        match from.try_recv() {
            Err(TryRecvError::Empty) if started.elapsed() < SPIN => thread::yield_now(),
            Err(_) => return from.recv().ok(),
            Ok(message) => return Some(message),
        }
    }
}
