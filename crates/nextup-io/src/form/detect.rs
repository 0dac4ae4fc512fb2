//! Chooses among the ways to read a table.

use std::cmp::Reverse;

use super::columns::{counting_error, counts_up};
use super::description::{Form, Format, ROW_OF_COUNTS, Request, TableKind};
use super::header::year_of;
use super::trial::Candidate;
use super::{foreign, spaced, word_list};
use crate::error::{Error, Setting, Warning, quote};
use crate::table::cells::{Separator, filled_lines, line_of};
use crate::table::role::Role;

/// The likeliest come first.
const DELIMITERS: [(Format, u8); 3] = [
    (Format::Tab, b'\t'),
    (Format::Semicolon, b';'),
    (Format::Comma, b','),
];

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
            refuse_year_on_top(&form, text)?;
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
    let best = candidates
        .iter()
        .min_by_key(merit)
        .expect("a format or a choice of columns always gives one");
    best.try_on(text, request).form
}

fn detect(text: &str, request: &Request) -> Result<Form, Error> {
    if spaced::is_uniq_output(text) {
        return Ok(number_first());
    }
    let mut candidates = candidates(text, request);
    candidates.sort_by_key(|candidate| Reverse(candidate.known_headings()));
    let has_known_header = candidates
        .first()
        .is_some_and(|first| first.known_headings() > 0);
    let are_numbers_first = !has_known_header && spaced::are_numbers_first(text);
    if are_numbers_first {
        candidates.retain(|candidate| !matches!(candidate.format, Format::Space | Format::Jieba));
    }

    // The first cut that gives every row a number is the one.
    let mut others = Vec::new();
    for candidate in &candidates {
        let trial = candidate.try_on(text, request);
        if !trial.is_a_table {
            continue;
        }
        match trial.form {
            Ok(form) if form.columns.number().is_some() && !is_padded_by_tabs(&form, text) => {
                refuse_other_numbers(&form, text, request)?;
                refuse_units_as_tags(&form, text)?;
                return Ok(form);
            }
            _ => others.push(trial),
        }
    }
    // Otherwise a known header gives a table without weights, or says best what is wrong.
    if has_known_header {
        let form = others.swap_remove(0).form?;
        if form.rows(text).all(|row| row.len() == 1) {
            word_list::refuse_stray_weights(text, request.kind)?;
        }
        return Ok(form);
    }
    // Otherwise the cut that most rows fit does, if any makes a table.
    match others
        .into_iter()
        .min_by_key(|trial| Reverse(trial.fitting))
    {
        Some(closest) => closest.form,
        None => without_cells(text, request.kind, are_numbers_first),
    }
}

/// Returns the ways to cut the text that are worth trying.
fn candidates<'a>(text: &'a str, request: &Request) -> Vec<Candidate<'a>> {
    let mut cuts = Vec::new();
    let declared = if request.format.is_some() {
        None
    } else {
        request.delimiter
    };
    let may_have_one_column = request.kind == TableKind::Sources || !request.chosen.is_empty();
    for (format, byte) in DELIMITERS {
        let is_likely = match (request.format, declared) {
            (Some(named), _) => named == format,
            (None, Some(declared)) => declared == byte,
            // A table of one column has no delimiter, and is read as if it had tabs.
            (None, None) if byte == b'\t' && may_have_one_column => true,
            (None, None) => text.as_bytes().contains(&byte),
        };
        if is_likely {
            cuts.push((format, Separator::delimiter(byte, text)));
        }
    }
    if cuts.is_empty()
        && let Some(other) = declared
    {
        cuts.push((Format::Comma, Separator::delimiter(other, text)));
    }
    // SQLite and PostgreSQL print tables so.
    let has_bars = line_of(text, first_line(text)).contains('|');
    if has_bars && request.format.is_none() && declared.is_none() {
        cuts.push((Format::Comma, Separator::delimiter(b'|', text)));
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
    cuts.into_iter()
        .map(|(format, cut)| Candidate::new(format, cut, text, request))
        .collect()
}

