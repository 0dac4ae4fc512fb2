//! The dialect of a dictionary or of a count table.

use super::chosen::Chosen;
use super::delimiter::{DELIMITERS, candidates, delimited};
use super::description::{Dialect, Format};
use super::{foreign, rime, weighted};
use crate::error::{Error, Setting, Warning};
use crate::text::cells::Separator;
use crate::text::number::is_number;

/// `declared` is Excel's delimiter. Of Rime's dialect only the format counts: its header says the rest.
pub(crate) fn of_dictionary(
    text: &str,
    declared: Option<u8>,
    format: Option<Format>,
    chosen: &Chosen,
) -> Result<Dialect, Error> {
    if !chosen.is_empty() {
        let named = format.map(|format| {
            format.delimiter().ok_or_else(|| Error::UnknownName {
                expected: "the format tab, comma or semicolon where columns are chosen",
                found: format.to_string(),
            })
        });
        return chosen.find(text, candidates(&named.transpose()?.or(declared)));
    }
    match format.or_else(|| rime::is_rime(text).then_some(Format::Rime)) {
        Some(format @ (Format::Lines | Format::Rime)) => {
            Ok(Dialect::new(format, Separator::NONE, 0))
        }
        Some(Format::Uniq) => Ok(weighted::uniq()),
        Some(format) => weighted::named(text, format),
        None => {
            foreign::refuse(text)?;
            Ok(weighted::detect(text, declared)?.unwrap_or_else(|| word_list(text)))
        }
    }
}

/// Returns `None` if `text` is no list with numbers.
pub(crate) fn of_counts(text: &str, declared: Option<u8>) -> Result<Option<Dialect>, Error> {
    // Words may end in commas, so a tab settles the form.
    let last = text.trim_ascii_end().lines().next_back().unwrap_or_default();
    let declared = declared.or(last.trim_ascii().contains('\t').then_some(b'\t'));
    weighted::detect(text, declared).map_err(|error| match error {
        Error::AmbiguousFormat { line, expected, found } => {
            Error::Unexpected { line, expected, found }
        }
        other => other,
    })
}

/// One entry a line, which a spreadsheet may have quoted or given empty columns.
fn word_list(text: &str) -> Dialect {
    let numbered =
        || (1..).zip(text.lines().map(str::trim_ascii)).filter(|(_, line)| !line.is_empty());
    let entries = || numbered().map(|(_, line)| line);
    let is_quoted = |line: &&str| line.len() > 1 && line.starts_with('"') && line.ends_with('"');
    let needs_quotes = |line: &str| line[1..line.len() - 1].contains([',', ';', '\t', '"']);
    let is_quoting = entries().all(|line| is_quoted(&line))
        || entries().any(|line| is_quoted(&line)) && entries().filter(is_quoted).all(needs_quotes);

    for delimiter in DELIMITERS.into_iter().rev() {
        if is_quoting || entries().all(|line| line.as_bytes().contains(&delimiter)) {
            let separator = delimited(text, delimiter);
            let column = separator.rows(text).next().map_or(0, |row| row.len() - 1);
            if separator.rows(text).all(|row| row.filled().map(|(column, _)| column).eq([column])) {
                return Dialect::new(Format::Lines, separator, column);
            }
        }
    }
    let are_counted =
        entries().all(|line| line.split_once(' ').is_some_and(|(first, _)| is_number(first)));
    let has_weight = |line: &str| {
        !is_number(line)
            && line.rsplit_once(['\t', ',', ';']).is_some_and(|(_, last)| is_number(last))
    };
    let warning = numbered().find(|(_, line)| are_counted || has_weight(line)).map(|(line, _)| {
        let message =
            "read this line whole, number and all, because most lines do not end in a weight";
        Warning::new(line, message).settled_by(Setting::Format)
    });
    Dialect { warnings: Vec::from_iter(warning), ..Dialect::new(Format::Lines, Separator::NONE, 0) }
}
