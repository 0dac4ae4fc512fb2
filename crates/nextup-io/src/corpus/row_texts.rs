//! Takes the text out of each row of a corpus, and keeps count of the bad rows.

use std::borrow::Cow;
use std::collections::TryReserveError;
use std::io::Read;

use super::json::{Object, check_room_to_parse};
use super::layout::{Layout, Options};
use crate::error::{Error, Setting, Warning};
use crate::text::lines::{Line, Lines, Whole, out_of_memory};

/// What the rows are read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ReadFor {
    /// Only their words matter, so a long line of plain text may come in pieces.
    Words,
    /// Each gets an answer.
    Answers,
}

/// A row, or a piece of a long line of plain text.
pub(super) struct Text<'a> {
    pub(super) line: &'a Line<'a>,
    /// It is `None` for a bad row that is passed over.
    pub(super) text: Option<&'a str>,
    pub(super) is_plain: bool,
    /// Whether its line goes on in the next piece.
    pub(super) is_cut: bool,
}

#[derive(Debug)]
pub(super) struct TextReader<R> {
    lines: Lines<R>,
    pub(super) options: Options,
    read_for: ReadFor,
    /// It is `None` until a line that is not blank has come.
    layout: Option<Layout>,
    bad_rows: BadRows,
}

impl<R: Read> TextReader<R> {
    pub(super) fn new(reader: R, options: Options, read_for: ReadFor) -> Self {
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
    pub(super) fn read_block(
        &mut self,
        mut take: impl FnMut(Text) -> Result<(), TryReserveError>,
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
        let may_cut = is_plain && self.read_for == ReadFor::Words && !self.options.skips_bad;
        let whole = if may_cut { Whole::Words } else { Whole::Lines };
        let Some(block) = self.lines.next_block(whole)? else {
            return Ok(false);
        };
        for line in block.lines() {
            if !is_plain && is_blank(&line) {
                continue;
            }
            // A row for which there is no memory is not a bad one, and is never passed over.
            if matches!(layout, Layout::Json { .. }) {
                check_room_to_parse(line.content, line.number)?;
            }
            let text = match text_of(&line, &layout) {
                Ok(text) => {
                    self.bad_rows.has_met_field = true;
                    Some(text)
                }
                Err(error) if self.options.skips_bad => {
                    self.bad_rows.add(error);
                    None
                }
                Err(error) => return Err(error),
            };
            let taken = take(Text {
                line: &line,
                text: text.as_deref(),
                is_plain,
                is_cut: block.is_cut,
            });
            taken
                .map_err(|_| out_of_memory(line.number, "the line's words", line.content.len()))?;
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
        self.layout = Some(layout);
        Ok(())
    }

    /// Tells of the rows that were passed over.
    pub(super) fn finish(self) -> Result<Option<Warning>, Error> {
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
fn text_of<'a>(line: &Line<'a>, layout: &Layout) -> Result<Cow<'a, str>, Error> {
    let row = line
        .text()
        .map_err(|error| error.settled_by(&[Setting::Encoding, Setting::SkipBad]))?;
    match layout {
        Layout::Plain => Ok(row.into()),
        Layout::Json { field, .. } => field_of(row, field, line.number).map(Cow::Owned),
        Layout::Column(column) => match row.split('\t').nth(*column) {
            Some(cell) => Ok(cell.into()),
            None => {
                let expected = format!("{} cells with tabs between them", column + 1);
                Err(Error::unexpected(line.number, expected, row).settled_by(&[Setting::SkipBad]))
            }
        },
    }
}

fn field_of(row: &str, field: &str, line: u64) -> Result<String, Error> {
    let as_bad_row = |error: Error| error.settled_by(&[Setting::SkipBad]);
    let as_lacking = |error: Error| error.settled_by(&[Setting::Field, Setting::SkipBad]);
    let object = match Object::parse(row, line) {
        Ok(object) => object,
        // A table's column is named by its number.
        Err(error) if row.contains('\t') && !row.starts_with('{') => return Err(as_lacking(error)),
        Err(error) => return Err(as_bad_row(error)),
    };
    match object.text(field).map_err(as_bad_row)? {
        Some(text) => Ok(text),
        None => Err(as_lacking(object.lacking(field))),
    }
}

impl<'a> Text<'a> {
    /// Returns its lines, which may be blank. Only the text of a JSON field has more than one.
    pub(super) fn lines(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let text = self.text.unwrap_or_default();
        // A row of plain text can hold a lone return, which is white space there.
        let most = if self.is_plain { 1 } else { usize::MAX };
        text.splitn(most, ['\n', '\r'])
    }
}

/// Returns a line without the `<s>` that it begins with, if any.
pub(super) fn without_start_marker(mut line: &str) -> &str {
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
pub(super) fn without_end_marker(mut line: &str) -> &str {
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
