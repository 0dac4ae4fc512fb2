//! What a run would take from each source.

use std::ops::Range;
use std::path::Path;

use super::counter::Counter;
use super::options::{Options, Size};
use super::recipe::Recipe;
use crate::error::{Error, Warning};
use crate::sources::Table;

/// What a [`Mixer`](super::Mixer) would give in a run, with all its workers together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// Beside each source of the table.
    pub sources: Vec<PlannedSource>,
    /// How many lines the run has. They are fewer than its positions if every cap is reached.
    pub lines: u64,
    /// What [`Table::blend`] told.
    pub warning: Option<Warning>,
}

/// What a run takes from one source.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlannedSource {
    /// Its rows or sequences.
    pub lines: u64,
    /// Its share of the run's size, from 0 to 1. Whole rows are taken to have their source's mean size.
    pub share: f64,
    /// How many passes over its data that is.
    pub epochs: f64,
}

impl Plan {
    /// Counts the sources as [`Mixer::open`](super::Mixer::open) does, and holds none of their rows.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn new(
        table: &Table,
        folder: impl AsRef<Path>,
        run: Range<u64>,
        options: &Options,
    ) -> Result<Self, Error> {
        Counter::run(folder.as_ref(), options, |counter| {
            Self::count(table, run, options, counter)
        })
    }

    fn count(
        table: &Table,
        run: Range<u64>,
        options: &Options,
        counter: &mut Counter,
    ) -> Result<Self, Error> {
        let mut recipe = Recipe::new(table, options, counter)?;
        let run = recipe.within_blend(run);
        let counts_before = recipe.blend.counts_after(run.start)?.unwrap_or_default();
        let counts_after = recipe.blend.counts_after(run.end)?.unwrap_or_default();

        let mut sources = vec![PlannedSource::default(); table.sources().len()];
        let mut sizes = vec![0.0; sources.len()];
        for (index, row) in table.sources().iter().enumerate() {
            let lines = counts_after[index] - counts_before[index];
            if lines == 0 {
                continue;
            }
            let set = recipe.take_set(index, || counter.count(&row.name, false))?;
            let size_of_line = match options.size {
                Size::Packed { len, .. } => len.into(),
                _ => set.mean_size(&options.size),
            };
            sizes[index] = lines as f64 * size_of_line;
            sources[index].lines = lines;
            sources[index].epochs = sizes[index] / set.size(&options.size);
        }

        let total_size: f64 = sizes.iter().sum();
        for (source, size) in sources.iter_mut().zip(sizes) {
            if source.lines > 0 {
                source.share = size / total_size;
            }
        }
        Ok(Self {
            sources,
            lines: run.end - run.start,
            warning: recipe.warning,
        })
    }
}
