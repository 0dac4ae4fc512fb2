//! Finds the header of a list, and which of its columns hold what.

use crate::error::{Warning, quote};
use crate::text::cells::{Row, Rows, is_heading};
use crate::text::number::is_number;

pub(super) const TEXT_HEADINGS: &[&str] =
    &["text", "word", "words", "term", "entry", "phrase", "name", "token", "query", "ngram", "run"];
pub(super) const KEY_HEADINGS: &[&str] = &["key", "code"];
pub(super) const WEIGHT_HEADINGS: &[&str] =
    &["weight", "count", "frequency", "freq", "score", "occurrences", "popularity"];
pub(super) const RANK_HEADINGS: &[&str] = &["rank", "ranking"];

/// How many rows a title and header can take up.
pub(super) const MOST_ROWS_ABOVE: usize = 20;
/// How many rows show what a column holds.
const SAMPLE: usize = 1000;

#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub(super) text: usize,
    pub(super) key: Option<usize>,
    pub(super) number: Option<usize>,
    /// The width of a header that named them.
    pub(super) named: Option<usize>,
}

impl Columns {
    fn from_header(row: &Row) -> Option<Self> {
        let key = row.column(KEY_HEADINGS);
        let number = row.column(WEIGHT_HEADINGS).or(row.column(RANK_HEADINGS));
        key.or(number)?;
        Some(Self { text: row.column(TEXT_HEADINGS)?, key, number, named: Some(row.len()) })
    }

    /// In a format that the user named, a row may leave its number out.
    pub(super) fn fit(self, row: &Row, is_certain: bool) -> bool {
        let number = self.number.map_or("", |column| row.cell(column));
        let has_room = match self.named {
            Some(width) => row.len() <= width,
            None => {
                row.filled().all(|(column, _)| column == self.text || Some(column) == self.number)
            }
        };
        let may_lack_number = is_certain || self.number.is_none();
        has_room
            && !row.cell(self.text).is_empty()
            && (is_number(number) || number.is_empty() && may_lack_number)
    }

    pub(super) fn are_ranks(self, header: &Row) -> bool {
        self.number.is_some_and(|column| is_heading(header.cell(column), RANK_HEADINGS))
    }
}

/// Returns the columns, how many rows stand above the entries, and a warning if that is a guess.
pub(super) fn find_columns(rows: Rows, is_delimited: bool) -> (Columns, usize, Option<Warning>) {
    let top = Vec::from_iter(rows.clone().take(MOST_ROWS_ABOVE));
    if let Some(found) = by_known_header(&top, is_delimited) {
        return found;
    }
    let pair = |row: &Row| match row.filled().collect::<Vec<_>>()[..] {
        [(left, a), (right, b)] if is_number(a) || is_number(b) => Some((left, right)),
        _ => None,
    };
    let (left, right) = top.iter().find_map(pair).unwrap_or((0, 1));
    let numbers =
        |column| rows.clone().take(SAMPLE).filter(|row| is_number(row.cell(column))).count();
    let is_reversed = is_delimited
        && top.iter().any(|row| !is_number(row.cell(right)))
        && numbers(left) > numbers(right);
    let (text, number) = if is_reversed { (right, left) } else { (left, right) };
    let columns = Columns { text, key: None, number: Some(number), named: None };

    let first = top.iter().position(|row| columns.fit(row, false)).unwrap_or(0);
    let Some(header) = top[..first].last().filter(|row| could_be_heading(row.cell(number))) else {
        return (columns, 0, None);
    };
    let mut message = format!(
        "took {} and {} for headings",
        quote(header.cell(text)),
        quote(header.cell(number))
    );
    if first > 1 {
        message += &format!(", and the {} row(s) above for a title", first - 1);
    }
    (
        columns,
        first,
        header.column(WEIGHT_HEADINGS).is_none().then(|| Warning::new(header.line, message)),
    )
}

fn by_known_header(top: &[Row], is_delimited: bool) -> Option<(Columns, usize, Option<Warning>)> {
    let (index, columns) = top
        .iter()
        .enumerate()
        .find_map(|(index, row)| Some((index, Columns::from_header(row)?)))?;
    let is_entry =
        |row: &&Row| columns.number.is_some() && Columns { named: None, ..columns }.fit(row, false);
    let above = Vec::from_iter(top[..index].iter().filter(is_entry));
    let warning = above.first().map(|row| Warning::new(row.line, "took this line for a title"));
    // A title may end in a year, but more than that above a header are entries.
    (above.len() <= usize::from(!is_delimited)).then_some((columns, index + 1, warning))
}

/// The first rows, and fewer of them where they are wide.
pub(super) fn sample<'a>(rows: impl Iterator<Item = Row<'a>>) -> Vec<Row<'a>> {
    let mut cells = 0;
    let has_room = |row: &Row| {
        cells += row.len();
        cells <= 200 * SAMPLE
    };
    rows.take(SAMPLE).take_while(has_room).collect()
}

/// A first row whose number is spoilt must not pass for a header.
pub(super) fn could_be_heading(cell: &str) -> bool {
    cell.starts_with(char::is_alphabetic)
        && !cell.contains(|c: char| c.is_ascii_digit())
        && !is_heading(cell, &["nan", "na", "n/a", "null", "none", "inf", "infinity"])
}
