//! The order of a data set that is stored in shards, which can only be read from their starts.
//!
//! It is shuffled on two levels: the shards of an epoch, and the rows within each. So a reader holds
//! one shard at a time, and needs it once in an epoch.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use crate::epochs::{STATE_INCREMENT, shuffle};
use crate::error::Error;

/// Says which row of which shard a source reads at each turn. An epoch reads every row once, shard
/// by shard. With one shard, the order is that of [`Epochs`](crate::Epochs).
///
/// It is the same on every machine and in every release; `ORDER.md` has it. A clone takes O(1) time.
///
/// ```
/// use min_append_sequence::Shards;
///
/// let mut cursor = Shards::new([2, 0, 3])?.shuffled(7).cursor();
/// let mut epoch: Vec<_> = (5..10).map(|turn| cursor.row(turn)).map(|at| (at.shard, at.row)).collect();
/// epoch.sort();
/// assert_eq!(epoch, [(0, 0), (0, 1), (2, 0), (2, 1), (2, 2)]);
/// # Ok::<(), min_append_sequence::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shards {
    sizes: Arc<[u64]>,
    total: u64,
    /// Without a seed, nothing is shuffled.
    seed: Option<u64>,
}

/// A row of a shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct ShardRow {
    /// The index of the shard.
    pub shard: usize,
    /// The index of the row within it.
    pub row: u64,
}

/// A part of one shard in one epoch. See [`ShardCursor::stretches`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Stretch {
    /// The index of the shard.
    pub shard: usize,
    /// The epoch, modulo 2^64. It is 0 if nothing is shuffled, since all epochs are then alike.
    pub epoch: u64,
    /// Which of the shard's tokens, when its rows stand end to end in the order of [`Self::rows`].
    pub tokens: Range<u64>,
    /// The seed of the shard's rows.
    seed: Option<u64>,
}

/// Answers for [`Shards`], and holds the order of the shards in the epoch that it was last asked about.
#[derive(Clone, Debug)]
pub struct ShardCursor {
    shards: Shards,
    order: EpochOrder,
}

impl Shards {
    /// Takes the number of rows in each shard. A shard may be empty.
    ///
    /// # Errors
    ///
    /// If there are no rows, or more than 2^64 − 1.
    pub fn new(sizes: impl IntoIterator<Item = u64>) -> Result<Self, Error> {
        let sizes: Arc<[u64]> = sizes.into_iter().collect();
        let total = sizes
            .iter()
            .try_fold(0_u64, |sum, &size| sum.checked_add(size));
        match total {
            None => Err(Error::SizesOverflow),
            Some(0) => Err(Error::NoRows),
            Some(total) => Ok(Self {
                sizes,
                total,
                seed: None,
            }),
        }
    }

    /// Gives each epoch an order of its own, of the shards and within each.
    #[must_use]
    pub fn shuffled(self, seed: u64) -> Self {
        Self {
            seed: Some(seed),
            ..self
        }
    }

    /// Returns the sum of the sizes, which is the length of an epoch.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// Returns a cursor. It takes 16 bytes for each shard.
    pub fn cursor(&self) -> ShardCursor {
        ShardCursor {
            order: EpochOrder::new(self, 0),
            shards: self.clone(),
        }
    }

    /// Returns the epoch of a position in the endless stream, and how far into that it is.
    pub(crate) fn epoch_of(&self, position: u128) -> (u64, u64) {
        let total = u128::from(self.total);
        let epoch = if self.seed.is_some() {
            position / total
        } else {
            0
        };
        (epoch as u64, (position % total) as u64)
    }
}

impl ShardCursor {
    /// Returns the row to read at this turn.
    ///
    /// Takes O(log s) time for s shards, and O(s) if the epoch is another than the last time.
    pub fn row(&mut self, turn: u64) -> ShardRow {
        let stretch = self.stretch_from(turn.into());
        let mut rows = [stretch.tokens.start];
        stretch.shuffle(&mut rows, stretch.tokens.end);
        ShardRow {
            shard: stretch.shard,
            row: rows[0],
        }
    }

