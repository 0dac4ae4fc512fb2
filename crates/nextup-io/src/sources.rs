//! Tables of the sources of a schedule or a blend: names, and any of `weight`, `count`, `cap`,
//! `epochs`, `standing` and `from`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Read;

use crate::error::{Error, Warning, quote};
use crate::form::{self, Request, TableKind, total};
use crate::table::column::Purpose;
use crate::table::number::DecimalMark;
use crate::table::role::{ByRole, Role};
use crate::table::sheet::Sheet;
use crate::text::whole::{TABLE, read_text};

/// Which columns to read, and how.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    chosen: ByRole<String>,
    decimal_mark: Option<DecimalMark>,
    is_for_blend: bool,
}

impl Options {
    /// Works the columns and the decimal mark out.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the names from a column: a heading, or else a number from 1.
    pub fn name_column(mut self, column: impl Into<String>) -> Self {
        self.chosen[Role::Text] = Some(column.into());
        self
    }

    /// Takes the weights from a column, which must then be there. With `none`, every weight is 1.
    pub fn weight_column(mut self, column: impl Into<String>) -> Self {
        self.chosen[Role::Weight] = Some(column.into());
        self
    }

    /// Sets the decimal mark.
    pub fn decimal_mark(self, mark: impl Into<Option<DecimalMark>>) -> Self {
        Self {
            decimal_mark: mark.into(),
            ..self
        }
    }

    /// Reads the table for a blend, as one with a column `from` always is. Decimal weights are then
    /// rounded if their sum would not fit in 64 bits.
    pub fn for_blend(self) -> Self {
        Self {
            is_for_blend: true,
            ..self
        }
    }
}

/// One source of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// It is not empty, and no other source has it in any case.
    pub name: String,
    /// 1 if the table has no weights. Decimals and percentages are all scaled by the least power of
    /// ten that makes them whole. Where that would not fit they are rounded, but never to 0.
    pub weight: u64,
    /// The turns that it has had; 0 if the row gives none.
    pub count: u64,
    /// The count at which it stops.
    pub cap: Option<u64>,
    /// The count that decides its priority; [`Self::count`] if the row gives none.
    pub standing: u64,
    billionths_of_epochs: Option<u64>,
}

impl Source {
    /// Returns the passes over its data after which it stops, to nine decimal places.
    pub fn epochs(&self) -> Option<f64> {
        Some(self.billionths_of_epochs? as f64 / 1e9)
    }
}

/// A source's weight from a position on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Change {
    position: u64,
    source: usize,
    weight: u64,
    line: u64,
}

/// A whole table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    sources: Vec<Source>,
    /// They ascend by position.
    changes: Vec<Change>,
    has_stages: bool,
    has_weights: bool,
    warnings: Vec<Warning>,
}

impl Table {
    /// Returns the sources, in the file's order. There is at least one.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Returns whether it has a column `from`, which only a blend can follow. That gives the
    /// position, counted from 1, at which a row's weight takes over, so a name may repeat.
    pub fn has_stages(&self) -> bool {
        self.has_stages
    }

    /// Returns whether it has a column of weights. Without one they are all 1.
    pub fn has_weights(&self) -> bool {
        self.has_weights
    }

    /// Returns each later position, counted from 0, at which weights change, with all the weights
    /// from there on. The sources have those of position 0: none, before a source's first row.
    pub fn changes(&self) -> impl Iterator<Item = (u64, Vec<u64>)> {
        let first_weights: Vec<u64> = self.sources.iter().map(|source| source.weight).collect();
        let stages = self.changes.chunk_by(|a, b| a.position == b.position);
        stages.scan(first_weights, |weights, stage| {
            for change in stage {
                weights[change.source] = change.weight;
            }
            Some((stage[0].position, weights.clone()))
        })
    }

    /// Returns a line that changes a weight at this position.
    #[cfg(feature = "min-append-sequence")]
    pub(crate) fn line_of_change(&self, position: u64) -> u64 {
        let change = self
            .changes
            .iter()
            .find(|change| change.position == position);
        change.map_or(1, |change| change.line)
    }

