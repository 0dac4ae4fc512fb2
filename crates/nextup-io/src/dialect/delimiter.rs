//! Which delimiters a table can have, and whether its quotes are quoting.

use crate::text::cells::{Separator, quoted};

pub(super) const DELIMITERS: [u8; 3] = *b"\t;,";

/// The delimiter that is known, or else all.
pub(super) fn candidates(known: &Option<u8>) -> &[u8] {
    if known.is_some() { known.as_slice() } else { &DELIMITERS }
}

/// Between tabs, quotes are text if most of the cells that have one are no quoted fields.
pub(super) fn delimited(text: &str, byte: u8) -> Separator {
    let with_quotes = text.split(['\t', '\n']).filter(|cell| cell.contains('"'));
    let vote = |cell| if quoted(cell, byte).is_some() { -1 } else { 1 };
    // A field of several lines shows as two stray quotes.
    let is_text = byte == b'\t' && text.contains('"') && with_quotes.map(vote).sum::<i64>() > 2;
    Separator::Delimiter { byte, has_quotes: !is_text }
}
