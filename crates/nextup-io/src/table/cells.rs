//! Splits text into rows of trimmed cells, one row at a time.

use std::borrow::Cow;

use smallvec::SmallVec;

/// No spreadsheet has so many. What is left of a longer row is its last cell.
const MOST_CELLS: usize = 1 << 16;
/// Databases write this for a cell that has no value.
const NULL: &str = r"\N";

/// How a row is cut into cells.
#[derive(Clone, Copy)]
pub(crate) enum Separator {
    /// With `has_quotes`, a cell that is all one quoted field is unquoted, as in CSV. Any other
    /// quote is text, so that a stray one affects no other cell.
    Delimiter { byte: u8, has_quotes: bool },
    /// A function cuts each trimmed line into a text and a number.
    Rule(fn(&str) -> [&str; 2]),
}

impl Separator {
    pub(crate) const NONE: Self = Self::Rule(|line| [line, ""]);

    /// Most files with tabs know nothing of quoting. So there, quotes are text if most of the cells
    /// that have one are no quoted fields.
    pub(crate) fn delimiter(byte: u8, text: &str) -> Self {
        let mut surplus_of_strays = 0_i64;
        if byte == b'\t' && text.contains('"') {
            for cell in text.split(['\t', '\n']).filter(|cell| cell.contains('"')) {
                surplus_of_strays += if quoted(cell, byte).is_some() { -1 } else { 1 };
            }
        }
        // A field of several lines shows as two stray quotes.
        Self::Delimiter {
            byte,
            has_quotes: surplus_of_strays <= 2,
        }
    }

    pub(crate) fn is_delimiter(self) -> bool {
        matches!(self, Self::Delimiter { .. })
    }

    /// Returns the rows of a text that have something in them.
    pub(crate) fn rows(self, text: &str) -> Rows<'_> {
        Rows {
            rest: text,
            line: 1,
            separator: self,
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Row<'a> {
    pub(crate) line: u64,
    /// How many cells its delimiters make, the empty ones at its end too.
    pub(crate) delimited_cells: usize,
    /// Up to the last that has something in it.
    cells: SmallVec<[Cow<'a, str>; 4]>,
}

impl Row<'_> {
    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// Returns the cells that have something in them, with their columns.
    pub(crate) fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells
            .iter()
            .map(|cell| &cell[..])
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
    }

    /// Puts the filled cells in these columns, which ascend, if there is one for each.
    pub(crate) fn align(&mut self, columns: &[usize]) {
        let is_in_place = self
            .filled()
            .map(|(column, _)| column)
            .eq(columns.iter().copied());
        if is_in_place || self.filled().count() != columns.len() {
            return;
        }
        let filled = std::mem::take(&mut self.cells)
            .into_iter()
            .filter(|cell| !cell.is_empty());
        for (cell, &column) in filled.zip(columns) {
            self.cells.resize(column, Cow::Borrowed(""));
            self.cells.push(cell);
        }
    }
}

/// Returns the text of a line, for a message.
pub(crate) fn line_of(text: &str, line: u64) -> &str {
    text.lines()
        .nth(line as usize - 1)
        .unwrap_or_default()
        .trim_ascii()
}

/// Returns the trimmed lines that are not blank, with their numbers.
pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = (u64, &str)> + Clone {
    (1..)
        .zip(text.lines().map(str::trim_ascii))
        .filter(|(_, line)| !line.is_empty())
}

#[derive(Clone)]
pub(crate) struct Rows<'a> {
    rest: &'a str,
    line: u64,
    separator: Separator,
}

impl<'a> Rows<'a> {
    /// Takes the text up to a delimiter or the line's end, and returns whether the row goes on.
    #[inline]
    fn take_until(&mut self, delimiter: u8) -> (&'a str, bool) {
        let end = memchr::memchr2(delimiter, b'\n', self.rest.as_bytes());
        let (taken, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.get(1..).unwrap_or("");
        (
            taken.trim_ascii(),
            !rest.is_empty() && !rest.starts_with('\n'),
        )
    }

    #[inline]
    fn take_cell(&mut self, delimiter: u8, has_quotes: bool) -> (Cow<'a, str>, bool) {
        if has_quotes && let Some((inner, rest)) = quoted(self.rest, delimiter) {
            self.rest = rest;
            self.line += inner.matches('\n').count() as u64;
            let (_, goes_on) = self.take_until(delimiter);
            let inner = inner.trim_ascii();
            if inner.contains('"') {
                return (inner.replace("\"\"", "\"").into(), goes_on);
            }
            return (inner.into(), goes_on);
        }
        let (cell, goes_on) = self.take_until(delimiter);
        (if cell == NULL { "" } else { cell }.into(), goes_on)
    }

    #[inline]
    fn take_row(&mut self) -> Row<'a> {
        let mut row = Row {
            line: self.line,
            ..Row::default()
        };
        match self.separator {
            Separator::Rule(cut) => {
                let (line, _) = self.take_until(b'\n');
                row.cells
                    .extend(cut(line).map(|cell| cell.trim_ascii().into()));
            }
            Separator::Delimiter { byte, has_quotes } => loop {
                let delimiter = if row.len() < MOST_CELLS { byte } else { b'\n' };
                let (cell, goes_on) = self.take_cell(delimiter, has_quotes);
                row.cells.push(cell);
                row.delimited_cells += 1;
                if !goes_on {
                    break;
                }
            },
        }
        self.line += 1;
        let last_filled = row.cells.iter().rposition(|cell| !cell.is_empty());
        row.cells.truncate(last_filled.map_or(0, |last| last + 1));
        row
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        while !self.rest.is_empty() {
            let row = self.take_row();
            if !row.cells.is_empty() {
                return Some(row);
            }
        }
        None
    }
}

/// If `text` begins with a cell that is one quoted field, returns what is in the quotes and what
/// follows.
#[inline]
fn quoted(text: &str, delimiter: u8) -> Option<(&str, &str)> {
    let is_padding = |c: char| c == ' ' || c == '\t' && delimiter != b'\t';
    let body = text.trim_start_matches(is_padding).strip_prefix('"')?;
    let mut len = body.find('"')?;
    while body[len + 1..].starts_with('"') {
        len += 2 + body[len + 2..].find('"')?;
    }
    let inner = &body[..len];
    let rest = body[len + 1..].trim_start_matches(is_padding);
    let ends_cell = rest
        .bytes()
        .next()
        .is_none_or(|next| next == delimiter || next == b'\n');
    // Between tabs, two stray quotes in different rows can pair up.
    let swallows_rows = delimiter == b'\t' && inner.contains('\n') && inner.contains('\t');
    (ends_cell && !swallows_rows).then_some((inner, rest))
}
