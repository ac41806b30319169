//! The members of the Python library as values, made once for each thread.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::thaw::Thaw;
use super::{Vm, compile};
use crate::library::{self, LibraryFunction};
use crate::tree::Collect;
use crate::value::{Closure, Value};
use crate::{choices, meter};

pub(crate) fn library_value(name: &str) -> Option<Value> {
    thread_local! {
        static MADE: RefCell<FxHashMap<Arc<str>, Value>> = RefCell::default();
    }
    MADE.with_borrow(|made| made.get(name).cloned()).or_else(|| {
        let (program, stmt, global) = library::definition(name)?;
        let value = match LibraryFunction::of(stmt) {
            Some(LibraryFunction { function, defaults }) => Value::Function(Rc::new(Closure {
                code: compile::function(&function, Collect::Generator, Vec::new()),
                defaults: defaults.iter().map(|it| Thaw::default().value(it, &[], &None)).collect(),
                captured: Vec::new(),
                builtin: Some(name.into()),
            })),
            // Which thread comes here first must change no count of work.
            None => choices::unwatched(|| {
                meter::unpaid(|| {
                    let mut vm = Vm::new(program);
                    let mut frame = vm.new_frame(&compile::top_level(std::slice::from_ref(stmt)));
                    let made =
                        vm.resume(&mut frame).and_then(|_| vm.realm.global(global as usize, None));
                    made.unwrap_or_else(|error| panic!("the library's {name} is wrong: {error:?}"))
                })
            }),
        };
        MADE.with_borrow_mut(|made| made.insert(name.into(), value.clone()));
        Some(value)
    })
}
