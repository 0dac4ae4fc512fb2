//! Knows the rows of sums that spreadsheets put in a table.
//!
//! Floats are good enough here, because no value that is read comes from them.

use std::collections::BTreeSet;

use super::description::TableKind;
use crate::error::{Error, Warning, quote};
use crate::table::number::{Decimal, DecimalMark, is_number};
use crate::table::role::Role;
use crate::table::sheet::Sheet;

const WORDS: &[&str] = &[
    "total",
    "totals",
    "totale",
    "sum",
    "summe",
    "summa",
    "suma",
    "subtotal",
    "subtotals",
    "sub-total",
    "sub total",
    "grand total",
];

/// How all of [`WORDS`] begin. Nearly every name fails this test, which is far quicker than trying
/// each word.
const WORD_STARTS: [[u8; 2]; 3] = [*b"to", *b"su", *b"gr"];

fn may_begin_with_word(name: &[u8]) -> bool {
    let Some(start) = name.first_chunk() else {
        return false;
    };
    WORD_STARTS.contains(&start.map(|byte| byte.to_ascii_lowercase()))
}

/// A row whose name has a word for a total.
#[derive(Clone, Copy)]
struct Suspect {
    row: usize,
    /// Whether the name is nothing but that word.
    is_bare: bool,
}

impl Suspect {
    fn of(sheet: &Sheet, row: usize) -> Option<Self> {
        let name = sheet
            .cell(Role::Text, row)
            .trim_matches([':', '*'])
            .as_bytes();
        // A pivot table calls its subtotals `North Total`.
        let mut is_called_total = name.ends_with(b" Total") || name.ends_with(b" total");
        let words = if may_begin_with_word(name) {
            WORDS
        } else {
            &[]
        };
        for word in words {
            let Some((start, rest)) = name.split_at_checked(word.len()) else {
                continue;
            };
            if start.eq_ignore_ascii_case(word.as_bytes()) {
                let Some(next) = rest.first() else {
                    return Some(Self { row, is_bare: true });
                };
                is_called_total |= b" :(,".contains(next) || rest.starts_with("\u{A0}".as_bytes());
            }
        }
        is_called_total.then_some(Self {
            row,
            is_bare: false,
        })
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
        Self {
            value: self.value - part.approximately(),
            parts: self.parts - 1,
            ..self
        }
    }

    /// Returns whether `total` is this sum. Whole numbers have to add up exactly, unless they are
    /// percentages. Others may be off by the rounding of their last decimal place.
    fn equals(self, total: Option<Decimal>) -> bool {
        let Some(total) = total else { return false };
        let finest = self.finest.min(total.exponent);
        let total = total.approximately();
        let may_be_rounded = (finest < 0 || total == 100.0) && total > self.greatest;
        let rounding = f64::from(self.parts + 1) * 10f64.powi(finest) / 2.0;
        // Coarse numbers would match too much by chance, so none may be off by over 2%.
        let allowed = if may_be_rounded {
            rounding.min(total / 50.0)
        } else {
            0.0
        };
        (self.value - total).abs() <= allowed + total * 1e-12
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
    let Some(last) = sheet.len().checked_sub(1) else {
        return Ok(());
    };
    let suspects: Vec<Suspect> = (0..=last)
        .filter_map(|row| Suspect::of(sheet, row))
        .collect();
    let witness = suspects.last().map_or(last, |suspect| suspect.row);
    let roles = [Role::Weight, Role::Count, Role::Cap];
    let role = roles
        .into_iter()
        .find(|&role| is_number(sheet.cell(role, witness)));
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
    if kind == TableKind::Sources
        && let Some(suspect) = suspects.iter().find(is_wrong)
    {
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
    let is_total = |suspect: &Suspect, sum: Sum| {
        // Two rows often have the same weight by chance.
        let fewest_parts = if suspect.is_bare && kind == TableKind::Sources {
            1
        } else {
            2
        };
        sum.parts >= fewest_parts && sum.equals(amounts.get(suspect.row))
    };
    let unsuspected = amounts.sum_without(&suspects.iter().map(|suspect| suspect.row).collect());
    for suspect in suspects {
        if is_total(suspect, unsuspected) {
            totals.insert(suspect.row);
        }
    }
    if kind == TableKind::Sources {
        add_subtotals(amounts, suspects, &mut totals);
        add_subtotals_on_top(amounts, suspects, &mut totals);
    }
    // The suspects that are left may be rows, which a grand total includes.
    let all = amounts.sum_without(&totals);
    let is_grand_total = |suspect: &&Suspect| {
        !totals.contains(&suspect.row) && is_total(suspect, all.without(amounts.get(suspect.row)))
    };
    let grand_total = suspects
        .iter()
        .filter(is_grand_total)
        .max_by_key(|suspect| suspect.is_bare);
    totals.extend(grand_total.map(|suspect| suspect.row));
    totals
}

/// Adds each suspect that is the sum of the rows since the last total.
fn add_subtotals(amounts: &Amounts, suspects: &[Suspect], totals: &mut BTreeSet<usize>) {
    let mut section = Sum::default();
    let mut next_row = 0;
    let mut has_subtotals = false;
    for suspect in suspects {
        for row in next_row..suspect.row {
            section.add(amounts.get(row));
        }
        next_row = suspect.row + 1;
        // `Total Energies` may by chance have the weight of the one row above it.
        let name = amounts.sheet.cell(Role::Text, suspect.row).to_lowercase();
        let is_plainly_meant = suspect.is_bare || name.starts_with("sub") || has_subtotals;
        let amount = amounts.get(suspect.row);
        let fewest_parts = if is_plainly_meant { 1 } else { 2 };
        if section.parts >= fewest_parts && section.equals(amount) {
            has_subtotals = true;
            totals.insert(suspect.row);
        }
        if totals.contains(&suspect.row) || suspect.is_bare {
            section = Sum::default();
        } else {
            section.add(amount);
        }
    }
}

/// Adds the suspects that head their groups, as in an outline. One alone may be chance.
fn add_subtotals_on_top(amounts: &Amounts, suspects: &[Suspect], totals: &mut BTreeSet<usize>) {
    let mut heads = Vec::new();
    for (index, suspect) in suspects.iter().enumerate() {
        let end = suspects
            .get(index + 1)
            .map_or(amounts.sheet.len(), |next| next.row);
        let mut group = Sum::default();
        for row in suspect.row + 1..end {
            group.add(amounts.get(row));
        }
        if group.parts > 0 && group.equals(amounts.get(suspect.row)) {
            heads.push(suspect.row);
        }
    }
    if heads.len() > 1 {
        totals.extend(heads);
    }
}

/// A last row may be a total in any language. Small numbers add up by chance too often to tell.
fn refuse_unnamed_total(amounts: &Amounts, totals: &BTreeSet<usize>) -> Result<(), Error> {
    let sheet = amounts.sheet;
    let last = sheet.len() - 1;
    let Some(amount) = amounts.get(last) else {
        return Ok(());
    };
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
    if !is_new_name || others.parts < 3 || !others.equals(Some(amount)) {
        return Ok(());
    }
    let found = format!(
        "{}, which is the sum of the others; take it out if it is a total, and move it up if not",
        quote(name)
    );
    Err(Error::described(
        sheet.line(last),
        "a last row that cannot be a total",
        found,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_test_passes_every_word_in_any_case() {
        for word in WORDS {
            assert!(may_begin_with_word(word.as_bytes()), "{word}");
            assert!(
                may_begin_with_word(word.to_uppercase().as_bytes()),
                "{word}"
            );
        }
    }
}
