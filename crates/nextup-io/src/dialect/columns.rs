//! Finds the header of a list, and which of its columns hold what.

use crate::error::{Warning, quote};
use crate::text::grid::{Grid, Row};
use crate::text::number::is_number;

pub(crate) const TEXT_HEADINGS: &[&str] =
    &["text", "word", "words", "term", "entry", "phrase", "name", "token", "query", "ngram", "run"];
pub(crate) const KEY_HEADINGS: &[&str] = &["key", "code"];
pub(crate) const NUMBER_HEADINGS: &[&str] =
    &["weight", "count", "frequency", "freq", "score", "occurrences", "popularity"];

/// How many rows a title and header can take up.
pub(crate) const MOST_ROWS_ABOVE: usize = 20;

#[derive(Clone, Copy)]
pub(crate) struct Columns {
    pub(crate) text: usize,
    pub(crate) key: Option<usize>,
    pub(crate) number: Option<usize>,
    pub(crate) id: Option<usize>,
    pub(crate) aliases: Option<usize>,
    pub(crate) tags: Option<usize>,
    /// The width of a header that named them.
    pub(crate) named: Option<usize>,
}

impl Columns {
    pub(crate) fn new(text: usize, key: Option<usize>, number: Option<usize>) -> Self {
        Self { text, key, number, id: None, aliases: None, tags: None, named: None }
    }

    fn from_header(row: Row) -> Option<Self> {
        let (key, number) = (row.column(KEY_HEADINGS), row.column(NUMBER_HEADINGS));
        key.or(number)?;
        Some(Self { named: Some(row.len), ..Self::new(row.column(TEXT_HEADINGS)?, key, number) })
    }

    /// In a format that the user named, a row may leave its number out.
    pub(crate) fn fit(self, row: Row, is_certain: bool) -> bool {
        let number = self.number.map_or("", |column| row.cell(column));
        let has_room = match self.named {
            Some(width) => row.len <= width,
            None => {
                row.filled().all(|(column, _)| column == self.text || Some(column) == self.number)
            }
        };
        let may_lack_number = is_certain || self.number.is_none();
        has_room
            && !row.cell(self.text).is_empty()
            && (is_number(number) || number.is_empty() && may_lack_number)
    }
}

/// Returns the columns, the first row of entries, and a warning if a header had to be guessed.
pub(crate) fn find_columns(grid: &Grid, is_delimited: bool) -> (Columns, usize, Option<Warning>) {
    let top = || grid.rows_from(0).take(MOST_ROWS_ABOVE).enumerate();
    let header = top().find_map(|(index, row)| Some((index, Columns::from_header(row)?)));
    let is_entry = |columns: Columns, row| {
        columns.number.is_some() && Columns { named: None, ..columns }.fit(row, false)
    };
    // A title may end in a year, but more than that above a header are entries.
    let is_title = |rows: usize, columns| {
        top().take(rows).filter(|&(_, row)| is_entry(columns, row)).count()
            <= usize::from(!is_delimited)
    };
    if let Some((index, columns)) = header.filter(|&(index, columns)| is_title(index, columns)) {
        let above = top().take(index).find(|&(_, row)| is_entry(columns, row));
        let warning = above.map(|(_, row)| Warning {
            line: row.line,
            message: "took this line for a title".into(),
        });
        return (columns, index + 1, warning);
    }

    let pair = |row: Row| match row.filled().collect::<Vec<_>>()[..] {
        [(left, a), (right, b)] if is_number(a) || is_number(b) => Some((left, right)),
        _ => None,
    };
    let (left, right) = top().find_map(|(_, row)| pair(row)).unwrap_or((0, 1));
    let numbers = |column| grid.rows_from(0).filter(|row| is_number(row.cell(column))).count();
    let is_reversed = is_delimited
        && top().any(|(_, row)| !is_number(row.cell(right)))
        && numbers(left) > numbers(right);
    let (text, number) = if is_reversed { (right, left) } else { (left, right) };
    let columns = Columns::new(text, None, Some(number));

    let first = top().position(|(_, row)| columns.fit(row, false)).unwrap_or(0);
    let header = first.checked_sub(1).map(|index| grid.row(index));
    let Some(header) = header.filter(|row| could_be_heading(row.cell(number))) else {
        return (columns, 0, None);
    };
    let title = if first > 1 {
        format!(", and the {} row(s) above for a title", first - 1)
    } else {
        String::new()
    };
    let message = format!(
        "took {} and {} for headings{title}",
        quote(header.cell(text)),
        quote(header.cell(number))
    );
    (
        columns,
        first,
        header.column(NUMBER_HEADINGS).is_none().then_some(Warning { line: header.line, message }),
    )
}

/// A first row whose number is spoilt must not pass for a header.
pub(crate) fn could_be_heading(cell: &str) -> bool {
    const NO_NUMBER: [&str; 7] = ["nan", "na", "n/a", "null", "none", "inf", "infinity"];
    cell.starts_with(char::is_alphabetic)
        && !cell.contains(|c: char| c.is_ascii_digit())
        && !NO_NUMBER.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

pub(crate) fn is_number_heading(cell: &str) -> bool {
    NUMBER_HEADINGS.iter().any(|heading| cell.eq_ignore_ascii_case(heading))
}
