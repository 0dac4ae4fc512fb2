//! Tables of n-gram counts. A row is `word word word<TAB>count`.
//!
//! `<s>` pads the start of a document and `</s>` its end; here both are `None`. In a word, `\\` is
//! a backslash, `\s` a space, `\t`, `\n`, `\r` and `\u{a0}` are as in Rust, and `\<` and `\"` are
//! `<` and `"`. The empty word is `\e`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read, Write};
use std::iter::repeat_n;

use crate::error::{Error, Warning};
use crate::form::{self, ROW_OF_COUNTS, Request, TableKind};
use crate::table::column::{Cell, Purpose};
use crate::table::number::DecimalMark;
use crate::table::role::{ByRole, Role};
use crate::table::sheet::Sheet;
use crate::text::comment::Comment;
use crate::text::stored_text::{Stored, unescape};
use crate::text::whole::{DUMP, read_text};

#[cfg(feature = "kgram-model")]
pub(crate) mod stream;

const LONGEST_RUN: usize = 256;

/// The words that pad a document.
#[derive(Clone, Copy)]
struct Markers {
    start: &'static str,
    end: &'static str,
}

const MARKERS: Markers = Markers {
    start: "<s>",
    end: "</s>",
};
/// Google's tables have these.
const CAPITAL_MARKERS: Markers = Markers {
    start: "<S>",
    end: "</S>",
};

impl Markers {
    fn has(self, word: &str) -> bool {
        word == self.start || word == self.end
    }
}

/// The places of a run: a word, or `None` for padding.
pub type Run<'a> = Vec<Option<Cow<'a, str>>>;

/// What to assume, where it should not be worked out from the file.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    decimal_mark: Option<DecimalMark>,
}

impl Options {
    /// Assumes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the decimal mark, which says that the other one separates thousands.
    pub fn decimal_mark(self, mark: impl Into<Option<DecimalMark>>) -> Self {
        Self {
            decimal_mark: mark.into(),
        }
    }
}

/// A whole table.
#[derive(Clone)]
pub struct Table {
    sheet: Sheet,
    counts: Vec<u64>,
    markers: Markers,
    /// The most that any row has of each.
    most: Measures,
    #[cfg_attr(not(feature = "kgram-model"), allow(dead_code))]
    pub(crate) comments: Vec<Comment>,
}

#[derive(Clone, Copy, Default)]
struct Measures {
    places: usize,
    starts: usize,
    ends: usize,
}

impl Table {
    /// Returns the number of words in a row, less one.
    pub fn k(&self) -> usize {
        self.most.places - 1
    }

    /// Returns each run with its count. Runs may repeat, and their counts then add up.
    ///
    /// Many tools pad a document with one `<s>` or `</s>` and not with k. The rows that this leaves
    /// out follow from the others, and are given too. Rows of a lower order are left out.
    pub fn runs(&self) -> impl Iterator<Item = (Run<'_>, u64)> {
        self.sheet
            .cells(Role::Text)
            .zip(&self.counts)
            .flat_map(move |(cell, &count)| {
                self.runs_of(cell.text)
                    .into_iter()
                    .map(move |run| (run, count))
            })
    }

    fn runs_of<'a>(&self, row: &'a str) -> Vec<Run<'a>> {
        let place = |word| {
            if self.markers.has(word) {
                None
            } else {
                Some(unescape(word))
            }
        };
        let mut places: Run = row.split_ascii_whitespace().map(place).collect();
        let lacks_starts = self.most.starts < 2 && places.first() == Some(&None);
        let lacks_ends = self.most.ends < 2 && places.last() == Some(&None);
        // A document that is shorter than a run has no row of the highest order.
        let is_used = places.len() > self.k() || lacks_starts && lacks_ends;
        if is_used && lacks_starts {
            places.splice(..0, repeat_n(None, self.k() - 1));
        }
        if is_used && lacks_ends {
            places.extend(repeat_n(None, self.k() - 1));
        }
        // An empty document leaves rows of nothing but padding.
        let runs = places
            .windows(self.k() + 1)
            .filter(|run| run.iter().any(Option::is_some));
        runs.map(<[_]>::to_vec).collect()
    }

    /// Returns what the user may want to hear of.
    pub fn warnings(&self) -> &[Warning] {
        &self.sheet.warnings
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("k", &self.k())
            .field("rows", &self.counts.len())
            .finish_non_exhaustive()
    }
}

/// Reads a table, whose rows may be in any order. Of several orders, as SRILM writes them, it takes
/// the highest. `<S>` and `</S>` are padding in a table that has no `<s>` or `</s>`. The lines
/// `# split: NAME` and `# documents: multiline` are no rows.
///
/// # Errors
///
/// If it is empty or malformed, or too large, or memory runs out.
pub fn read(reader: impl Read, options: &Options) -> Result<Table, Error> {
    let mut text = read_text(reader, DUMP)?;
    let comments = take_comments(&mut text)?;
    let declared = form::unwrap(&mut text, false);
    // Words may end in commas, so a tab settles the form.
    let last = text
        .trim_ascii_end()
        .lines()
        .next_back()
        .unwrap_or_default();
    let delimiter = declared.or(last.trim_ascii().contains('\t').then_some(b'\t'));
    let chosen = ByRole::default();
    let request = Request {
        kind: TableKind::Counts,
        format: None,
        delimiter,
        chosen: &chosen,
    };
    let mut sheet = form::find(&text, &request)?.read(text)?;
    if !sheet.has(Role::Weight) {
        return Err(Error::cut_off(1, ROW_OF_COUNTS));
    }

    let has_marker = |cell: Cell| {
        cell.text
            .split_ascii_whitespace()
            .any(|word| MARKERS.has(word))
    };
    let markers = if sheet.cells(Role::Text).any(has_marker) {
        MARKERS
    } else {
        CAPITAL_MARKERS
    };
    let (most, warning) = measure_rows(&sheet, markers)?;
    sheet.warnings.extend(warning);
    let counts = sheet.numbers(Role::Weight, Purpose::Counts, options.decimal_mark)?;
    sheet.replace(Role::Weight, None);
    Ok(Table {
        sheet,
        counts,
        markers,
        most,
        comments,
    })
}

