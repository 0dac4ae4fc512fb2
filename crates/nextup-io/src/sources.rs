//! Tables of the sources of a schedule: a header with `name`, and any of `weight`, `count`, `cap`
//! and `standing`.

use std::collections::BTreeMap;
use std::io::Read;

use super::sheet::{Sheet, or_zero};
use crate::dialect::sources::of_sources;
use crate::dialect::total::is_called_total;
use crate::dialect::{self, Chosen, Role};
use crate::error::{Error, Warning, quote};
use crate::text::cells::{Row, is_heading, line_of};
use crate::text::chunks::{TABLE, read_text};
use crate::text::number::{DecimalMark, Purpose, is_number};

/// Which columns to read, and how.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    chosen: Chosen,
    decimal_mark: Option<DecimalMark>,
    is_for_blend: bool,
}

impl Options {
    /// Reads the usual columns, and works the decimal mark out.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the names from a column: a heading, or else a number from 1.
    pub fn name_column(mut self, column: impl Into<String>) -> Self {
        self.chosen[Role::Text] = Some(column.into());
        self
    }

    /// Takes the weights from a column, which must then be there.
    pub fn weight_column(mut self, column: impl Into<String>) -> Self {
        self.chosen[Role::Weight] = Some(column.into());
        self
    }

    /// Sets the decimal mark.
    pub fn decimal_mark(self, mark: impl Into<Option<DecimalMark>>) -> Self {
        Self { decimal_mark: mark.into(), ..self }
    }

    /// Reads the table for a blend. The column `from` gives the position, counted from 1, at which a
    /// row's weight takes over, so a name may repeat; see [`Table::changes`]. Decimal weights are
    /// rounded if their sum would not fit in 64 bits.
    pub fn for_blend(self) -> Self {
        Self { is_for_blend: true, ..self }
    }
}

/// One row of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// It is not empty, and no other row has it.
    pub name: String,
    /// 1 if the row gives none. Decimals and percentages are all scaled by the least power of ten
    /// that makes them whole. Where that would not fit they are rounded, with a warning, but never to 0.
    pub weight: u64,
    /// The turns that it has had; 0 if the row gives none.
    pub count: u64,
    /// The count at which it stops.
    pub cap: Option<u64>,
    /// The count that decides its priority; [`Self::count`] if the row gives none.
    pub standing: u64,
}

/// A position, a source, and its weight from there on.
type Change = (u64, usize, u64);

/// A whole table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    sources: Vec<Source>,
    /// Ascending.
    changes: Vec<Change>,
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
/// ambiguous, or the input is too large or not valid text.
pub fn read(reader: impl Read, options: &Options) -> Result<Table, Error> {
    let mut sheet = read_sheet(reader, options)?;
    let blank = Source { name: String::new(), weight: 1, count: 0, cap: None, standing: 0 };
    let (mut sources, mark) = (vec![blank; sheet.len()], options.decimal_mark);
    // Each column is freed once it is read, and the names come last, so that the peak stays low.
    let shares = if options.is_for_blend { Purpose::SummedShares } else { Purpose::Shares };
    let weights = sheet.numbers(Role::Weight, "a weight", (shares, mark), or_one)?;
    sheet.replace(Role::Weight, None);
    sources.iter_mut().zip(weights).for_each(|(source, weight)| source.weight = weight);
    for (source, count) in sources.iter_mut().zip(take_given(&mut sheet, Role::Count, mark)?) {
        source.count = count.unwrap_or(0);
    }
    for (source, standing) in sources.iter_mut().zip(take_given(&mut sheet, Role::Standing, mark)?)
    {
        source.standing = standing.unwrap_or(source.count);
    }
    for (source, cap) in sources.iter_mut().zip(take_given(&mut sheet, Role::Cap, mark)?) {
        source.cap = cap;
    }
    for (source, (_, name)) in sources.iter_mut().zip(sheet.cells(Role::Text)) {
        source.name = name.into();
    }

    let mut changes = Vec::new();
    if sheet.has(Role::From) {
        let starts = sheet.numbers(Role::From, "a position", (Purpose::Counts, mark), or_one)?;
        (sources, changes) = gather_stages(&sheet, sources, starts)?;
    }
    Ok(Table { sources, changes, warnings: sheet.warnings })
}

fn or_one(cell: &str) -> &str {
    if cell.is_empty() { "1" } else { cell }
}

/// Reads and frees a column of whole numbers, in which a row may give none.
fn take_given(
    sheet: &mut Sheet,
    role: Role,
    mark: Option<DecimalMark>,
) -> Result<Vec<Option<u64>>, Error> {
    let (what, or): (_, fn(&str) -> &str) = match role {
        Role::Cap => ("a cap", |cell| if is_no_cap(cell) { "0" } else { cell }),
        Role::Standing => ("a standing", or_zero),
        _ => ("a count", or_zero),
    };
    let numbers = sheet.numbers(role, what, (Purpose::Counts, mark), or)?;
    let given = sheet
        .cells(role)
        .zip(numbers)
        .map(|((_, cell), number)| (or(cell) == cell).then_some(number))
        .collect();
    sheet.replace(role, None);
    Ok(given)
}

