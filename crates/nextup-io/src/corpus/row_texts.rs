//! Takes the text out of each row of a corpus, and keeps count of the bad rows.

use std::borrow::Cow;
use std::collections::TryReserveError;
use std::io::Read;
use std::ops::Range;

use super::json::{Object, check_room_to_parse};
use super::layout::{Layout, Options};
use crate::error::{Error, Setting, Warning};
use crate::text::lines::{Line, Lines, Whole, out_of_memory};

/// What the rows are read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReadFor {
    /// Only their words matter, so a long line of plain text may come in pieces.
    Words,
    /// Each gets an answer.
    Answers,
    /// As for words, but the blank lines between rows come too, so that no byte is left out.
    #[cfg_attr(not(feature = "phrases"), allow(dead_code))]
    Documents,
}

/// How a row has its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    AsItIs,
    JsonString,
    /// A JSON array of token ids. The text has a space for each bracket and comma.
    Ids,
}

/// What a row holds.
#[cfg_attr(not(feature = "phrases"), allow(dead_code))]
pub(crate) struct Field<'a> {
    pub(crate) text: Cow<'a, str>,
    pub(crate) form: Form,
    /// Where the row's content has it.
    pub(crate) place: Range<usize>,
    pub(crate) id: Option<String>,
}

impl<'a> Field<'a> {
    /// The text is a part of the row.
    #[inline]
    fn as_it_is(row: &str, text: &'a str) -> Self {
        Self {
            text: text.into(),
            form: Form::AsItIs,
            place: place_in(row, text),
            id: None,
        }
    }
}

/// Returns where a text has a slice of it.
#[inline]
pub(crate) fn place_in(text: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr() - text.as_ptr().addr();
    start..start + slice.len()
}

/// Why the rows were not taken any further.
pub(crate) enum Stop {
    NoMemory,
    Fault(Error),
}

impl From<TryReserveError> for Stop {
    fn from(_: TryReserveError) -> Self {
        Self::NoMemory
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

/// A row, or a piece of a long line of plain text.
pub(crate) struct Text<'a> {
    pub(crate) line: &'a Line<'a>,
    /// It is `None` for a bad row that is passed over, and for a blank line between rows.
    pub(crate) field: Option<&'a Field<'a>>,
    pub(crate) is_plain: bool,
    /// Whether its line goes on in the next piece.
    pub(crate) is_cut: bool,
}

#[derive(Debug)]
pub(crate) struct TextReader<R> {
    lines: Lines<R>,
    pub(crate) options: Options,
    read_for: ReadFor,
    /// It is `None` until a line that is not blank has come.
    layout: Option<Layout>,
    bad_rows: BadRows,
}

impl<R: Read> TextReader<R> {
    pub(crate) fn new(reader: R, options: Options, read_for: ReadFor) -> Self {
        let lines = Lines::new(reader);
        Self {
            lines,
            options,
            read_for,
            layout: None,
            bad_rows: BadRows::default(),
        }
    }

    /// Passes on the rows that have arrived, up to the first that fails. Returns `false` at the end.
    #[inline]
    pub(crate) fn read_block<E: Into<Stop>>(
        &mut self,
        mut take: impl FnMut(Text) -> Result<(), E>,
    ) -> Result<bool, Error> {
        if self.layout.is_none() {
            self.decide_layout()?;
        }
        let layout = self
            .layout
            .clone()
            .unwrap_or_else(|| self.options.undecided_layout());
        let is_plain = layout == Layout::Plain;
        // A bad line can only be passed over whole.
        let may_cut = is_plain && self.read_for != ReadFor::Answers && !self.options.skips_bad;
        let whole = if may_cut { Whole::Words } else { Whole::Lines };
        let Some(block) = self.lines.next_block(whole)? else {
            return Ok(false);
        };
        for line in block.lines() {
            let is_no_row = !is_plain && is_blank(&line);
            if is_no_row && self.read_for != ReadFor::Documents {
                continue;
            }
            // A row for which there is no memory is not a bad one, and is never passed over.
            if matches!(layout, Layout::Json { .. }) {
                check_room_to_parse(line.content, line.number)?;
            }
            let field = match field_of(&line, &layout, &self.options) {
                _ if is_no_row => None,
                Ok(field) => {
                    self.bad_rows.has_met_field = true;
                    Some(field)
                }
                Err(error) if self.options.skips_bad => {
                    self.bad_rows.add(error);
                    None
                }
                Err(error) => return Err(error),
            };
            let taken = take(Text {
                line: &line,
                field: field.as_ref(),
                is_plain,
                is_cut: block.is_cut,
            });
            taken.map_err(|stop| match stop.into() {
                Stop::NoMemory => {
                    out_of_memory(line.number, "the line's words", line.content.len())
                }
                Stop::Fault(error) => error,
            })?;
        }
        Ok(true)
    }

    fn decide_layout(&mut self) -> Result<(), Error> {
        let has_answered = self.read_for == ReadFor::Answers && self.lines.next_line() > 1;
        let block = self.lines.peek()?;
        let mut filled = block.lines().filter(|line| !is_blank(line));
        let Some(first) = filled.next() else {
            return Ok(());
        };
        let layout = self.options.layout(&first, filled.next().as_ref())?;
        // A blank line that arrives alone is answered at once, as a row of plain text.
        let took_for_plain = self.options.undecided_layout() == Layout::Plain;
        if has_answered && took_for_plain && layout != Layout::Plain {
            let expected = "plain text, since blank lines have been answered as such";
            let error = Error::described(first.number, expected, "JSON Lines");
            return Err(error.settled_by(&[Setting::Field]));
        }
        if layout == Layout::Plain && self.options.id_field.is_some() {
            let expected = "JSON Lines or a table, whose rows have the field of the ids";
            return Err(Error::described(first.number, expected, "plain text"));
        }
        self.layout = Some(layout);
        Ok(())
    }

