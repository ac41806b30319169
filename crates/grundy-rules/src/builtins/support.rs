//! What the lowering calls in place of some syntax, and `copy`.

use crate::error::{Cause, VmError};
use crate::value::{Kind, Other, Value};
use crate::vm::deep_copy;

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
    "copy.copy" (1, 1) => match a[0].kind().base() {
        Kind::List | Kind::ByteArray | Kind::Set | Kind::Dict | Kind::Deque =>
            vm.call(&a[0].attribute("copy")?, &[])?,
        Kind::Iterator | Kind::Object => Err(a[0].is_not("a container").refused())?,
        _ => a[0].clone(),
    };
    "copy.deepcopy" (1, 1) => deep_copy(&a[0])?;
}

fn caught(value: &Value) -> VmError {
    match value.other() {
        Some(Other::Caught(error)) => error.clone(),
        _ => value.is_not("an exception"),
    }
}