fn is_no_cap(cell: &str) -> bool {
    is_heading(cell, &["", "-", "none", "inf", "unlimited"])
}

/// Returns the rows that are sources, with their names checked.
fn read_sheet(reader: impl Read, options: &Options) -> Result<Sheet, Error> {
    let mut text = read_text(reader, TABLE)?;
    let declared = dialect::unwrap(&mut text, false);
    let mut dialect = of_sources(&text, declared, &options.chosen)?;
    let header_line = dialect.header(&text).map_or(1, |header| header.line);
    let has_unread_stages =
        dialect.columns[Role::From].take_if(|_| !options.is_for_blend).is_some();
    if has_unread_stages {
        dialect.warnings.push(Warning::new(
            header_line,
            "the column `from` is read only for a blend, the method `even`",
        ));
    }
    // Without the usual columns of numbers, any other can show a total.
    if dialect.columns.iter().count() == 1 {
        let number =
            |last: Row| last.filled().find(|(_, cell)| is_number(cell)).map(|(column, _)| column);
        dialect.columns[Role::Other] = dialect.rows(&text).last().and_then(number);
    }

    let mut sheet = Sheet::read(&text, &dialect);
    if let Some((line, _)) = sheet.cells(Role::Text).find(|(_, name)| name.is_empty()) {
        return Err(Error::unexpected(line, "a name", line_of(&text, line)));
    }
    drop(text);
    sheet.settle_total(&[Role::Weight, Role::Count, Role::Cap, Role::Other]);
    if sheet.len() == 0 {
        return Err(Error::cut_off(header_line, "a row under the header"));
    }
    if !sheet.has(Role::From)
        && let Some([first, row]) = sheet.grouped(&[Role::Text]).first_repeat()
    {
        let unless = if has_unread_stages {
            " (only in a blend, the method `even`, can it repeat)"
        } else {
            ""
        };
        let expected = format_args!("a new name{unless}, not that of line {}", sheet.line(first));
        return Err(Error::unexpected(sheet.line(row), expected, sheet.cell(Role::Text, row)));
    }
    let doubts = Vec::from_iter(doubts(&sheet));
    sheet.warnings.extend(doubts);
    Ok(sheet)
}

fn doubts(sheet: &Sheet) -> impl Iterator<Item = Warning> {
    let total =
        sheet.cells(Role::Text).find(|(_, name)| is_called_total(name)).map(|(line, name)| {
            Warning::new(
                line,
                format!(
                    "kept {} as a source, because it is not a last row that sums the others",
                    quote(name)
                ),
            )
        });
    let weightless =
        sheet.cells(Role::Weight).position(|(_, cell)| sheet.has(Role::Weight) && cell.is_empty());
    total.into_iter().chain(weightless.map(|row| {
        Warning::new(
            sheet.line(row),
            format!("{} has no weight, so it gets 1", quote(sheet.cell(Role::Text, row))),
        )
    }))
}

/// Makes one source of the rows that have one name. `starts` count from 1.
fn gather_stages(
    sheet: &Sheet,
    rows: Vec<Source>,
    starts: Vec<u64>,
) -> Result<(Vec<Source>, Vec<Change>), Error> {
    let (mut sources, mut numbers, mut weights) =
        (Vec::<Source>::new(), BTreeMap::new(), BTreeMap::new());
    for ((row, start), (line, name)) in rows.into_iter().zip(starts).zip(sheet.cells(Role::Text)) {
        let from = start
            .checked_sub(1)
            .ok_or_else(|| Error::unexpected(line, "a position, which counts from 1", "0"))?;
        let number = *numbers.entry(name).or_insert(sources.len());
        if let Some((_, first)) = weights.insert((from, number), (row.weight, line)) {
            let expected = format_args!(
                "one weight for {} at a position, and line {first} has it",
                quote(name)
            );
            return Err(Error::unexpected(line, expected, &start.to_string()));
        }
        let Some(source) = sources.get_mut(number) else {
            sources.push(Source { weight: 0, ..row });
            continue;
        };
        let caps_differ = source.cap.zip(row.cap).is_some_and(|(a, b)| a != b);
        if caps_differ || source.count.min(row.count) > 0 && source.count != row.count {
            return Err(Error::unexpected(
                line,
                "the count and cap that its earlier rows give, or none",
                name,
            ));
        }
        (source.count, source.standing) =
            (source.count.max(row.count), source.standing.max(row.standing));
        source.cap = source.cap.or(row.cap);
    }
    let later = weights.split_off(&(1, 0));
    weights.into_iter().for_each(|((_, number), (weight, _))| sources[number].weight = weight);
    Ok((
        sources,
        later.into_iter().map(|((from, number), (weight, _))| (from, number, weight)).collect(),
    ))
}
