//! Reads a table of counts of any size, a row at a time.
//!
//! [`read`](super::read) works a table's form out from all its rows. That cannot be done here, so
//! only the form that programs write is taken: runs of one length, each with a tab and its count.

use std::io::Read;

use super::{CAPITAL_MARKERS, MARKERS, Run, measure};
use crate::error::Error;
use crate::table::column::Cell;
use crate::table::number::is_digits;
use crate::text::comment::Comment;
use crate::text::lines::{Lines, Whole};
use crate::text::stored_text::unescape;

const EXPECTED: &str = "words, a tab and a count in digits (`ngram import` reads other forms)";

/// A line that is not blank.
pub(crate) enum Item<'a> {
    Comment(Comment),
    Row { line: u64, run: Run<'a>, count: u64 },
}

/// Passes on each comment and row, up to the first that fails.
pub(crate) fn read(
    reader: impl Read,
    mut take: impl FnMut(Item) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut lines = Lines::new(reader);
    while let Some(block) = lines.next_block(Whole::Lines)? {
        for line in block.lines() {
            let text = line.text()?.trim_ascii();
            if let Some(comment) = Comment::parse(text, line.number) {
                take(Item::Comment(comment))?;
            } else if !text.is_empty() {
                take(parse_row(text, line.number)?)?;
            }
        }
    }
    Ok(())
}

fn parse_row(row: &str, line: u64) -> Result<Item<'_>, Error> {
    let refusal = || Error::unexpected(line, EXPECTED, row);
    let (words, count) = row.rsplit_once('\t').ok_or_else(refusal)?;
    let words = words.trim_ascii();
    let count = count.trim_ascii();
    // A further tab may set off a column of numbers, and a spreadsheet may have added the quotes.
    let is_quoted = words.starts_with('"') && words.ends_with('"');
    if !is_digits(count) || words.contains('\t') || is_quoted {
        return Err(refusal());
    }
    let count = count.parse().map_err(|_| refusal())?;
    measure(Cell { line, text: words }, MARKERS)?;

    let mut run = Run::new();
    for word in words.split_ascii_whitespace() {
        if CAPITAL_MARKERS.has(word) {
            let expected = "`<s>` and `</s>` for padding (`ngram import` reads other forms)";
            return Err(Error::unexpected(line, expected, word));
        }
        run.push((!MARKERS.has(word)).then(|| unescape(word)));
    }
    Ok(Item::Row { line, run, count })
}
