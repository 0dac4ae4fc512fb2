//! Files of rows and columns, as people type them and spreadsheets save them.

mod chosen;
mod columns;
pub mod counts;
pub mod dictionary;
mod format;
mod grid;
mod list;
pub(crate) mod number;
mod rime;
pub mod sources;
mod stages;
mod total;
