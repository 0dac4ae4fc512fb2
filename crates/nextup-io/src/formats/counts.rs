//! Tables of n-gram counts. A row is `word word word<TAB>count`.
//!
//! `<s>` pads the start of a document and `</s>` its end; here both are `None`. In a word, `\\` is
//! a backslash, `\s` a space, `\t`, `\n`, `\r` and `\u{a0}` are as in Rust, and `\<` and `\"` are
//! `<` and `"`. The empty word is `\e`.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Read, Write};

use crate::dialect::list::List;
use crate::error::{Error, Warning};
use crate::text::grid::{line_of, read_table, take_declared_delimiter};
use crate::text::number::{DecimalMark, Purpose, read_column};
use crate::text::stored_text::{Stored, unescape};

const START: &str = "<s>";
const END: &str = "</s>";
const LONGEST_RUN: usize = 256;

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
        Self { decimal_mark: mark.into() }
    }
}

/// A whole table.
#[derive(Clone)]
pub struct Table {
    list: List,
    counts: Vec<u64>,
    k: usize,
    /// Whether no row has more than one `<s>`, and likewise `</s>`.
    is_singly_padded: [bool; 2],
}

impl Table {
    /// Returns the number of words in a row, less one.
    pub fn k(&self) -> usize {
        self.k
    }

    /// Returns each run with its count. Runs may repeat, and their counts then add up.
    ///
    /// Many tools pad a document with one `<s>` or `</s>` and not with k. The rows that this leaves
    /// out follow from the others, and are given too.
    pub fn runs(&self) -> impl Iterator<Item = (Run<'_>, u64)> {
        self.list.rows().zip(&self.counts).flat_map(|(row, &count)| {
            let words = row.cell(self.list.columns.text).split_ascii_whitespace();
            let run: Run =
                words.map(|word| (word != START && word != END).then(|| unescape(word))).collect();
            let mut runs = Vec::new();
            for shift in 1..self.k {
                let padding = || std::iter::repeat_n(None, shift);
                if self.is_singly_padded[0] && run[0].is_none() {
                    runs.push(padding().chain(run[..run.len() - shift].iter().cloned()).collect());
                }
                if self.is_singly_padded[1] && run[self.k].is_none() {
                    runs.push(run[shift..].iter().cloned().chain(padding()).collect());
                }
            }
            // An empty document leaves rows of nothing but padding.
            runs.into_iter()
                .chain([run])
                .filter(|run| run.iter().any(Option::is_some))
                .map(move |run| (run, count))
        })
    }

    /// Returns what the user should hear of.
    pub fn warnings(&self) -> &[Warning] {
        &self.list.warnings
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("k", &self.k)
            .field("rows", &self.counts.len())
            .finish_non_exhaustive()
    }
}

/// Reads a table, whose rows may be in any order.
///
/// # Errors
///
/// If it is empty or malformed, or its rows differ in length.
pub fn read(reader: impl Read, options: &Options) -> Result<Table, Error> {
    const EXPECTED: &str = "a row of words, a tab and a count";
    let mut text = read_table(reader)?;
    // Words may end in commas, so a tab settles the form.
    let has_tab = text
        .trim_ascii_end()
        .lines()
        .next_back()
        .is_some_and(|last| last.trim_ascii().contains('\t'));
    let declared = take_declared_delimiter(&mut text).or(has_tab.then_some(b'\t'));
    let list = List::detect(&text, declared).map_err(|error| match error {
        Error::AmbiguousFormat { line, expected, found } => {
            Error::Unexpected { line, expected, found }
        }
        other => other,
    })?;
    let Some(list) = list.filter(|list| !list.rows.is_empty() && list.columns.number.is_some())
    else {
        let line = text
            .lines()
            .position(|line| !line.trim_ascii().is_empty())
            .map(|index| index as u64 + 1);
        return Err(line.map_or(Error::cut_off(1, EXPECTED), |line| {
            Error::unexpected(line, EXPECTED, line_of(&text, line))
        }));
    };
    drop(text);

    let (mut width, mut is_singly_padded) = (None, [true; 2]);
    for row in list.rows() {
        let run = row.cell(list.columns.text);
        let words: Vec<&str> = run.split_ascii_whitespace().collect();
        let (width, refuse) = (*width.get_or_insert(words.len()), |expected: &str| {
            Err(Error::unexpected(row.line, expected, run))
        });
        let starts = words.iter().take_while(|&&word| word == START).count();
        let ends = words.iter().rev().take_while(|&&word| word == END).count();
        if !(2..=LONGEST_RUN).contains(&width) {
            return refuse(&format!("a run of 2 to {LONGEST_RUN} words"));
        } else if words.len() != width {
            return refuse(&format!("a run of {width} words, as in the first row"));
        } else if words[starts..width - ends].iter().any(|word| [START, END].contains(word)) {
            return refuse("`<s>` only before a run's words, and `</s>` only after them");
        } else if list.columns.number.is_some_and(|column| row.cell(column).is_empty()) {
            return refuse(EXPECTED);
        }
        is_singly_padded = [is_singly_padded[0] && starts < 2, is_singly_padded[1] && ends < 2];
    }
    let counts =
        read_column(list.numbers(), "a count", Purpose::Counts, options.decimal_mark)?.values;
    Ok(Table { list, counts, k: width.unwrap_or(1) - 1, is_singly_padded })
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
    let looks_quoted = matches!(run[..], [Some(first), .., Some(last)] if first.starts_with('"') && last.ends_with('"'));
    let first_word = run.iter().position(Option::is_some).unwrap_or(0);
    for (place, word) in run.into_iter().enumerate() {
        let separator = if place > 0 { " " } else { "" };
        let Some(text) = word else {
            write!(writer, "{separator}{}", if place < first_word { START } else { END })?;
            continue;
        };
        let guard =
            if text == START || text == END || looks_quoted && place == 0 { "\\" } else { "" };
        write!(writer, "{separator}{guard}{}", Stored { text, keeps_inner_spaces: false })?;
    }
    writeln!(writer, "\t{count}")
}
