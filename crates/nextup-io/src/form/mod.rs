//! The rules that work out a table's form: what separates its cells, where its header is, what its
//! columns hold, and which rows are totals. Where they leave a doubt, the table is refused.

mod columns;
mod description;
mod detect;
mod foreign;
mod header;
mod headings;
mod spaced;
pub(crate) mod total;
mod trial;
mod word_list;
mod wrapping;

pub use description::Format;
pub(crate) use description::{ROW_OF_COUNTS, Request, TableKind};
pub(crate) use detect::find;
pub(crate) use wrapping::unwrap;
