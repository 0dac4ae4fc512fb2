//! Turns the rows of a table into entries.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::entries::Dictionary;
use super::options::Options;
use super::rime::{self, Header};
use crate::error::{Error, Setting, quote};
use crate::form::{self, Format, Request, TableKind, total};
use crate::table::column::Purpose;
use crate::table::number::DecimalMark;
use crate::table::role::{ByRole, Role};
use crate::table::sheet::Sheet;
use crate::text::decode::decode;
use crate::text::whole::{TABLE, read_text};

pub(crate) const USUAL_SEPARATOR: &str = "|";

/// Reads the dictionary at `path`, and what it names beside it. See [`read`].
///
/// # Errors
///
/// As [`read`], or if the file cannot be opened.
pub fn read_file(path: impl AsRef<Path>, options: &Options) -> Result<Dictionary, Error> {
    read(File::open(&path)?, &options.beside(path.as_ref()))
}

/// Reads a dictionary, which may be packed, and works out its format from all of it.
///
/// # Errors
///
/// If its form or its columns are not clear, a weight is negative, too large or ambiguous, a file
/// that it names is missing, or the input is of another kind, too large, or not valid text.
pub fn read(reader: impl Read, options: &Options) -> Result<Dictionary, Error> {
    if options.separator.as_deref() == Some("") {
        return Err(Error::unsuitable("a separator", "an empty one"));
    }
    let mut text = read_text(decode(reader, options.encoding)?, TABLE)?;
    let delimiter = form::unwrap(&mut text, options.format == Some(Format::Lines));
    let is_rime = match options.format {
        Some(format) => format == Format::Rime,
        None => Header::is_there(&text),
    };
    if is_rime && options.chosen.is_empty() {
        let (sheet, weights) = rime::read(text, options)?;
        return Ok(Dictionary {
            sheet,
            weights,
            format: Format::Rime,
            separator: USUAL_SEPARATOR.into(),
            is_text_searched: false,
            headings: ByRole::default(),
        });
    }
    if options.vocabulary.is_some() {
        return Err(Error::unsuitable(
            "a Rime dictionary with a vocabulary",
            "another kind",
        ));
    }

    let chosen = &options.chosen;
    let format = if is_rime {
        Some(Format::Rime)
    } else {
        options.format
    };
    let form = form::find(
        &text,
        &Request {
            kind: TableKind::Dictionary,
            format,
            delimiter,
            chosen,
        },
    )?;
    let mut sheet = form.read(text)?;
    sheet.shrink_to_fit();
    if form.format == Format::Space && !form.has_header() && format.is_none() && chosen.is_empty() {
        refuse_numbered_names(&sheet)?;
    }
    if form.format == Format::Jieba {
        keep_last_of_repeats(&mut sheet)?;
    }
    if options.separator.is_none() {
        refuse_other_separators(&sheet, Role::Aliases)?;
        refuse_other_separators(&sheet, Role::Tags)?;
    }
    total::leave_out(&mut sheet, TableKind::Dictionary, options.decimal_mark)?;
    let weights = take_weights(&mut sheet, options.decimal_mark)?;
    // A code is one more way to find a name, unless the user has chosen it as the only one.
    let is_code = |heading: &String| heading.to_lowercase().starts_with("code");
    let has_codes = form.headings[Role::Key].as_ref().is_some_and(is_code);
    Ok(Dictionary {
        sheet,
        weights,
        format: form.format,
        separator: options
            .separator
            .as_deref()
            .unwrap_or(USUAL_SEPARATOR)
            .into(),
        is_text_searched: has_codes && chosen[Role::Key].is_none(),
        headings: form.headings,
    })
}

fn take_weights(sheet: &mut Sheet, mark: Option<DecimalMark>) -> Result<Vec<u64>, Error> {
    let weights = if sheet.has(Role::Weight) {
        sheet.numbers(Role::Weight, Purpose::Weights, mark)?
    } else if sheet.has(Role::Rank) {
        weights_of_ranks(sheet, mark)?
    } else {
        Vec::new()
    };
    sheet.replace(Role::Weight, None);
    sheet.replace(Role::Rank, None);
    Ok(weights)
}

/// The last rank gets the weight 1, and a row without one 0.
fn weights_of_ranks(sheet: &mut Sheet, mark: Option<DecimalMark>) -> Result<Vec<u64>, Error> {
    let ranks = sheet.numbers(Role::Rank, Purpose::Weights, mark)?;
    let last = ranks.iter().copied().max().unwrap_or(0);
    let name_of = |row| [Role::Text, Role::Key, Role::Id].map(|role| sheet.cell(role, row));
    let firsts = sheet.first_alike(name_of)?;
    // The weights of an entry's rows add up, so its first row gets all of its best rank.
    let mut weights = vec![0; ranks.len()];
    for (row, rank) in ranks.into_iter().enumerate() {
        if !sheet.cell(Role::Rank, row).is_empty() {
            let weight = &mut weights[firsts[row] as usize];
            *weight = (last - rank).saturating_add(1).max(*weight);
        }
    }
    Ok(weights)
}

/// `Windows 7` and `Windows 10` are two names, and not one name with two weights.
fn refuse_numbered_names(sheet: &Sheet) -> Result<(), Error> {
    let firsts = sheet.first_alike(|row| sheet.cell(Role::Text, row))?;
    let mut is_repeated = vec![false; sheet.len()];
    for (row, &first) in firsts.iter().enumerate() {
        if first as usize != row {
            is_repeated[row] = true;
            is_repeated[first as usize] = true;
        }
    }
    let mut repeated = (0..sheet.len()).filter(|&row| is_repeated[row]);
    let Some(first) = repeated.next() else {
        return Ok(());
    };
    if (1 + repeated.count()) * 2 <= sheet.len() {
        return Ok(());
    }
    let text = quote(sheet.cell(Role::Text, first));
    let found = format!(
        "that most texts, such as {text}, repeat without their last number, which is a weight in \
         the format space and part of the text in the format lines"
    );
    Err(Error::described(sheet.line(first), "a clear form", found).settled_by(&[Setting::Format]))
}

/// jieba lets a later row of a word replace an earlier one.
fn keep_last_of_repeats(sheet: &mut Sheet) -> Result<(), Error> {
    let firsts = sheet.first_alike(|row| sheet.cell(Role::Text, row))?;
    let mut last_by_first = vec![0; sheet.len()];
    for (row, &first) in firsts.iter().enumerate() {
        last_by_first[first as usize] = row;
    }
    sheet.retain(|row| last_by_first[firsts[row] as usize] == row);
    Ok(())
}

/// `München,Monaco` is two aliases, and `Washington, D.C.` is one.
fn refuse_other_separators(sheet: &Sheet, role: Role) -> Result<(), Error> {
    if !sheet.has(role)
        || sheet
            .cells(role)
            .any(|cell| cell.text.contains(USUAL_SEPARATOR))
    {
        return Ok(());
    }
    let filled = sheet.cells(role).filter(|cell| !cell.text.is_empty());
    let mut lists = filled.clone().filter(|cell| cell.text.contains([',', ';']));
    let Some(first) = lists.next() else {
        return Ok(());
    };
    if (1 + lists.count()) * 2 <= filled.count() {
        return Ok(());
    }
    let expected = if role == Role::Tags {
        "`|` between tags"
    } else {
        "`|` between aliases"
    };
    Err(Error::unexpected(first.line, expected, first.text).settled_by(&[Setting::Separator]))
}
