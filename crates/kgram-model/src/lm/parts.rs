//! What a language model consists of.

use std::sync::Arc;

use super::probing::Backoff;
use crate::vocabulary::Words;

/// All that a language model is. A clone shares all that is large.
#[derive(Clone, Debug)]
pub(super) struct Parts {
    pub(super) note: String,
    /// A bit for each order, from the lowest, that was estimated with the fallback discounts.
    pub(super) fallbacks: u32,
    pub(super) words: Arc<Words>,
    pub(super) backoff: Backoff,
}
