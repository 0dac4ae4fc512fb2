//! The public face of a blend. The `stages` layer does the work.

use alloc::vec::Vec;
use core::fmt;

use crate::blend_builder::BlendBuilder;
use crate::blend_picks::BlendPicks;
use crate::error::Error;
use crate::pick::Pick;
use crate::source::{Source, collect_per_source};
#[cfg(feature = "serde")]
use crate::stages::Checkpoint;
use crate::stages::Timeline;

/// An order of sources that keeps each close to its share at every position, open at any of them.
///
/// With fixed weights and no caps, a source's picks are always within 1.68 of its share.
///
/// ```
/// use min_append_sequence::Blend;
///
/// let blend = Blend::from_weights([50, 25, 25])?;
/// let sources: Vec<usize> = blend.picks(0)?.take(8).map(|pick| pick.source).collect();
/// assert_eq!(sources, [0, 1, 0, 2, 0, 1, 0, 2]);
/// assert_eq!(blend.counts_after(1000)?, Some(vec![500, 250, 250]));
/// # Ok::<(), min_append_sequence::Error>(())
/// ```
///
/// Queries return `Ok(None)` for what lies past the end. In the costs below, M is the number of
/// sources, and S is the number of stages. D is the depth of a source in its stage's tree, which is
/// about log₂ of 1 / its share.
///
#[doc = include_str!("../ORDER.md")]
#[derive(Clone)]
pub struct Blend {
    timeline: Timeline,
}

impl Blend {
    /// Builds the blend of these sources, which are then known by their index.
    ///
    /// A source's count is the number of its first turn, and its standing plays no part. When it
    /// reaches its cap, or `u64::MAX`, it leaves, and the others share its part in proportion.
    /// That begins a stage, and each stage takes O(M log M) time and O(M) memory.
    ///
    /// ```
    /// use min_append_sequence::{Blend, Source};
    ///
    /// let blend = Blend::new([Source::new(3), Source::new(1), Source::new(4).with_cap(200)])?;
    /// assert_eq!(blend.counts_after(1000)?, Some(vec![600, 200, 200]));
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no sources, the weights are all zero or do not sum to a `u64`, or stages times
    /// sources come to over 10 million.
    pub fn new(sources: impl IntoIterator<Item = Source>) -> Result<Self, Error> {
        BlendBuilder::new(sources)?.build()
    }

    pub(crate) fn from_timeline(timeline: Timeline) -> Self {
        Self { timeline }
    }

    /// Builds the blend of sources with these weights. For floats, see
    /// [`weights_from_shares`](crate::weights_from_shares).
    ///
    /// # Errors
    ///
    /// As [`Self::new`].
    pub fn from_weights(weights: impl IntoIterator<Item = u64>) -> Result<Self, Error> {
        Self::new(weights.into_iter().map(Source::new))
    }

    /// Lets these weights hold from `position` on, in place of any that were set for there or later.
    ///
    /// No earlier pick changes, and each source goes on with its next turn and with what it is
    /// owed. Weights in the proportions that hold already change nothing. A source of weight 0 is
    /// not picked until it gets a weight again. Weights beyond the last source add sources, which
    /// have no cap.
    ///
    /// It builds one stage, and one more for each of the C caps that are still to be reached, in
    /// O((1 + C) × M log M) time. So N calls build up to N × (1 + C) stages. If the changes are known
    /// beforehand, a [`BlendBuilder`] gives the same order from N + C stages.
    ///
    /// ```
    /// use min_append_sequence::Blend;
    ///
    /// let mut blend = Blend::from_weights([9, 1])?;
    /// blend.set_weights_from(1000, [1, 1, 2])?;
    /// assert_eq!(blend.counts_after(1400)?, Some(vec![1000, 200, 200]));
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are fewer weights than sources, `position` is forgotten or past the end, or as
    /// [`Self::new`]. The blend then stays as it was.
    pub fn set_weights_from(
        &mut self,
        position: u64,
        weights: impl IntoIterator<Item = u64>,
    ) -> Result<(), Error> {
        let weights = collect_per_source(weights)?;
        self.timeline.set_weights(position, &weights)
    }

