//! Which words could stand for a stretch of the input, and what each is worth.

mod census;
mod context;
mod finder;
mod fit;
mod input;
mod language;
mod phrase;
mod proposal;
mod shown;

pub(crate) use context::Context;
pub(crate) use finder::Finder;
pub(crate) use fit::breaks_of;
pub(crate) use input::{Input, MOST_MARKS};
pub(crate) use language::Language;
pub(crate) use phrase::{Anchor, Phrase};
pub(crate) use proposal::Proposal;
