//! The dialect of a table of sources.

use std::cmp::Reverse;

use super::chosen::{Chosen, missing_column, number};
use super::columns::{MOST_ROWS_ABOVE, sample};
use super::delimiter::{candidates, delimited};
use super::description::{ByRole, Dialect, Format, Role};
use super::weighted;
use crate::error::{Error, Setting, Warning, quote};
use crate::text::cells::{Row, is_heading, line_of};
use crate::text::number::is_number;

const HEADINGS: [(Role, &str); 6] = [
    (Role::Text, "name"),
    (Role::Weight, "weight"),
    (Role::Count, "count"),
    (Role::Cap, "cap"),
    (Role::Standing, "standing"),
    (Role::From, "from"),
];

/// `declared` is Excel's delimiter.
pub(crate) fn of_sources(
    text: &str,
    declared: Option<u8>,
    chosen: &Chosen,
) -> Result<Dialect, Error> {
    let headings = HEADINGS.map(|(role, usual)| chosen[role].as_deref().unwrap_or(usual));
    let is_by_number = number(headings[0]).is_some();
    let mut dialect =
        match by_name_heading(text, candidates(&declared), &headings).filter(|_| !is_by_number) {
            Some(dialect) => dialect,
            None if chosen.is_empty() => without_header(text, declared)?,
            None => chosen.find(text, candidates(&declared))?,
        };
    if let Some(header) = dialect.header(text) {
        dialect.columns = find_columns(&header, chosen, dialect.columns[Role::Text], text)?;
        dialect.warnings.extend(near_miss(&header, &dialect.columns));
        if dialect.format == Format::Tab {
            align(&mut dialect, &header, text)?;
        }
        let width =
            dialect.columns.values().fold(header.len(), |width, column| width.max(column + 1));
        if let Some(row) = dialect.rows(text).find(|row| row.len() > width) {
            let expected = format_args!(
                "no more than the header's {width} cell(s), with quotes around any that holds the separator"
            );
            return Err(Error::unexpected(row.line, expected, line_of(text, row.line)));
        }
    }
    dialect.warnings.extend(unused_numbers(&dialect, text));
    Ok(dialect)
}

/// Takes the delimiter that makes the best header of one of the first rows.
fn by_name_heading(text: &str, delimiters: &[u8], headings: &[&str]) -> Option<Dialect> {
    let best_header = |&delimiter: &u8| {
        let top = delimited(text, delimiter).rows(text).take(MOST_ROWS_ABOVE).enumerate();
        let headers = top.filter(|(_, row)| row.column(&headings[..1]).is_some());
        let known =
            |row: &Row| headings.iter().filter_map(|heading| row.column(&[heading])).count();
        let (index, row) = headers.min_by_key(|(_, row)| Reverse(known(row)))?;
        Some((Reverse((known(&row), row.len())), delimiter, index, row.column(&headings[..1])?))
    };
    let (_, delimiter, index, name) =
        delimiters.iter().filter_map(best_header).min_by_key(|best| best.0)?;
    let dialect = Dialect::new(Format::with_delimiter(delimiter), delimited(text, delimiter), name);
    Some(Dialect { skipped: index + 1, ..dialect })
}

/// Only a name and a number in every row are clear enough.
fn without_header(text: &str, declared: Option<u8>) -> Result<Dialect, Error> {
    let top = (1..)
        .zip(text.lines())
        .take(MOST_ROWS_ABOVE)
        .filter(|(_, line)| !line.trim_ascii().is_empty());
    let line =
        top.min_by_key(|(_, line)| !line.contains([',', ';', '\t'])).map_or(1, |(line, _)| line);
    let found =
        weighted::detect(text, declared).ok().flatten().filter(|dialect| dialect.skipped == 0);
    let mut dialect = found.ok_or_else(|| missing_column(text, line, "name"))?;
    let message = "found no header, so took each row for a name and a weight, this one too";
    dialect.warnings.push(Warning::new(line, message));
    Ok(dialect)
}

fn find_columns(
    header: &Row,
    chosen: &Chosen,
    name: Option<usize>,
    text: &str,
) -> Result<ByRole<usize>, Error> {
    let mut columns = ByRole::default();
    for (role, usual) in HEADINGS {
        let heading = chosen[role].as_deref().unwrap_or(usual);
        if header.filled().filter(|(_, cell)| is_heading(cell, &[heading])).count() > 1 {
            let expected = format_args!("one column {}", quote(heading));
            return Err(Error::unexpected(header.line, expected, line_of(text, header.line)));
        }
        let by_number = number(heading).filter(|&column| column < header.len());
        let found = if role == Role::Text { name } else { header.column(&[heading]).or(by_number) };
        // A column that was chosen for one thing, such as `count` for the weights, is not another too.
        columns[role] = found.filter(|column| !columns.has(column));
        if chosen[role].is_some() && columns[role].is_none() {
            return Err(missing_column(text, header.line, heading));
        }
    }
    Ok(columns)
}

/// Warns of a heading such as `caps`.
fn near_miss(header: &Row, columns: &ByRole<usize>) -> Option<Warning> {
    let mut unused = header.filled().filter(|(column, _)| !columns.has(column));
    unused.find_map(|(_, cell)| {
        let singular = cell.strip_suffix(['s', 'S'])?;
        let (_, meant) = HEADINGS
            .iter()
            .find(|&&(role, usual)| columns[role].is_none() && is_heading(singular, &[usual]))?;
        Some(Warning::new(
            header.line,
            format!("the column {} is not used, as `{meant}` would be", quote(cell)),
        ))
    })
}

/// Undoes tabs that only line columns up. A row with more cells than there are headings shows that a
/// column has no heading, and then nothing moves.
fn align(dialect: &mut Dialect, header: &Row, text: &str) -> Result<(), Error> {
    let headed = Vec::from_iter(header.filled().map(|(column, _)| column));
    let span = headed.first().copied().unwrap_or(0)..header.len();
    if dialect.rows(text).all(|row| row.filled().count() <= headed.len()) {
        dialect.aligned_to = headed;
    }
    let is_astray = |(column, cell): (usize, &str)| {
        span.contains(&column) && header.cell(column).is_empty() && is_number(cell)
    };
    dialect.rows(text).find(|row| row.filled().any(is_astray)).map_or(Ok(()), |row| {
        let expected = "one tab between cells, so that each is under its heading";
        Err(Error::unexpected(row.line, expected, line_of(text, row.line)))
    })
}

/// Warns of columns of numbers in a table that has no weights.
fn unused_numbers(dialect: &Dialect, text: &str) -> Option<Warning> {
    if dialect.columns[Role::Weight].is_some() {
        return None;
    }
    let (header, rows) = (dialect.header(text), sample(dialect.rows(text)));
    let first = header.as_ref().or(rows.first())?;
    let holds_numbers = |column: usize| {
        rows.iter().filter(|row| is_number(row.cell(column))).count() * 2 > rows.len()
    };
    let unused =
        first.filled().filter(|(column, _)| !dialect.columns.has(column) && holds_numbers(*column));
    let name = |(column, heading)| {
        if header.is_some() { quote(heading) } else { format!("column {}", column + 1) }
    };
    let names = Vec::from_iter(unused.map(name)).join(", ");
    let message = format!(
        "every weight is 1, because no column is called `weight`; the numbers in {names} are not used"
    );
    (!names.is_empty()).then(|| Warning::new(first.line, message).settled_by(Setting::Weight))
}
