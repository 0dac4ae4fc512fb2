//! The one finder of a header. The rows above a header are its title.

use std::cmp::Reverse;
use std::ops::Range;

use super::description::{NO_WEIGHTS, Request, TableKind};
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
    // A source that is lost changes every share, so there a header is guessed only with columns chosen.
    let may_guess = request.kind != TableKind::Sources || !request.chosen.is_empty();
    by_chosen_headings(rows, request)
        .or_else(|| by_known_headings(rows, request.kind, text))
        .or_else(|| {
            if may_guess {
                by_numbers_below(rows)
            } else {
                None
            }
        })
}

/// Finds the row that has most of the headings that the user named. A column's number may stand in
/// any row, so it shows nothing.
fn by_chosen_headings(rows: &[Row], request: &Request) -> Option<Header> {
    let width = rows.iter().map(Row::len).max()?;
    let is_place = |name: &str| name.parse().is_ok_and(|number: usize| number <= width);
    let names = request.chosen.iter().map(|(_, name)| name);
    let named: Vec<&String> = names
        .filter(|name| !is_place(name) && *name != NO_WEIGHTS)
        .collect();
    let found_in = |row: &Row| {
        named
            .iter()
            .filter(|name| row.filled().any(|(_, cell)| is_same(cell, name)))
            .count()
    };
    let top = rows.iter().take(MOST_ROWS_ABOVE).enumerate();
    let (index, row) = top.min_by_key(|(_, row)| (Reverse(found_in(row)), row.len() < 2))?;
    let found = found_in(row);
    (found > 0).then(|| Header {
        index,
        known: found.max(known_in(row)),
    })
}

/// Finds the row with most known headings, above the first entry.
fn by_known_headings(rows: &[Row], kind: TableKind, text: &str) -> Option<Header> {
    let top = &rows[..rows.len().min(MOST_ROWS_ABOVE)];
    let next_numbered =
        |from: usize| (from..top.len()).find(|&index| has_entrys_shape(&top[index]));
    let best_among = |indexes: Range<usize>, fewest_known: usize| {
        let headers = indexes.map(|index| Header {
            index,
            known: known_in(&top[index]),
        });
        headers
            .filter(|header| header.known >= fewest_known && could_head(rows, *header, kind, text))
            .min_by_key(|header| (Reverse(header.known), top[header.index].len() < 2))
    };

    let Some(numbered) = next_numbered(0) else {
        return best_among(0..top.len(), 1);
    };
    let above = best_among(0..numbered, 1);
    let is_settled = above.is_some_and(|header| top[header.index].len() > 1);
    if is_settled || !has_only_years(&top[numbered]) {
        return above;
    }
    let next_entry = next_numbered(numbered + 1).unwrap_or(top.len());
    if kind != TableKind::Counts && heads_names(&top[numbered]) {
        return best_among(numbered..next_entry, 1);
    }
    // A title such as `Election,2024` could also be an entry, so it takes more to overrule it.
    best_among(numbered + 1..next_entry, 2).or(above)
}

/// Tells a header from an entry that happens to hold a known heading.
fn could_head(rows: &[Row], header: Header, kind: TableKind, text: &str) -> bool {
    let row = &rows[header.index];
    if row.len() == 1 {
        return kind == TableKind::Sources && is_of_names(row.cell(0));
    }
    // A tab in a cell shows that the row was cut at the wrong mark.
    if row.filled().any(|(_, cell)| cell.contains('\t')) {
        return false;
    }
    let below = &rows[header.index + 1..];
    let wide_below = below
        .iter()
        .filter(|row| row.delimited_cells > 1 || row.len() > 1)
        .count();
    let heads_a_table = wide_below * 2 >= below.len();
    // `Run, Lola, Run` may be an entry of a list.
    let is_prose = line_of(text, row.line).contains(", ");
    if header.index == 0 {
        return heads_a_table || !is_prose;
    }
    // Further down it takes more, since the rows above it will be passed over.
    let heads_numbers = below.first().is_some_and(has_entrys_shape);
    let width = row.filled().count();
    let has_narrow_title = rows[..header.index]
        .iter()
        .all(|title| title.filled().count() < width);
    heads_a_table && (heads_numbers || has_narrow_title && (header.known > 1 || !is_prose))
}

/// Finds a row of headings that we do not know, right above the first row that has a number.
fn by_numbers_below(rows: &[Row]) -> Option<Header> {
    let first_entry = rows
        .iter()
        .take(MOST_ROWS_ABOVE + 1)
        .position(has_entrys_shape)?;
    let index = first_entry.checked_sub(1)?;
    let mut numbers = rows[first_entry]
        .filled()
        .filter(|(_, cell)| is_number(cell));
    let heads_a_number = numbers.any(|(column, _)| could_be_heading(rows[index].cell(column)));
    heads_a_number.then_some(Header { index, known: 0 })
}

fn known_in(row: &Row) -> usize {
    row.filled()
        .filter(|(_, cell)| headings::is_known(cell))
        .count()
}

/// Returns whether a row has a number and something beside it.
pub(super) fn has_entrys_shape(row: &Row) -> bool {
    row.filled().count() > 1 && row.filled().any(|(_, cell)| is_number(cell))
}

fn is_of_names(cell: &str) -> bool {
    is_one_of(cell, NAME) || is_one_of(cell, OTHER_NAMES)
}

/// Beside a heading of names, a year is a heading too. That takes a delimiter between them.
fn heads_names(row: &Row) -> bool {
    row.delimited_cells > 1 && row.filled().any(|(_, cell)| is_of_names(cell))
}

fn has_only_years(row: &Row) -> bool {
    row.filled()
        .all(|(_, cell)| !is_number(cell) || year_of(cell).is_some())
}

pub(super) fn year_of(cell: &str) -> Option<u32> {
    cell.parse()
        .ok()
        .filter(|year| cell.len() == 4 && (1780..=2100).contains(year))
}
