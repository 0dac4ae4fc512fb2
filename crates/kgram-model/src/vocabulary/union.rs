//! The tokens of two models together.

use super::symbol::PADDING;
use crate::memory::{self, Purpose, Shortage};

/// The tokens of two models, and what becomes of the symbols of each.
pub(crate) struct Union<T> {
    /// The tokens that either model has, in ascending order.
    pub(crate) tokens: Vec<T>,
    /// For each symbol of the first model, from [`PADDING`] on, its symbol in the union.
    pub(crate) ours: Vec<u32>,
    /// The same for the second model.
    pub(crate) theirs: Vec<u32>,
}

impl<T: Copy + Ord> Union<T> {
    /// Merges two ascending lists of tokens.
    pub(crate) fn new(
        ours: impl Iterator<Item = T>,
        theirs: impl Iterator<Item = T>,
    ) -> Result<Self, Shortage> {
        let mut ours = ours.peekable();
        let mut theirs = theirs.peekable();
        let mut union = Self {
            tokens: Vec::new(),
            ours: vec![PADDING],
            theirs: vec![PADDING],
        };
        loop {
            let least = match (ours.peek(), theirs.peek()) {
                (Some(&our), Some(&their)) => our.min(their),
                (Some(&only), None) | (None, Some(&only)) => only,
                (None, None) => return Ok(union),
            };
            memory::push(&mut union.tokens, least, Purpose::Vocabulary)?;
            let symbol = union.tokens.len() as u32;
            if ours.peek() == Some(&least) {
                ours.next();
                memory::push(&mut union.ours, symbol, Purpose::Vocabulary)?;
            }
            if theirs.peek() == Some(&least) {
                theirs.next();
                memory::push(&mut union.theirs, symbol, Purpose::Vocabulary)?;
            }
        }
    }
}
