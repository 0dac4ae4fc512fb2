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
use super::sheet::{Sheet, or_zero};
pub use crate::dialect::Format;
use crate::dialect::rime::Header;
use crate::dialect::{self, Chosen, Role, list};
use crate::error::{Error, Setting, Warning, quote};
use crate::text::chunks::{TABLE, read_text};
use crate::text::number::{DecimalMark, Purpose};
use crate::text::texts::Texts;

/// What to assume, where it should not be worked out from the file.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    format: Option<Format>,
    decimal_mark: Option<DecimalMark>,
    chosen: Chosen,
    is_ranked: bool,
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
    pub fn text_column(self, column: impl Into<String>) -> Self {
        self.choose(Role::Text, column)
    }

    /// Takes what is typed from a column.
    pub fn key_column(self, column: impl Into<String>) -> Self {
        self.choose(Role::Key, column)
    }

    /// Takes the weights from a column. One that is headed `rank` holds ranks all the same.
    pub fn weight_column(self, column: impl Into<String>) -> Self {
        Self { is_ranked: false, ..self.choose(Role::Weight, column) }
    }

    /// Takes ranks from a column, in place of weights. The lowest rank gets the greatest weight.
    pub fn rank_column(self, column: impl Into<String>) -> Self {
        Self { is_ranked: true, ..self.choose(Role::Weight, column) }
    }

    /// Takes the ids that tell namesakes apart from a column.
    pub fn id_column(self, column: impl Into<String>) -> Self {
        self.choose(Role::Id, column)
    }

    /// Takes other keys from a column, with `|` between them.
    pub fn aliases_column(self, column: impl Into<String>) -> Self {
        self.choose(Role::Aliases, column)
    }

    /// Takes tags from a column, with `|` between them.
    pub fn tags_column(self, column: impl Into<String>) -> Self {
        self.choose(Role::Tags, column)
    }

    fn choose(mut self, role: Role, column: impl Into<String>) -> Self {
        self.chosen[role] = Some(column.into());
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
    sheet: Sheet,
    weights: Vec<u64>,
    format: Format,
    /// For Rime's rows, where some leave their weights to a vocabulary.
    relative: Option<Box<Relative>>,
}

#[derive(Clone)]
struct Relative {
    /// As they were written.
    weights: Texts,
    vocabulary: Option<String>,
}

