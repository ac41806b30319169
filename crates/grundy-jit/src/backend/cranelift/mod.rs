//! Machine code for the host, made in memory by Cranelift.
//!
//! The builder has optimised already, so Cranelift only selects instructions and allocates
//! registers. That takes a few microseconds for each instruction. Imports become immediates.
#![allow(unsafe_code)]

mod lower;

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::default_libcall_names;

use super::{Backend, Code, Entry, Imports};
use crate::ir::Function;

#[derive(Default)]
pub(super) struct Cranelift {
    /// Found when it is first needed.
    target: Option<Result<OwnedTargetIsa, String>>,
}

/// A module that unmaps its code when it is dropped.
struct Loaded(Option<JITModule>);

// SAFETY: `lower` translates each instruction as `ir` defines it, and `Loaded` keeps the result.
unsafe impl Backend for Cranelift {
    /// Fails where Cranelift has no target for the host, or cannot map code.
    fn compile(&mut self, functions: &[Function], imports: &Imports) -> Result<Code, String> {
        let target = self.target.get_or_insert_with(host).clone()?;
        let mut loaded = Loaded(None);
        let builder = JITBuilder::with_isa(target, default_libcall_names());
        let module = loaded.0.insert(JITModule::new(builder));
        let id = lower::define(module, functions, imports).map_err(|error| format!("{error:?}"))?;
        module.finalize_definitions().map_err(|error| error.to_string())?;
        let address = module.get_finalized_function(id);
        // SAFETY: the entry takes one word and gives one, in the host's calling convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(address) };
        Ok(Code { entry, _loaded: Box::new(loaded) })
    }
}

fn host() -> Result<OwnedTargetIsa, String> {
    let mut flags = settings::builder();
    let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
    for (name, value) in [
        // Cranelift's own optimiser would undo the builder's placement.
        ("opt_level", "none"),
        ("enable_verifier", verifies),
        ("unwind_info", "false"),
        // Windows grows a stack only when the page just past its end is touched.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    let target = cranelift_native::builder()?.finish(settings::Flags::new(flags));
    target.map_err(|error| error.to_string())
}

impl Drop for Loaded {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: the entry may be called only while its `Code`, which owns this, lives.
            unsafe { module.free_memory() };
        }
    }
}
