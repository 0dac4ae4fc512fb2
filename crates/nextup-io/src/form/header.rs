//! The one finder of a header. The rows above a header are its title.

use std::cmp::Reverse;

use super::description::{Request, TableKind};
use super::headings::{self, NAME, OTHER_NAMES, could_be_heading, is_one_of, is_same};
use crate::table::cells::{Row, line_of};
use crate::table::number::is_number;

/// How many rows a title and a header can take up.
const MOST_ROWS_ABOVE: usize = 20;

#[derive(Clone, Copy)]
pub(super) struct Header {
    /// Which of the rows it is.
    pub(super) index: usize,
    /// How many of its headings we know, or the user has named.
    pub(super) known: usize,
}

/// Takes the first rows of a table, and its text.
pub(super) fn find(rows: &[Row], request: &Request, text: &str) -> Option<Header> {
    by_chosen_headings(rows, request)
        .or_else(|| by_known_headings(rows, request.kind, text))
        .or_else(|| by_numbers_below(rows))
}

/// Finds the row that has most of the headings that the user named. A column's number may stand in
/// any row, so it shows nothing.
fn by_chosen_headings(rows: &[Row], request: &Request) -> Option<Header> {
    let width = rows.iter().map(Row::len).max()?;
    let is_place = |name: &str| name.parse().is_ok_and(|number: usize| number <= width);
    let names = request.chosen.iter().map(|(_, name)| name);
    let named: Vec<&String> = names.filter(|name| !is_place(name) && *name != "none").collect();
    let found_in = |row: &Row| {
        named.iter().filter(|name| row.filled().any(|(_, cell)| is_same(cell, name))).count()
    };
    let top = rows.iter().take(MOST_ROWS_ABOVE).enumerate();
    let (index, row) = top.min_by_key(|(_, row)| (Reverse(found_in(row)), row.len() < 2))?;
    let found = found_in(row);
    (found > 0).then(|| Header { index, known: found.max(known_in(row)) })
}

/// Finds the row with most known headings, above the first that has a number.
fn by_known_headings(rows: &[Row], kind: TableKind, text: &str) -> Option<Header> {
    let mut best: Option<Header> = None;
    let mut is_under_dated_title = false;
    for (index, row) in rows.iter().enumerate().take(MOST_ROWS_ABOVE) {
        // A title such as `Election,2024` could also be an entry, so it takes more to overrule it.
        let fewest = if is_under_dated_title { 2 } else { 1 };
        let mut numbers = row.filled().map(|(_, cell)| cell).filter(|cell| is_number(cell));
        if has_entrys_shape(row) {
            if is_under_dated_title || best.is_some_and(|best| rows[best.index].len() > 1) {
                break;
            }
            if !numbers.all(is_year) {
                break;
            }
            if kind == TableKind::Counts || !heads_names(row) {
                is_under_dated_title = true;
                continue;
            }
        }
        let header = Header { index, known: known_in(row) };
        let merit = |header: Header| (header.known, rows[header.index].len() > 1);
        let is_better = best.is_none_or(|best| merit(header) > merit(best));
        if header.known >= fewest && is_better && could_head(rows, index, kind, text) {
            best = Some(header);
        }
    }
    best
}

/// Tells a header from an entry that happens to hold a known heading.
fn could_head(rows: &[Row], index: usize, kind: TableKind, text: &str) -> bool {
    let row = &rows[index];
    if row.len() == 1 {
        return kind == TableKind::Sources && is_one_of(row.cell(0), NAME);
    }
    // A tab in a cell shows that the row was cut at the wrong mark.
    if row.filled().any(|(_, cell)| cell.contains('\t')) {
        return false;
    }
    let below = &rows[index + 1..];
    let wide_below = below.iter().filter(|row| row.delimited_cells > 1 || row.len() > 1).count();
    let heads_a_table = wide_below * 2 >= below.len();
    if index == 0 {
        // `Run, Lola, Run` is an entry of a list.
        let is_prose = line_of(text, row.line).contains(", ");
        return heads_a_table || !is_prose;
    }
    let width = row.filled().count();
    let has_narrow_title = rows[..index].iter().all(|title| title.filled().count() < width);
    heads_a_table && (has_narrow_title || below.first().is_some_and(has_entrys_shape))
}

/// Finds a row of headings that we do not know, right above the first row that has a number.
fn by_numbers_below(rows: &[Row]) -> Option<Header> {
    let first_entry = rows.iter().take(MOST_ROWS_ABOVE + 1).position(has_entrys_shape)?;
    let index = first_entry.checked_sub(1)?;
    let mut numbers = rows[first_entry].filled().filter(|(_, cell)| is_number(cell));
    let heads_a_number = numbers.any(|(column, _)| could_be_heading(rows[index].cell(column)));
    heads_a_number.then_some(Header { index, known: 0 })
}

fn known_in(row: &Row) -> usize {
    row.filled().filter(|(_, cell)| headings::is_known(cell)).count()
}

/// Returns whether a row has a number and something beside it.
pub(super) fn has_entrys_shape(row: &Row) -> bool {
    row.filled().count() > 1 && row.filled().any(|(_, cell)| is_number(cell))
}

/// Beside a heading of names, a year is a heading too. That takes a delimiter between them.
fn heads_names(row: &Row) -> bool {
    let is_of_names = |cell| is_one_of(cell, NAME) || is_one_of(cell, OTHER_NAMES);
    row.delimited_cells > 1 && row.filled().any(|(_, cell)| is_of_names(cell))
}

fn is_year(cell: &str) -> bool {
    cell.len() == 4 && cell.parse().is_ok_and(|year: u32| (1780..=2100).contains(&year))
}
