use core::num::NonZeroU64;

use crate::Error;

/// Turns a source's turns into the rows of its data set, over and over.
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
    seed: Option<u64>,
}

impl Epochs {
    /// Reads a data set of this many rows from first to last, and then again.
    ///
    /// # Errors
    ///
    /// If there are no rows.
    pub fn new(rows: u64) -> Result<Self, Error> {
        Ok(Self {
            rows: NonZeroU64::new(rows).ok_or(Error::NoRows)?,
            seed: None,
        })
    }

    /// Gives each epoch an order of its own. Data sets of one length need different seeds.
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
        let (rows, mut row) = (self.rows.get(), turn % self.rows);
        let Some(seed) = self.seed else { return row };
        let mut state = mix(mix(seed).wrapping_add(self.epoch(turn)));
        for _ in 0..32 {
            state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
            let key = mix(state);
            let sum = ((u128::from(key) * u128::from(rows)) >> 64) as u64;
            let partner = if sum >= row {
                sum - row
            } else {
                rows - (row - sum)
            };
            if mix(key.wrapping_add(row.max(partner))) & 1 == 1 {
                row = partner;
            }
        }
        row
    }
}

fn mix(z: u64) -> u64 {
    let z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}
