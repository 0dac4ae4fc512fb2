//! Reads a column of numbers, which share one decimal mark and one scale.

use super::number::{Decimal, DecimalMark, MARKS};
use crate::error::{Error, Setting, Warning, quote};
use crate::text::whole::no_memory_for;

#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub(crate) line: u64,
    pub(crate) text: &'a str,
}

/// What a column's numbers are for. Of weights and shares only the ratios matter, so they are scaled by
/// the least power of ten that makes them whole, and rounded where that would not fit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// They must be whole.
    Counts,
    /// Each keeps at most 19 digits.
    Weights,
    /// Each has to fit in 64 bits. If they are rounded, so does their sum.
    Shares,
    /// Their sum has to fit, unless they are whole.
    SummedShares,
    /// Each counts by itself, and is given in billionths.
    Billionths,
}

impl Purpose {
    fn parse(self, text: &str, mark: DecimalMark) -> Option<Decimal> {
        Decimal::parse(text, mark).filter(|decimal| self != Self::Counts || decimal.exponent >= 0)
    }

    /// Returns how many decimal places to keep of the `exact` that these have.
    fn places(self, decimals: impl Iterator<Item = Decimal> + Clone, exact: i32) -> i32 {
        let mut scaled = decimals.clone().map(|decimal| decimal.scaled(exact));
        let most = match self {
            Self::Counts => 0,
            Self::Billionths => return 9,
            Self::Weights => 18 - decimals.filter_map(Decimal::magnitude).max().unwrap_or(18),
            Self::Shares if scaled.all(|value| value.is_some()) => exact,
            Self::SummedShares if checked_sum(scaled).is_some() => exact,
            _ => {
                let sum: f64 = decimals.map(Decimal::approximately).sum();
                // This is a little under 2^64, which leaves room for the rounding.
                (1.8e19 / sum).log10().floor() as i32
            }
        };
        most.clamp(0, exact)
    }
}

fn checked_sum(mut values: impl Iterator<Item = Option<u64>>) -> Option<u64> {
    values.try_fold(0, |sum, value| value?.checked_add(sum))
}

/// Works out a column's decimal mark. Where neither fits, returns the one that fits for longer, so
/// that reading names the fault.
pub(super) fn mark_of<'a>(
    cells: impl Iterator<Item = Cell<'a>>,
    purpose: Purpose,
) -> Result<DecimalMark, Error> {
    let mut first_open = None;
    // The power of ten by which the two readings of a number differ. If that is the same for all,
    // so are their ratios.
    let mut common_shift = None;
    let mut matters = matches!(purpose, Purpose::Counts | Purpose::Billionths);
    for cell in cells {
        let (point, comma) = match MARKS.map(|mark| purpose.parse(cell.text, mark)) {
            [Some(point), Some(comma)] => (point, comma),
            [_, None] => return Ok(DecimalMark::Point),
            [None, _] => return Ok(DecimalMark::Comma),
        };
        if point != comma && first_open.is_none() {
            first_open = Some(cell);
        }
        if !point.is_zero() {
            let shift = point.exponent - comma.exponent;
            matters |= common_shift.is_some_and(|common| common != shift);
            common_shift = common_shift.or(Some(shift));
        }
    }
    match first_open {
        Some(cell) if matters => {
            let found = format!("{}, whose mark may separate thousands", quote(cell.text));
            let error = Error::described(cell.line, "a number that shows its decimal mark", found);
            Err(error.settled_by(&[Setting::Decimal]))
        }
        // This reading keeps the digits as they were written.
        Some(_) if common_shift < Some(0) => Ok(DecimalMark::Comma),
        _ => Ok(DecimalMark::Point),
    }
}

/// Returns the values, and tells if any were rounded. `what` names one cell, such as "a weight".
pub(super) fn read_column<'a>(
    cells: impl ExactSizeIterator<Item = Cell<'a>> + Clone,
    what: &str,
    purpose: Purpose,
    mark: Option<DecimalMark>,
) -> Result<(Vec<u64>, Option<Warning>), Error> {
    let mut values = Vec::new();
    if values.try_reserve_exact(cells.len()).is_err() {
        let column = format_args!("a column of {} numbers", cells.len());
        return Err(no_memory_for(column).into());
    }
    // Most columns are plain whole numbers, which one pass reads.
    values.extend(
        cells
            .clone()
            .map_while(|cell| cell.text.parse::<u64>().ok()),
    );
    if values.len() == cells.len() && purpose != Purpose::Billionths {
        return Ok((values, None));
    }

    let mark = match mark {
        Some(mark) => mark,
        None => mark_of(cells.clone(), purpose)?,
    };
    let exact = check_cells(cells.clone(), what, purpose, mark)?;
    let decimals = cells
        .clone()
        .filter_map(|cell| Decimal::parse(cell.text, mark));
    let places = purpose.places(decimals.clone(), exact);
    let mut rounding = None;
    values.clear();
    for (cell, decimal) in cells.zip(decimals) {
        let Some(value) = decimal.scaled(places) else {
            let expected = format!("{what} that fits in 64 bits");
            return Err(Error::unexpected(cell.line, expected, cell.text));
        };
        if -decimal.exponent > places && rounding.is_none() && purpose != Purpose::Billionths {
            let message = "rounded this number, and others as fine, so that all fit in 64 bits";
            rounding = Some(Warning::new(cell.line, message));
        }
        values.push(value);
    }
    Ok((values, rounding))
}

/// Returns the most decimal places that a cell has, if all are numbers of one kind.
fn check_cells<'a>(
    cells: impl Iterator<Item = Cell<'a>> + Clone,
    what: &str,
    purpose: Purpose,
    mark: DecimalMark,
) -> Result<i32, Error> {
    let percentage = cells.clone().find(|cell| cell.text.ends_with('%'));
    let mut places = 0;
    for cell in cells {
        let Some(decimal) = purpose.parse(cell.text, mark) else {
            let kind = if MARKS
                .iter()
                .any(|&mark| purpose.parse(cell.text, mark).is_some())
            {
                "with the decimal mark of its column"
            } else if purpose == Purpose::Counts {
                "(a whole number, 0 or more)"
            } else {
                "(a number, 0 or more)"
            };
            return Err(Error::unexpected(
                cell.line,
                format_args!("{what} {kind}"),
                cell.text,
            ));
        };
        // Beside 70%, a 20 may be 20% or twenty times the whole.
        if let Some(percentage) = percentage
            && !cell.text.ends_with('%')
            && !decimal.is_zero()
        {
            let expected = format!("{what} with `%`, as on line {}", percentage.line);
            return Err(Error::unexpected(cell.line, expected, cell.text));
        }
        places = places.max(-decimal.exponent);
    }
    Ok(places)
}
