//! The rows of Rime's `.dict.yaml`, read as librime reads them.

use std::collections::BTreeMap;

use super::sheet::Sheet;
use crate::dialect::Role;
use crate::dialect::rime::Header;
use crate::error::{Error, Warning};
use crate::text::number::{Decimal, DecimalMark};
use crate::text::texts::Texts;

/// The rows that are no comments, with their lines.
fn rows(text: &str, skipped: usize) -> impl Iterator<Item = (u64, &str)> {
    let mut has_comments = true;
    (1..).zip(text.lines().map(str::trim_ascii_end)).skip(skipped).filter(move |(_, row)| {
        let is_comment = has_comments && row.trim_ascii_start().starts_with('#');
        has_comments &= row.trim_ascii() != "# no comment";
        !is_comment && !row.is_empty()
    })
}

/// The weights are left as they are written. In the file's order, a row's line is its rank.
pub(super) fn read(text: &str, header: &Header) -> Result<Sheet, Error> {
    let columns = ["text", "code", "weight"]
        .map(|name| header.columns.iter().position(|&other| other == name));
    if columns[0].is_none() {
        return Err(Error::unexpected(
            1,
            "`text` among the header's columns",
            &header.columns.join(", "),
        ));
    }
    let (mut sheet, mut without_text, mut without_code) =
        (Sheet::default(), Tally::default(), Tally::default());
    for (line, row) in rows(text, header.lines) {
        let row = row.strip_prefix(header.indent).unwrap_or(row);
        let [text, code, weight] =
            columns.map(|column| column.and_then(|at| row.split('\t').nth(at)).unwrap_or(""));
        // A text of nothing but spaces is one that people type.
        let text = if text.trim_ascii().is_empty() { text } else { text.trim_ascii() };
        if text.is_empty() {
            without_text.add(line);
            continue;
        }
        let (key, rank) = (code.replace(' ', ""), header.keeps_order.then(|| line.to_string()));
        if key.is_empty() {
            without_code.add(line);
        }
        let weight = rank.as_deref().unwrap_or(weight.trim_ascii());
        sheet.push(line, [(Role::Text, text), (Role::Key, &key), (Role::Weight, weight)]);
    }
    let imports = header
        .has_imports
        .then(|| Warning::new(1, "the tables that its header imports are not read"));
    sheet.warnings.extend(imports);
    sheet.warnings.extend(without_text.warning("have no text, and are left out"));
    sheet.warnings.extend(without_code.warning("have no code, so only their text finds them"));
    Ok(sheet)
}

#[derive(Default)]
struct Tally {
    first_line: Option<u64>,
    rows: u64,
}

impl Tally {
    fn add(&mut self, line: u64) {
        (self.first_line, self.rows) = (self.first_line.or(Some(line)), self.rows + 1);
    }

    fn warning(&self, what: &str) -> Option<Warning> {
        self.first_line
            .map(|line| Warning::new(line, format!("{} row(s), this the first, {what}", self.rows)))
    }
}

/// Whether a weight is left to the vocabulary, in whole or in part.
pub(super) fn is_relative(weight: &str) -> bool {
    weight.is_empty() || weight.ends_with('%')
}

/// The weight of each word in a file such as `essay.txt`.
pub(super) fn read_vocabulary(text: &str) -> Result<BTreeMap<&str, f64>, Error> {
    let entry = |(line, row)| {
        let mut cells = str::split(row, '\t').map(str::trim_ascii);
        let (word, weight) = (cells.next().unwrap_or_default(), cells.next().unwrap_or("0"));
        let weight = Decimal::parse(weight, DecimalMark::Point);
        let weight =
            weight.ok_or_else(|| Error::unexpected(line, "a word, a tab and a weight", row))?;
        Ok((word, weight.approximately()))
    };
    rows(text, 0).map(entry).collect()
}

/// The weights, with the relative ones worked out, and rounded but not to 0.
/// `whole` is what 100% and an empty cell come to.
pub(super) fn absolute_weights(
    sheet: &Sheet,
    written: &Texts,
    whole: impl Fn(&str) -> [f64; 2],
) -> Texts {
    let mut weights = Texts::default();
    for (row, cell) in (0..sheet.len()).map(|row| written.get(row)).enumerate() {
        let whole = || whole(sheet.cell(Role::Text, row));
        let share = Decimal::parse(cell, DecimalMark::Point).filter(|_| cell.ends_with('%'));
        let relative = share
            .map(|share| share.approximately() * whole()[0])
            .or_else(|| cell.is_empty().then(|| whole()[1]));
        weights.push(
            relative
                .map(|weight| weight.round().max(weight.ceil().min(1.0)).to_string())
                .as_deref()
                .unwrap_or(cell),
        );
    }
    weights
}
