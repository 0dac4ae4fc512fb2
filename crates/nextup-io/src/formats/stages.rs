//! Weights that take over at given positions: rows of one name are one source.

use std::collections::BTreeMap;

use crate::error::{Error, quote};

/// A row of a table with the column `from`.
pub(super) struct Change<'a> {
    pub(super) line: u64,
    pub(super) name: &'a str,
    /// From 0.
    pub(super) from: u64,
}

/// Returns the source of each row. They are numbered as their names first appear.
pub(super) fn number_sources<'a>(
    rows: impl Iterator<Item = Change<'a>>,
) -> Result<Vec<usize>, Error> {
    let (mut numbers, mut lines) = (BTreeMap::new(), BTreeMap::new());
    rows.map(|Change { line, name, from }| {
        let new = numbers.len();
        let source = *numbers.entry(name).or_insert(new);
        match lines.insert((source, from), line) {
            Some(first) => {
                let expected = format_args!(
                    "one weight for {} at a position, and line {first} has it",
                    quote(name)
                );
                Err(Error::unexpected(line, expected, &(from + 1).to_string()))
            }
            None => Ok(source),
        }
    })
    .collect()
}
