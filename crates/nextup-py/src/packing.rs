//! `Epochs`, `Shards` and `Packing`: what a source reads at a turn.

use std::sync::{Mutex, MutexGuard, PoisonError};

use min_append_sequence::{PackingCursor, Piece, ShardCursor};
use pyo3::prelude::*;

use crate::arguments::{Object, each, integers};
use crate::errors::value_error;
use crate::results::{Array, Reduced, array, record, reduced};

/// The most tokens in a sequence. Its pieces are returned all at once, and there may be as many.
const LONGEST_SEQUENCE: u64 = 1 << 24;

/// Says which of so many rows a source reads at each turn. An epoch reads every row once, and a seed
/// gives each an order of its own. `len` is its number of rows.
#[pyclass(frozen, module = "nextup")]
pub(crate) struct Epochs {
    epochs: min_append_sequence::Epochs,
    rows: u64,
    seed: Option<u64>,
}

#[pymethods]
impl Epochs {
    #[new]
    #[pyo3(signature = (rows, seed=None))]
    fn new(rows: u64, seed: Option<u64>) -> PyResult<Self> {
        check_row_count(rows)?;
        let mut epochs = min_append_sequence::Epochs::new(rows).map_err(value_error)?;
        if let Some(seed) = seed {
            epochs = epochs.shuffled(seed);
        }
        Ok(Self { epochs, rows, seed })
    }

    /// Returns the row to read at a turn.
    fn row(&self, turn: u64) -> u64 {
        self.epochs.row(turn)
    }

    /// Returns the row of each turn.
    fn row_each<'py>(&self, turns: &Object<'py>) -> PyResult<Array<'py, i64>> {
        let py = turns.py();
        let turns: Vec<u64> = integers(turns)?;
        let rows: Vec<i64> = py.detach(|| {
            turns
                .iter()
                .map(|&turn| self.epochs.row(turn) as i64)
                .collect()
        });
        Ok(array(py, rows))
    }

    /// Returns how often all rows were read before a turn.
    fn epoch(&self, turn: u64) -> u64 {
        self.epochs.epoch(turn)
    }

    fn __len__(&self) -> usize {
        self.rows as usize
    }

    fn __repr__(&self) -> String {
        format!("<Epochs rows={}>", self.rows)
    }

    fn __getnewargs__(&self) -> (u64, Option<u64>) {
        (self.rows, self.seed)
    }
}

/// As `Epochs`, for shards of so many rows each, which are read one after another. `len` is its number of
/// rows.
#[pyclass(frozen, module = "nextup")]
pub(crate) struct Shards {
    shards: min_append_sequence::Shards,
    cursors: Cursors<ShardCursor>,
    sizes: Vec<u64>,
    seed: Option<u64>,
}

#[pymethods]
impl Shards {
    #[new]
    #[pyo3(signature = (sizes, seed=None))]
    fn new(sizes: &Object, seed: Option<u64>) -> PyResult<Self> {
        let sizes: Vec<u64> = integers(sizes)?;
        let mut shards = min_append_sequence::Shards::new(sizes.clone()).map_err(value_error)?;
        if let Some(seed) = seed {
            shards = shards.shuffled(seed);
        }
        check_row_count(shards.total())?;
        Ok(Self {
            shards,
            cursors: Cursors::new(),
            sizes,
            seed,
        })
    }

    /// Returns the shard and its row to read at a turn.
    fn row(&self, py: Python, turn: u64) -> (usize, u64) {
        let place = self
            .cursors
            .lend(py, || self.shards.cursor(), |cursor| cursor.row(turn));
        (place.shard, place.row)
    }

    /// Returns the shards and the rows of some turns.
    fn row_each<'py>(&self, turns: &Object<'py>) -> PyResult<(Array<'py, i64>, Array<'py, i64>)> {
        let py = turns.py();
        let turns: Vec<u64> = integers(turns)?;
        let places: Vec<_> = self.cursors.lend(
            py,
            || self.shards.cursor(),
            |cursor| turns.iter().map(|&turn| cursor.row(turn)).collect(),
        );
        let shards = array(py, places.iter().map(|place| place.shard as i64));
        Ok((
            shards,
            array(py, places.iter().map(|place| place.row as i64)),
        ))
    }

    fn __len__(&self) -> usize {
        self.sizes.iter().sum::<u64>() as usize
    }

    fn __repr__(&self) -> String {
        format!(
            "<Shards shards={} rows={}>",
            self.sizes.len(),
            self.__len__()
        )
    }

    fn __getnewargs__(&self) -> (Vec<u64>, Option<u64>) {
        (self.sizes.clone(), self.seed)
    }
}

/// Says which pieces of which documents make the sequence of each turn, given the number of tokens in each
/// document. They stand end to end in the order of `Epochs`, so nothing is padded or lost. `len` is its
/// number of documents.
#[pyclass(frozen, module = "nextup")]
pub(crate) struct Packing {
    packing: min_append_sequence::Packing,
    cursors: Cursors<PackingCursor>,
    sequence_len: u64,
    seed: Option<u64>,
}

