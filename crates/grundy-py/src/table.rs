//! Tables: their cells, totals and pictures.

use std::num::NonZeroU64;

use grundy::{Nimber, Summary};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors;
use crate::game::Game;
use crate::values::{Object, Ranges, Value, read_range};
use crate::work::Work;

/// The most values that `expand` lists.
const MAX_EXPANDED: u64 = 1 << 24;

/// The memory of a NumPy array, which keeps this object as its base.
#[pyclass(frozen, module = "grundy._native")]
pub(crate) struct Cells {
    _memory: Box<dyn Send + Sync>,
    /// Of the cells, which never move, and which Rust does not touch again.
    address: usize,
    shape: Vec<u64>,
    cell_size: usize,
    #[pyo3(get)]
    has_gaps: bool,
    large: Vec<(u64, Nimber)>,
}

#[pymethods]
impl Cells {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let order = if cfg!(target_endian = "little") { '<' } else { '>' };
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("shape", pyo3::types::PyTuple::new(py, &self.shape)?)?;
        interface.set_item("typestr", format!("{order}u{}", self.cell_size))?;
        interface.set_item("data", (self.address, false))?;
        Ok(interface)
    }

    #[getter]
    fn large(&self) -> Vec<(u64, Value)> {
        self.large.iter().map(|(cell, nimber)| (*cell, nimber.clone().into())).collect()
    }
}

#[pyfunction]
pub(crate) fn table(game: &Game, ranges: Ranges, narrow: bool, work: Work) -> PyResult<Cells> {
    let (ranges, game) = (ranges.read(&game.0)?, game.0.clone());
    work.run(move |options| {
        let mut array = game.table(&ranges, &options)?.into_array(&options)?;
        let (has_gaps, large) = (array.has_gaps(), array.large().to_vec());
        let (address, cell_size, _memory): (_, _, Box<dyn Send + Sync>) = if narrow {
            (array.bytes_mut().as_mut_ptr().expose_provenance(), array.cell_size(), Box::new(array))
        } else {
            let mut wide = array.to_u64s(&options)?;
            (wide.as_mut_ptr().expose_provenance(), size_of::<u64>(), Box::new(wide))
        };
        let count = |range: &grundy::Range| range.count().expect("a table's ranges were counted");
        let shape = ranges.iter().map(count).collect();
        Ok(Cells { _memory, address, shape, cell_size, has_gaps, large })
    })
}

#[derive(IntoPyObject)]
pub(crate) struct Totals {
    count: Value,
    zeros: Value,
    draws: Value,
    max: Option<Value>,
    sum: Option<Value>,
    histogram: Option<Vec<(Value, Value)>>,
    status: String,
}

#[pyfunction]
pub(crate) fn summary(game: &Game, ranges: Ranges, work: Work) -> PyResult<Totals> {
    let (ranges, game) = (ranges.read(&game.0)?, game.0.clone());
    work.run(move |options| game.summary(&ranges, &options)).map(|summary| Totals::new(&summary))
}

impl Totals {
    pub(crate) fn new(summary: &Summary) -> Self {
        let histogram = summary.histogram().map(|pairs| {
            pairs.into_iter().map(|(nimber, times)| (nimber.into(), times.into())).collect()
        });
        Totals {
            count: summary.count().into(),
            zeros: summary.zeros().into(),
            draws: summary.draws().into(),
            max: summary.max().map(Value::from),
            sum: summary.sum().map(Value::from),
            histogram,
            status: summary.status().to_string(),
        }
    }
}

#[pyclass(frozen, module = "grundy._native")]
pub(crate) struct Picture(grundy_report::Picture);

#[pymethods]
impl Picture {
    fn png(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let mut bytes = Vec::new();
        py.detach(|| self.0.write_png(&mut bytes))?;
        Ok(bytes)
    }

    fn svg(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let mut bytes = Vec::new();
        py.detach(|| self.0.write_svg(&mut bytes))?;
        Ok(bytes)
    }
}

#[pyfunction]
pub(crate) fn plot(
    game: &Game,
    ranges: Ranges,
    wrap: Option<NonZeroU64>,
    work: Work,
) -> PyResult<Picture> {
    let (ranges, game) = (ranges.read(&game.0)?, game.0.clone());
    if let Some((cause, help)) = grundy_report::Picture::obstacle(&ranges, wrap) {
        return Err(errors::input(&cause, help));
    }
    work.run(move |options| {
        Ok(Picture(grundy_report::Picture::new(&game, &game.table(&ranges, &options)?, wrap)))
    })
}

#[pyfunction]
pub(crate) fn expand(range: &Object) -> PyResult<Vec<Value>> {
    let range = read_range(range)?;
    if range.count().is_none_or(|count| count > MAX_EXPANDED) {
        let cause = format!("{range} has too many values to list");
        return Err(errors::input(&cause, "give a range of at most 2**24"));
    }
    Ok(range.values().map(Value).collect())
}
