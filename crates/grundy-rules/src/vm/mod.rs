//! The interpreter: bytecode over frames on the heap, so that generators are cheap and recursion
//! is bounded by memory.
//!
//! It defines what a rule file means: every faster path must agree with it, or hand the position
//! back to it. Each call and each turn of a loop counts a step, of some tens of nanoseconds.

mod attribute;
mod call;
mod code;
mod compile;
mod cursor;
mod entry;
mod frames;
mod freeze;
mod function_attributes;
mod instances;
mod knots;
mod library;
mod observer;
mod operators;
mod order;
mod realm;
mod run;
mod special;
mod subscript;
mod thaw;

use std::rc::Rc;
use std::sync::Arc;

pub(crate) use self::code::Code;
pub(crate) use self::cursor::{Cursor, Iter};
pub use self::entry::call_builtin;
pub(crate) use self::entry::{Finished, add_to_snapshot, rerun_top_level, run_top_level};
use self::frames::Frame;
pub(crate) use self::instances::{is_absence, is_method, new_instance};
use self::knots::Knots;
pub(crate) use self::library::library_value;
pub(crate) use self::observer::SharedObserver;
pub use self::observer::{Observer, Operation, Sight};
pub(crate) use self::operators::join;
pub(crate) use self::realm::{Lost, Realm};
pub(crate) use self::subscript::{missing_key, position};
pub(crate) use self::thaw::deep_copy;
use crate::snapshot::Snapshot;
use crate::tree::{Program, Span};
use crate::value::Value;

pub(crate) struct Vm {
    pub(crate) realm: Rc<Realm>,
    /// The frames that wait for a call to return.
    callers: Vec<Frame>,
    /// Empty vectors for new frames' registers.
    spare: Vec<Vec<Value>>,
    knots: Knots,
    /// Where the function that was last called from outside returned.
    pub(crate) returned_at: Span,
    pub(crate) observer: Option<SharedObserver>,
}

impl Vm {
    fn within(realm: Rc<Realm>) -> Self {
        let (callers, spare, knots, returned_at, observer) = Default::default();
        Self { realm, callers, spare, knots, returned_at, observer }
    }

    /// For builtins and the library, which have no globals.
    fn bare() -> Self {
        thread_local! {
            static EMPTY: Rc<Realm> = Rc::default();
        }
        Self::within(EMPTY.with(Rc::clone))
    }

    fn new(program: &Arc<Program>) -> Self {
        Self::within(Realm::new(program, None))
    }

    pub(crate) fn frozen(
        program: &Arc<Program>,
        snapshot: &Arc<Snapshot>,
        lost: &Arc<Lost>,
    ) -> Self {
        Self::within(Realm::new(program, Some((snapshot, lost))))
    }

    pub(crate) fn print(&mut self, text: &str) {
        if self.observer.is_none() {
            self.realm.print(text);
        }
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        if Rc::strong_count(&self.realm) == 1 {
            self.realm.clear();
        }
        self.knots.untie();
    }
}
