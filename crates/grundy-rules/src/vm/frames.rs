//! Frames, and the loop that passes control between them.

use std::mem::{replace, take};
use std::rc::Rc;

use super::Vm;
use super::code::{Code, Label, Op, Reg};
use crate::error::{Cause, Run, VmError};
use crate::meter;
use crate::tree::{Program, Span};
use crate::value::{Other, Value};

const MAX_DEPTH: usize = 5_000_000;
const MAX_SPARE: usize = 64;
const MAX_NOTES: usize = 4;

pub(crate) struct Frame {
    pub(super) code: Rc<Code>,
    pub(super) registers: Vec<Value>,
    /// The next op.
    pub(super) next: usize,
    /// Where the call that it waits for puts its result.
    pub(super) result: Reg,
    /// The cache that is to remember what it returns, and the key.
    pub(super) memo: Option<Box<(Rc<Other>, Value)>>,
}

/// Why a frame stopped running.
pub(super) enum Exit {
    Call(Frame),
    Return(Value),
    Yield(Value),
}

impl Frame {
    /// The code that it ran last.
    fn span(&self) -> Span {
        self.code.spans[self.next.saturating_sub(1)]
    }

    /// Where it last yielded, and what it loops over if that is a `yield from`.
    pub(super) fn pause(&self) -> (Span, Value) {
        match self.code.ops[self.next.saturating_sub(1)] {
            Op::Relay { state } => (self.span(), self.registers[state as usize].clone()),
            _ => (self.span(), Value::None),
        }
    }
}

impl Vm {
    #[inline]
    pub(super) fn new_frame(&mut self, code: &Rc<Code>) -> Frame {
        let mut registers = self.spare.pop().unwrap_or_default();
        registers.resize_with(code.registers, Value::default);
        Frame { code: code.clone(), registers, next: 0, result: 0, memo: None }
    }

    /// Runs a frame until it yields, which gives `Ok`, or returns, which gives `Err`.
    pub(super) fn resume(&mut self, frame: &mut Frame) -> Run<Result<Value, Value>> {
        let base = self.callers.len();
        loop {
            match self.drive(frame, base) {
                Err(error) => self.unwind(error, frame, base)?,
                done => return done,
            }
        }
    }

    #[inline]
    fn drive(&mut self, frame: &mut Frame, base: usize) -> Run<Result<Value, Value>> {
        loop {
            match self.run(frame)? {
                Exit::Yield(value) => return Ok(Ok(value)),
                Exit::Call(_) if self.callers.len() >= MAX_DEPTH => return Err(too_deep(frame)),
                Exit::Call(callee) => meter::push(&mut self.callers, replace(frame, callee))?,
                Exit::Return(value) => {
                    self.finish(frame, &value)?;
                    if !self.pop(frame, base) {
                        self.returned_at = frame.span();
                        return Ok(Err(value));
                    }
                    frame.registers[frame.result as usize].put(value);
                }
            }
        }
    }

    /// Goes back to the caller, unless that is outside the run that began at `base`.
    #[inline]
    fn pop(&mut self, frame: &mut Frame, base: usize) -> bool {
        let is_inside = self.callers.len() > base;
        self.callers.pop_if(|_| is_inside).map(|caller| *frame = caller).is_some()
    }

    #[inline]
    fn finish(&mut self, frame: &mut Frame, result: &Value) -> Run<()> {
        let mut registers = take(&mut frame.registers);
        while let Some(value) = registers.pop() {
            if value.is_plain() {
                std::mem::forget(value);
            }
        }
        if self.spare.len() < MAX_SPARE {
            self.spare.push(registers);
        }
        if let Some((cached, key)) = frame.memo.take().map(|memo| *memo)
            && let Other::Cached(cache) = &*cached
        {
            cache.remember(key, result)?;
        }
        Ok(())
    }

    /// Leaves frames until one catches the error, and is ready to run its handler.
    #[cold]
    fn unwind(&mut self, mut error: VmError, frame: &mut Frame, base: usize) -> Run<()> {
        loop {
            if let Some(program) = &self.realm.program {
                error = pass_through(error, program, frame.span());
            }
            let op = frame.next.saturating_sub(1) as Label;
            match (frame.code.guards.iter().find(|guard| guard.ops.contains(&op)), error.cause()) {
                (Some(guard), Cause::Raised(name)) => {
                    let (last, given) = self.realm.raised.borrow().clone();
                    let given =
                        if std::sync::Arc::ptr_eq(name, &last) { given } else { Value::Unset };
                    frame.registers[guard.caught as usize].put(Other::Caught(error, given).into());
                    frame.next = guard.handler as usize;
                    return Ok(());
                }
                (Some(_), Cause::Unknown) if error.fault().is_some() => {
                    error = error.note("only Python's own `try` can catch this").refused();
                }
                _ => {}
            }
            if self.realm.frozen.is_none() && *error.cause() == Cause::Refused {
                self.realm.broken_off.borrow_mut().push(frame.code.function.name.clone());
            }
            if !self.pop(frame, base) {
                // Generators and builtins each make something else of this exception.
                return Err(match error.cause() {
                    Cause::Raised(name) if &**name == "StopIteration" => {
                        error.because(Cause::Unknown)
                    }
                    _ => error,
                });
            }
        }
    }
}

#[cold]
fn too_deep(frame: &Frame) -> VmError {
    VmError::reach(format!(
        "recursion over {MAX_DEPTH} calls deep, in `{}`",
        frame.code.function.name
    ))
}

/// The innermost frame in the rule file places a fault, and the next few are noted.
fn pass_through(error: VmError, program: &Program, span: Span) -> VmError {
    if span == Span::default() {
        return error;
    }
    let noted = error.edit(|fault| {
        // A comprehension's caller is no news.
        let around = span.start as usize..span.end as usize;
        if fault.notes.len() < MAX_NOTES
            && fault.place.as_ref().is_some_and(|place| !around.contains(&place.span.start))
        {
            let note = format!("reached from {}:{}", program.file, program.line(span));
            fault.notes.extend((fault.notes.last() != Some(&note)).then_some(note));
        }
    });
    noted.at(program, span)
}
