//! Text to rows: cells, numbers, and the sheet that keeps the columns that are used. Nothing here
//! works out the form of a table.

pub(crate) mod cells;
pub(crate) mod column;
pub(crate) mod number;
pub(crate) mod role;
pub(crate) mod sheet;
