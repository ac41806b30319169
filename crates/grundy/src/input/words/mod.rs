//! Reads what users type: integers, positions, ranges and settings.

mod bare;
mod integer;
mod position;
mod range;
mod setting;

pub(crate) use bare::marked_file;
pub(crate) use integer::{expect as read_integer, narrowed};
pub(crate) use position::{read_argument, read_literal, read_sum};
pub(crate) use range::read_range;
pub(crate) use setting::python_literal;
