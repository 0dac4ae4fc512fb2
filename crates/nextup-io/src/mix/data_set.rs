//! A source's shards with their counts, of which it holds one at a time.

use std::fmt;

use super::held::HeldShard;
use super::listing::Shard;
use super::measure::{Count, Measure};
use super::options::Size;
use crate::error::Error;
use crate::watch::changed;

pub(super) struct DataSet {
    pub(super) shards: Vec<Shard>,
    /// Beside each shard.
    pub(super) counts: Vec<Count>,
    /// The shard that was read last, and its index.
    pub(super) held: Option<(usize, HeldShard)>,
}

impl DataSet {
    pub(super) fn rows(&self) -> u64 {
        self.total().rows
    }

    /// Returns its size, in what the weights are shares of.
    pub(super) fn size(&self, size: &Size) -> f64 {
        size_of(self.total(), size)
    }

    pub(super) fn mean_size(&self, size: &Size) -> f64 {
        self.size(size) / self.rows() as f64
    }

    fn total(&self) -> Count {
        let mut total = Count::default();
        for &count in &self.counts {
            total.add(count);
        }
        total
    }

    /// Returns the size of each shard in what its turns take: tokens if they are packed, or else rows.
    pub(super) fn units_of_shards(&self, size: &Size) -> impl Iterator<Item = u64> {
        self.counts.iter().map(move |&count| match size {
            Size::Packed { .. } => size_of(count, size) as u64,
            _ => count.rows,
        })
    }

    /// Returns a shard, which it opens in the place of the one that it held if that is another.
    pub(super) fn hold(&mut self, index: usize, size: &Size) -> Result<&mut HeldShard, Error> {
        if self
            .held
            .as_ref()
            .is_none_or(|(held_index, _)| *held_index != index)
        {
            let previous = self.held.take().map(|(_, held)| held);
            let opened = self.open(index, size, previous);
            let held = opened.map_err(|error| Error::in_file(&self.shards[index].path, error))?;
            self.held = Some((index, held));
        }
        let (_, held) = self.held.as_mut().expect("it has just been opened");
        Ok(held)
    }

    fn open(
        &self,
        index: usize,
        size: &Size,
        previous: Option<HeldShard>,
    ) -> Result<HeldShard, Error> {
        // Rows that stay whole need not be parsed again. Their number is all that the order depends on.
        let measure = match size {
            Size::Field(_) => Measure::Bytes,
            _ => Measure::of(size),
        };
        let held = HeldShard::open(&self.shards[index], measure, previous)?;
        let counted = self.counts[index];
        let has_same_size = matches!(size, Size::Field(_)) || held.count.size == counted.size;
        if held.count.rows != counted.rows || !has_same_size {
            return Err(changed().into());
        }
        Ok(held)
    }

    pub(super) fn close(&mut self) {
        if let Some((_, held)) = &mut self.held {
            held.close();
        }
    }

    /// Fails if a file is open, and has changed.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.held.as_ref().map_or(Ok(()), |(_, held)| held.check())
    }
}

fn size_of(count: Count, size: &Size) -> f64 {
    match size {
        Size::Rows => count.rows as f64,
        Size::Packed {
            end_token: Some(_), ..
        } => count.size + count.rows as f64,
        _ => count.size,
    }
}

impl fmt::Debug for DataSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DataSet")
            .field("shards", &self.shards.len())
            .field("rows", &self.rows())
            .finish_non_exhaustive()
    }
}
