//! Knows the rows of sums that spreadsheets put in a table.
//!
//! Floats are good enough here, because no value that is read comes from them.

use std::collections::BTreeSet;

use super::description::TableKind;
use crate::error::{Error, Warning, quote};
use crate::table::number::{Decimal, DecimalMark, is_number};
use crate::table::role::Role;
use crate::table::sheet::Sheet;

const WORDS: [&str; 9] = [
    "total",
    "totals",
    "sum",
    "subtotal",
    "subtotals",
    "sub-total",
    "sub total",
    "grand total",
    "grand totals",
];

/// A row whose name has a word for a total.
#[derive(Clone, Copy)]
struct Suspect {
    row: usize,
    /// Whether the name is nothing but that word.
    is_bare: bool,
}

impl Suspect {
    fn of(sheet: &Sheet, row: usize) -> Option<Self> {
        let name = sheet.cell(Role::Text, row).trim_matches([':', '*']).as_bytes();
        // A pivot table calls its subtotals `North Total`.
        let mut is_called_total = name.ends_with(b" Total") || name.ends_with(b" total");
        for word in WORDS {
            let Some((start, rest)) = name.split_at_checked(word.len()) else { continue };
            if start.eq_ignore_ascii_case(word.as_bytes()) {
                let Some(next) = rest.first() else { return Some(Self { row, is_bare: true }) };
                is_called_total |= b" :(,".contains(next);
            }
        }
        is_called_total.then_some(Self { row, is_bare: false })
    }
}

#[derive(Clone, Copy, Default)]
struct Sum {
    value: f64,
    greatest: f64,
    /// The power of ten of the last digit of the finest part, if that is a fraction.
    finest: i32,
    parts: u32,
}

impl Sum {
    fn add(&mut self, part: Option<Decimal>) {
        let Some(part) = part else { return };
        self.value += part.approximately();
        self.greatest = self.greatest.max(part.approximately());
        self.finest = self.finest.min(part.exponent);
        self.parts += 1;
    }

    fn without(self, part: Option<Decimal>) -> Self {
        let Some(part) = part else { return self };
        Self { value: self.value - part.approximately(), parts: self.parts - 1, ..self }
    }

    /// Returns whether `total` is this sum, within the rounding of the last decimal place. Under any
    /// other name than the bare word, chance has to be less likely.
    fn is(self, total: Option<Decimal>, fewest_parts: u32, is_bare: bool) -> bool {
        let Some(total) = total else { return false };
        let last_place = 10f64.powi(self.finest.min(total.exponent));
        let total = total.approximately();
        let rounding =
            if total > self.greatest { f64::from(self.parts + 1) * last_place / 2.0 } else { 0.0 };
        let off = (self.value - total).abs() - total * 1e-12;
        self.parts >= fewest_parts && off <= rounding && (is_bare || off < total / 50.0)
    }
}

/// The column of numbers by which totals are told.
struct Amounts<'a> {
    sheet: &'a Sheet,
    role: Role,
    mark: DecimalMark,
}

impl Amounts<'_> {
    fn get(&self, row: usize) -> Option<Decimal> {
        Decimal::parse(self.sheet.cell(self.role, row), self.mark)
    }

    fn sum_without(&self, left_out: &BTreeSet<usize>) -> Sum {
        let mut sum = Sum::default();
        for row in (0..self.sheet.len()).filter(|row| !left_out.contains(row)) {
            sum.add(self.get(row));
        }
        sum
    }
}

