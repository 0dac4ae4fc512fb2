//! Building a blend whose changes of weights are known beforehand.

use core::fmt;

use crate::blend::Blend;
use crate::error::Error;
use crate::source::{Source, collect_per_source};
use crate::stages::Draft;

/// Builds a [`Blend`] that has many changes of weights, and many caps.
///
/// A blend can answer at any time, so each change plans a stage for every cap that lies ahead. A
/// builder gives the same order, and plans each stage once if the changes come by position.
///
/// ```
/// use min_append_sequence::{BlendBuilder, Source};
///
/// let mut builder = BlendBuilder::new([Source::new(1), Source::new(1).with_cap(200)])?;
/// builder.set_weights_from(100, [3, 1])?;
/// builder.set_weights_from(200, [1, 3])?;
/// assert_eq!(builder.build()?.counts_after(300)?, Some(vec![150, 150]));
/// # Ok::<(), min_append_sequence::Error>(())
/// ```
#[derive(Clone)]
pub struct BlendBuilder {
    draft: Draft,
}

impl BlendBuilder {
    /// Begins with these sources, in O(M log M) time.
    ///
    /// # Errors
    ///
    /// As [`Blend::new`].
    pub fn new(sources: impl IntoIterator<Item = Source>) -> Result<Self, Error> {
        let sources = collect_per_source(sources)?;
        let draft = Draft::new(&sources)?;
        Ok(Self { draft })
    }

    /// Lets these weights hold from `position` on, as [`Blend::set_weights_from`] does.
    ///
    /// It builds one stage, and one more for each cap that was reached since the previous change.
    ///
    /// # Errors
    ///
    /// As [`Blend::set_weights_from`]. The order then stays as it was.
    pub fn set_weights_from(
        &mut self,
        position: u64,
        weights: impl IntoIterator<Item = u64>,
    ) -> Result<(), Error> {
        let weights = collect_per_source(weights)?;
        self.draft.set_weights(position, &weights)
    }

    /// Returns the blend. It builds one stage for each cap that is still to be reached.
    ///
    /// # Errors
    ///
    /// If stages times sources come to over 10 million.
    pub fn build(self) -> Result<Blend, Error> {
        self.draft.finish().map(Blend::from_timeline)
    }
}

impl fmt::Debug for BlendBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BlendBuilder").finish_non_exhaustive()
    }
}
