//! The rows of Rime's `.dict.yaml`, with the tables that it imports and its vocabulary.

mod header;
mod rows;
mod vocabulary;

use super::options::Options;
use crate::error::Error;
use crate::table::column::Purpose;
use crate::table::number::DecimalMark;
use crate::table::role::Role;
use crate::table::sheet::Sheet;
pub(super) use header::Header;
use rows::{add_imports, add_rows};
use vocabulary::{absolute_weights, is_relative};

/// Returns the rows, each entry once, and their weights.
pub(super) fn read(text: String, options: &Options) -> Result<(Sheet, Vec<u64>), Error> {
    let mark = options.decimal_mark.unwrap_or(DecimalMark::Point);
    let header = Header::of(&text)?;
    let mut sheet = Sheet::default();
    let warnings = add_rows(&mut sheet, &text, &header, mark)?;
    sheet.warnings = warnings;
    let size = text.len();
    drop(text);
    add_imports(&mut sheet, &header, size, options, mark)?;

    let name_of = |row| [Role::Text, Role::Key].map(|role| sheet.cell(role, row));
    let firsts = sheet.first_alike(name_of)?;
    sheet.retain(|row| firsts[row] as usize == row);
    let weights = if header.keeps_order {
        (1..=sheet.len() as u64).rev().collect()
    } else {
        if sheet.cells(Role::Weight).any(|cell| is_relative(cell.text)) {
            let absolute = absolute_weights(&sheet, &header, options, mark)?;
            sheet.replace(Role::Weight, Some(absolute));
        }
        sheet.numbers(Role::Weight, Purpose::Weights, Some(mark))?
    };
    sheet.replace(Role::Weight, None);
    Ok((sheet, weights))
}
