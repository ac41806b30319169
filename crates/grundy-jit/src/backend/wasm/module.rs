//! The sections of a module, around the code of its functions.

use wasm_encoder::ValType::{I32, I64};
use wasm_encoder::{
    BranchHints, CodeSection, EntityType, ExportKind, ExportSection, FunctionSection,
    ImportSection, MemoryType, Module, TypeSection,
};

use super::lower::lower;
use crate::backend::Imports;
use crate::ir::{Block, Callee, Function, Inst};
use crate::runtime::Routine;

pub(super) const HOST: &str = "host";
pub(super) const MEMORY: &str = "memory";
pub(super) const ENTRY: &str = "entry";

const ANY_MEMORY: MemoryType =
    MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };

pub(super) struct Encoded {
    pub(super) bytes: Vec<u8>,
    /// Each is imported under its index here.
    pub(super) routines: Vec<Routine>,
}

/// Every function has a type of its own, with the same index.
pub(super) fn encode(functions: &[Function], imports: &Imports) -> Result<Encoded, String> {
    let (routines, arities): (Vec<_>, Vec<_>) = called(functions).into_iter().unzip();
    let (mut types, mut imported) = (TypeSection::new(), ImportSection::new());
    imported.import(HOST, MEMORY, ANY_MEMORY);
    for (index, arity) in (0..).zip(arities) {
        types.ty().function([vec![I32], vec![I64; arity]].concat(), [I64]);
        imported.import(HOST, &index.to_string(), EntityType::Function(index));
    }
    let (mut declared, mut exports) = (FunctionSection::new(), ExportSection::new());
    let (mut hints, mut code) = (BranchHints::new(), CodeSection::new());
    let entry = routines.len() as u32;
    exports.export(ENTRY, ExportKind::Func, entry);
    for (index, function) in (entry..).zip(functions) {
        let mut params = vec![I64; function.block(Block::ENTRY).params.len()];
        params.extend((index != entry).then_some(I32));
        types.ty().function(params, [I64]);
        declared.function(index);
        let (body, branches) = lower(function, index == entry, &routines, imports)?;
        hints.function_hints(index, branches);
        code.function(&body);
    }
    let mut module = Module::new();
    module.section(&types).section(&imported).section(&declared).section(&exports);
    module.section(&hints).section(&code);
    Ok(Encoded { bytes: module.finish(), routines })
}

/// Each routine that the code may call, with how many words it takes after the context.
fn called(functions: &[Function]) -> Vec<(Routine, usize)> {
    let mut called = vec![(Routine::Settle, 0), (Routine::Grow, 1)];
    for inst in functions.iter().flat_map(|function| &function.insts) {
        if let Inst::Call { callee: Callee::Runtime(routine), args, .. } = inst
            && called.iter().all(|(known, _)| known != routine)
        {
            called.push((*routine, args.len()));
        }
    }
    called
}
