//! Chooses among the ways to read a table.

use std::cmp::Reverse;

use super::columns::{counting_error, counts_up};
use super::description::{Form, Format, Request, TableKind};
use super::trial::{Candidate, Trial};
use super::{foreign, spaced, word_list};
use crate::error::{Error, Setting, Warning, quote};
use crate::table::cells::{Separator, filled_lines, line_of};
use crate::table::role::Role;

/// The likeliest come first.
const DELIMITERS: [(Format, u8); 3] =
    [(Format::Tab, b'\t'), (Format::Semicolon, b';'), (Format::Comma, b',')];

/// Returns the form of a table that is not Rime's. Every row fits it.
pub(crate) fn find(text: &str, request: &Request) -> Result<Form, Error> {
    if request.format.is_none() {
        foreign::refuse(text, request)?;
    }
    let mut form = match request.format {
        Some(format @ (Format::Lines | Format::Uniq | Format::Jieba | Format::Rime))
            if !request.chosen.is_empty() =>
        {
            let expected = "the format tab, comma, semicolon or space where columns are chosen";
            return Err(Error::unsuitable(expected, format));
        }
        Some(Format::Lines) => Form::of_texts(Format::Lines, Separator::NONE, 0),
        Some(Format::Uniq) => number_first(),
        _ if request.is_certain() => as_told(text, request)?,
        _ => detect(text, request)?,
    };
    if !form.has_header() && request.chosen.is_empty() {
        refuse_counting(&form, text, request)?;
        if request.kind == TableKind::Sources {
            let message = "found no header, so took each row for a name and a weight, this one too";
            form.warnings.push(Warning::new(first_line(text), message));
        }
    }
    Ok(form)
}

/// The user has named the format, or has chosen columns, which the best cut then has to have.
fn as_told(text: &str, request: &Request) -> Result<Form, Error> {
    let merit =
        |candidate: &&Candidate| Reverse((candidate.known_headings(), candidate.wide_rows()));
    let candidates = candidates(text, request);
    let best = candidates.iter().min_by_key(merit).expect("there is a candidate for any text");
    best.try_on(text, request).form
}

fn detect(text: &str, request: &Request) -> Result<Form, Error> {
    if spaced::is_uniq_output(text) {
        return Ok(number_first());
    }
    let mut candidates = candidates(text, request);
    candidates.sort_by_key(|candidate| Reverse(candidate.known_headings()));
    // What to fall back on if no cut gives every row a number. Under a known header, that is its
    // form or its fault.
    let mut headed: Option<Trial> = None;
    let mut closest: Option<Trial> = None;
    for candidate in &candidates {
        let is_spaced = matches!(candidate.format, Format::Space | Format::Jieba);
        if is_spaced && headed.is_none() && spaced::are_numbers_first(text) {
            continue;
        }
        let trial = candidate.try_on(text, request);
        match trial.form {
            _ if !trial.is_a_table => {}
            Ok(form) if form.columns.number().is_some() && !is_padded_by_tabs(&form, text) => {
                refuse_other_numbers(&form, text, request)?;
                return Ok(form);
            }
            _ if candidate.known_headings() > 0 => headed = headed.or(Some(trial)),
            _ if closest.as_ref().is_some_and(|closest| closest.fitting >= trial.fitting) => {}
            _ => closest = Some(trial),
        }
    }
    if let Some(trial) = headed {
        let form = trial.form?;
        if form.headings.iter().count() == 1 && form.rows(text).all(|row| row.len() == 1) {
            word_list::refuse_stray_weights(text, request.kind)?;
        }
        return Ok(form);
    }
    match closest {
        Some(trial) => trial.form,
        None => without_cells(text, request.kind),
    }
}