    /// Frees the stages that lie before `position`, so that weights can keep changing for ever.
    /// No later pick changes, and to ask about an earlier one is then an error.
    ///
    /// Takes O(log S) time, and amortised O(1) more for each stage that it frees.
    ///
    /// ```
    /// use min_append_sequence::{Blend, Error};
    ///
    /// let mut blend = Blend::from_weights([9000, 990, 10])?;
    /// for batch in 1..=1000 {
    ///     blend.set_weights_from(batch * 256, [9000 - batch % 2, 990 + batch % 2, 10])?;
    ///     blend.forget_before(batch * 256);
    /// }
    /// assert_eq!(blend.counts_after(256_000)?.expect("no end")[2], 256);
    /// assert_eq!(blend.get(0), Err(Error::Forgotten { first: 256_000 }));
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    pub fn forget_before(&mut self, position: u64) {
        self.timeline.forget_before(position);
    }

    /// Returns the number of picks after which all sources are spent, or `None` if they outlast
    /// the last position, which is `u64::MAX - 1`.
    pub fn total_picks(&self) -> Option<u64> {
        self.timeline.total_picks()
    }

    /// Returns the pick at `position`, in O(D + log S) time.
    ///
    /// # Errors
    ///
    /// If it is forgotten.
    #[inline]
    pub fn get(&self, position: u64) -> Result<Option<Pick>, Error> {
        self.timeline.check_known(position)?;
        Ok(self.timeline.pick_at(position))
    }

    /// Returns the picks from position `from` on. A step takes amortised O(D) time, and `nth` and
    /// `skip` seek.
    ///
    /// To share a run among workers, give each its own blocks of positions, as
    /// [`Worker`](crate::Worker) does.
    ///
    /// # Errors
    ///
    /// If that position is forgotten.
    pub fn picks(&self, from: u64) -> Result<BlendPicks<'_>, Error> {
        self.timeline.check_known(from)?;
        let end = self.timeline.end();
        Ok(BlendPicks::new(self.timeline.stages(), from, end))
    }

    /// Returns every source's count after this many picks, starting counts included, in O(M) time.
    ///
    /// # Errors
    ///
    /// If that position is forgotten.
    pub fn counts_after(&self, picks: u64) -> Result<Option<Vec<u64>>, Error> {
        self.timeline.check_known(picks)?;
        if picks > self.timeline.end() {
            return Ok(None);
        }
        Ok(Some(self.timeline.counts_at(picks)))
    }

    /// Returns the position at which the source at `index` takes this turn, in O(D + log S) time.
    /// That is `None` if the turn is within its starting count, or never comes.
    ///
    /// ```
    /// let blend = min_append_sequence::Blend::from_weights([999, 1])?;
    /// let position = blend.position_of(1, 7)?.expect("no end");
    /// assert_eq!(blend.get(position)?.map(|pick| (pick.source, pick.turn)), Some((1, 7)));
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such source, the turn is forgotten, or it would come after the last position.
    pub fn position_of(&self, index: usize, turn: u64) -> Result<Option<u64>, Error> {
        self.timeline.position_of(index, turn)
    }
}

impl fmt::Debug for Blend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Blend")
            .field("sources", &self.timeline.caps().len())
            .field("stages", &self.timeline.stages().len())
            .field("total_picks", &self.total_picks())
            .finish_non_exhaustive()
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Blend {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Checkpoint::of(&self.timeline).serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Blend {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let checkpoint = Checkpoint::deserialize(deserializer)?;
        let timeline = checkpoint.replay().map_err(serde::de::Error::custom)?;
        Ok(Self { timeline })
    }
}
