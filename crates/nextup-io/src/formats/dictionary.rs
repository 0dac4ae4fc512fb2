//! Dictionaries: entries to complete, with or without weights and keys.
//!
//! ```
//! use nextup_io::dictionary::{self, Format, Options};
//!
//! let words = dictionary::read("Word;Count\nnew york;1.200,5\nc#;3\n".as_bytes(), &Options::new())?;
//! assert_eq!(words.format(), Format::Semicolon);
//! assert!(words.entries().map(|e| (e.text, e.weight)).eq([("new york", 12005), ("c#", 30)]));
//! # Ok::<(), nextup_io::Error>(())
//! ```

use std::fmt;
use std::io::Read;

use super::rime;
use crate::dialect::chosen::Chosen;
use crate::dialect::columns::Columns;
pub use crate::dialect::format::Format;
use crate::dialect::list::List;
use crate::error::{Error, Warning};
use crate::text::grid::{DELIMITERS, Grid, read_table, take_declared_delimiter};
use crate::text::number::{DecimalMark, Purpose, is_number, read_column};

/// What to assume, where it should not be worked out from the file.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    format: Option<Format>,
    decimal_mark: Option<DecimalMark>,
    chosen: Chosen,
}

impl Options {
    /// Assumes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the format. In a weighted one, a row without a weight then has the weight 0.
    pub fn format(self, format: impl Into<Option<Format>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// Sets the decimal mark.
    pub fn decimal_mark(self, mark: impl Into<Option<DecimalMark>>) -> Self {
        Self { decimal_mark: mark.into(), ..self }
    }

    /// Takes the texts from a column: a heading, or else a number from 1. With any column chosen,
    /// the file has to have tabs, commas or semicolons between its cells.
    pub fn text_column(mut self, column: impl Into<String>) -> Self {
        self.chosen.text = Some(column.into());
        self
    }

    /// Takes what is typed from a column.
    pub fn key_column(mut self, column: impl Into<String>) -> Self {
        self.chosen.key = Some(column.into());
        self
    }

    /// Takes the weights from a column.
    pub fn weight_column(mut self, column: impl Into<String>) -> Self {
        self.chosen.weight = Some(column.into());
        self
    }

    /// Takes the ids that tell namesakes apart from a column.
    pub fn id_column(mut self, column: impl Into<String>) -> Self {
        self.chosen.id = Some(column.into());
        self
    }

    /// Takes other keys from a column, with `|` between them.
    pub fn aliases_column(mut self, column: impl Into<String>) -> Self {
        self.chosen.aliases = Some(column.into());
        self
    }

    /// Takes tags from a column, with `|` between them.
    pub fn tags_column(mut self, column: impl Into<String>) -> Self {
        self.chosen.tags = Some(column.into());
        self
    }
}

/// One row of a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// What is typed. It is the text, unless the row gives a key.
    pub key: &'a str,
    /// What is shown.
    pub text: &'a str,
    /// 0 if the row gives none. Decimal weights are all scaled by the least power of ten that
    /// makes them whole.
    pub weight: u64,
    /// What tells it from its namesakes, if a column of ids was chosen and its cell is not empty.
    pub id: Option<&'a str>,
    aliases: &'a str,
    tags: &'a str,
}

impl<'a> Entry<'a> {
    /// Returns its other keys.
    pub fn aliases(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        items(self.aliases)
    }

    /// Returns its tags.
    pub fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        items(self.tags)
    }
}

fn items(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('|').map(str::trim_ascii).filter(|item| !item.is_empty())
}

#[cfg(feature = "prefix-ranker")]
impl<'a> From<Entry<'a>> for prefix_ranker::Entry<'a> {
    fn from(row: Entry<'a>) -> Self {
        let entry = Self::new(row.text).with_key(row.key).with_weight(row.weight);
        let entry = row.id.into_iter().fold(entry, Self::with_external_id);
        row.tags().fold(row.aliases().fold(entry, Self::with_alias), Self::with_tag)
    }
}

/// A whole dictionary.
#[derive(Clone)]
pub struct Dictionary {
    list: List,
    weights: Vec<u64>,
}

