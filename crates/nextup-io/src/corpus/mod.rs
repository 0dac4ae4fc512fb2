//! Splits running text into words, joins them again, and reads corpora: plain text, JSON Lines, or
//! a column of a table.

#[cfg(feature = "json")]
pub(crate) mod documents;
#[cfg(feature = "json")]
pub(crate) mod json;
#[cfg(feature = "json")]
mod layout;
mod prose;
mod room;
#[cfg(feature = "json")]
pub(crate) mod row_texts;
#[cfg(feature = "json")]
mod rows;
pub(crate) mod split;

pub use self::prose::prose;
pub use self::split::Split;
#[cfg(feature = "json")]
pub use self::{
    documents::{Summary, read},
    layout::Options,
    rows::{Row, RowReader, Rows},
};
