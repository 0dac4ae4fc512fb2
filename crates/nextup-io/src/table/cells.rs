//! Splits text into rows of trimmed cells, one row at a time.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::chunks::count_lines;

/// No spreadsheet has so many. What is left of a longer row is its last cell.
const MOST_CELLS: usize = 1 << 16;

/// How a row is cut into cells.
#[derive(Clone, Copy)]
pub(crate) enum Separator {
    /// With `has_quotes`, a cell that is all one quoted field is unquoted, as in CSV. Any other
    /// quote is text, so that a stray one affects no other cell.
    Delimiter { byte: u8, has_quotes: bool },
    /// A function cuts each trimmed line in two.
    Rule(fn(&str) -> [&str; 2]),
}

#[derive(Clone, Default)]
pub(crate) struct Row<'a> {
    pub(crate) line: u64,
    /// Up to the last that has something in it.
    cells: SmallVec<[Cow<'a, str>; 4]>,
}

impl<'a> Row<'a> {
    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// The cells that have something in them, with their columns.
    pub(crate) fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(|cell| &cell[..]).enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// The first column that has one of these headings.
    pub(crate) fn column(&self, headings: &[&str]) -> Option<usize> {
        self.filled().find(|(_, cell)| is_heading(cell, headings)).map(|(column, _)| column)
    }

    /// Puts the filled cells in these columns, which ascend, if there is one for each.
    pub(crate) fn align(&mut self, columns: &[usize]) {
        if self.filled().count() == columns.len() {
            let filled =
                std::mem::take(&mut self.cells).into_iter().filter(|cell| !cell.is_empty());
            for (cell, &column) in filled.zip(columns) {
                self.cells.resize(column, Cow::Borrowed(""));
                self.cells.push(cell);
            }
        }
    }
}

pub(crate) fn is_heading(cell: &str, headings: &[&str]) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.trim().chars().flat_map(char::to_lowercase)
    }
    headings.iter().any(|heading| letters(cell).eq(letters(heading)))
}

/// The text of a line, for a message.
pub(crate) fn line_of(text: &str, line: u64) -> &str {
    text.lines().nth(line as usize - 1).unwrap_or_default().trim_ascii()
}

/// The rows of a text that have something in them.
#[derive(Clone)]
pub(crate) struct Rows<'a> {
    rest: &'a str,
    line: u64,
    separator: Separator,
}

impl Separator {
    pub(crate) const NONE: Self = Self::Rule(|line| [line, ""]);

    pub(crate) fn rows(self, text: &str) -> Rows<'_> {
        Rows { rest: text, line: 1, separator: self }
    }
}

impl<'a> Rows<'a> {
    /// Takes the text up to a delimiter or the line's end, and returns whether the row goes on.
    #[inline]
    fn take_until(&mut self, delimiter: u8) -> (&'a str, bool) {
        let len =
            memchr::memchr2(delimiter, b'\n', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(len);
        self.rest = rest.get(1..).unwrap_or("");
        (taken.trim_ascii(), !rest.is_empty() && !rest.starts_with('\n'))
    }

    #[inline]
    fn take_cell(&mut self, delimiter: u8, has_quotes: bool) -> (Cow<'a, str>, bool) {
        let Some((inner, rest)) = has_quotes.then(|| quoted(self.rest, delimiter)).flatten() else {
            let (cell, goes_on) = self.take_until(delimiter);
            return (cell.into(), goes_on);
        };
        (self.rest, self.line) = (rest, self.line + count_lines(inner));
        let inner = inner.trim_ascii();
        let cell =
            if inner.contains('"') { inner.replace("\"\"", "\"").into() } else { inner.into() };
        (cell, self.take_until(delimiter).1)
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        let mut row = Row::default();
        while row.cells.is_empty() && !self.rest.is_empty() {
            row.line = self.line;
            match self.separator {
                Separator::Rule(cut) => {
                    row.cells
                        .extend(cut(self.take_until(b'\n').0).map(|cell| cell.trim_ascii().into()));
                }
                Separator::Delimiter { byte, has_quotes } => loop {
                    let delimiter = if row.len() < MOST_CELLS { byte } else { b'\n' };
                    let (cell, goes_on) = self.take_cell(delimiter, has_quotes);
                    row.cells.push(cell);
                    if !goes_on {
                        break;
                    }
                },
            }
            self.line += 1;
            let len =
                row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            row.cells.truncate(len);
            row.cells.shrink_to_fit();
        }
        (!row.cells.is_empty()).then_some(row)
    }
}

/// If `text` begins with a cell that is one quoted field, what is in the quotes and what follows.
#[inline]
pub(crate) fn quoted(text: &str, delimiter: u8) -> Option<(&str, &str)> {
    let is_padding = |c: char| c == ' ' || c == '\t' && delimiter != b'\t';
    let body = text.trim_start_matches(is_padding).strip_prefix('"')?;
    let mut len = body.find('"')?;
    while body[len + 1..].starts_with('"') {
        len += 2 + body[len + 2..].find('"')?;
    }
    let (inner, rest) = (&body[..len], body[len + 1..].trim_start_matches(is_padding));
    let ends_cell = rest.bytes().next().is_none_or(|next| next == delimiter || next == b'\n');
    // Most tab-separated files know nothing of quoting, and two of their quotes can pair up.
    let swallows_rows = delimiter == b'\t' && inner.contains('\n') && inner.contains('\t');
    (ends_cell && !swallows_rows).then_some((inner, rest))
}