impl Dictionary {
    /// Returns the rows in the file's order, repeats included.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> + Clone {
        self.weights.iter().enumerate().map(|(row, &weight)| {
            let cell = |role| self.sheet.cell(role, row);
            let filled = |role| Some(cell(role)).filter(|cell| !cell.is_empty());
            let [text, aliases, tags] = [Role::Text, Role::Aliases, Role::Tags].map(cell);
            Entry {
                key: filled(Role::Key).unwrap_or(text),
                text,
                weight,
                id: filled(Role::Id),
                aliases,
                tags,
            }
        })
    }

    /// Returns the name of the file that a Rime dictionary leaves weights to, such as `essay.txt`,
    /// which Rime keeps beside it. It names no folder. Pass that file to [`Self::apply_vocabulary`].
    pub fn vocabulary_file(&self) -> Option<&str> {
        self.relative.as_ref()?.vocabulary.as_deref()
    }

    /// Gives each of Rime's rows that has no weight that of its text in a vocabulary, and each that
    /// has a percentage so much of it. A text that the vocabulary lacks has 0. Other rows, and other
    /// formats, stay as they are.
    ///
    /// ```
    /// use nextup_io::dictionary::{self, Options};
    ///
    /// let file = "---\nname: demo\nuse_preset_vocabulary: true\n...\n好\thao\n貉\thao\t5%\n";
    /// let mut words = dictionary::read(file.as_bytes(), &Options::new())?;
    /// assert_eq!(words.vocabulary_file(), Some("essay.txt"));
    /// words.apply_vocabulary("好\t9000\n貉\t200\n".as_bytes())?;
    /// assert!(words.entries().map(|entry| entry.weight).eq([9000, 10]));
    /// # Ok::<(), nextup_io::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a row of the vocabulary is not a word, a tab and a weight.
    pub fn apply_vocabulary(&mut self, reader: impl Read) -> Result<(), Error> {
        let text = read_text(reader, TABLE)?;
        let vocabulary = rime::read_vocabulary(&text)?;
        self.weigh_relative(|text| [vocabulary.get(text).copied().unwrap_or(0.0); 2])?;
        self.sheet.warnings.retain(|warning| warning.setting != Some(Setting::Vocabulary));
        Ok(())
    }

    fn weigh_relative(&mut self, whole: impl Fn(&str) -> [f64; 2]) -> Result<(), Error> {
        let Some(relative) = &self.relative else { return Ok(()) };
        self.sheet.replace(
            Role::Weight,
            Some(rime::absolute_weights(&self.sheet, &relative.weights, whole)),
        );
        self.weigh(Some(DecimalMark::Point), false)
    }

    fn weigh(&mut self, mark: Option<DecimalMark>, is_ranked: bool) -> Result<(), Error> {
        let what = if is_ranked { "a rank" } else { "a weight" };
        self.weights = self.sheet.numbers(Role::Weight, what, (Purpose::Weights, mark), or_zero)?;
        if is_ranked {
            self.turn_ranks_into_weights();
        }
        self.sheet.replace(Role::Weight, None);
        Ok(())
    }

    fn turn_ranks_into_weights(&mut self) {
        let last = self.weights.iter().copied().max().unwrap_or(0);
        for (weight, (_, cell)) in self.weights.iter_mut().zip(self.sheet.cells(Role::Weight)) {
            *weight = if cell.is_empty() { 0 } else { (last - *weight).saturating_add(1) };
        }
        // The weights of an entry's rows add up, and it should have its best rank.
        for rows in self.sheet.grouped(&[Role::Text, Role::Key, Role::Id]).repeats() {
            let best =
                rows.iter().map(|&row| std::mem::take(&mut self.weights[row as usize])).max();
            self.weights[rows[0] as usize] = best.unwrap_or(0);
        }
    }

    /// Warns of numbers that were taken for weights, and look like part of a name, or like ranks.
    fn doubt(&self) -> Option<Warning> {
        let sheet = &self.sheet;
        if self.weights.len() >= 3 && self.weights.iter().copied().eq(1..=self.weights.len() as u64)
        {
            let message = "took 1, 2, 3 and so on for weights, so that the last row is the best, and not for ranks";
            return Some(Warning::new(sheet.line(0), message).settled_by(Setting::Rank));
        }
        let [first, row] = (self.format == Format::Space)
            .then(|| sheet.grouped(&[Role::Text]).first_repeat())??;
        let (text, first) = (quote(sheet.cell(Role::Text, row)), sheet.line(first));
        let message = format!(
            "took the last number for a weight, so that this and line {first} are one entry, {text}"
        );
        Some(Warning::new(sheet.line(row), message).settled_by(Setting::Format))
    }

    /// Returns the format that it was read in.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Returns what the user should hear of.
    pub fn warnings(&self) -> &[Warning] {
        &self.sheet.warnings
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
/// negative, too large or ambiguous, or the input is of another kind, too large, or not valid text.
pub fn read(reader: impl Read, options: &Options) -> Result<Dictionary, Error> {
    let mut text = read_text(reader, TABLE)?;
    let declared = dialect::unwrap(&mut text, options.format == Some(Format::Lines));
    let dialect = list::of_dictionary(&text, declared, options.format, &options.chosen)?;
    if dialect.format == Format::Rime {
        return read_rime(text, options.decimal_mark);
    }
    let mut sheet = Sheet::read(&text, &dialect);
    drop(text);
    let is_ranked = dialect.is_ranked || options.is_ranked;
    if !is_ranked {
        sheet.settle_total(&[Role::Weight]);
    }
    let mut dictionary =
        Dictionary { sheet, weights: Vec::new(), format: dialect.format, relative: None };
    dictionary.weigh(options.decimal_mark, is_ranked)?;
    if options.format.is_none() && options.chosen[Role::Weight].is_none() && dialect.skipped == 0 {
        let doubt = dictionary.doubt();
        dictionary.sheet.warnings.extend(doubt);
    }
    Ok(dictionary)
}

fn read_rime(text: String, mark: Option<DecimalMark>) -> Result<Dictionary, Error> {
    let header = Header::of(&text);
    let (mut sheet, is_ranked) = (rime::read(&text, &header)?, header.keeps_order);
    let vocabulary = header
        .vocabulary
        .and_then(|path| path.rsplit(['/', '\\', ':']).next())
        .map(|name| format!("{name}.txt"));
    drop(text);

    let first_relative =
        sheet.cells(Role::Weight).find(|(_, cell)| rime::is_relative(cell)).map(|(line, _)| line);
    if let Some((line, file)) = first_relative.zip(vocabulary.as_deref()) {
        let message = format!(
            "this row and others leave their weights to {}, which was not read",
            quote(file)
        );
        sheet.warnings.push(Warning::new(line, message).settled_by(Setting::Vocabulary));
    }
    let written = first_relative.and_then(|_| sheet.replace(Role::Weight, None));
    let relative = written.map(|weights| Box::new(Relative { weights, vocabulary }));
    let mut dictionary = Dictionary { sheet, weights: Vec::new(), format: Format::Rime, relative };
    match dictionary.relative {
        // With no vocabulary, 99.93% is the weight 9993.
        Some(_) => dictionary.weigh_relative(|_| [10_000.0, 0.0])?,
        None => dictionary.weigh(mark.or(Some(DecimalMark::Point)), is_ranked)?,
    }
    Ok(dictionary)
}
