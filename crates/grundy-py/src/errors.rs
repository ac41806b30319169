//! The package's exceptions, which Python defines.

use grundy::ErrorKind;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::{PyErr, import_exception};

use crate::answers::Conjecture;

import_exception!(grundy._errors, InputError);
import_exception!(grundy._errors, LimitError);
import_exception!(grundy._errors, RuleError);
import_exception!(grundy._errors, UnsettledError);

pub(crate) fn input(cause: &str, help: &str) -> PyErr {
    InputError::new_err(format!("{cause}\nhelp: {help}"))
}

pub(crate) fn raise(error: grundy::Error) -> PyErr {
    let report = error.to_string();
    let report = report.strip_prefix("error: ").unwrap_or(&report).to_owned();
    if let Some(conjecture) = error.conjecture() {
        return UnsettledError::new_err((report, Conjecture::new(conjecture)));
    }
    match error.kind() {
        ErrorKind::Input => InputError::new_err(report),
        ErrorKind::Rules => RuleError::new_err(report),
        ErrorKind::Time => LimitError::new_err((report, "time")),
        ErrorKind::Memory => LimitError::new_err((report, "memory")),
        ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(()),
        _ => LimitError::new_err((report, "reach")),
    }
}
