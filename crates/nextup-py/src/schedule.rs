//! `Schedule`: seats, and filling uneven shards.

use min_append_sequence::Source;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Object, integers, named};
use crate::blend::{set_each, sources, weights_of};
use crate::errors::value_error;
use crate::results::{Array, array, pick_arrays, pick_record, record};

/// An order of sources in which the least served goes next, by a divisor `method`: sainte-lague, dhondt,
/// huntington-hill or adams. `len` is its number of sources.
///
/// The arguments are as for `Blend`. A standing is the count that decides a source's priority, if that is
/// not its count.
#[pyclass(frozen, module = "nextup")]
pub(crate) struct Schedule(min_append_sequence::Schedule);

#[pymethods]
impl Schedule {
    #[new]
    #[pyo3(signature = (weights, *, method="sainte-lague", caps=None, counts=None, standings=None))]
    fn new(
        weights: &Object,
        method: &str,
        caps: Option<&Object>,
        counts: Option<&Object>,
        standings: Option<&Object>,
    ) -> PyResult<Self> {
        let mut sources = sources(weights_of(weights)?, caps, counts)?;
        if let Some(standings) = standings {
            set_each(
                &mut sources,
                "standing",
                integers(standings)?,
                Source::with_standing,
            )?;
        }
        let method = named(Some(method))?.unwrap_or_default();
        min_append_sequence::Schedule::new(sources, method)
            .map(Self)
            .map_err(value_error)
    }

    /// Returns the schedule of equal weights that evens these counts out.
    #[staticmethod]
    fn from_counts(counts: &Object) -> PyResult<Self> {
        min_append_sequence::Schedule::from_counts(integers::<u64>(counts)?)
            .map(Self)
            .map_err(value_error)
    }

    /// The number of picks, or None if they never end.
    #[getter]
    fn total_picks(&self) -> Option<u128> {
        self.0.total_picks()
    }

    /// Returns the pick at a position, or None if that lies past the end.
    fn get<'py>(&self, py: Python<'py>, position: u64) -> PyResult<Option<Object<'py>>> {
        pick_record(py, self.0.get(position).map_err(value_error)?)
    }

    /// Returns the sources and the turns at some positions, none of which may lie past the end.
    fn get_many<'py>(
        &self,
        positions: &Object<'py>,
    ) -> PyResult<(Array<'py, i64>, Array<'py, u64>)> {
        let py = positions.py();
        let positions = integers(positions)?;
        let picks = py
            .detach(|| self.0.get_many(&positions))
            .map_err(value_error)?;
        if let Some(index) = picks.iter().position(Option::is_none) {
            return Err(value_error(format!(
                "expected a position before the end, found {}",
                positions[index]
            )));
        }
        pick_arrays(py, picks.into_iter().flatten(), positions.len())
    }

    /// Returns the sources and the turns of `count` picks from a position on, or of as many as there are.
    fn picks<'py>(
        &self,
        py: Python<'py>,
        start: u64,
        count: usize,
    ) -> PyResult<(Array<'py, i64>, Array<'py, u64>)> {
        pick_arrays(py, self.0.picks(start), count)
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

    /// Returns the tie that the last of so many picks decided, if there was one.
    fn tie_after<'py>(&self, py: Python<'py>, picks: u64) -> PyResult<Option<Object<'py>>> {
        let tie = self.0.tie_after(picks).map_err(value_error)?;
        tie.map(|tie| record(py, "Tie", (tie.winners, tie.losers)))
            .transpose()
    }

    fn __len__(&self) -> usize {
        self.0.sources().len()
    }

    fn __repr__(&self) -> String {
        format!(
            "<Schedule sources={} method='{}'>",
            self.__len__(),
            self.0.method()
        )
    }

    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<((Vec<u64>,), Bound<'py, PyDict>)> {
        let of_each = |value_of: fn(&Source) -> u64| -> Vec<u64> {
            self.0.sources().map(|source| value_of(&source)).collect()
        };
        let caps: Vec<Option<u64>> = self.0.sources().map(|source| source.cap()).collect();
        let keywords = PyDict::new(py);
        keywords.set_item("method", self.0.method().to_string())?;
        keywords.set_item("caps", caps)?;
        keywords.set_item("counts", of_each(Source::count))?;
        keywords.set_item("standings", of_each(Source::standing))?;
        Ok(((of_each(Source::weight),), keywords))
    }
}
