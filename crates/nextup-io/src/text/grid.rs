//! Splits text into rows of trimmed cells. Rows with nothing in them are left out.

use std::io::Read;

use super::chunks::{count_lines, read_text};
use super::texts::Texts;
use crate::Error;

pub(crate) const DELIMITERS: [u8; 3] = *b"\t;,";

#[derive(Clone, Default)]
pub(crate) struct Grid {
    cells: Texts,
    /// Each row's line, and where its cells end.
    rows: Vec<(u64, usize)>,
    /// The first line with a quote that is no CSV quoting, so that all quotes were taken as text.
    pub(crate) stray_quote: Option<u64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    grid: &'a Grid,
    first: usize,
    /// The number of cells, up to the last that has something in it.
    pub(crate) len: usize,
    pub(crate) line: u64,
}

impl<'a> Row<'a> {
    #[inline]
    pub(crate) fn cell(self, column: usize) -> &'a str {
        if column < self.len { self.grid.cells.get(self.first + column) } else { "" }
    }

    /// The cells that have something in them, with their columns.
    pub(crate) fn filled(self) -> impl Iterator<Item = (usize, &'a str)> {
        (0..self.len)
            .map(move |column| (column, self.cell(column)))
            .filter(|(_, cell)| !cell.is_empty())
    }

    /// The first column that has one of these headings.
    pub(crate) fn column(self, headings: &[&str]) -> Option<usize> {
        self.filled()
            .find(|(_, cell)| headings.iter().any(|heading| is_heading(cell, heading)))
            .map(|(column, _)| column)
    }
}

pub(crate) fn is_heading(cell: &str, heading: &str) -> bool {
    cell.trim()
        .chars()
        .flat_map(char::to_lowercase)
        .eq(heading.trim().chars().flat_map(char::to_lowercase))
}

pub(crate) fn trim(cell: &str) -> &str {
    cell.trim_ascii()
}

/// The text of a line, for a message.
pub(crate) fn line_of(text: &str, line: u64) -> &str {
    trim(text.lines().nth(line as usize - 1).unwrap_or_default())
}

/// Reads all of a table, without the fence of a Markdown code block that it was copied with.
pub(crate) fn read_table(reader: impl Read) -> Result<String, Error> {
    let mut text = read_text(reader)?;
    if trim(&text).starts_with("```") && trim(&text).ends_with("\n```") {
        let start = text.len() - text.trim_ascii_start().len();
        text.truncate(text.trim_ascii_end().len() - "```".len());
        text.replace_range(start..start + text[start..].find('\n').unwrap_or(0), "");
    }
    Ok(text)
}

/// Takes Excel's `sep=;` off the first line, and returns its delimiter.
pub(crate) fn take_declared_delimiter(text: &mut String) -> Option<u8> {
    let start = text.len() - text.trim_ascii_start().len();
    let line = text[start..].lines().next()?;
    let declared = line
        .trim_start_matches('"')
        .as_bytes()
        .split_at_checked(4)
        .filter(|(sep, _)| sep.eq_ignore_ascii_case(b"sep="))?;
    let (&delimiter, rest) = declared.1.split_first()?;
    let is_filler = |byte: &u8| b"\t;, \"".contains(byte) || *byte == delimiter;
    if !(delimiter == b'\t' || delimiter.is_ascii_punctuation() && delimiter != b'"')
        || !rest.iter().all(is_filler)
    {
        return None;
    }
    text.replace_range(start..start + line.len(), "");
    Some(delimiter)
}

