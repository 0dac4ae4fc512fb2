//! Tables of the sources of a schedule: a header with `name`, and any of `weight`, `count` and `cap`.

use std::collections::BTreeMap;
use std::io::Read;

use super::stages::{Change, number_sources};
use crate::dialect::columns::MOST_ROWS_ABOVE;
use crate::dialect::total::{is_called_total, is_sum, left_out};
use crate::error::{Error, Warning, quote};
use crate::text::grid::{
    DELIMITERS, Grid, Row, is_heading, line_of, read_table, take_declared_delimiter,
};
use crate::text::number::{DecimalMark, Purpose, is_number, read_column};

/// Which columns to read, and how.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    name_column: Option<String>,
    weight_column: Option<String>,
    decimal_mark: Option<DecimalMark>,
    has_stages: bool,
}

impl Options {
    /// Reads the usual columns, and works the decimal mark out.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the heading of the names.
    pub fn name_column(self, heading: impl Into<String>) -> Self {
        Self { name_column: Some(heading.into()), ..self }
    }

    /// Sets the heading of the weights, which must then be there.
    pub fn weight_column(self, heading: impl Into<String>) -> Self {
        Self { weight_column: Some(heading.into()), ..self }
    }

    /// Sets the decimal mark.
    pub fn decimal_mark(self, mark: impl Into<Option<DecimalMark>>) -> Self {
        Self { decimal_mark: mark.into(), ..self }
    }

    /// Reads the column `from`: the position, counted from 1, at which a row's weight takes over.
    /// A name may then repeat. See [`Table::changes`].
    pub fn stages(self, has_stages: bool) -> Self {
        Self { has_stages, ..self }
    }

    /// Those of the name, weight, count, cap and first position.
    fn headings(&self) -> [&str; 5] {
        [
            self.name_column.as_deref().unwrap_or("name"),
            self.weight_column.as_deref().unwrap_or("weight"),
            "count",
            "cap",
            "from",
        ]
    }
}

/// One row of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// It is not empty, and no other row has it.
    pub name: String,
    /// 1 if the row gives none. Decimals and percentages are read exactly, and all are scaled by
    /// the least power of ten that makes them whole.
    pub weight: u64,
    /// The turns that it has had; 0 if the row gives none.
    pub count: u64,
    /// The count at which it stops.
    pub cap: Option<u64>,
}

/// A whole table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    sources: Vec<Source>,
    /// Position, source and weight, ascending.
    changes: Vec<(u64, usize, u64)>,
    warnings: Vec<Warning>,
}

impl Table {
    /// Returns the sources, in the file's order. There is at least one.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Returns each later position, counted from 0, at which weights change, with all the weights
    /// from there on. The sources have those of position 0: none, before a source's first row.
    pub fn changes(&self) -> impl Iterator<Item = (u64, Vec<u64>)> {
        let mut weights: Vec<u64> = self.sources.iter().map(|source| source.weight).collect();
        self.changes.chunk_by(|a, b| a.0 == b.0).map(move |changes| {
            changes.iter().for_each(|&(_, source, weight)| weights[source] = weight);
            (changes[0].0, weights.clone())
        })
    }

