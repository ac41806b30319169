//! Turns SSA into code that can be called.
//!
//! The SSA holds no address of the host. It names what it needs as [`Import`]s, and a back end
//! resolves them as suits its target: as immediates in machine code, or as the imports of a
//! WebAssembly module. All that a back end must know of the runtime is in [`runtime::slot`] and
//! [`runtime::heap::field`].
//!
//! [`runtime::slot`]: crate::runtime::slot
//! [`runtime::heap::field`]: crate::runtime::heap::field

#[cfg(not(target_family = "wasm"))]
mod cranelift;
#[cfg(target_family = "wasm")]
mod wasm;

use std::any::Any;

use rustc_hash::FxHashMap;

use crate::ir::{Function, Import};

/// It takes the address of its arguments. It gives `Word::FAILED` if it gives up, and then leaves
/// the exit's number in the context.
pub(crate) type Entry = unsafe extern "C" fn(i64) -> i64;

/// # Safety
///
/// The entry of the code must do just what the SSA says, for as long as the code lives.
#[allow(unsafe_code)]
pub(crate) unsafe trait Backend {
    /// The first function is the entry. An error says why the interpreter must run the rules.
    fn compile(&mut self, functions: &[Function], imports: &Imports) -> Result<Code, String>;
}

/// The back end for this host.
pub(crate) fn native() -> Box<dyn Backend> {
    #[cfg(not(target_family = "wasm"))]
    return Box::<cranelift::Cranelift>::default();
    #[cfg(target_family = "wasm")]
    Box::new(wasm::Wasm)
}

pub(crate) struct Code {
    pub(crate) entry: Entry,
    /// Dropping this unloads the code.
    _loaded: Box<dyn Any>,
}

/// What each import stands for on this host.
pub(crate) struct Imports {
    context: i64,
    data: Vec<i64>,
    numbers: FxHashMap<i64, u32>,
}

impl Imports {
    pub(crate) fn new(context: i64) -> Self {
        Imports { context, data: Vec::new(), numbers: FxHashMap::default() }
    }

    /// Names an address, which may be tagged as a word is.
    pub(crate) fn name(&mut self, address: i64) -> Import {
        Import::Data(*self.numbers.entry(address).or_insert_with(|| {
            self.data.push(address);
            self.data.len() as u32 - 1
        }))
    }

    fn resolve(&self, import: Import) -> i64 {
        match import {
            Import::Context => self.context,
            Import::Routine(routine) => routine.address() as i64,
            Import::Data(number) => self.data[number as usize],
        }
    }
}
