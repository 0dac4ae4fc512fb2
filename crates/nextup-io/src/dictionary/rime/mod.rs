//! Rime's `.dict.yaml`, with the tables that it imports, its vocabulary, and the codes that it
//! leaves to be made.

mod encoder;
mod header;
mod phrases;
mod rows;
mod rules;
mod settings;
mod vocabulary;

use super::options::Options;
use crate::error::Error;
use crate::table::column::Purpose;
use crate::table::number::DecimalMark;
use crate::table::role::Role;
use crate::table::sheet::Sheet;
use crate::text::texts::Texts;
pub(super) use header::Header;
use phrases::add_phrases;
use rows::{Rows, add_imports, add_rows, read_named};
use vocabulary::{Vocabulary, is_relative, vocabulary_path, weight_of};

/// Returns the rows, each entry once, and their weights.
pub(super) fn read(text: String, options: &Options) -> Result<(Sheet, Vec<u64>), Error> {
    let mark = options.decimal_mark.unwrap_or(DecimalMark::Point);
    let header = Header::of(&text)?;
    let mut rows = Rows::default();
    let warning = add_rows(&mut rows, &text, &header, mark)?;
    rows.sheet.warnings.extend(warning);
    drop(text);
    add_imports(&mut rows, &header, options, mark)?;
    keep_first_of_repeats(&mut rows.sheet)?;

    let vocabulary_text;
    let mut vocabulary = None;
    if let Some(path) = vocabulary_path(&header, options)? {
        vocabulary_text = read_named(&path)?;
        let parsed = Vocabulary::parse(&vocabulary_text);
        vocabulary = Some(parsed.map_err(|error| Error::in_file(&path, error))?);
    }
    add_phrases(&mut rows, &header, vocabulary.as_ref(), mark)?;
    let mut sheet = rows.sheet;
    keep_first_of_repeats(&mut sheet)?;

    let weights = if header.keeps_order {
        (1..=sheet.len() as u64).rev().collect()
    } else {
        let absolute = absolute_weights(&sheet, vocabulary.as_ref(), mark);
        sheet.replace(Role::Weight, Some(absolute));
        sheet.numbers(Role::Weight, Purpose::Weights, Some(mark))?
    };
    sheet.replace(Role::Weight, None);
    Ok((sheet, weights))
}

fn keep_first_of_repeats(sheet: &mut Sheet) -> Result<(), Error> {
    let name_of = |row| [Role::Text, Role::Key].map(|role| sheet.cell(role, row));
    let firsts = sheet.first_alike(name_of)?;
    sheet.retain(|row| firsts[row] as usize == row);
    Ok(())
}

/// Returns the weights, with the relative ones worked out, and rounded but not to 0.
fn absolute_weights(sheet: &Sheet, vocabulary: Option<&Vocabulary>, mark: DecimalMark) -> Texts {
    let mut weights = Texts::default();
    for row in 0..sheet.len() {
        let written = sheet.cell(Role::Weight, row);
        if !is_relative(written) {
            weights.push(written);
            continue;
        }
        let weight = weight_of(sheet.cell(Role::Text, row), written, vocabulary, mark);
        let least = if weight > 0.0 { 1.0 } else { 0.0 };
        weights.push(&weight.round().max(least).to_string());
    }
    weights
}
