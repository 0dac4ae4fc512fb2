//! Changing the weights midway.

use crate::source::collect_sources;
use crate::{Error, Schedule, Source};

/// How a schedule goes on with new weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Course {
    /// Favour those who are behind, until the totals match the new weights.
    CatchUp,
    /// Let the past be, and follow the new weights from here on.
    ///
    /// This forgets how close each source was to its next turn. Doing it more often than a light
    /// source's turn comes round starves that source. A [`Blend`](crate::Blend) does not.
    FromHere,
}

impl Schedule {
    /// Returns the schedule that takes over after this many picks, with new weights. Its position
    /// 0 is the first pick after the change, and every source goes on with its next turn number.
    ///
    /// Weight 0 retires a source, and further weights add sources. Caps stay as they are; to set
    /// others, edit the [`sources`](Self::sources) of the result and pass them to [`Self::new`].
    /// A source that is far behind, as one whose cap is lifted may be, gets all picks until it has
    /// caught up.
    ///
    /// Takes O(M log M) time.
    ///
    /// ```
    /// use min_append_sequence::{Course, Schedule};
    ///
    /// let schedule = Schedule::from_weights([9, 1])?;
    /// let then = |course| schedule.change_course(100, [1, 1], course)?.expect("no end").counts_after(100);
    /// assert_eq!(then(Course::CatchUp)?, Some(vec![100, 100]));
    /// assert_eq!(then(Course::FromHere)?, Some(vec![140, 60]));
    /// # Ok::<(), min_append_sequence::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are fewer weights than sources, a count overflows by then, or as [`Self::new`].
    pub fn change_course(
        &self,
        picks: u64,
        weights: impl IntoIterator<Item = u64>,
        course: Course,
    ) -> Result<Option<Self>, Error> {
        let weights = collect_sources(weights)?;
        if weights.len() < self.sources.len() {
            return Err(Error::TooFewWeights {
                weights: weights.len(),
                sources: self.sources.len(),
            });
        }
        let Some(sources) = self.advanced(picks)? else {
            return Ok(None);
        };
        let sources = sources
            .chain(core::iter::repeat(Source::new(0)))
            .zip(weights);
        let changed = sources.map(|(source, weight)| match course {
            Course::CatchUp => source.with_weight(weight).without_standing(),
            Course::FromHere => source.with_weight(weight).with_standing(0),
        });
        Self::new(changed, self.method()).map(Some)
    }
}