    /// Tells of the rows that were passed over.
    pub(crate) fn finish(self) -> Result<Option<Warning>, Error> {
        let Some(first) = self.bad_rows.first else {
            return Ok(None);
        };
        // Where no row has the field, it is its name that is bad. One row shows that only of a guess.
        let is_guess = matches!(
            self.layout,
            Some(Layout::Json {
                is_named: false,
                ..
            })
        );
        if !self.bad_rows.has_met_field && (is_guess || self.bad_rows.count > 1) {
            return Err(first.settled_by(&[Setting::Field]));
        }
        let Error::Unexpected {
            line,
            expected,
            found,
            ..
        } = first
        else {
            return Err(first);
        };
        let count = self.bad_rows.count;
        let message = format!(
            "passed over {count} bad row(s); in this, the first, expected {expected}, found {found}"
        );
        Ok(Some(Warning::new(line, message)))
    }
}

#[derive(Debug, Default)]
struct BadRows {
    count: u64,
    first: Option<Error>,
    /// Whether any row, good or bad, may have had the field.
    has_met_field: bool,
}

impl BadRows {
    fn add(&mut self, error: Error) {
        self.count += 1;
        self.has_met_field |= !error.settings().contains(&Setting::Field);
        self.first.get_or_insert(error);
    }
}

fn is_blank(line: &Line) -> bool {
    line.content.trim_ascii().is_empty()
}

#[inline]
fn field_of<'a>(line: &Line<'a>, layout: &Layout, options: &Options) -> Result<Field<'a>, Error> {
    let row = line
        .text()
        .map_err(|error| error.settled_by(&[Setting::Encoding, Setting::SkipBad]))?;
    match layout {
        Layout::Plain => Ok(Field::as_it_is(row, row)),
        Layout::Json { field, .. } => json_field(row, field, options, line.number),
        Layout::Column(column) => {
            let mut field = Field::as_it_is(row, cell(row, *column, line.number)?);
            if let Some(id_field) = &options.id_field {
                let Ok(number @ 1..) = id_field.parse::<usize>() else {
                    let expected = "the number of the column of ids, from 1";
                    return Err(Error::unexpected(line.number, expected, id_field));
                };
                field.id = Some(cell(row, number - 1, line.number)?.to_owned());
            }
            Ok(field)
        }
    }
}

fn cell(row: &str, column: usize, line: u64) -> Result<&str, Error> {
    row.split('\t').nth(column).ok_or_else(|| {
        let expected = format!("{} cells with tabs between them", column + 1);
        Error::unexpected(line, expected, row).settled_by(&[Setting::SkipBad])
    })
}

fn json_field(
    row: &str,
    name: &str,
    options: &Options,
    line: u64,
) -> Result<Field<'static>, Error> {
    let as_bad_row = |error: Error| error.settled_by(&[Setting::SkipBad]);
    let as_lacking = |error: Error| error.settled_by(&[Setting::Field, Setting::SkipBad]);
    let object = match Object::parse(row, line) {
        Ok(object) => object,
        // A table's column is named by its number.
        Err(error) if row.contains('\t') && !row.starts_with('{') => return Err(as_lacking(error)),
        Err(error) => return Err(as_bad_row(error)),
    };
    let Some(place) = object.place_of(name) else {
        return Err(as_lacking(object.lacking(name)));
    };
    let (form, text) = if options.allows_ids && object.is_array(&place) {
        (Form::Ids, object.ids(name, place.clone()))
    } else {
        (Form::JsonString, object.text(name, place.clone()))
    };
    let id = options.id_field.as_ref().map(|field| object.name(field));
    Ok(Field {
        text: text.map_err(as_bad_row)?.into(),
        form,
        place,
        id: id.transpose().map_err(as_bad_row)?,
    })
}

impl<'a> Text<'a> {
    /// Returns its lines, which may be blank. Only the text of a JSON field has more than one.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let text = self.field.map_or("", |field| &field.text);
        // A row of plain text can hold a lone return, which is white space there.
        TextLines {
            rest: Some(text),
            is_one_line: self.is_plain,
        }
    }
}

/// Returns what lies between the line feeds and returns of a text.
#[cfg(feature = "kgram-model")]
pub(crate) fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    TextLines {
        rest: Some(text),
        is_one_line: false,
    }
}

/// Unlike `str::split`, it decodes no characters.
struct TextLines<'a> {
    rest: Option<&'a str>,
    is_one_line: bool,
}

impl<'a> Iterator for TextLines<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let text = self.rest.take()?;
        if !self.is_one_line
            && let Some(end) = memchr::memchr2(b'\n', b'\r', text.as_bytes())
        {
            self.rest = Some(&text[end + 1..]);
            return Some(&text[..end]);
        }
        Some(text)
    }
}

/// Returns a line without the `<s>` that it begins with, if any.
pub(crate) fn without_start_marker(mut line: &str) -> &str {
    while let Some(rest) = line.trim_ascii_start().strip_prefix("<s>")
        && rest
            .bytes()
            .next()
            .is_none_or(|next| next.is_ascii_whitespace())
    {
        line = rest;
    }
    line
}

/// Returns a line without the `</s>` that it ends in, if any.
pub(crate) fn without_end_marker(mut line: &str) -> &str {
    while let Some(rest) = line.trim_ascii_end().strip_suffix("</s>")
        && rest
            .bytes()
            .last()
            .is_none_or(|before| before.is_ascii_whitespace())
    {
        line = rest;
    }
    line
}