#[pymethods]
impl Packing {
    #[new]
    #[pyo3(signature = (lengths, sequence_len, seed=None))]
    fn new(lengths: &Object, sequence_len: u64, seed: Option<u64>) -> PyResult<Self> {
        Self::of_lengths(vec![integers(lengths)?], sequence_len, seed)
    }

    /// Takes the lengths of each shard's documents, which then stand in the order of `Shards`.
    #[staticmethod]
    #[pyo3(signature = (shards, sequence_len, seed=None))]
    fn of_shards(shards: &Object, sequence_len: u64, seed: Option<u64>) -> PyResult<Self> {
        Self::of_lengths(each(shards, integers)?, sequence_len, seed)
    }

    /// The number of tokens in an epoch.
    #[getter]
    fn total_tokens(&self) -> u64 {
        self.packing.total_tokens()
    }

    /// Returns the pieces of the sequence of a turn, in order.
    fn pieces<'py>(&self, py: Python<'py>, turn: u64) -> PyResult<Vec<Object<'py>>> {
        let pieces: Vec<Piece> = self.cursors.lend(
            py,
            || self.packing.cursor(),
            |cursor| cursor.pieces(turn).collect(),
        );
        let record_of = |piece: Piece| {
            record(
                py,
                "Piece",
                (
                    piece.document,
                    piece.tokens.start,
                    piece.tokens.end,
                    piece.shard,
                ),
            )
        };
        pieces.into_iter().map(record_of).collect()
    }

    /// Returns the pieces of the sequences of some turns, one after another, as arrays.
    fn pieces_each<'py>(&self, turns: &Object<'py>) -> PyResult<Object<'py>> {
        let py = turns.py();
        let turns: Vec<u64> = integers(turns)?;
        let mut pieces = Vec::new();
        let mut offsets = vec![0];
        self.cursors.lend(
            py,
            || self.packing.cursor(),
            |cursor| {
                for turn in turns {
                    pieces.extend(cursor.pieces(turn));
                    offsets.push(pieces.len() as i64);
                }
            },
        );
        let column = |value_of: fn(&Piece) -> usize| {
            array(py, pieces.iter().map(|piece| value_of(piece) as i64))
        };
        let fields = (
            column(|piece| piece.document),
            column(|piece| piece.tokens.start),
            column(|piece| piece.tokens.end),
            column(|piece| piece.shard),
            array(py, offsets),
        );
        record(py, "Pieces", fields)
    }

    fn __len__(&self) -> usize {
        self.packing.lengths().map(<[u32]>::len).sum()
    }

    fn __repr__(&self) -> String {
        format!(
            "<Packing documents={} sequence_len={}>",
            self.__len__(),
            self.sequence_len
        )
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        let Self {
            packing,
            sequence_len,
            seed,
            ..
        } = this.get();
        let as_array = |lengths: &[u32]| array(this.py(), lengths.iter().copied());
        let shards: Vec<_> = packing.lengths().map(as_array).collect();
        reduced(this, "of_shards", (shards, sequence_len, seed))
    }
}

impl Packing {
    fn of_lengths(shards: Vec<Vec<u32>>, sequence_len: u64, seed: Option<u64>) -> PyResult<Self> {
        if sequence_len > LONGEST_SEQUENCE {
            return Err(value_error(format!(
                "expected sequences of at most {LONGEST_SEQUENCE} tokens, found {sequence_len}"
            )));
        }
        let mut packing =
            min_append_sequence::Packing::of_shards(shards, sequence_len).map_err(value_error)?;
        if let Some(seed) = seed {
            packing = packing.shuffled(seed);
        }
        Ok(Self {
            cursors: Cursors::new(),
            packing,
            sequence_len,
            seed,
        })
    }
}

/// Rows serve as indices, which are signed in Python and in PyTorch.
fn check_row_count(rows: u64) -> PyResult<()> {
    if i64::try_from(rows).is_err() {
        return Err(value_error(format!(
            "expected fewer than 2^63 rows, found {rows}"
        )));
    }
    Ok(())
}

/// The cursors that no call is using. Their mutex is only ever taken under the interpreter's lock, which
/// a fork holds too, so no child can inherit it locked.
struct Cursors<C>(Mutex<Vec<C>>);

impl<C: Send> Cursors<C> {
    fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Runs `work` without the interpreter's lock, on an idle cursor or else on one that `make` gives.
    fn lend<T: Send>(
        &self,
        py: Python,
        make: impl FnOnce() -> C,
        work: impl FnOnce(&mut C) -> T + Send,
    ) -> T {
        let mut cursor = self.idle().pop().unwrap_or_else(make);
        let result = py.detach(|| work(&mut cursor));
        self.idle().push(cursor);
        result
    }

    fn idle(&self) -> MutexGuard<'_, Vec<C>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
