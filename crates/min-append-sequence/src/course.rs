//! Changing a schedule's weights midway.
//!
//! The sources are all the state that a schedule has. So a change of course takes them as they are
//! at that point, gives them their new weights and standings, and builds another schedule.

use crate::error::{Error, check_weight_count};
use crate::schedule::Schedule;
use crate::source::{Source, collect_per_source};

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

impl Course {
    /// Returns the source with the standing from which it goes on.
    fn set_standing(self, source: Source) -> Source {
        match self {
            // All the turns that it has ever had count against it.
            Self::CatchUp => source.without_standing(),
            Self::FromHere => source.with_standing(0),
        }
    }
}

impl Schedule {
    /// Returns the schedule that takes over after this many picks, with new weights. Its position
    /// 0 is the first pick after the change, and every source goes on with its next turn number.
    ///
    /// Returns `None` if the schedule ends before that many picks.
    ///
    /// Weight 0 retires a source, and weights beyond the last source add sources. Caps stay as they
    /// are; to set others, edit the [`sources`](Self::sources) of the result and pass them to
    /// [`Self::new`].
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
        let weights = collect_per_source(weights)?;
        check_weight_count(weights.len(), self.sources().len())?;
        let Some(present) = self.iter_sources_after(picks)? else {
            return Ok(None);
        };

        let added = core::iter::repeat(Source::new(0));
        let changed = present
            .chain(added)
            .zip(weights)
            .map(|(source, weight)| course.set_standing(source.with_weight(weight)));
        Self::new(changed, self.method()).map(Some)
    }
}
