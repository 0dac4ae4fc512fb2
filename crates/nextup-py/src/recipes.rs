//! The functions that make weights and caps.

use pyo3::prelude::*;

use crate::arguments::{Object, floats};
use crate::errors::value_error;

/// Turns shares, which need not sum to 1, into whole weights, in the same way on every machine.
#[pyfunction]
pub(crate) fn weights_from_shares(shares: &Object) -> PyResult<Vec<u64>> {
    min_append_sequence::weights_from_shares(floats(shares)?).map_err(value_error)
}

/// Returns the weights of rows that give these shares of size, given each source's mean size of a row.
#[pyfunction]
pub(crate) fn weights_by_size(shares: &Object, mean_sizes: &Object) -> PyResult<Vec<u64>> {
    min_append_sequence::weights_by_size(floats(shares)?, floats(mean_sizes)?).map_err(value_error)
}

/// Returns shares in proportion to each size to the power 1 / `temperature`, of which the greatest is 1.
#[pyfunction]
pub(crate) fn shares_by_temperature(sizes: &Object, temperature: f64) -> PyResult<Vec<f64>> {
    min_append_sequence::shares_by_temperature(floats(sizes)?, temperature).map_err(value_error)
}

/// Returns the cap that ends a source after so many passes over its `size`, where a turn takes `per_turn`
/// of that: 1 for rows, or the length of a sequence.
#[pyfunction]
#[pyo3(signature = (epochs, size, per_turn=1))]
pub(crate) fn cap_of_epochs(epochs: f64, size: u64, per_turn: u64) -> PyResult<u64> {
    min_append_sequence::cap_of_epochs(epochs, size, per_turn).map_err(value_error)
}