    /// Returns what the user may want to hear of.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// Reads a table whose cells are separated by commas, semicolons or tabs, or one of Megatron's lists
/// of weights and paths. Rows that are totals are left out.
///
/// # Errors
///
/// If it is not clear which columns to take or whether a row is a total, a name is empty or
/// repeated, a number is missing, negative, too large or ambiguous, or the input is of another kind,
/// too large or not valid text.
pub fn read(reader: impl Read, options: &Options) -> Result<Table, Error> {
    let mut sheet = read_sheet(reader, options)?;
    let has_stages = sheet.has(Role::From);
    let has_weights = sheet.has(Role::Weight);
    let firsts = first_rows_of_names(&sheet)?;
    let mut sources = read_rows(&mut sheet, options)?;
    let mut changes = Vec::new();
    if has_stages {
        let starts = take_given(&mut sheet, Role::From, options.decimal_mark)?;
        (sources, changes) = gather_stages(&sheet, sources, &starts, &firsts)?;
    }
    Ok(Table {
        sources,
        changes,
        has_stages,
        has_weights,
        warnings: sheet.warnings,
    })
}

fn read_sheet(reader: impl Read, options: &Options) -> Result<Sheet, Error> {
    let mut text = read_text(reader, TABLE)?;
    let delimiter = form::unwrap(&mut text, false);
    let last_line = text.trim_ascii_end().lines().count().max(1) as u64;
    let chosen = &options.chosen;
    let request = Request {
        kind: TableKind::Sources,
        format: None,
        delimiter,
        chosen,
    };
    let mut sheet = form::find(&text, &request)?.read(text)?;
    total::leave_out(&mut sheet, TableKind::Sources, options.decimal_mark)?;
    if sheet.len() == 0 {
        return Err(Error::cut_off(last_line, "a row under the header"));
    }
    if sheet.has(Role::Weight)
        && let Some(row) = sheet
            .cells(Role::Weight)
            .position(|cell| cell.text.is_empty())
    {
        let expected = format!("a weight for {}", quote(sheet.cell(Role::Text, row)));
        return Err(Error::described(
            sheet.line(row),
            expected,
            "none; 0 switches a source off",
        ));
    }
    Ok(sheet)
}

/// Returns for each row the first that has its name. Only the stages of a blend can share one, and
/// they have to spell it alike.
fn first_rows_of_names(sheet: &Sheet) -> Result<Vec<u32>, Error> {
    let name = |row: usize| sheet.cell(Role::Text, row);
    let firsts = sheet.first_alike(|row| match name(row) {
        name if name.contains(char::is_uppercase) => Cow::Owned(name.to_lowercase()),
        name => Cow::Borrowed(name),
    })?;
    for (row, &first) in firsts.iter().enumerate() {
        let first = first as usize;
        let first_line = sheet.line(first);
        let expected = if name(row) != name(first) {
            format!("a new name, or that of line {first_line} in the same case")
        } else if row != first && !sheet.has(Role::From) {
            format!("a new name, not that of line {first_line}")
        } else {
            continue;
        };
        return Err(Error::unexpected(sheet.line(row), expected, name(row)));
    }
    Ok(firsts)
}

/// Returns a source for each row. Each column is freed once it is read, and the names come last, so
/// that the peak of memory stays low.
fn read_rows(sheet: &mut Sheet, options: &Options) -> Result<Vec<Source>, Error> {
    let mark = options.decimal_mark;
    let blank = Source {
        name: String::new(),
        weight: 1,
        count: 0,
        cap: None,
        standing: 0,
        billionths_of_epochs: None,
    };
    let mut sources = Vec::new();
    sources
        .try_reserve_exact(sheet.len())
        .map_err(std::io::Error::from)?;
    sources.resize(sheet.len(), blank);
    if sheet.has(Role::Weight) {
        let is_blend = options.is_for_blend || sheet.has(Role::From);
        let purpose = if is_blend {
            Purpose::SummedShares
        } else {
            Purpose::Shares
        };
        for (source, weight) in
            sources
                .iter_mut()
                .zip(sheet.numbers(Role::Weight, purpose, mark)?)
        {
            source.weight = weight;
        }
        sheet.replace(Role::Weight, None);
    }
    for (source, count) in sources
        .iter_mut()
        .zip(take_given(sheet, Role::Count, mark)?)
    {
        source.count = count.unwrap_or(0);
        source.standing = source.count;
    }
    for (source, standing) in sources
        .iter_mut()
        .zip(take_given(sheet, Role::Standing, mark)?)
    {
        source.standing = standing.unwrap_or(source.count);
    }
    for (source, cap) in sources.iter_mut().zip(take_given(sheet, Role::Cap, mark)?) {
        source.cap = cap;
    }
    for (source, epochs) in sources
        .iter_mut()
        .zip(take_given(sheet, Role::Epochs, mark)?)
    {
        source.billionths_of_epochs = epochs;
    }
    for (source, name) in sources.iter_mut().zip(sheet.cells(Role::Text)) {
        source.name = name.text.into();
    }
    Ok(sources)
}

/// Reads and frees a column in which a row may give no number. Returns nothing if there is no
/// such column.
fn take_given(
    sheet: &mut Sheet,
    role: Role,
    mark: Option<DecimalMark>,
) -> Result<Vec<Option<u64>>, Error> {
    if !sheet.has(role) {
        return Ok(Vec::new());
    }
    let purpose = if role == Role::Epochs {
        Purpose::Billionths
    } else {
        Purpose::Counts
    };
    let numbers = sheet.numbers(role, purpose, mark)?;
    let cells = sheet.cells(role).zip(numbers);
    let given = cells
        .map(|(cell, number)| (!cell.text.is_empty()).then_some(number))
        .collect();
    sheet.replace(role, None);
    Ok(given)
}

/// Makes one source of the rows that have one name. `starts` count from 1.
fn gather_stages(
    sheet: &Sheet,
    rows: Vec<Source>,
    starts: &[Option<u64>],
    firsts: &[u32],
) -> Result<(Vec<Source>, Vec<Change>), Error> {
    let mut sources: Vec<Source> = Vec::new();
    let mut source_by_first_row = BTreeMap::new();
    let mut changes = BTreeMap::new();
    for (index, row) in rows.into_iter().enumerate() {
        let line = sheet.line(index);
        let start = starts[index].unwrap_or(1);
        let Some(position) = start.checked_sub(1) else {
            return Err(Error::unexpected(
                line,
                "a position, which counts from 1",
                "0",
            ));
        };
        let source = *source_by_first_row
            .entry(firsts[index])
            .or_insert(sources.len());
        let change = Change {
            position,
            source,
            weight: row.weight,
            line,
        };
        if let Some(earlier) = changes.insert((position, source), change) {
            let name = quote(&row.name);
            let expected = format!(
                "one weight for {name} at a position, and line {} has it",
                earlier.line
            );
            return Err(Error::unexpected(line, expected, &start.to_string()));
        }
        match sources.get_mut(source) {
            Some(known) => add_stage(known, &row, line)?,
            None => sources.push(Source { weight: 0, ..row }),
        }
    }
    let later = changes.split_off(&(1, 0));
    for first in changes.into_values() {
        sources[first.source].weight = first.weight;
    }
    Ok((sources, later.into_values().collect()))
}

/// A source's count, cap and epochs may stand on any of its rows.
fn add_stage(source: &mut Source, row: &Source, line: u64) -> Result<(), Error> {
    let differ =
        |one: Option<u64>, other: Option<u64>| one.is_some() && other.is_some() && one != other;
    let caps_differ = differ(source.cap, row.cap)
        || differ(source.billionths_of_epochs, row.billionths_of_epochs);
    let counts_differ = source.count > 0 && row.count > 0 && source.count != row.count;
    if caps_differ || counts_differ {
        let expected = "the count, cap and epochs that its earlier rows give, or none";
        return Err(Error::unexpected(line, expected, &row.name));
    }
    source.count = source.count.max(row.count);
    source.standing = source.standing.max(row.standing);
    source.cap = source.cap.or(row.cap);
    source.billionths_of_epochs = source.billionths_of_epochs.or(row.billionths_of_epochs);
    Ok(())
}
