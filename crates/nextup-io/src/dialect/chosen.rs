//! Reads a table by the columns that the user chose.

use super::columns::{
    Columns, KEY_HEADINGS, MOST_ROWS_ABOVE, NUMBER_HEADINGS, TEXT_HEADINGS, could_be_heading,
};
use crate::error::{Error, quote};
use crate::text::grid::{Grid, Row, line_of};
use crate::text::number::is_number;

/// Each is a heading, or else a number from 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Chosen {
    pub(crate) text: Option<String>,
    pub(crate) key: Option<String>,
    pub(crate) weight: Option<String>,
    pub(crate) id: Option<String>,
    pub(crate) aliases: Option<String>,
    pub(crate) tags: Option<String>,
}

impl Chosen {
    fn all(&self) -> [Option<&str>; 6] {
        [&self.text, &self.key, &self.weight, &self.id, &self.aliases, &self.tags]
            .map(Option::as_deref)
    }

    /// The first of the delimiters under which the top of the text has these columns, or else the
    /// one that gives it the most.
    pub(crate) fn delimiter(&self, text: &str, delimiters: &[u8]) -> u8 {
        let top = &text[..text.split_inclusive('\n').take(4 * MOST_ROWS_ABOVE).map(str::len).sum()];
        let merit = |&delimiter: &u8| {
            let grid = Grid::delimited(top, delimiter);
            (self.header(&grid).is_ok(), grid.rows_from(0).filter(|row| row.len > 1).count())
        };
        delimiters.iter().copied().rev().max_by_key(merit).unwrap_or(b',')
    }

    /// Returns the columns, and the first row of entries.
    pub(crate) fn find(&self, grid: &Grid, text: &str) -> Result<(Columns, usize), Error> {
        let missing = |(line, column): (u64, &str)| Error::MissingColumn {
            line,
            column: quote(column),
            found: quote(line_of(text, line)),
        };
        let header = self.header(grid).map_err(missing)?;
        let (first, header) =
            (header.map_or(0, |index| index + 1), header.map(|index| grid.row(index)));
        let chosen =
            self.all().map(|name| header.and_then(|row| row.column(&[name?])).or(number(name?)));
        let [text_column, key, weight, id, aliases, tags] = chosen;

        let is_free = |column: &usize| !chosen.contains(&Some(*column));
        let headed = |headings| header?.column(headings).filter(is_free);
        let is_numeric =
            |&column: &usize| grid.rows_from(first).all(|row| is_number(row.cell(column)));
        let free = || (0..grid.rows_from(0).map(|row| row.len).max().unwrap_or(1)).filter(is_free);
        let text_column = text_column
            .or(headed(TEXT_HEADINGS))
            .or_else(|| free().find(|column| !is_numeric(column)))
            .or(free().next())
            .unwrap_or(0);
        // With no header, the one column of numbers that is left can only be the weights.
        let numeric = Vec::from_iter(
            free().filter(|&column| header.is_none() && column != text_column).filter(is_numeric),
        );
        let weight = weight
            .or(headed(NUMBER_HEADINGS))
            .or(numeric.first().copied().filter(|_| numeric.len() == 1));
        let columns = Columns {
            id,
            aliases,
            tags,
            ..Columns::new(text_column, key.or(headed(KEY_HEADINGS)), weight)
        };

        let width = header.map_or(usize::MAX, |row| {
            row.len.max(chosen.iter().flatten().max().map_or(0, |last| last + 1))
        });
        match grid.rows_from(first).find(|row| row.cell(text_column).is_empty() || row.len > width)
        {
            Some(row) if row.len > width => Err(Error::unexpected(
                row.line,
                "no more columns than the header has",
                line_of(text, row.line),
            )),
            Some(row) => Err(Error::unexpected(
                row.line,
                format_args!("a text in column {}", text_column + 1),
                line_of(text, row.line),
            )),
            None => Ok((columns, first)),
        }
    }

    /// The index of the header, if there is one. Fails with a line and a column that it lacks.
    fn header<'a>(&'a self, grid: &Grid) -> Result<Option<usize>, (u64, &'a str)> {
        let top = || grid.rows_from(0).take(MOST_ROWS_ABOVE).enumerate();
        let width = grid.rows_from(0).map(|row| row.len).max().unwrap_or(0);
        let names = || self.all().into_iter().flatten();
        let has = |row: Row, name: &str| {
            row.column(&[name]).is_some() || number(name).is_some_and(|column| column < width)
        };
        let lacking = |&(_, row): &(usize, Row)| {
            (names().filter(|name| !has(row, name)).count(), row.len < 2)
        };
        let Some((index, row)) = top().min_by_key(lacking) else { return Ok(None) };
        if let Some(name) = names().find(|name| !has(row, name)) {
            return Err((row.line, name));
        }
        // A row of entries may hold a column's number, but a header has no weight.
        let is_header = match self.weight.as_deref().and_then(number) {
            _ if names().any(|name| number(name).is_none()) => return Ok(Some(index)),
            Some(weight) => {
                could_be_heading(row.cell(weight))
                    || row.column(NUMBER_HEADINGS).is_some() && row.column(TEXT_HEADINGS).is_some()
            }
            None => {
                row.column(TEXT_HEADINGS).is_some()
                    && !row.filled().any(|(_, cell)| is_number(cell))
            }
        };
        Ok((is_header && top().take(index).all(|(_, title)| title.len < 2)).then_some(index))
    }
}

fn number(name: &str) -> Option<usize> {
    name.parse::<usize>().ok()?.checked_sub(1)
}
