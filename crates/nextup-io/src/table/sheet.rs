//! The cells of a table that are used, column by column.

use std::hash::Hash;
use std::io;

use ahash::AHashMap;

use super::column::{Cell, Purpose, mark_of, read_column};
use super::number::{DecimalMark, is_digits};
use super::role::{ByRole, ROLES, Role};
use crate::error::{Error, Warning};
use crate::text::texts::Texts;
use crate::text::whole::no_memory_for;

/// What people write for a cap that is not there.
const NO_CAP: [&str; 4] = ["-", "none", "inf", "unlimited"];

#[derive(Clone, Default)]
pub(crate) struct Sheet {
    /// Each row's line. The limits on a table keep it within 32 bits.
    lines: Vec<u32>,
    columns: ByRole<Texts>,
    pub(crate) warnings: Vec<Warning>,
}

impl Sheet {
    /// Every row has to have cells for the same roles.
    pub(crate) fn push<'a>(
        &mut self,
        line: u64,
        cells: impl IntoIterator<Item = (Role, &'a str)>,
    ) -> io::Result<()> {
        let rows_did_not_fit = || no_memory_for(format_args!("the rows up to line {line}"));
        self.lines.try_reserve(1).map_err(|_| rows_did_not_fit())?;
        self.lines.push(line as u32);
        for (role, cell) in cells {
            let column = self.columns[role].get_or_insert_default();
            column.try_reserve(cell).map_err(|_| rows_did_not_fit())?;
            column.push(cell);
        }
        Ok(())
    }

    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    pub(crate) fn line(&self, row: usize) -> u64 {
        self.lines[row].into()
    }

    pub(crate) fn has(&self, role: Role) -> bool {
        self.columns[role].is_some()
    }

    /// It is empty where there is no such column.
    #[inline]
    pub(crate) fn cell(&self, role: Role, row: usize) -> &str {
        let cell = self.columns[role]
            .as_ref()
            .map_or("", |cells| cells.get(row));
        let is_no_cap = matches!(role, Role::Cap | Role::Epochs)
            && NO_CAP.iter().any(|no| no.eq_ignore_ascii_case(cell));
        if is_no_cap { "" } else { cell }
    }

    pub(crate) fn cells(&self, role: Role) -> impl ExactSizeIterator<Item = Cell<'_>> + Clone {
        (0..self.len()).map(move |row| Cell {
            line: self.line(row),
            text: self.cell(role, row),
        })
    }

    /// Puts other cells in a column's place, or frees it.
    pub(crate) fn replace(&mut self, role: Role, cells: Option<Texts>) {
        self.columns[role] = cells;
    }

    /// Reads a column's numbers. An empty cell is 0.
    pub(crate) fn numbers(
        &mut self,
        role: Role,
        purpose: Purpose,
        mark: Option<DecimalMark>,
    ) -> Result<Vec<u64>, Error> {
        let what = match role {
            Role::Weight if purpose != Purpose::Counts => "a weight",
            Role::Rank => "a rank",
            Role::Cap => "a cap",
            Role::Epochs => "a number of epochs",
            Role::Standing => "a standing",
            Role::From => "a position",
            _ => "a count",
        };
        let (values, rounding) = read_column(self.cells(role).map(or_zero), what, purpose, mark)?;
        self.warnings.extend(rounding);
        Ok(values)
    }

    pub(crate) fn decimal_mark(&self, role: Role) -> Result<DecimalMark, Error> {
        if self.cells(role).all(|cell| is_digits(cell.text)) {
            return Ok(DecimalMark::Point);
        }
        let purpose = if role == Role::Weight {
            Purpose::Weights
        } else {
            Purpose::Counts
        };
        mark_of(self.cells(role).map(or_zero), purpose)
    }

    /// Returns for each row the first one that has the same key.
    pub(crate) fn first_alike<K: Hash + Eq>(
        &self,
        key_of: impl Fn(usize) -> K,
    ) -> io::Result<Vec<u32>> {
        let did_not_fit = |_| {
            no_memory_for(format_args!(
                "the search for repeats among {} rows",
                self.len()
            ))
        };
        let mut first_by_key = AHashMap::new();
        first_by_key.try_reserve(self.len()).map_err(did_not_fit)?;
        let mut firsts = Vec::new();
        firsts.try_reserve_exact(self.len()).map_err(did_not_fit)?;
        for row in 0..self.len() {
            firsts.push(*first_by_key.entry(key_of(row)).or_insert(row as u32));
        }
        Ok(firsts)
    }

    pub(crate) fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        if (0..self.len()).all(&keeps) {
            return;
        }
        for role in ROLES {
            if let Some(cells) = &mut self.columns[role] {
                cells.retain(&keeps);
            }
        }
        let mut kept_count = 0;
        for row in (0..self.len()).filter(|&row| keeps(row)) {
            self.lines[kept_count] = self.lines[row];
            kept_count += 1;
        }
        self.lines.truncate(kept_count);
    }

    /// Gives back the room for further rows, which may be as much as the rows take.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.lines.shrink_to_fit();
        for role in ROLES {
            if let Some(cells) = &mut self.columns[role] {
                cells.shrink_to_fit();
            }
        }
    }
}

fn or_zero(cell: Cell) -> Cell {
    if cell.text.is_empty() {
        Cell { text: "0", ..cell }
    } else {
        cell
    }
}