/// No cut makes a table of the text.
fn without_cells(text: &str, kind: TableKind, are_numbers_first: bool) -> Result<Form, Error> {
    let line = first_line(text);
    let refusal = |expected: &str| match line_of(text, line) {
        "" => Error::cut_off(line, expected),
        found => Error::unexpected(line, expected, found),
    };
    match kind {
        TableKind::Counts => Err(refusal(ROW_OF_COUNTS)),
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
            Err(refusal("a header with the column `name`").settled_by(&[Setting::Name]))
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
    let Some(column) = form.columns[Role::Text] else {
        return false;
    };
    let all_end_in = |mark: char| form.rows(text).all(|row| row.cell(column).ends_with(mark));
    form.format == Format::Tab && (all_end_in(',') || all_end_in(';'))
}

/// `Apollo 11,500` has the weight 500 after a comma, and 11,500 after a space.
fn refuse_other_numbers(form: &Form, text: &str, request: &Request) -> Result<(), Error> {
    if form.format != Format::Comma || form.has_header() || request.delimiter.is_some() {
        return Ok(());
    }
    let Some(column) = form.columns.number() else {
        return Ok(());
    };
    let mut first_difference = None;
    for (row, (line, whole)) in form.rows(text).zip(filled_lines(text)) {
        match spaced::weight_last(whole) {
            [_, ""] => return Ok(()),
            [_, number] if number == row.cell(column) => {}
            _ => first_difference = first_difference.or(Some((line, whole))),
        }
    }
    let Some((line, whole)) = first_difference else {
        return Ok(());
    };
    let found = format!(
        "{}, whose number may follow the comma or the space",
        quote(whole)
    );
    Err(Error::described(line, "a clear form", found).settled_by(request.kind.settings()))
}

/// `Aspirin 100 mg` looks like a row of jieba's, whose dictionaries are Chinese.
fn refuse_units_as_tags(form: &Form, text: &str) -> Result<(), Error> {
    if form.format != Format::Jieba || text.contains(foreign::is_han) {
        return Ok(());
    }
    let line = first_line(text);
    let found = format!(
        "{}, which may end in jieba's weight and tag",
        quote(line_of(text, line))
    );
    Err(Error::described(line, "a clear form", found).settled_by(&[Setting::Format]))
}

/// `Country,2020` is more likely a header than a source, unless other weights are like it.
fn refuse_year_on_top(form: &Form, text: &str) -> Result<(), Error> {
    let Some(column) = form.columns.number() else {
        return Ok(());
    };
    let mut years = form.rows(text).map(|row| year_of(row.cell(column)));
    // A round 2000 is a usual weight.
    let is_recent = |year: u32| (1950..2040).contains(&year) && year != 2000;
    let has_year_on_top = years.next().flatten().is_some_and(is_recent);
    if !has_year_on_top || !form.separator.is_delimiter() || years.any(|year| year.is_some()) {
        return Ok(());
    }
    let line = first_line(text);
    let found = format!(
        "{}, whose year may be a heading or a weight",
        quote(line_of(text, line))
    );
    let error = Error::described(line, "a header with the column `name`", found);
    Err(error.settled_by(TableKind::Sources.settings()))
}

/// With no header to say otherwise, 1, 2, 3 may be the places in a chart.
fn refuse_counting(form: &Form, text: &str, request: &Request) -> Result<(), Error> {
    let Some(column) = form.columns.number() else {
        return Ok(());
    };
    let is_open = match request.kind {
        TableKind::Dictionary if form.format == Format::Space => request.format.is_none(),
        TableKind::Dictionary => form.separator.is_delimiter(),
        // After their names, such numbers are the usual weights of a few sources.
        TableKind::Sources => form.columns[Role::Text].is_some_and(|names| column < names),
        TableKind::Counts => false,
    };
    let cells = form.rows(text).map(|row| row.cell(column).parse().ok());
    if is_open && counts_up(cells).is_some_and(|rows| rows >= 3) {
        return Err(counting_error(first_line(text), request.kind));
    }
    Ok(())
}
