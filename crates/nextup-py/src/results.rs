//! Makes Python's values of the libraries' answers.

use std::io;

use min_append_sequence::Pick;
use numpy::PyArray1;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;

use crate::arguments::Object;

pub(crate) type Array<'py, T> = Bound<'py, PyArray1<T>>;

pub(crate) fn array<T: numpy::Element>(
    py: Python<'_>,
    values: impl IntoIterator<Item = T>,
) -> Array<'_, T> {
    PyArray1::from_vec(py, values.into_iter().collect())
}

/// Returns one of the named tuples in `records.py`.
pub(crate) fn record<'py>(
    py: Python<'py>,
    name: &str,
    fields: impl PyCallArgs<'py>,
) -> PyResult<Object<'py>> {
    static RECORDS: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let records = RECORDS.get_or_try_init(py, || py.import("nextup.records").map(Bound::unbind))?;
    records.bind(py).getattr(name)?.call1(fields)
}

/// What `__reduce__` returns: a function that makes the object again, and its arguments.
pub(crate) type Reduced<'py> = (Object<'py>, Bound<'py, PyTuple>);

/// Returns how to make an object again by a static method of its class.
pub(crate) fn reduced<'py, T>(
    object: &Bound<'py, T>,
    method: &str,
    arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error = PyErr>,
) -> PyResult<Reduced<'py>> {
    let class = object.as_any().get_type();
    Ok((
        class.getattr(method)?,
        arguments.into_pyobject(object.py())?,
    ))
}

/// Returns the sources and the turns of up to `count` picks.
pub(crate) fn pick_arrays<'py>(
    py: Python<'py>,
    picks: impl Iterator<Item = Pick> + Send,
    count: usize,
) -> PyResult<(Array<'py, i64>, Array<'py, u64>)> {
    let mut sources = Vec::new();
    let mut turns = Vec::new();
    let room = count.min(picks.size_hint().1.unwrap_or(count));
    sources.try_reserve_exact(room).map_err(io::Error::from)?;
    turns.try_reserve_exact(room).map_err(io::Error::from)?;
    py.detach(|| {
        for pick in picks.take(count) {
            sources.push(pick.source as i64);
            turns.push(pick.turn);
        }
    });
    Ok((
        PyArray1::from_vec(py, sources),
        PyArray1::from_vec(py, turns),
    ))
}

pub(crate) fn pick_record(py: Python<'_>, pick: Option<Pick>) -> PyResult<Option<Object<'_>>> {
    pick.map(|pick| record(py, "Pick", (pick.source, pick.turn)))
        .transpose()
}

/// Python counts the characters of a string, where the libraries count its bytes.
pub(crate) struct CharacterOffsets(Vec<usize>);

impl CharacterOffsets {
    pub(crate) fn of(text: &str) -> Self {
        Self(text.char_indices().map(|(offset, _)| offset).collect())
    }

    pub(crate) fn of_byte(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start < offset)
    }
}
