//! Which row of a data set to read at a turn.
//!
//! The shuffle is worked out for one row at a time, and needs no table. It is a series of passes,
//! each of which pairs all rows off and swaps some of the pairs. Both rows of a pair come to the
//! same decision, so each pass is a permutation, and so is the whole series.

use core::hint::select_unpredictable;
use core::num::NonZeroU64;

use crate::error::Error;

/// How many passes a shuffle has. Like all numbers here, it is part of the promised order.
const PASSES: usize = 32;

/// What the generator of the passes' keys, SplitMix64, adds to its state for each key.
pub(crate) const STATE_INCREMENT: u64 = 0x9E37_79B9_7F4A_7C15;

/// Says which row of its data set a source reads at each turn. An epoch reads every row once.
///
/// ```
/// use min_append_sequence::Epochs;
///
/// let epochs = Epochs::new(5)?.shuffled(42);
/// let mut rows: Vec<u64> = (5..10).map(|turn| epochs.row(turn)).collect();
/// rows.sort();
/// assert_eq!((epochs.epoch(5), rows), (1, vec![0, 1, 2, 3, 4]));
/// # Ok::<(), min_append_sequence::Error>(())
/// ```
///
/// # The order
///
/// It is the same on every machine and in every release. It is the swap-or-not shuffle of Hoang,
/// Morris and Rogaway, and is not meant to keep a secret. `mix`, `+` and `*` wrap at 64 bits.
///
/// ```text
/// mix(z):  z = (z xor z >> 30) * 0xBF58476D1CE4E5B9
///          z = (z xor z >> 27) * 0x94D049BB133111EB
///          return z xor z >> 31
///
/// row = turn mod rows;  state = mix(mix(seed) + turn div rows)
/// 32 times:
///     state = state + 0x9E3779B97F4A7C15;  key = mix(state)
///     partner = (floor(key × rows / 2^64) − row) mod rows, in exact integers
///     if mix(key + max(row, partner)) is odd:  row = partner
/// ```
///
/// To check a port: with 10 rows and the seed 7, the first epoch is 7, 4, 5, 8, 1, 6, 9, 3, 0, 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Epochs {
    rows: NonZeroU64,
    /// Without a seed, the rows are not shuffled.
    seed: Option<u64>,
}

impl Epochs {
    /// Reads a data set of this many rows from first to last, and then again.
    ///
    /// # Errors
    ///
    /// If there are no rows.
    pub fn new(rows: u64) -> Result<Self, Error> {
        let rows = NonZeroU64::new(rows).ok_or(Error::NoRows)?;
        Ok(Self { rows, seed: None })
    }

    /// Gives each epoch an order of its own. Data sets of the same length are shuffled alike
    /// unless their seeds differ.
    #[must_use]
    pub const fn shuffled(self, seed: u64) -> Self {
        Self {
            seed: Some(seed),
            ..self
        }
    }

    /// Returns how often all rows were read before this turn.
    pub fn epoch(&self, turn: u64) -> u64 {
        turn / self.rows
    }

    /// Returns the row to read at this turn, in O(1) time.
    pub fn row(&self, turn: u64) -> u64 {
        let mut rows = [turn % self.rows];
        shuffle(&mut rows, self.rows.get(), self.seed, self.epoch(turn));
        rows[0]
    }
}

/// Replaces places in an epoch of `row_count` rows by the rows that stand there.
///
/// The passes of one row each wait for the last. Those of different rows overlap in the processor, so
/// it pays to shuffle a few dozen together.
#[inline]
pub(crate) fn shuffle(places: &mut [u64], row_count: u64, seed: Option<u64>, epoch: u64) {
    let Some(seed) = seed else {
        return;
    };
    let mut state = mix(mix(seed).wrapping_add(epoch));
    for _ in 0..PASSES {
        state = state.wrapping_add(STATE_INCREMENT);
        let key = mix(state);
        for row in places.iter_mut() {
            *row = swap_or_not(*row, row_count, key);
        }
    }
}

/// Returns where the pass with this key takes `row`: to its partner, or nowhere.
#[inline]
fn swap_or_not(row: u64, rows: u64, key: u64) -> u64 {
    // The key, scaled down to a row, is what a row and its partner add up to, modulo `rows`.
    let pair_sum = ((u128::from(key) * u128::from(rows)) >> 64) as u64;
    // Neither choice here can be predicted, so both are made without a branch.
    let difference = pair_sum.wrapping_sub(row);
    let partner = select_unpredictable(pair_sum >= row, difference, difference.wrapping_add(rows));

    // The greater of the two stands for the pair, so that both toss the same coin.
    let coin = mix(key.wrapping_add(row.max(partner)));
    select_unpredictable(coin & 1 == 1, partner, row)
}

/// Scrambles a number, so that each bit of it affects all bits of the result, as SplitMix64 does.
fn mix(z: u64) -> u64 {
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}
