//! A file such as `essay.txt`, which has the weights that a dictionary leaves out.

use std::path::PathBuf;

use ahash::AHashMap;

use super::header::Header;
use super::rows::{read_named, visit_rows, without_comment};
use crate::dictionary::options::Options;
use crate::error::{Error, Setting, quote};
use crate::table::number::{Decimal, DecimalMark};
use crate::table::role::Role;
use crate::table::sheet::Sheet;
use crate::text::texts::Texts;

/// What 100% comes to where there is no vocabulary, so that 99.93% is the weight 9993.
const WHOLE_WITHOUT_VOCABULARY: f64 = 10_000.0;

/// Returns whether a weight is left to the vocabulary, in whole or in part.
pub(super) fn is_relative(weight: &str) -> bool {
    weight.is_empty() || weight.ends_with('%')
}

/// Returns the weights, with the relative ones worked out, and rounded but not to 0.
pub(super) fn absolute_weights(
    sheet: &Sheet,
    header: &Header,
    options: &Options,
    mark: DecimalMark,
) -> Result<Texts, Error> {
    let path = vocabulary_path(header, options)?;
    let text;
    let mut vocabulary = None;
    if let Some(path) = &path {
        text = read_named(path)?;
        vocabulary = Some(parse_vocabulary(&text).map_err(|error| Error::in_file(path, error))?);
    }
    let mut weights = Texts::default();
    for row in 0..sheet.len() {
        let written = sheet.cell(Role::Weight, row);
        if !is_relative(written) {
            weights.push(written);
            continue;
        }
        let whole = match &vocabulary {
            Some(vocabulary) => vocabulary
                .get(sheet.cell(Role::Text, row))
                .copied()
                .unwrap_or(0.0),
            None if written.is_empty() => 0.0,
            None => WHOLE_WITHOUT_VOCABULARY,
        };
        let weight = whole * Decimal::parse(written, mark).map_or(1.0, Decimal::approximately);
        let least = if weight > 0.0 { 1.0 } else { 0.0 };
        weights.push(&weight.round().max(least).to_string());
    }
    Ok(weights)
}

fn vocabulary_path(header: &Header, options: &Options) -> Result<Option<PathBuf>, Error> {
    if options.vocabulary.is_some() {
        return Ok(options.vocabulary.clone());
    }
    let Some(named) = &header.vocabulary else {
        return Ok(None);
    };
    // The header may name no other folder.
    let file_name = format!(
        "{}.txt",
        named.rsplit(['/', '\\', ':']).next().unwrap_or(named)
    );
    match options
        .folder
        .as_ref()
        .map(|folder| folder.join(&file_name))
    {
        Some(path) if path.is_file() => Ok(Some(path)),
        _ => {
            let expected = format!("the vocabulary {} beside it", quote(&file_name));
            Err(Error::unsuitable(expected, "no such file").settled_by(&[Setting::Vocabulary]))
        }
    }
}

/// Returns the weight of each word in a file such as `essay.txt`.
fn parse_vocabulary(text: &str) -> Result<AHashMap<&str, f64>, Error> {
    let mut weights = AHashMap::new();
    visit_rows(text, 0, |line, row| {
        let mut cells = row.split('\t').map(str::trim_ascii);
        let word = cells.next().unwrap_or_default();
        let weight = without_comment(cells.next().unwrap_or("0"));
        let Some(weight) = Decimal::parse(weight, DecimalMark::Point) else {
            return Err(Error::unexpected(line, "a word, a tab and a weight", row));
        };
        weights.insert(word, weight.approximately());
        Ok(())
    })?;
    Ok(weights)
}
