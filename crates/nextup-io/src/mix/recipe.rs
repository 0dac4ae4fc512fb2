//! Makes a blend of a table, with the weights and caps that the sizes of its sources call for.

use std::ops::Range;

use min_append_sequence::{
    Blend, cap_of_epochs, shares_by_temperature, weights_by_size, weights_from_shares,
};

use super::counter::Counter;
use super::data_set::DataSet;
use super::options::{Options, Size};
use crate::error::{Error, Warning, quote};
use crate::sources::Table;

/// A line takes up to 12 bytes for each token.
const LONGEST_SEQUENCE: u32 = 1 << 24;

/// A table as a blend.
#[derive(Debug)]
pub(super) struct Recipe {
    pub(super) blend: Blend,
    pub(super) warning: Option<Warning>,
    /// Beside each source, its data if that has been counted.
    sets: Vec<Option<DataSet>>,
}

/// Where the weights come from.
#[derive(Clone, Copy, PartialEq)]
enum Weighing {
    /// From the table. Without a column of them they are equal.
    Table,
    Temperature(f64),
    Epochs,
}

impl Recipe {
    /// Counts the sources whose sizes the blend depends on, whichever part of it is run.
    pub(super) fn new(
        table: &Table,
        options: &Options,
        counter: &mut Counter,
    ) -> Result<Self, Error> {
        check_sequence_len(&options.size)?;
        let weighing = weighing_of(table, options)?;
        let weighs_rows_by_size = matches!(options.size, Size::Bytes | Size::Field(_));
        let needs_all_sizes = weighs_rows_by_size || weighing != Weighing::Table;

        let mut sets = Vec::new();
        let mut caps = Vec::new();
        for (row, is_on) in table.sources().iter().zip(are_ever_on(table)) {
            let mut set = None;
            let mut cap = row.cap;
            if is_on && (needs_all_sizes || row.epochs().is_some()) {
                let counted = counter.count(&row.name, false)?;
                if let Some(epochs) = row.epochs() {
                    let by_epochs = cap_of(&row.name, epochs, &counted, &options.size)?;
                    cap = Some(by_epochs.min(row.cap.unwrap_or(u64::MAX)));
                }
                set = Some(counted);
            }
            sets.push(set);
            caps.push(cap);
        }

        let mut sizes = vec![0.0; sets.len()];
        let mut mean_sizes = vec![0.0; sets.len()];
        for (index, set) in sets.iter().enumerate() {
            if let Some(set) = set {
                sizes[index] = set.size(&options.size);
                mean_sizes[index] = set.mean_size(&options.size);
            }
        }
        let factors = match weighing {
            Weighing::Temperature(temperature) => shares_by_temperature(sizes, temperature)?,
            _ => vec![1.0; sets.len()],
        };

        // Without a column of weights, a stage has 1 for each source that has begun, and otherwise 0.
        let (blend, warning) = table.blend_with(&caps, |weights| {
            let shares = weights
                .iter()
                .zip(&factors)
                .map(|(&weight, factor)| weight as f64 * factor);
            if weighing == Weighing::Epochs {
                Ok(turns_left(table, &caps, &weights))
            } else if weighs_rows_by_size {
                weights_by_size(shares, mean_sizes.iter().copied())
            } else if weighing == Weighing::Table {
                Ok(weights)
            } else {
                weights_from_shares(shares)
            }
        })?;
        Ok(Self {
            blend,
            warning,
            sets,
        })
    }

    /// Gives up the data of a source, or calls `count` if the blend did not need it.
    pub(super) fn take_set(
        &mut self,
        index: usize,
        count: impl FnOnce() -> Result<DataSet, Error>,
    ) -> Result<DataSet, Error> {
        match self.sets[index].take() {
            Some(set) => Ok(set),
            None => count(),
        }
    }

    /// Returns as much of a run as there is before the blend ends.
    pub(super) fn within_blend(&self, run: Range<u64>) -> Range<u64> {
        let end = run.end.min(self.blend.total_picks().unwrap_or(u64::MAX));
        run.start.min(end)..end
    }
}

fn check_sequence_len(size: &Size) -> Result<(), Error> {
    match size {
        Size::Packed { len, .. } if !(1..=LONGEST_SEQUENCE).contains(len) => {
            Err(Error::unsuitable(
                format_args!("sequences of 1 to {LONGEST_SEQUENCE} tokens"),
                len,
            ))
        }
        _ => Ok(()),
    }
}

fn weighing_of(table: &Table, options: &Options) -> Result<Weighing, Error> {
    if let Some(temperature) = options.temperature {
        if table.has_weights() {
            let found = "both; to pass over the column, use --weight none";
            return Err(Error::unsuitable(
                "a temperature or a column of weights",
                found,
            ));
        }
        // This refuses a bad temperature before any source is counted.
        shares_by_temperature([1.0], temperature)?;
        return Ok(Weighing::Temperature(temperature));
    }

    let rows = table.sources();
    if table.has_weights() || rows.iter().all(|row| row.epochs().is_none()) {
        return Ok(Weighing::Table);
    }
    match rows.iter().find(|row| row.epochs().is_none()) {
        None => Ok(Weighing::Epochs),
        Some(row) => Err(Error::unsuitable(
            "epochs for every source, since there are no weights",
            format_args!("none for {}", quote(&row.name)),
        )),
    }
}

/// Returns for each source whether it has a weight at any stage.
fn are_ever_on(table: &Table) -> Vec<bool> {
    let mut are_on: Vec<bool> = table.sources().iter().map(|row| row.weight > 0).collect();
    for (_, weights) in table.changes() {
        for (is_on, weight) in are_on.iter_mut().zip(weights) {
            *is_on |= weight > 0;
        }
    }
    are_on
}

fn cap_of(name: &str, epochs: f64, set: &DataSet, size: &Size) -> Result<u64, Error> {
    let (cap, unit) = match size {
        Size::Packed { len, .. } => (
            cap_of_epochs(epochs, set.size(size) as u64, (*len).into()),
            "sequence",
        ),
        _ => (cap_of_epochs(epochs, set.rows(), 1), "row"),
    };
    let found = match cap {
        Ok(0) if epochs > 0.0 => format!("{epochs}, which make less than one {unit}"),
        Ok(cap) => return Ok(cap),
        Err(error) => format!("a fault: {error}"),
    };
    Err(Error::unsuitable(
        format_args!("epochs that {} can be read for", quote(name)),
        found,
    ))
}

/// Returns the turns that each source has left at the start, or 0 if a stage gives it no weight.
fn turns_left(table: &Table, caps: &[Option<u64>], weights: &[u64]) -> Vec<u64> {
    let mut turns = Vec::new();
    for ((row, cap), &weight) in table.sources().iter().zip(caps).zip(weights) {
        let cap = if weight > 0 { cap.unwrap_or(0) } else { 0 };
        turns.push(cap.saturating_sub(row.count));
    }
    turns
}
