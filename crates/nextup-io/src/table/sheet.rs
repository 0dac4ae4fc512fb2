//! The cells of a table that are used, column by column.

use std::hash::Hash;
use std::io;

use ahash::AHashMap;

use super::column::{Cell, Purpose, mark_of, read_column};
use super::number::{DecimalMark, is_digits};
use super::role::{ByRole, ROLES, Role};
use crate::error::{Error, Warning};
use crate::text::texts::Texts;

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
        self.lines.try_reserve(1)?;
        self.lines.push(line as u32);
        for (role, cell) in cells {
            let column = self.columns[role].get_or_insert_default();
            column.try_reserve(cell)?;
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
        let is_no_cap = role == Role::Cap && NO_CAP.iter().any(|no| no.eq_ignore_ascii_case(cell));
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
        let mut first_by_key = AHashMap::new();
        first_by_key.try_reserve(self.len())?;
        let mut firsts = Vec::new();
        firsts.try_reserve_exact(self.len())?;
        for row in 0..self.len() {
            firsts.push(*first_by_key.entry(key_of(row)).or_insert(row as u32));
        }
        Ok(firsts)
    }

    pub(crate) fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        if (0..self.len()).all(&keeps) {
            return;
        }
        let kept_rows = (0..self.len()).filter(|&row| keeps(row));
        for role in ROLES {
            let Some(cells) = &mut self.columns[role] else {
                continue;
            };
            let mut kept = Texts::default();
            for row in kept_rows.clone() {
                kept.push(cells.get(row));
            }
            *cells = kept;
        }
        self.lines = kept_rows.map(|row| self.lines[row]).collect();
    }
}

fn or_zero(cell: Cell) -> Cell {
    if cell.text.is_empty() {
        Cell { text: "0", ..cell }
    } else {
        cell
    }
}