impl Dictionary {
    /// Returns the rows in the file's order, repeats included.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> + Clone {
        let Columns { text, key, id, aliases, tags, .. } = self.list.columns;
        self.list.rows().zip(&self.weights).map(move |(row, &weight)| {
            let filled =
                |column: Option<usize>| Some(row.cell(column?)).filter(|cell| !cell.is_empty());
            let (text, [aliases, tags]) =
                (row.cell(text), [aliases, tags].map(|column| filled(column).unwrap_or("")));
            Entry { key: filled(key).unwrap_or(text), text, weight, id: filled(id), aliases, tags }
        })
    }

    /// Returns the format that it was read in.
    pub fn format(&self) -> Format {
        self.list.format
    }

    /// Returns what the user should hear of.
    pub fn warnings(&self) -> &[Warning] {
        &self.list.warnings
    }
}

impl fmt::Debug for Dictionary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dictionary")
            .field("format", &self.format())
            .field("entries", &self.weights.len())
            .finish_non_exhaustive()
    }
}

/// Reads a dictionary, and works out its format from all of it.
///
/// # Errors
///
/// If most rows fit a weighted format but not all, a chosen column is missing, a weight is
/// negative, too large or ambiguous, or the input is not valid text.
pub fn read(reader: impl Read, options: &Options) -> Result<Dictionary, Error> {
    let mut text = read_table(reader)?;
    let declared = (options.format != Some(Format::Lines))
        .then(|| take_declared_delimiter(&mut text))
        .flatten();
    let mut list = match options.format {
        format if options.chosen != Chosen::default() => {
            let named = format.map(|format| {
                format.delimiter().ok_or_else(|| Error::UnknownName {
                    expected: "the format tab, comma or semicolon where columns are chosen",
                    found: format!("{format:?}").to_lowercase(),
                })
            });
            let known = named.transpose()?.or(declared);
            List::read_chosen(
                &text,
                &options.chosen,
                if known.is_some() { known.as_slice() } else { &DELIMITERS },
            )?
        }
        Some(Format::Lines) => plain_list(Grid::from_lines(&text, |line| [line]), 0),
        Some(Format::Rime) => rime::read(&text)?,
        Some(format) => List::read_as(&text, format)?,
        None if rime::is_rime(&text) => rime::read(&text)?,
        None => List::detect(&text, declared)?.unwrap_or_else(|| word_list(&text)),
    };
    drop(text);
    let mark = options.decimal_mark.or((list.format == Format::Rime).then_some(DecimalMark::Point));
    let column = read_column(list.numbers(), "a weight", Purpose::Weights, mark)?;
    list.warnings.extend(column.warning);
    Ok(Dictionary { list, weights: column.values })
}

fn plain_list(grid: Grid, column: usize) -> List {
    List {
        rows: 0..grid.len(),
        grid,
        format: Format::Lines,
        columns: Columns::new(column, None, None),
        warnings: Vec::new(),
    }
}

/// One entry a line, which a spreadsheet may have quoted or given empty columns.
fn word_list(text: &str) -> List {
    let lines = Grid::from_lines(text, |line| [line]);
    let entries = || lines.rows_from(0).map(|row| row.cell(0));
    let is_quoted = |line: &&str| line.len() > 1 && line.starts_with('"') && line.ends_with('"');
    let needs_quotes = |line: &str| line[1..line.len() - 1].contains([',', ';', '\t', '"']);
    let is_quoting = entries().all(|line| is_quoted(&line))
        || entries().any(|line| is_quoted(&line)) && entries().filter(is_quoted).all(needs_quotes);

    for delimiter in DELIMITERS.into_iter().rev() {
        if is_quoting || entries().all(|line| line.as_bytes().contains(&delimiter)) {
            let grid = Grid::delimited(text, delimiter);
            let column = grid.rows_from(0).next().map_or(0, |row| row.len - 1);
            if grid.rows_from(0).all(|row| row.filled().map(|(column, _)| column).eq([column])) {
                return plain_list(grid, column);
            }
        }
    }
    let is_counted = |line: &str| line.split_once(' ').is_some_and(|(first, _)| is_number(first));
    let is_uniq_output = entries().all(is_counted);
    let has_weight = |line: &str| {
        is_uniq_output
            || !is_number(line)
                && line.rsplit_once(['\t', ',', ';']).is_some_and(|(_, last)| is_number(last))
    };
    let weighted = lines.rows_from(0).find(|row| has_weight(row.cell(0))).map(|row| row.line);
    let message =
        || "read this line whole, number and all, because most lines do not end in a weight".into();
    List {
        warnings: Vec::from_iter(weighted.map(|line| Warning { line, message: message() })),
        ..plain_list(lines, 0)
    }
}
