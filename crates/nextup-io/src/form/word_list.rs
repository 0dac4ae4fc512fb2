//! A list with one entry a line, and no weights.

use super::description::{Form, Format, TableKind};
use crate::error::Error;
use crate::table::cells::{Separator, filled_lines};
use crate::table::number::is_number;

/// A spreadsheet may have quoted the entries, or given them empty columns.
pub(super) fn form_of(text: &str) -> Result<Form, Error> {
    let entries = filled_lines(text).map(|(_, line)| line);
    let is_quoted = |line: &&str| line.len() > 1 && line.starts_with('"') && line.ends_with('"');
    let needs_quotes = |line: &str| line[1..line.len() - 1].contains([',', ';', '\t', '"']);
    let quoted = entries.clone().filter(is_quoted);
    let is_quoting = entries.clone().all(|line| is_quoted(&line))
        || quoted.clone().next().is_some() && quoted.clone().all(needs_quotes);

    for byte in *b",;\t" {
        if !is_quoting && !entries.clone().all(|line| line.as_bytes().contains(&byte)) {
            continue;
        }
        let separator = Separator::delimiter(byte, text);
        let column = separator.rows(text).next().map_or(0, |row| row.len() - 1);
        if separator
            .rows(text)
            .all(|row| row.filled().map(|(column, _)| column).eq([column]))
        {
            return Ok(Form::of_texts(Format::Lines, separator, column));
        }
    }
    refuse_stray_weights(text, TableKind::Dictionary)?;
    Ok(Form::of_texts(Format::Lines, Separator::NONE, 0))
}

/// Fails if some lines of a list are rows with a weight. `apple,5` is one, but `Paris, 1919` and
/// `Apollo 11,500` may be titles, unless half of the lines are like them.
pub(super) fn refuse_stray_weights(text: &str, kind: TableKind) -> Result<(), Error> {
    let mut lines = 0;
    let mut doubtful = 0;
    let mut first = None;
    let mut is_plain = false;
    for (line, whole) in filled_lines(text) {
        lines += 1;
        let Some(cut) = whole.rfind(['\t', ',', ';']) else {
            continue;
        };
        let before = &whole[..cut];
        let after = &whole[cut + 1..];
        if !is_number(after.trim_ascii()) || is_number(whole) {
            continue;
        }
        doubtful += 1;
        first = first.or(Some((line, whole)));
        is_plain |= whole[cut..].starts_with('\t')
            || !after.starts_with(' ') && !before.ends_with(|c: char| c.is_ascii_digit());
    }
    match first {
        Some((line, whole)) if is_plain || doubtful * 2 >= lines => {
            let expected = "a weight on every line or on none";
            Err(Error::unexpected(line, expected, whole).settled_by(kind.settings()))
        }
        _ => Ok(()),
    }
}
