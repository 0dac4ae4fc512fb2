use std::fmt;
use std::hash::{Hash, Hasher};

use bytemuck::{Pod, Zeroable};

use crate::MAX_ORDER;

/// What a [`LanguageModel`](crate::LanguageModel) needs to know of the words so far.
///
/// It forgets the words that can no longer matter, so two states that are equal have the same
/// future, and a beam search can merge them. The default is no context at all. A state means
/// something only to the model that made it.
#[derive(Clone, Copy, Default)]
pub struct State {
    len: u32,
    /// Those of the last word, of the last two, and so on.
    contexts: [Context; MAX_ORDER - 1],
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Context {
    pub(crate) place: u32,
    /// Of its words. It does not wait for memory as the place does, so lookups can start early.
    pub(crate) hash: u32,
}

impl State {
    #[inline]
    pub(crate) fn contexts(&self) -> &[Context] {
        &self.contexts[..self.len as usize]
    }

    /// Sets the context of `len` words.
    #[inline]
    pub(crate) fn set(&mut self, len: usize, context: Context) {
        if let Some(known) = self.contexts.get_mut(len - 1) {
            *known = context;
        }
    }

    #[inline]
    pub(crate) fn keep(&mut self, len: usize) {
        self.len = len as u32;
    }

    /// The longest context decides all the others.
    fn key(&self) -> (u32, Option<&Context>) {
        (self.len, self.contexts().last())
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State")
            .field("words", &self.len)
            .finish_non_exhaustive()
    }
}
