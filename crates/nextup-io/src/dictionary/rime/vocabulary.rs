//! A file such as `essay.txt`, which has phrases, and the weights that a dictionary leaves out.

use std::path::PathBuf;

use ahash::AHashMap;

use super::header::Header;
use super::rows::{visit_rows, without_comment};
use crate::dictionary::options::Options;
use crate::error::{Error, Setting, quote};
use crate::table::number::{Decimal, DecimalMark};

/// What 100% comes to where there is no vocabulary, so that 99.93% is the weight 9993.
const WHOLE_WITHOUT_VOCABULARY: f64 = 10_000.0;

/// Returns whether a weight is left to the vocabulary, in whole or in part.
pub(super) fn is_relative(weight: &str) -> bool {
    weight.is_empty() || weight.ends_with('%')
}

/// The weight of each phrase.
pub(super) struct Vocabulary<'a>(AHashMap<&'a str, f64>);

impl<'a> Vocabulary<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, Error> {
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
        Ok(Self(weights))
    }

    /// Returns the phrases that are within the header's limits, in ascending order.
    pub(super) fn phrases(&self, header: &Header) -> Vec<&'a str> {
        let mut phrases = Vec::new();
        for (&phrase, &weight) in &self.0 {
            if weight >= header.lightest_phrase && phrase.chars().count() <= header.longest_phrase {
                phrases.push(phrase);
            }
        }
        phrases.sort_unstable();
        phrases
    }
}

/// Returns what the weight that is written for a text comes to.
pub(super) fn weight_of(
    text: &str,
    written: &str,
    vocabulary: Option<&Vocabulary>,
    mark: DecimalMark,
) -> f64 {
    let number = Decimal::parse(written, mark).map(Decimal::approximately);
    if !is_relative(written) {
        return number.unwrap_or(0.0);
    }
    let whole = match vocabulary {
        Some(vocabulary) => vocabulary.0.get(text).copied().unwrap_or(0.0),
        None if written.is_empty() => 0.0,
        None => WHOLE_WITHOUT_VOCABULARY,
    };
    whole * number.unwrap_or(1.0)
}

pub(super) fn vocabulary_path(
    header: &Header,
    options: &Options,
) -> Result<Option<PathBuf>, Error> {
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
