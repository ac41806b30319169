//! What the lowering calls in place of some syntax, what `random` needs, and `copy`.

use crate::error::{Cause, VmError};
use crate::value::{Kind, Other, Value};
use crate::vm::deep_copy;
use crate::{choices, meter};

natives! { vm, a;
    "_refuse" (2, 2) => Err::<(), _>({
        let help = a[1].text().ok().map(|help| help.to_string());
        VmError::new(a[0].str()?).edit(|fault| fault.help = help).refused()
    })?;
    "_exception_name" (1, 1) => match caught(&a[0]).cause() {
        Cause::Raised(name) => name.clone().into(),
        _ => Value::None,
    };
    "_raise_again" (1, 1) => Err::<(), _>(caught(&a[0]))?;
    // What an `__exit__` is given for an exception is no value here.
    "_refuse_any" (1, 1) => if !a[0].is_none() {
        Err(caught(&a[0]).note("only Python itself can hand this to the end of a `with`").refused())?
    };
    "_era" (0, 0) => Value::Int(vm.realm.era()?);
    "_is_in_play" (0, 0) => vm.realm.is_in_play();
    "_generator" (0, 1) => {
        let mut generator = vm.realm.generator.borrow_mut();
        *generator = a.first().cloned().or(generator.take());
        generator.clone().unwrap_or(Value::None)
    };
    // Draws from a set's items always depend on their order, so the test of that must run to its end.
    "_await_draws" (0, 0) => if choices::is_on_trial() && !vm.realm.is_in_play() {
        meter::refuel(i64::MAX)
    };
    "copy.copy" (1, 1) => match a[0].kind().base() {
        _ if let Value::Instance(_) = a[0] && let Some(copy) = vm.special(&a[0], "__copy__", &[])? => copy,
        _ if a[0].is_own_copy()? => a[0].clone(),
        _ if let Value::Instance(it) = &a[0] => Value::instance_with(&it.kind.class, it.read().clone()),
        Kind::List | Kind::ByteArray | Kind::Set | Kind::Dict | Kind::Deque =>
            vm.attribute(&a[0], "copy").and_then(|copy| vm.call(&copy, &[]))?,
        Kind::Iterator | Kind::Object => Err(a[0].is_not("a container").refused())?,
        _ => a[0].clone(),
    };
    "copy.deepcopy" (1, 1) => deep_copy(&a[0], &None)?;
}

fn caught(value: &Value) -> VmError {
    match value.other() {
        Some(Other::Caught(error, _)) => error.clone(),
        _ => value.is_not("an exception"),
    }
}
