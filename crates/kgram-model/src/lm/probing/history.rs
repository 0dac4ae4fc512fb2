//! What scoring remembers of the words so far.

use std::hash::{Hash, Hasher};

use super::entry::Location;
use crate::MAX_ORDER;

/// The locations of the contexts that the next word may be scored after: that of the last word,
/// that of the last two words, and so on.
///
/// The longest of them is in the model. A shorter one may have been pruned, and is then not found.
#[derive(Clone, Copy, Default)]
pub(crate) struct History {
    /// How many of `contexts` count. The rest are left over from earlier words.
    len: u32,
    contexts: [Location; MAX_ORDER - 1],
}

impl History {
    /// The number of words that it remembers.
    pub(crate) fn len(&self) -> usize {
        self.len as usize
    }

    /// The contexts, the shortest first.
    #[inline]
    pub(crate) fn contexts(&self) -> &[Location] {
        &self.contexts[..self.len as usize]
    }

    /// Sets the context of `context_len` words. It ignores one of [`MAX_ORDER`] words, which no
    /// n-gram can continue.
    #[inline]
    pub(crate) fn set_context(&mut self, context_len: usize, location: Location) {
        if let Some(context) = self.contexts.get_mut(context_len - 1) {
            *context = location;
        }
    }

    /// Says how many of the contexts that were set count.
    #[inline]
    pub(crate) fn set_len(&mut self, len: usize) {
        self.len = len as u32;
    }

    /// This and the length say which words are remembered, so they are all that needs comparing.
    fn longest_context(&self) -> Option<&Location> {
        self.contexts().last()
    }
}

impl PartialEq for History {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.longest_context() == other.longest_context()
    }
}

impl Eq for History {}

impl Hash for History {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.len.hash(hasher);
        self.longest_context().hash(hasher);
    }
}