    /// Where the sizes are numbers of tokens, returns the parts of shards that make a turn's sequence
    /// of `len`. That is the order of [`Packing::of_shards`](crate::Packing::of_shards), for a reader
    /// that learns the lengths of documents only when it opens their shard.
    ///
    /// ```
    /// let mut cursor = min_append_sequence::Shards::new([5, 4])?.cursor();
    /// let parts = cursor.stretches(1, 4).map(|stretch| (stretch.shard, stretch.tokens));
    /// assert!(parts.eq([(0, 4..5), (1, 0..3)]));
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    pub fn stretches(&mut self, turn: u64, len: u64) -> impl Iterator<Item = Stretch> {
        Stretches {
            cursor: self,
            left: tokens_of(turn, len),
        }
    }

    /// Returns the rest of the shard that has this position.
    fn stretch_from(&mut self, position: u128) -> Stretch {
        let (epoch, offset) = self.shards.epoch_of(position);
        if epoch != self.order.epoch {
            self.order = EpochOrder::new(&self.shards, epoch);
        }
        self.order.stretch_from(&self.shards, offset)
    }
}

/// Returns the positions that a turn's sequence has in the endless stream.
pub(crate) fn tokens_of(turn: u64, len: u64) -> Range<u128> {
    let start = u128::from(turn) * u128::from(len);
    start..start + u128::from(len)
}

struct Stretches<'a> {
    cursor: &'a mut ShardCursor,
    left: Range<u128>,
}

impl Iterator for Stretches<'_> {
    type Item = Stretch;

    fn next(&mut self) -> Option<Stretch> {
        if self.left.is_empty() {
            return None;
        }
        let mut stretch = self.cursor.stretch_from(self.left.start);
        let wanted = (self.left.end - self.left.start) as u64;
        let len = wanted.min(stretch.tokens.end - stretch.tokens.start);
        stretch.tokens.end = stretch.tokens.start + len;
        self.left.start += u128::from(len);
        Some(stretch)
    }
}

impl Stretch {
    /// Returns the rows of its shard, which has so many, in the order of its epoch.
    pub fn rows(&self, row_count: u64) -> Vec<u64> {
        let mut rows: Vec<u64> = (0..row_count).collect();
        for block in rows.chunks_mut(BLOCK_LEN) {
            self.shuffle(block, row_count);
        }
        rows
    }

    pub(crate) fn shuffle(&self, places: &mut [u64], row_count: u64) {
        shuffle(places, row_count, self.seed, self.epoch);
    }
}

/// How many rows are shuffled together.
pub(crate) const BLOCK_LEN: usize = 32;

/// The shards of one epoch, in the order in which they are read.
#[derive(Clone, Debug)]
pub(crate) struct EpochOrder {
    pub(crate) epoch: u64,
    shards: Vec<u64>,
    /// Beside each, the sum of its size and those before it.
    ends: Vec<u64>,
}

impl EpochOrder {
    pub(crate) fn new(all: &Shards, epoch: u64) -> Self {
        let count = all.sizes.len() as u64;
        let mut shards: Vec<u64> = (0..count).collect();
        let seed = all.seed.map(|seed| seed.wrapping_sub(STATE_INCREMENT));
        shuffle(&mut shards, count, seed, epoch);

        let mut ends = Vec::with_capacity(shards.len());
        let mut end = 0;
        for &shard in &shards {
            end += all.sizes[shard as usize];
            ends.push(end);
        }
        Self {
            epoch,
            shards,
            ends,
        }
    }

    /// Returns the rest of the shard that has this offset of the epoch.
    pub(crate) fn stretch_from(&self, all: &Shards, offset: u64) -> Stretch {
        let index = self.ends.partition_point(|&end| end <= offset);
        let shard = self.shards[index];
        let size = all.sizes[shard as usize];
        let start = self.ends[index] - size;
        Stretch {
            shard: shard as usize,
            epoch: self.epoch,
            tokens: offset - start..size,
            seed: all
                .seed
                .map(|seed| seed.wrapping_add(shard.wrapping_mul(STATE_INCREMENT))),
        }
    }
}
