//! Knows the row of sums that spreadsheets put under a table.

use crate::error::{Warning, quote};
use crate::text::grid::is_heading;
use crate::text::number::{Decimal, MARKS};

pub(crate) fn is_called_total(name: &str) -> bool {
    ["total", "totals", "grand total"]
        .iter()
        .any(|total| is_heading(name.trim_end_matches(':'), total))
}

/// Whether `total` is the sum of `parts`, within the rounding of their last decimal place. Floats
/// are good enough for this, because no value read comes from it.
pub(crate) fn is_sum<'a>(total: &str, parts: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_sum_with = |mark| {
        let total = Decimal::parse(total, mark)?;
        let (mut sum, mut greatest, mut finest, mut rounded) =
            (0.0, 0.0f64, total.exponent.min(0), 1.0);
        for part in parts.clone().filter(|part| !part.is_empty()) {
            let part = Decimal::parse(part, mark)?;
            (sum, greatest) = (sum + part.approximately(), greatest.max(part.approximately()));
            (finest, rounded) = (finest.min(part.exponent), rounded + 1.0);
        }
        let total = total.approximately();
        let rounding = if total > greatest { rounded * 10f64.powi(finest) / 2.0 } else { 0.0 };
        Some(rounded > 1.0 && (sum - total).abs() <= rounding + total * 1e-12)
    };
    MARKS.into_iter().any(|mark| is_sum_with(mark) == Some(true))
}

pub(crate) fn left_out(line: u64, name: &str) -> Warning {
    Warning {
        line,
        message: format!("left out the row {}, which is the sum of the others", quote(name)),
    }
}