/// Blanks the comments, and returns them.
fn take_comments(text: &mut String) -> io::Result<Vec<Comment>> {
    let mut comments = Vec::new();
    let mut start = 0;
    let mut line = 1;
    while start < text.len() {
        let rest = &text.as_bytes()[start..];
        let len = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        let place = start..start + len;
        if let Some(comment) = Comment::parse(&text[place.clone()], line) {
            comment.add_to(&mut comments)?;
            text.replace_range(place, &" ".repeat(len));
        }
        start += len + 1;
        line += 1;
    }
    Ok(comments)
}

/// The rows that have one number of words.
struct Length<'a> {
    first: Cell<'a>,
    rows: usize,
}

/// Returns the greatest measures of the rows, and tells of any that are shorter.
fn measure_rows(sheet: &Sheet, markers: Markers) -> Result<(Measures, Option<Warning>), Error> {
    let mut most = Measures::default();
    let mut lengths = BTreeMap::new();
    for cell in sheet.cells(Role::Text) {
        let measures = measure(cell, markers)?;
        most.places = most.places.max(measures.places);
        most.starts = most.starts.max(measures.starts);
        most.ends = most.ends.max(measures.ends);
        lengths
            .entry(measures.places)
            .or_insert(Length {
                first: cell,
                rows: 0,
            })
            .rows += 1;
    }
    let Some((_, Length { first, rows })) = lengths.pop_last() else {
        return Err(Error::cut_off(1, ROW_OF_COUNTS));
    };
    if most.places < 2 {
        return Err(wrong_length(first));
    }
    let shorter = lengths.values().map(|length| length.first);
    let Some(line) = shorter.map(|first| first.line).min() else {
        return Ok((most, None));
    };
    // A row for its first words tells several orders from a row with a word too many or too few.
    let is_its_start = |start: Cell| {
        first
            .text
            .strip_prefix(start.text)
            .is_some_and(|rest| rest.starts_with([' ', '\t']))
    };
    if !sheet.cells(Role::Text).any(is_its_start) {
        // A whole document may be shorter than a run.
        let is_stray = |cell: &Cell| {
            let is_whole = cell.text.starts_with(markers.start) && cell.text.ends_with(markers.end);
            !is_whole && cell.text.split_ascii_whitespace().count() < most.places
        };
        let Some(short) = sheet.cells(Role::Text).find(is_stray) else {
            return Ok((most, None));
        };
        let stray = if 2 * rows < sheet.len() { first } else { short };
        let expected = "a run as long as most, or rows for the starts of the longest";
        return Err(Error::unexpected(stray.line, expected, stray.text));
    }
    let message = format!(
        "took the {rows} row(s) of {} words, and not the {} shorter, of which this is the first",
        most.places,
        sheet.len() - rows
    );
    Ok((most, Some(Warning::new(line, message))))
}

fn measure(run: Cell, markers: Markers) -> Result<Measures, Error> {
    let words = run.text.split_ascii_whitespace();
    let places = words.clone().count();
    let starts = words
        .clone()
        .take_while(|&word| word == markers.start)
        .count();
    let ends = words
        .clone()
        .rev()
        .take_while(|&word| word == markers.end)
        .count();
    if words.filter(|word| markers.has(word)).count() > starts + ends {
        let Markers { start, end } = markers;
        let expected = format!("`{start}` only before a run's words, and `{end}` only after them");
        return Err(Error::unexpected(run.line, expected, run.text));
    }
    if places > LONGEST_RUN {
        return Err(wrong_length(run));
    }
    Ok(Measures {
        places,
        starts,
        ends,
    })
}

fn wrong_length(run: Cell) -> Error {
    Error::unexpected(
        run.line,
        format_args!("a run of 2 to {LONGEST_RUN} words"),
        run.text,
    )
}

/// Writes one row, in small pieces.
///
/// # Errors
///
/// If the writer fails.
pub fn write_run<'a>(
    mut writer: impl Write,
    run: impl IntoIterator<Item = Option<&'a str>>,
    count: u64,
) -> io::Result<()> {
    let run: Vec<_> = run.into_iter().collect();
    let looks_quoted = match run[..] {
        [Some(first), .., Some(last)] => first.starts_with('"') && last.ends_with('"'),
        _ => false,
    };
    let first_word = run.iter().position(Option::is_some).unwrap_or(0);
    for (place, word) in run.into_iter().enumerate() {
        let separator = if place > 0 { " " } else { "" };
        let Some(text) = word else {
            let marker = if place < first_word {
                MARKERS.start
            } else {
                MARKERS.end
            };
            write!(writer, "{separator}{marker}")?;
            continue;
        };
        let is_marker = MARKERS.has(text) || CAPITAL_MARKERS.has(text);
        let guard = if is_marker || looks_quoted && place == 0 {
            "\\"
        } else {
            ""
        };
        write!(
            writer,
            "{separator}{guard}{}",
            Stored {
                text,
                keeps_inner_spaces: false
            }
        )?;
    }
    writeln!(writer, "\t{count}")
}