/// Leaves out the rows that are totals, with a note, and refuses those that may be.
pub(crate) fn leave_out(
    sheet: &mut Sheet,
    kind: TableKind,
    mark: Option<DecimalMark>,
) -> Result<(), Error> {
    let Some(last) = sheet.len().checked_sub(1) else { return Ok(()) };
    let suspects: Vec<Suspect> = (0..=last).filter_map(|row| Suspect::of(sheet, row)).collect();
    let witness = suspects.last().map_or(last, |suspect| suspect.row);
    let roles = [Role::Weight, Role::Count, Role::Cap];
    let role = roles.into_iter().find(|&role| is_number(sheet.cell(role, witness)));
    let role = role.unwrap_or(Role::Weight);
    if kind == TableKind::Dictionary && !sheet.has(role) {
        return Ok(());
    }
    let mark = match mark {
        Some(mark) => mark,
        None => sheet.decimal_mark(role)?,
    };
    let amounts = Amounts { sheet, role, mark };

    let totals = find_totals(&amounts, &suspects, kind);
    let is_wrong = |suspect: &&Suspect| suspect.is_bare && !totals.contains(&suspect.row);
    // In a dictionary, `total` and `sum` are words like any other.
    if let Some(suspect) = suspects.iter().find(is_wrong).filter(|_| kind == TableKind::Sources) {
        let name = quote(sheet.cell(Role::Text, suspect.row));
        let found = format!("that {name} is not; take the row out, or give it another name");
        let expected = "a total that is the sum of its rows";
        return Err(Error::described(sheet.line(suspect.row), expected, found));
    }
    if !totals.contains(&last) {
        refuse_unnamed_total(&amounts, &totals)?;
    }
    for &row in &totals {
        let name = quote(sheet.cell(Role::Text, row));
        let message = format!("left out the row {name}, which is the sum of others");
        sheet.warnings.push(Warning::new(sheet.line(row), message));
    }
    sheet.retain(|row| !totals.contains(&row));
    Ok(())
}

fn find_totals(amounts: &Amounts, suspects: &[Suspect], kind: TableKind) -> BTreeSet<usize> {
    let mut totals = BTreeSet::new();
    if suspects.is_empty() {
        return totals;
    }
    // Two rows often have the same weight by chance.
    let fewest_parts = if kind == TableKind::Sources && suspects.len() == 1 { 1 } else { 2 };
    let unsuspected = amounts.sum_without(&suspects.iter().map(|suspect| suspect.row).collect());
    for suspect in suspects {
        if unsuspected.is(amounts.get(suspect.row), fewest_parts, suspect.is_bare) {
            totals.insert(suspect.row);
        }
    }
    if kind == TableKind::Sources {
        add_subtotals(amounts, suspects, &mut totals);
    }
    // The suspects that are left may be rows, which a grand total includes.
    let all = amounts.sum_without(&totals);
    let is_grand_total = |suspect: &&Suspect| {
        let amount = amounts.get(suspect.row);
        !totals.contains(&suspect.row)
            && all.without(amount).is(amount, fewest_parts, suspect.is_bare)
    };
    let grand_total = suspects.iter().filter(is_grand_total).max_by_key(|suspect| suspect.is_bare);
    totals.extend(grand_total.map(|suspect| suspect.row));
    totals
}

/// Adds each suspect that is the sum of the rows since the last total.
fn add_subtotals(amounts: &Amounts, suspects: &[Suspect], totals: &mut BTreeSet<usize>) {
    let mut section = Sum::default();
    let mut next_row = 0;
    for suspect in suspects {
        for row in next_row..suspect.row {
            section.add(amounts.get(row));
        }
        next_row = suspect.row + 1;
        // `Total Energies` may by chance have the weight of the one row above it.
        let name = amounts.sheet.cell(Role::Text, suspect.row).to_lowercase();
        let is_plainly_meant = suspect.is_bare || name.starts_with("sub") || suspects.len() > 1;
        let amount = amounts.get(suspect.row);
        if section.is(amount, if is_plainly_meant { 1 } else { 2 }, suspect.is_bare) {
            totals.insert(suspect.row);
        }
        if totals.contains(&suspect.row) || suspect.is_bare {
            section = Sum::default();
        } else {
            section.add(amount);
        }
    }
}

/// A last row may be a total in any language. Small numbers add up by chance too often to tell.
fn refuse_unnamed_total(amounts: &Amounts, totals: &BTreeSet<usize>) -> Result<(), Error> {
    let sheet = amounts.sheet;
    let last = sheet.len() - 1;
    let Some(amount) = amounts.get(last) else { return Ok(()) };
    let value = amount.approximately();
    if value != 1.0 && value < 100.0 {
        return Ok(());
    }
    let mut others = Sum::default();
    for row in (0..last).filter(|row| !totals.contains(row)) {
        others.add(amounts.get(row));
        if others.value > 2.0 * value {
            return Ok(());
        }
    }
    let name = sheet.cell(Role::Text, last);
    // A later stage of a source is no total.
    let is_new_name = (0..last).all(|row| sheet.cell(Role::Text, row) != name);
    if !is_new_name || !others.is(Some(amount), 3, false) {
        return Ok(());
    }
    let found = format!(
        "{}, which is the sum of the others; take it out if it is a total, and move it up if not",
        quote(name)
    );
    Err(Error::described(sheet.line(last), "a last row that cannot be a total", found))
}