/// Returns the ways to cut the text that are worth trying. There is at least one.
fn candidates<'a>(text: &'a str, request: &Request) -> Vec<Candidate<'a>> {
    let mut cuts = Vec::new();
    let declared = request.delimiter.filter(|_| request.format.is_none());
    for (format, byte) in DELIMITERS {
        let is_likely = match (request.format, declared) {
            (Some(named), _) => named == format,
            (None, Some(declared)) => declared == byte,
            // A table of one column has no delimiter, and is read as if it had tabs.
            (None, None) => byte == b'\t' || text.as_bytes().contains(&byte),
        };
        if is_likely {
            cuts.push((format, Separator::delimiter(byte, text)));
        }
    }
    if let Some(other) = declared.filter(|_| cuts.is_empty()) {
        cuts.push((Format::Comma, Separator::delimiter(other, text)));
    }

    let wants_numbers = request.chosen.is_empty()
        || request.chosen[Role::Weight].is_some()
        || request.chosen[Role::Rank].is_some();
    // Cutting at the last white space takes stray tabs in its stride.
    let may_be_spaced = request.format.is_none()
        && declared.is_none_or(|declared| declared == b'\t')
        && wants_numbers
        && text.contains([' ', '\t']);
    if may_be_spaced || request.format == Some(Format::Space) {
        cuts.push((Format::Space, Separator::Rule(spaced::weight_last)));
    }
    if request.format == Some(Format::Jieba) {
        cuts.push((Format::Jieba, Separator::Rule(spaced::jieba)));
    } else if may_be_spaced && request.kind == TableKind::Dictionary && request.chosen.is_empty() {
        cuts.push((Format::Jieba, Separator::Rule(spaced::perhaps_jieba)));
    }
    cuts.into_iter().map(|(format, cut)| Candidate::new(format, cut, text, request)).collect()
}

/// No cut makes a table of the text.
fn without_cells(text: &str, kind: TableKind) -> Result<Form, Error> {
    let line = first_line(text);
    let refusal = |expected: &str| match line_of(text, line) {
        "" => Error::cut_off(line, expected),
        found => Error::unexpected(line, expected, found),
    };
    let are_numbers_first = spaced::are_numbers_first(text);
    match kind {
        TableKind::Counts => Err(refusal("a row of words, a tab and a count")),
        TableKind::Dictionary if are_numbers_first => {
            let found = "a number at the start of every line, which is a weight in the format uniq \
                         and part of the text in the format lines";
            Err(Error::described(line, "a clear form", found).settled_by(&[Setting::Format]))
        }
        TableKind::Dictionary => word_list::form_of(text),
        // Megatron lists its data sets so.
        TableKind::Sources if are_numbers_first => match spaced::first_line_of_pairs(text) {
            Some((line, found)) => Err(Error::unexpected(line, "one weight and one path", found)),
            None => Ok(number_first()),
        },
        TableKind::Sources => {
            Err(refusal("a header with the column `name`").settled_by(kind.settings()))
        }
    }
}

fn number_first() -> Form {
    let mut form = Form::of_texts(Format::Uniq, Separator::Rule(spaced::number_first), 0);
    form.columns[Role::Weight] = Some(1);
    form
}

fn first_line(text: &str) -> u64 {
    filled_lines(text).next().map_or(1, |(line, _)| line)
}

/// Returns whether every text ends in a comma or a semicolon, so that the tab after it is padding.
fn is_padded_by_tabs(form: &Form, text: &str) -> bool {
    let Some(column) = form.columns[Role::Text] else { return false };
    let all_end_in = |mark: char| form.rows(text).all(|row| row.cell(column).ends_with(mark));
    form.format == Format::Tab && (all_end_in(',') || all_end_in(';'))
}

/// `Apollo 11,500` has the weight 500 after a comma, and 11,500 after a space.
fn refuse_other_numbers(form: &Form, text: &str, request: &Request) -> Result<(), Error> {
    if form.format != Format::Comma || form.has_header() || request.delimiter.is_some() {
        return Ok(());
    }
    let Some(column) = form.columns.number() else { return Ok(()) };
    let mut first_difference = None;
    for (row, (line, whole)) in form.rows(text).zip(filled_lines(text)) {
        match spaced::weight_last(whole) {
            [_, ""] => return Ok(()),
            [_, number] if number == row.cell(column) => {}
            _ => first_difference = first_difference.or(Some((line, whole))),
        }
    }
    let Some((line, whole)) = first_difference else { return Ok(()) };
    let found = format!("{}, whose number may follow the comma or the space", quote(whole));
    Err(Error::described(line, "a clear form", found).settled_by(request.kind.settings()))
}

/// With no header to say otherwise, 1, 2, 3 may be the places in a chart.
fn refuse_counting(form: &Form, text: &str, request: &Request) -> Result<(), Error> {
    let Some(column) = form.columns.number() else { return Ok(()) };
    let is_open = match request.kind {
        TableKind::Dictionary if form.format == Format::Space => request.format.is_none(),
        TableKind::Dictionary => form.separator.is_delimiter(),
        // After their names, such numbers are the usual weights of a few sources.
        TableKind::Sources => Some(column) < form.columns[Role::Text],
        TableKind::Counts => false,
    };
    let cells = form.rows(text).map(|row| row.cell(column).parse().ok());
    if is_open && counts_up(cells) >= Some(3) {
        return Err(counting_error(first_line(text), request.kind));
    }
    Ok(())
}
