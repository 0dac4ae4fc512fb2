//! Gives codes to the rows that have none, and to the phrases of the vocabulary.

use ahash::AHashSet;

use super::encoder::{CodedRow, Encoder};
use super::header::Header;
use super::rows::{Rows, push_row};
use super::vocabulary::{Vocabulary, weight_of};
use crate::error::{Error, Warning, quote};
use crate::table::number::DecimalMark;
use crate::table::role::Role;
use crate::table::sheet::Sheet;
use crate::text::whole::TABLE;

/// A text that has no code yet.
struct Phrase<'a> {
    text: &'a str,
    /// As it is written. An empty one is the vocabulary's.
    weight: &'a str,
    /// Its row, unless it is from the vocabulary.
    row: Option<usize>,
}

/// Appends a row for each code that can be made. A row without a code stays only if none can.
pub(super) fn add_phrases(
    rows: &mut Rows,
    header: &Header,
    vocabulary: Option<&Vocabulary>,
    mark: DecimalMark,
) -> Result<(), Error> {
    let sheet = &rows.sheet;
    let phrases = phrases_without_codes(sheet, header, vocabulary);
    if phrases.is_empty() {
        return Ok(());
    }
    let encoder = encoder_of(rows, header, vocabulary, mark);

    let mut made = Sheet::default();
    let mut size = rows.size;
    let mut is_replaced = vec![false; sheet.len()];
    for phrase in phrases {
        let line = phrase.row.map_or(1, |row| sheet.line(row));
        for code in encoder.codes_of(phrase.text) {
            size += phrase.text.len() + code.len();
            TABLE.check(size, (sheet.len() + made.len()) as u64)?;
            push_row(&mut made, line, [phrase.text, &code, phrase.weight])?;
            if let Some(row) = phrase.row {
                is_replaced[row] = true;
            }
        }
    }

    let sheet = &mut rows.sheet;
    sheet.retain(|row| !is_replaced[row]);
    sheet.warnings.extend(warning_of_missing_codes(sheet));
    for row in 0..made.len() {
        let cells = [Role::Text, Role::Code, Role::Weight].map(|role| made.cell(role, row));
        push_row(sheet, made.line(row), cells)?;
    }
    Ok(())
}

/// Returns the rows without a code, and then the vocabulary's phrases that no row has, if the header
/// asks for a vocabulary.
fn phrases_without_codes<'a>(
    sheet: &'a Sheet,
    header: &Header,
    vocabulary: Option<&Vocabulary<'a>>,
) -> Vec<Phrase<'a>> {
    let mut phrases = Vec::new();
    for row in rows_without_codes(sheet) {
        phrases.push(Phrase {
            text: sheet.cell(Role::Text, row),
            weight: sheet.cell(Role::Weight, row),
            row: Some(row),
        });
    }
    if header.vocabulary.is_some()
        && let Some(vocabulary) = vocabulary
    {
        let written: AHashSet<&str> = sheet.cells(Role::Text).map(|cell| cell.text).collect();
        for text in vocabulary.phrases(header) {
            if !written.contains(text) {
                phrases.push(Phrase {
                    text,
                    weight: "",
                    row: None,
                });
            }
        }
    }
    phrases
}

fn rows_without_codes(sheet: &Sheet) -> impl Iterator<Item = usize> {
    (0..sheet.len()).filter(|&row| sheet.cell(Role::Code, row).is_empty())
}

fn encoder_of<'a>(
    rows: &'a Rows,
    header: &'a Header,
    vocabulary: Option<&Vocabulary>,
    mark: DecimalMark,
) -> Encoder<'a> {
    let coded_row = |row| {
        let [text, code, written] =
            [Role::Text, Role::Code, Role::Weight].map(|role| rows.sheet.cell(role, row));
        let weight = weight_of(text, written, vocabulary, mark);
        CodedRow { text, code, weight }
    };
    let all_rows = (0..rows.sheet.len()).map(coded_row);
    let stems = rows.stems.iter().map(|(text, stem)| (&**text, &**stem));
    let coded_rows = all_rows.filter(|row| !row.code.is_empty());
    Encoder::new(coded_rows, stems, header.rules.as_ref())
}

/// The row may be in an imported table, so its text is given beside its line.
fn warning_of_missing_codes(sheet: &Sheet) -> Option<Warning> {
    let first = rows_without_codes(sheet).next()?;
    let message = format!(
        "{} row(s), {} the first, have no code and none can be made, so only their text finds them",
        rows_without_codes(sheet).count(),
        quote(sheet.cell(Role::Text, first)),
    );
    Some(Warning::new(sheet.line(first), message))
}
