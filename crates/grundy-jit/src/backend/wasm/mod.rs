//! WebAssembly, for a build that itself runs as WebAssembly.
//!
//! Each unit becomes a module that imports this one's memory and routines. The JavaScript engine
//! compiles it, and its entry goes into this module's table of functions, where an index is a
//! function pointer. So the program must be linked with `--growable-table`.
#![allow(unsafe_code)]

mod arithmetic;
mod lower;
mod module;
mod nesting;

use std::cell::RefCell;

use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::{Object, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

use self::module::{ENTRY, Encoded, HOST, MEMORY};
use super::{Backend, Code, Entry, Imports};
use crate::ir::Function;

pub(super) struct Wasm;

/// A place in the table of functions, which is free again once this is dropped.
struct Slot(u32);

thread_local! {
    static FREE_SLOTS: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

// SAFETY: `lower` translates each instruction as `ir` defines it, and `Slot` keeps the result.
unsafe impl Backend for Wasm {
    /// Fails where the code is past the engine's limits, or the page may not compile.
    fn compile(&mut self, functions: &[Function], imports: &Imports) -> Result<Code, String> {
        let slot = load(&module::encode(functions, imports)?).map_err(|why| format!("{why:?}"))?;
        // SAFETY: the slot holds a function of this type, which the engine checks at each call.
        let entry = unsafe { std::mem::transmute::<usize, Entry>(slot.0 as usize) };
        Ok(Code { entry, _loaded: Box::new(slot) })
    }
}

fn load(Encoded { bytes, routines }: &Encoded) -> Result<Slot, JsValue> {
    let table: Table = wasm_bindgen::function_table().unchecked_into();
    let (imports, host) = (Object::new(), Object::new());
    Reflect::set(&imports, &HOST.into(), &host)?;
    Reflect::set(&host, &MEMORY.into(), &wasm_bindgen::memory())?;
    for (name, routine) in (0..).zip(routines) {
        Reflect::set_u32(&host, name, &table.get(routine.address() as u32)?.into())?;
    }
    let instance = Instance::new(&Module::new(&Uint8Array::from(&bytes[..]))?, &imports)?;
    let entry = Reflect::get(&instance.exports(), &ENTRY.into())?;
    let slot = Slot(FREE_SLOTS.with_borrow_mut(Vec::pop).map_or_else(|| table.grow(1), Ok)?);
    table.set(slot.0, entry.unchecked_ref()).map(|()| slot)
}

impl Drop for Slot {
    fn drop(&mut self) {
        FREE_SLOTS.with_borrow_mut(|free| free.push(self.0));
    }
}
