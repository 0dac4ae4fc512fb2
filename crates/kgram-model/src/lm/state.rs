use std::fmt;

use super::probing::History;

/// What a [`LanguageModel`](crate::LanguageModel) needs to know of the words so far.
///
/// It forgets the words that can no longer matter. Two states that are equal give the same scores
/// to whatever follows, so a beam search can merge them. The default is no context at all. A state
/// means something only to the model that made it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct State {
    pub(super) history: History,
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State")
            .field("words", &self.history.len())
            .finish_non_exhaustive()
    }
}
