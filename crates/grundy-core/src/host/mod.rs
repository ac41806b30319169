//! All that the inner crates take from the machine: the clock, threads, mapped memory, and readings
//! of memory. Nothing here may change an answer or a count of work: it only ends work at a limit,
//! or tunes speed. A port to a new kind of host changes this folder alone.
#![allow(clippy::disallowed_methods, reason = "this is the one place for clocks and threads")]

mod clock;
pub(crate) mod memory;
mod pages;
mod region;
mod threads;
pub(crate) mod watchdog;

pub use clock::Clock;
pub use memory::resident_in;
pub use pages::Pages;
pub(crate) use region::Region;
pub use threads::spawn;
pub(crate) use threads::{HAS_THREADS, spawn_for_rules, spawn_scoped};
