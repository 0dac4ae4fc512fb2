//! Finds the columns that the user chose, and those that go without saying.

use super::columns::{
    KEY_HEADINGS, MOST_ROWS_ABOVE, RANK_HEADINGS, TEXT_HEADINGS, WEIGHT_HEADINGS, could_be_heading,
    sample,
};
use super::delimiter::delimited;
use super::description::{ByRole, Dialect, Format, Role};
use crate::error::{Error, quote};
use crate::text::cells::{Row, is_heading, line_of};
use crate::text::number::is_number;

/// Each is a heading, or else a number from 1.
pub(crate) type Chosen = ByRole<String>;

impl Chosen {
    /// Takes the first of the delimiters that gives these columns, or else the one that gives most.
    pub(super) fn find(&self, text: &str, delimiters: &[u8]) -> Result<Dialect, Error> {
        let sample = |delimiter| sample(delimited(text, delimiter).rows(text));
        let merit = |&delimiter: &u8| {
            let rows = sample(delimiter);
            (self.header(&rows).is_ok(), rows.iter().filter(|row| row.len() > 1).count())
        };
        let delimiter = delimiters.iter().copied().rev().max_by_key(merit).unwrap_or(b',');
        let rows = sample(delimiter);
        let skipped =
            self.header(&rows).map_err(|(line, name)| missing_column(text, line, name))?;
        let (header, rows) = (rows[..skipped].last(), &rows[skipped..]);

        let mut columns =
            self.map(|name| header.and_then(|row| row.column(&[name])).or(number(name)));
        let width = header
            .map(|row| columns.values().fold(row.len(), |width, column| width.max(column + 1)));
        fill_in(&mut columns, header, rows);
        let first_line = header.or(rows.first()).map_or(1, |row| row.line);
        let text_column =
            columns[Role::Text].ok_or_else(|| missing_column(text, first_line, "text"))?;
        let heading = header.zip(columns[Role::Weight]).map(|(row, column)| row.cell(column));
        let is_ranked = heading.is_some_and(|heading| is_heading(heading, RANK_HEADINGS));
        let plain = Dialect::new(Format::with_delimiter(delimiter), delimited(text, delimiter), 0);
        let dialect = Dialect { skipped, columns, is_ranked, ..plain };

        for row in dialect.rows(text) {
            let refuse = |expected: &str| {
                Err(Error::unexpected(row.line, expected, line_of(text, row.line)))
            };
            if width.is_some_and(|width| row.len() > width) {
                return refuse("no more columns than the header has");
            } else if row.cell(text_column).is_empty() {
                return refuse(&format!("a text in column {}", text_column + 1));
            }
        }
        Ok(dialect)
    }

    /// How many rows the title and header take up. Fails with a line, and a column that it lacks.
    fn header(&self, rows: &[Row]) -> Result<usize, (u64, &str)> {
        let width = rows.iter().map(Row::len).max().unwrap_or(0);
        let is_place = |name: &str| number(name).is_some_and(|column| column < width);
        let lacking = |row: &Row| {
            Vec::from_iter(
                self.values().filter(|name| !is_place(name) && row.column(&[name]).is_none()),
            )
        };
        let top = rows.iter().take(MOST_ROWS_ABOVE).enumerate();
        let Some((index, row)) = top.min_by_key(|(_, row)| (lacking(row).len(), row.len() < 2))
        else {
            return Ok(0);
        };
        if let Some(name) = lacking(row).first() {
            return Err((row.line, name));
        }
        // A row of entries may hold a column's number, but a header has no weight.
        let has = |headings: &[&str]| row.column(headings).is_some();
        let is_header = match self[Role::Weight].as_deref().and_then(number) {
            _ if !self.values().all(|name| is_place(name)) => true,
            Some(weight) => {
                could_be_heading(row.cell(weight)) || has(WEIGHT_HEADINGS) && has(TEXT_HEADINGS)
            }
            None => {
                let below = &rows[index + 1..];
                let heads_numbers =
                    |(column, cell)| could_be_heading(cell) && holds_numbers(below, column);
                (has(TEXT_HEADINGS) || has(WEIGHT_HEADINGS))
                    && !row.filled().any(|(_, cell)| is_number(cell))
                    || row.filled().any(heads_numbers)
            }
        };
        Ok(if is_header { index + 1 } else { 0 })
    }
}

/// Finds the text, key and weight among the columns that were not chosen.
fn fill_in<'a>(columns: &mut ByRole<usize>, header: Option<&Row<'a>>, rows: &[Row<'a>]) {
    let usual = [
        (Role::Text, TEXT_HEADINGS),
        (Role::Key, KEY_HEADINGS),
        (Role::Weight, WEIGHT_HEADINGS),
        (Role::Weight, RANK_HEADINGS),
    ];
    for (role, headings) in usual {
        let headed =
            header.and_then(|row| row.column(headings)).filter(|column| !columns.has(column));
        columns[role] = columns[role].or(headed);
    }
    let width = rows.iter().chain(header).map(Row::len).max().unwrap_or(1);
    let (numbers, texts): (Vec<_>, Vec<_>) = (0..width)
        .filter(|column| !columns.has(column))
        .filter(|&column| rows.is_empty() || rows.iter().any(|row| !row.cell(column).is_empty()))
        .partition(|&column| holds_numbers(rows, column));
    columns[Role::Text] = columns[Role::Text].or(texts.first().copied());
    // With no header, or no other column, the one column of numbers can only be the weights.
    if let [only] = &numbers[..]
        && (header.is_none() || width == 2)
    {
        columns[Role::Weight].get_or_insert(*only);
    }
}

fn holds_numbers(rows: &[Row], column: usize) -> bool {
    let mut cells =
        rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).peekable();
    cells.peek().is_some() && cells.all(is_number)
}

pub(super) fn number(name: &str) -> Option<usize> {
    name.parse::<usize>().ok()?.checked_sub(1)
}

pub(super) fn missing_column(text: &str, line: u64, heading: &str) -> Error {
    Error::MissingColumn { line, column: quote(heading), found: quote(line_of(text, line)) }
}