    /// Returns what the user should hear of.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// Reads a table whose cells are separated by commas, semicolons or tabs.
///
/// # Errors
///
/// If a column is missing, a name is empty or repeated, a number is negative, too large or
/// ambiguous, or the input is not valid text.
pub fn read(reader: impl Read, options: &Options) -> Result<Table, Error> {
    let mut text = read_table(reader)?;
    let declared = take_declared_delimiter(&mut text);
    let (grid, header_index) = find_header(&text, declared, options)?;
    let header = grid.row(header_index);
    let columns = find_columns(header, options, &text)?;
    let [name, weight, count, cap, from] =
        columns.map(|column| move |row| Row::cell(row, column.unwrap_or(usize::MAX)));

    let mut rows: Vec<Row> = grid.rows_from(header_index + 1).collect();
    let mut warnings = Vec::from_iter(unused_numbers(header, &rows, columns));
    if let Some((&last, others)) =
        rows.split_last().filter(|(last, _)| is_called_total(name(**last)))
    {
        let is_summed =
            |column: usize| is_sum(last.cell(column), others.iter().map(|row| row.cell(column)));
        let given = |column: &usize| is_number(last.cell(*column));
        // Without the usual columns of numbers, any other can show it.
        let mut numbers: Vec<usize> =
            columns[1..4].iter().flatten().copied().filter(given).collect();
        if numbers.is_empty() {
            numbers.extend((0..last.len).filter(given).find(|&column| is_summed(column)));
        }
        if !numbers.is_empty() && numbers.into_iter().all(is_summed) {
            warnings.push(left_out(last.line, name(last)));
            rows.pop();
        }
    }
    if let Some(&row) = rows.iter().find(|&&row| is_called_total(name(row))) {
        let message = format!(
            "kept {} as a source, because it is not a last row that sums the others",
            quote(name(row))
        );
        warnings.push(Warning { line: row.line, message });
    }
    check_rows(&rows, header, name, columns[4].is_some(), &text)?;
    if let Some(row) = rows.iter().find(|&&row| columns[1].is_some() && weight(row).is_empty()) {
        warnings.push(Warning {
            line: row.line,
            message: format!("{} has no weight, so it gets 1", quote(name(*row))),
        });
    }

    let has_cap = |row| {
        !["", "-", "none", "inf", "unlimited"]
            .iter()
            .any(|none| cap(row).eq_ignore_ascii_case(none))
    };
    let mark = options.decimal_mark;

    let weights = rows.iter().map(|&row| (row.line, or(weight(row), "1")));
    let weights = read_column(weights, "a weight", Purpose::ExactWeights, mark)?;
    warnings.extend(weights.warning);
    let counts = rows.iter().map(|&row| (row.line, or(count(row), "0")));
    let counts = read_column(counts, "a count", Purpose::Counts, mark)?.values;
    let caps = rows.iter().map(|&row| (row.line, if has_cap(row) { cap(row) } else { "0" }));
    let caps = read_column(caps, "a cap", Purpose::Counts, mark)?.values;
    let source = |(index, &row)| Source {
        name: name(row).to_owned(),
        weight: weights.values[index],
        count: counts[index],
        cap: has_cap(row).then_some(caps[index]),
    };
    let sources = rows.iter().enumerate().map(source);
    if columns[4].is_none() {
        return Ok(Table { sources: sources.collect(), changes: Vec::new(), warnings });
    }
    let cells = rows.iter().map(|&row| (row.line, or(from(row), "1")));
    let starts = read_column(cells, "a position", Purpose::Counts, mark)?.values;
    if let Some(index) = starts.iter().position(|&start| start == 0) {
        return Err(Error::unexpected(rows[index].line, "a position, which counts from 1", "0"));
    }
    let staged = || {
        let rows = rows.iter().zip(&starts);
        rows.map(|(&row, start)| Change { line: row.line, name: name(row), from: start - 1 })
    };
    let numbers = number_sources(staged())?;
    let mut table = Table { sources: Vec::new(), changes: Vec::new(), warnings };
    for ((row, number), Change { line, from, .. }) in sources.zip(numbers).zip(staged()) {
        table.add_stage(number, from, row).map_err(|name| {
            Error::unexpected(line, "the count and cap that its earlier rows give, or none", &name)
        })?;
    }
    table.changes.sort_unstable();
    Ok(table)
}

impl Table {
    /// Fails with the name of a row that contradicts an earlier one.
    fn add_stage(&mut self, number: usize, from: u64, row: Source) -> Result<(), String> {
        if number == self.sources.len() {
            self.sources.push(Source { weight: 0, ..row.clone() });
        }
        let source = &mut self.sources[number];
        let caps_differ = source.cap.zip(row.cap).is_some_and(|(a, b)| a != b);
        if caps_differ || source.count.min(row.count) > 0 && source.count != row.count {
            return Err(row.name);
        }
        (source.count, source.cap) = (source.count.max(row.count), source.cap.or(row.cap));
        match from {
            0 => source.weight = row.weight,
            _ => self.changes.push((from, number, row.weight)),
        }
        Ok(())
    }
}

/// Splits the text by the delimiter that makes the best header of one of its first rows.
fn find_header(
    text: &str,
    declared: Option<u8>,
    options: &Options,
) -> Result<(Grid, usize), Error> {
    let headings = options.headings();
    let mut best: Option<((usize, usize), Grid, usize, u8)> = None;
    for delimiter in declared.map_or(DELIMITERS.to_vec(), |declared| vec![declared]) {
        let grid = Grid::delimited(text, delimiter);
        let merit = |row: Row| {
            (headings.iter().filter_map(|&heading| row.column(&[heading])).count(), row.len)
        };
        let headers = grid
            .rows_from(0)
            .take(MOST_ROWS_ABOVE)
            .enumerate()
            .filter(|(_, row)| row.column(&headings[..1]).is_some());
        // `max_by_key` takes the last of equals, and the first is wanted.
        let header = headers
            .map(|(index, row)| (merit(row), index))
            .max_by_key(|&((known, _), index)| (known, std::cmp::Reverse(index)));
        if let Some((merit, index)) =
            header.filter(|header| best.as_ref().is_none_or(|best| header.0 > best.0))
        {
            best = Some((merit, grid, index, delimiter));
        }
    }
    let Some((_, grid, index, delimiter)) = best else {
        let lines = text
            .lines()
            .zip(1..)
            .take(MOST_ROWS_ABOVE)
            .filter(|(line, _)| !line.trim_ascii().is_empty());
        let line = lines
            .min_by_key(|(line, _)| !line.contains([',', ';', '\t']))
            .map_or(1, |(_, line)| line);
        return Err(missing_column(text, line, headings[0]));
    };
    match grid.stray_quote {
        _ if delimiter == b'\t' => Ok((align(grid, index, text)?, index)),
        Some(line) => Err(Error::unexpected(
            line,
            "a quoted field to end with its closing quote",
            line_of(text, line),
        )),
        None => Ok((grid, index)),
    }
}

/// A number under no heading, between two that have one, shows that tabs were lining columns up.
fn align(grid: Grid, header: usize, text: &str) -> Result<Grid, Error> {
    let grid = grid.aligned_under(header);
    let headings = grid.row(header);
    let first = headings.filled().next().map_or(0, |(column, _)| column);
    let is_astray = |(column, cell)| {
        (first..headings.len).contains(&column)
            && headings.cell(column).is_empty()
            && is_number(cell)
    };
    let astray = grid.rows_from(header).find(|row| row.filled().any(is_astray)).map(|row| row.line);
    astray.map_or(Ok(grid), |line| {
        Err(Error::unexpected(
            line,
            "one tab between cells, so that each is under its heading",
            line_of(text, line),
        ))
    })
}

fn or<'a>(cell: &'a str, default: &'a str) -> &'a str {
    if cell.is_empty() { default } else { cell }
}

fn missing_column(text: &str, line: u64, heading: &str) -> Error {
    Error::MissingColumn { line, column: quote(heading), found: quote(line_of(text, line)) }
}

/// The columns of the name, weight, count and cap.
fn find_columns(header: Row, options: &Options, text: &str) -> Result<[Option<usize>; 5], Error> {
    let headings = options.headings();
    let mut columns = [None; 5];
    for (index, heading) in
        headings.into_iter().take(4 + usize::from(options.has_stages)).enumerate()
    {
        let mut found =
            header.filled().filter(|(_, cell)| is_heading(cell, heading)).map(|(column, _)| column);
        // A column that was chosen for one thing, such as `count` for the weights, is not another too.
        columns[index] = found.next().filter(|column| !columns.contains(&Some(*column)));
        if found.next().is_some() {
            return Err(Error::unexpected(
                header.line,
                format_args!("one column {}", quote(heading)),
                line_of(text, header.line),
            ));
        }
    }
    if options.weight_column.is_some() && columns[1].is_none() {
        return Err(missing_column(text, header.line, headings[1]));
    }
    Ok(columns)
}

fn check_rows<'a>(
    rows: &[Row<'a>],
    header: Row,
    name: impl Fn(Row<'a>) -> &'a str,
    may_repeat: bool,
    text: &str,
) -> Result<(), Error> {
    if rows.is_empty() {
        return Err(Error::cut_off(header.line, "a row under the header"));
    }
    let mut lines = BTreeMap::new();
    for &row in rows {
        let refuse =
            |expected: &str| Err(Error::unexpected(row.line, expected, line_of(text, row.line)));
        if row.len > header.len {
            return refuse(&format!(
                "no more than the header's {} cell(s), with quotes around any that holds the separator",
                header.len
            ));
        } else if name(row).is_empty() {
            return refuse("a name");
        } else if let Some(first) = lines.insert(name(row), row.line).filter(|_| !may_repeat) {
            return Err(Error::unexpected(
                row.line,
                format_args!("a new name, not that of line {first}"),
                name(row),
            ));
        }
    }
    Ok(())
}

/// Warns of columns of numbers in a table that has no weight, count or cap.
fn unused_numbers(header: Row, rows: &[Row], columns: [Option<usize>; 5]) -> Option<Warning> {
    let holds_numbers = |column: usize| {
        rows.iter().filter(|row| is_number(row.cell(column))).count() * 2 > rows.len()
    };
    let others = header
        .filled()
        .filter(|&(column, _)| columns[1..4] == [None; 3] && Some(column) != columns[0]);
    let names: Vec<String> = others
        .filter(|&(column, _)| holds_numbers(column))
        .map(|(_, heading)| quote(heading))
        .collect();
    let message = format!(
        "every weight is 1, because no column is called `weight`; the numbers in {} are not used",
        names.join(", ")
    );
    (!names.is_empty()).then_some(Warning { line: header.line, message })
}
