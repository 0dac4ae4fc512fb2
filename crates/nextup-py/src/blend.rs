//! `Blend`: whose turn it is in a mix of data.

use min_append_sequence::{Source, weights_from_shares};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PySet;

use crate::arguments::{Object, as_int, each, floats, integer, integers};
use crate::errors::value_error;
use crate::results::{Array, Reduced, array, pick_arrays, pick_record, reduced};

/// An order of sources in which each stays close to its share at every step, and which can be entered at
/// any position. Sources, positions and turns count from 0.
///
/// Weights are whole numbers, or else shares, which `weights_from_shares` rounds. A source stops at its
/// cap, unless that is None, and has had its count of turns before.
#[pyclass(module = "nextup")]
pub(crate) struct Blend(min_append_sequence::Blend);

#[pymethods]
impl Blend {
    #[new]
    #[pyo3(signature = (weights, *, caps=None, counts=None))]
    fn new(weights: &Object, caps: Option<&Object>, counts: Option<&Object>) -> PyResult<Self> {
        let sources = sources(weights_of(weights)?, caps, counts)?;
        min_append_sequence::Blend::new(sources)
            .map(Self)
            .map_err(value_error)
    }

    /// Lets new weights take over at a position. More weights than sources add sources.
    fn set_weights_from(&mut self, position: u64, weights: &Object) -> PyResult<()> {
        self.0
            .set_weights_from(position, weights_of(weights)?)
            .map_err(value_error)
    }

    /// The number of picks, or None if they never end.
    #[getter]
    fn total_picks(&self) -> Option<u64> {
        self.0.total_picks()
    }

    /// Returns the pick at a position, or None if that lies past the end.
    fn get<'py>(&self, py: Python<'py>, position: u64) -> PyResult<Option<Object<'py>>> {
        pick_record(py, self.0.get(position).map_err(value_error)?)
    }

    /// Returns the sources and the turns of `count` picks from a position on, or of as many as there are.
    fn picks<'py>(
        &self,
        py: Python<'py>,
        start: u64,
        count: usize,
    ) -> PyResult<(Array<'py, i64>, Array<'py, u64>)> {
        pick_arrays(py, self.0.picks(start).map_err(value_error)?, count)
    }

    /// Returns each source's count after so many picks, or None if there are fewer.
    fn counts_after<'py>(&self, py: Python<'py>, picks: u64) -> PyResult<Option<Array<'py, u64>>> {
        let counts = self.0.counts_after(picks).map_err(value_error)?;
        Ok(counts.map(|counts| array(py, counts)))
    }

    /// Returns the position at which a source takes a turn, or None if it never does.
    fn position_of(&self, source: usize, turn: u64) -> PyResult<Option<u64>> {
        self.0.position_of(source, turn).map_err(value_error)
    }

    /// Returns its checkpoint, which opens in every later release, and from Rust.
    fn to_json(&self) -> PyResult<String> {
        serde_json::to_string(&self.0).map_err(value_error)
    }

    /// Opens a checkpoint.
    #[staticmethod]
    fn from_json(checkpoint: &str) -> PyResult<Self> {
        serde_json::from_str(checkpoint)
            .map(Self)
            .map_err(value_error)
    }

    fn __repr__(&self) -> String {
        match self.0.total_picks() {
            Some(picks) => format!("<Blend picks={picks}>"),
            None => "<Blend without end>".to_owned(),
        }
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        reduced(this, "from_json", (this.try_borrow()?.to_json()?,))
    }
}

/// Whole numbers stay exact. If any is not one, all are shares.
pub(crate) fn weights_of(weights: &Object) -> PyResult<Vec<u64>> {
    if weights.is_instance_of::<PySet>() {
        return Err(PyTypeError::new_err(
            "expected weights in an order, found a set",
        ));
    }
    let items = each(weights, |item| Ok(item.clone()))?;
    let is_whole = |item: &Object| as_int(item).is_ok();
    if items.iter().all(is_whole) {
        return items.iter().map(integer).collect();
    }
    let shares = floats(items.into_pyobject(weights.py())?.as_any())?;
    weights_from_shares(shares).map_err(value_error)
}

pub(crate) fn sources(
    weights: Vec<u64>,
    caps: Option<&Object>,
    counts: Option<&Object>,
) -> PyResult<Vec<Source>> {
    let mut sources: Vec<Source> = weights.into_iter().map(Source::new).collect();
    if let Some(caps) = caps {
        let caps = each(caps, |cap| {
            if cap.is_none() {
                Ok(None)
            } else {
                integer(cap).map(Some)
            }
        })?;
        set_each(&mut sources, "cap", caps, |source, cap: Option<u64>| {
            source.with_cap(cap)
        })?;
    }
    if let Some(counts) = counts {
        set_each(&mut sources, "count", integers(counts)?, Source::with_count)?;
    }
    Ok(sources)
}

pub(crate) fn set_each<T>(
    sources: &mut [Source],
    what: &str,
    values: Vec<T>,
    set: impl Fn(Source, T) -> Source,
) -> PyResult<()> {
    if values.len() != sources.len() {
        let expected = format!("a {what} for each of {} sources", sources.len());
        return Err(value_error(format!(
            "expected {expected}, found {}",
            values.len()
        )));
    }
    for (source, value) in sources.iter_mut().zip(values) {
        *source = set(*source, value);
    }
    Ok(())
}
