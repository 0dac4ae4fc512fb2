//! Tables of n-gram counts. A row is `word word word<TAB>count`.
//!
//! `<s>` pads the start of a document and `</s>` its end; here both are `None`. In a word, `\\` is
//! a backslash, `\s` a space, `\t`, `\n`, `\r` and `\u{a0}` are as in Rust, and `\<` and `\"` are
//! `<` and `"`. The empty word is `\e`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read, Write};

use super::sheet::Sheet;
use crate::dialect::{self, Role, list};
use crate::error::{Error, Warning};
use crate::text::cells::line_of;
use crate::text::chunks::{DUMP, read_text};
use crate::text::number::{DecimalMark, Purpose};
use crate::text::stored_text::{Stored, unescape};

const MARKERS: [&str; 2] = ["<s>", "</s>"];
const CAPITAL_MARKERS: [&str; 2] = ["<S>", "</S>"];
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
    sheet: Sheet,
    counts: Vec<u64>,
    k: usize,
    /// What pads the start of a document, and its end.
    markers: [&'static str; 2],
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
    /// out follow from the others, and are given too. Rows of a lower order are left out.
    pub fn runs(&self) -> impl Iterator<Item = (Run<'_>, u64)> {
        self.sheet.cells(Role::Text).zip(&self.counts).flat_map(move |((_, words), &count)| {
            let place = |word| (!self.markers.contains(&word)).then(|| unescape(word));
            let mut run: Run = words.split_ascii_whitespace().map(place).collect();
            let [starts, ends] = [(0, run.first()), (1, run.last())]
                .map(|(end, place)| self.is_singly_padded[end] && place == Some(&None));
            // A document that is shorter than a run has no row of the highest order.
            if run.len() > self.k || starts && ends {
                run.splice(..0, std::iter::repeat_n(None, if starts { self.k - 1 } else { 0 }));
                run.extend(std::iter::repeat_n(None, if ends { self.k - 1 } else { 0 }));
            }
            // An empty document leaves rows of nothing but padding.
            let runs = run.windows(self.k + 1).filter(|run| run.iter().any(Option::is_some));
            Vec::from_iter(runs.map(|run| (run.to_vec(), count)))
        })
    }

    /// Returns what the user should hear of.
    pub fn warnings(&self) -> &[Warning] {
        &self.sheet.warnings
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

/// Reads a table, whose rows may be in any order. Of several orders, as SRILM writes them, it takes
/// the highest. `<S>` and `</S>` are padding in a table that has no `<s>` or `</s>`.
///
/// # Errors
///
/// If it is empty or malformed, or too large.
pub fn read(reader: impl Read, options: &Options) -> Result<Table, Error> {
    const EXPECTED: &str = "a row of words, a tab and a count";
    let mut text = read_text(reader, DUMP)?;
    let declared = dialect::unwrap(&mut text, false);
    let sheet = list::of_counts(&text, declared)?.map(|dialect| Sheet::read(&text, &dialect));
    let Some(mut sheet) = sheet.filter(|sheet| sheet.has(Role::Weight)) else {
        let first = (1..).zip(text.lines()).find(|(_, line)| !line.trim_ascii().is_empty());
        let refuse = |(line, _)| Error::unexpected(line, EXPECTED, line_of(&text, line));
        return Err(first.map_or(Error::cut_off(1, EXPECTED), refuse));
    };
    drop(text);

    let has_marker = |run: &str| run.split_ascii_whitespace().any(|word| MARKERS.contains(&word));
    let markers = if sheet.cells(Role::Text).any(|(_, run)| has_marker(run)) {
        MARKERS
    } else {
        CAPITAL_MARKERS
    };
    let (mut widths, mut is_singly_padded) = (BTreeMap::new(), [true; 2]);
    for (line, run) in sheet.cells(Role::Text) {
        let (width, padding) =
            measure(run, markers).map_err(|expected| Error::unexpected(line, expected, run))?;
        widths.entry(width).or_insert((line, run, 0)).2 += 1;
        is_singly_padded = [0, 1].map(|end| is_singly_padded[end] && padding[end] < 2);
    }
    let Some((width, (line, run, rows))) = widths.pop_last() else {
        return Err(Error::cut_off(1, EXPECTED));
    };
    if width < 2 {
        return Err(Error::unexpected(
            line,
            format_args!("a run of 2 to {LONGEST_RUN} words"),
            run,
        ));
    }
    if 2 * rows < sheet.len() && !has_start_of(&sheet, run) {
        return Err(Error::unexpected(
            line,
            "a run as long as most, or one whose start has a row too",
            run,
        ));
    }
    let warning = widths.values().map(|&(line, ..)| line).min().map(|line| {
        let shorter = sheet.len() - rows;
        Warning::new(line, format!("took the {rows} row(s) of {width} words, and not the {shorter} shorter, of which this is the first"))
    });
    sheet.warnings.extend(warning);
    let counts = sheet.numbers(
        Role::Weight,
        "a count",
        (Purpose::Counts, options.decimal_mark),
        |cell| cell,
    )?;
    sheet.replace(Role::Weight, None);
    Ok(Table { sheet, counts, k: width - 1, markers, is_singly_padded })
}

/// Whether a row is the first words of `run`, which tells a higher order from a stray word.
fn has_start_of(sheet: &Sheet, run: &str) -> bool {
    sheet
        .cells(Role::Text)
        .any(|(_, start)| run.strip_prefix(start).is_some_and(|rest| rest.starts_with([' ', '\t'])))
}

/// Returns a run's number of words, and its padding at either end. Fails with what was expected.
fn measure(run: &str, [start, end]: [&str; 2]) -> Result<(usize, [usize; 2]), String> {
    let words = run.split_ascii_whitespace();
    let starts = words.clone().take_while(|&word| word == start).count();
    let ends = words.clone().rev().take_while(|&word| word == end).count();
    if words.clone().filter(|&word| word == start || word == end).count() > starts + ends {
        return Err(format!("`{start}` only before a run's words, and `{end}` only after them"));
    }
    match words.count() {
        width @ ..=LONGEST_RUN => Ok((width, [starts, ends])),
        _ => Err(format!("a run of 2 to {LONGEST_RUN} words")),
    }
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
            write!(writer, "{separator}{}", MARKERS[usize::from(place >= first_word)])?;
            continue;
        };
        let is_marker = MARKERS.contains(&text) || CAPITAL_MARKERS.contains(&text);
        let guard = if is_marker || looks_quoted && place == 0 { "\\" } else { "" };
        write!(writer, "{separator}{guard}{}", Stored { text, keeps_inner_spaces: false })?;
    }
    writeln!(writer, "\t{count}")
}