impl Grid {
    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub(crate) fn row(&self, index: usize) -> Row<'_> {
        let (first, (line, end)) =
            (index.checked_sub(1).map_or(0, |before| self.rows[before].1), self.rows[index]);
        Row { grid: self, first, len: end - first, line }
    }

    pub(crate) fn rows_from(
        &self,
        first: usize,
    ) -> impl DoubleEndedIterator<Item = Row<'_>> + ExactSizeIterator + Clone {
        (first..self.len()).map(|index| self.row(index))
    }

    pub(crate) fn push<'a>(&mut self, line: u64, cells: impl IntoIterator<Item = &'a str>) {
        let (first, mut gaps) = (self.cells.len(), 0);
        for cell in cells.into_iter().map(trim) {
            if cell.is_empty() {
                gaps += 1;
            } else {
                (0..std::mem::take(&mut gaps)).for_each(|_| self.cells.push(""));
                self.cells.push(cell);
            }
        }
        self.rows.extend((self.cells.len() > first).then_some((line, self.cells.len())));
    }

    /// Makes a row of what `split` makes of each trimmed line.
    pub(crate) fn from_lines<'a, C: IntoIterator<Item = &'a str>>(
        text: &'a str,
        split: impl Fn(&'a str) -> C,
    ) -> Self {
        let mut grid = Self::default();
        text.lines().zip(1..).for_each(|(text, line)| grid.push(line, split(trim(text))));
        grid
    }

    /// Undoes tabs that only line columns up: a row with one cell for each heading gets them in
    /// order. A row with more shows that a column has no heading, and then nothing moves.
    pub(crate) fn aligned_under(self, header: usize) -> Self {
        let headings: Vec<usize> = self.row(header).filled().map(|(column, _)| column).collect();
        if self.rows_from(header).any(|row| row.filled().count() > headings.len()) {
            return self;
        }
        let mut aligned = Self::default();
        for row in self.rows_from(0) {
            let mut cells: Vec<&str> = (0..row.len).map(|column| row.cell(column)).collect();
            if row.filled().count() == headings.len() {
                cells = vec![""; self.row(header).len];
                row.filled().zip(&headings).for_each(|((_, cell), &column)| cells[column] = cell);
            }
            aligned.push(row.line, cells);
        }
        aligned
    }

    pub(crate) fn delimited(text: &str, delimiter: u8) -> Self {
        let tidy = text.contains('"').then(|| tidy_quotes(text, delimiter.into())).transpose();
        let mut grid = Self { stray_quote: tidy.as_ref().err().copied(), ..Self::default() };
        let text = tidy.as_ref().ok().and_then(Option::as_deref).unwrap_or(text);
        let mut builder = csv::ReaderBuilder::new();
        builder
            .delimiter(delimiter)
            .quoting(grid.stray_quote.is_none())
            .has_headers(false)
            .flexible(true);
        let (mut reader, mut record) =
            (builder.from_reader(text.as_bytes()), csv::StringRecord::new());
        // Reading valid UTF-8 from memory, with any number of fields, cannot fail.
        while let Ok(true) = reader.read_record(&mut record) {
            // A record's position is that of the blank lines before it.
            let (byte, line) =
                record.position().map_or((0, 1), |at| (at.byte() as usize, at.line()));
            let blank = text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
            grid.push(line + blank as u64, &record);
        }
        grid
    }
}

/// Returns `text` without the spaces around its quoted fields, which `csv` would take for text. Fails
/// with the line where a quote is not quoting.
///
/// Most tab-separated files know nothing of quoting, so there every quote has to be part of it.
fn tidy_quotes(text: &str, delimiter: char) -> Result<String, u64> {
    let is_padding = |c: char| c == ' ' || c == '\t' && delimiter != '\t';
    let (mut tidy, mut rest) = (String::with_capacity(text.len()), text);
    while !rest.is_empty() {
        let start = rest.trim_start_matches(is_padding);
        let line = || count_lines(&text[..text.len() - start.len()]) + 1;
        let is_quoted = start.starts_with('"');
        let len = if is_quoted {
            quoted_len(start).ok_or_else(line)?
        } else {
            start.find([delimiter, '\n']).unwrap_or(start.len())
        };
        let (field, after) = (&start[..len], start[len..].trim_start_matches(is_padding));
        let swallows_rows = field.contains('\n') && field.contains('\t');
        let mut chars = after.chars();
        let separator = chars.next();
        if separator.is_some_and(|c| c != delimiter && c != '\n')
            || delimiter == '\t' && (swallows_rows || !is_quoted && field.contains('"'))
        {
            return Err(line());
        }
        tidy.push_str(field);
        tidy.extend(separator);
        rest = chars.as_str();
    }
    Ok(tidy)
}

/// The length of the quoted field that `text` begins with.
fn quoted_len(text: &str) -> Option<usize> {
    let mut len = 0;
    while text[len..].starts_with('"') {
        len += text[len + 1..].find('"')? + 2;
    }
    Some(len)
}
