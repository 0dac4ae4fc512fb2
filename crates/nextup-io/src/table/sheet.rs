//! The cells of a table that are used, read as a dialect says.

use crate::dialect::{ByRole, Dialect, Role, decimal, total};
use crate::error::{Error, Warning};
use crate::text::number::{Cell, DecimalMark, Purpose, read_column};
use crate::text::texts::Texts;

#[derive(Clone, Default)]
pub(super) struct Sheet {
    /// Each row's line. The limits on a table keep it within 32 bits.
    lines: Vec<u32>,
    columns: ByRole<Texts>,
    pub(super) warnings: Vec<Warning>,
}

impl Sheet {
    pub(super) fn read(text: &str, dialect: &Dialect) -> Self {
        let mut sheet = Self { warnings: dialect.warnings.clone(), ..Self::default() };
        let used = Vec::from_iter(dialect.columns.iter());
        for row in dialect.rows(text) {
            sheet.push(row.line, used.iter().map(|&(role, &column)| (role, row.cell(column))));
        }
        sheet
    }

    /// Every row has cells for the same roles.
    pub(super) fn push<'a>(&mut self, line: u64, cells: impl IntoIterator<Item = (Role, &'a str)>) {
        self.lines.push(line as u32);
        cells
            .into_iter()
            .for_each(|(role, cell)| self.columns[role].get_or_insert_default().push(cell));
    }

    pub(super) fn len(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn line(&self, row: usize) -> u64 {
        self.lines[row].into()
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.columns[role].is_some()
    }

    /// Empty where there is no such column.
    #[inline]
    pub(super) fn cell(&self, role: Role, row: usize) -> &str {
        self.columns[role].as_ref().map_or("", |cells| cells.get(row))
    }

    pub(super) fn cells(&self, role: Role) -> impl ExactSizeIterator<Item = Cell<'_>> + Clone {
        (0..self.len()).map(move |row| (self.line(row), self.cell(role, row)))
    }

    /// Puts other cells in a column's place, and returns its own.
    pub(super) fn replace(&mut self, role: Role, cells: Option<Texts>) -> Option<Texts> {
        std::mem::replace(&mut self.columns[role], cells)
    }

    /// Reads a column's numbers, each `what`. `or` gives the text to read in place of a cell's.
    pub(super) fn numbers(
        &mut self,
        role: Role,
        what: &str,
        (purpose, mark): (Purpose, Option<DecimalMark>),
        or: fn(&str) -> &str,
    ) -> Result<Vec<u64>, Error> {
        let cells = self.cells(role).map(|(line, cell)| (line, or(cell)));
        if let Some(values) = cells.clone().map(|(_, text)| text.parse().ok()).collect() {
            return Ok(values);
        }
        let mark = mark.map_or_else(|| decimal::mark_of(cells.clone(), purpose), Ok)?;
        let (values, warning) = read_column(cells, what, purpose, mark)?;
        self.warnings.extend(warning);
        Ok(values)
    }

    /// Leaves out a last row that is a total of these columns, or warns of one that may be.
    pub(super) fn settle_total(&mut self, roles: &[Role]) {
        let Some(last) = self.len().checked_sub(1) else { return };
        let column = |&role: &Role| {
            (self.cell(role, last), self.cells(role).take(last).map(|(_, cell)| cell))
        };
        if let Some(verdict) =
            total::judge(self.line(last), self.cell(Role::Text, last), roles.iter().map(column))
        {
            self.warnings.push(verdict.warning);
            self.lines.truncate(last + usize::from(!verdict.is_left_out));
        }
    }

    /// The rows, with those that are alike in these roles next to each other in the file's order.
    pub(super) fn grouped(&self, roles: &[Role]) -> Groups<'_> {
        let columns = Vec::from_iter(roles.iter().filter_map(|&role| self.columns[role].as_ref()));
        let mut groups = Groups { columns, rows: Vec::new() };
        let mut rows = Vec::from_iter(0..self.len() as u32);
        rows.sort_unstable_by(|a, b| groups.name(*a).cmp(groups.name(*b)).then(a.cmp(b)));
        groups.rows = rows;
        groups
    }
}

pub(super) fn or_zero(cell: &str) -> &str {
    if cell.is_empty() { "0" } else { cell }
}

pub(super) struct Groups<'a> {
    columns: Vec<&'a Texts>,
    rows: Vec<u32>,
}

impl Groups<'_> {
    fn name(&self, row: u32) -> impl Iterator<Item = &str> {
        self.columns.iter().map(move |cells| cells.get(row as usize))
    }

    /// Each set of two rows or more that are alike.
    pub(super) fn repeats(&self) -> impl Iterator<Item = &[u32]> {
        self.rows.chunk_by(|a, b| self.name(*a).eq(self.name(*b))).filter(|alike| alike.len() > 1)
    }

    /// The first row that repeats another, after that other.
    pub(super) fn first_repeat(&self) -> Option<[usize; 2]> {
        self.repeats()
            .min_by_key(|alike| alike[1])
            .map(|alike| [alike[0] as usize, alike[1] as usize])
    }
}
