//! Knows the row of sums that spreadsheets put under a table.

use crate::error::{Warning, quote};
use crate::text::cells::is_heading;
use crate::text::number::{Decimal, MARKS};

const WORDS: [&str; 3] = ["total", "totals", "grand total"];

/// Whether it begins with a word for a total.
pub(crate) fn is_called_total(name: &str) -> bool {
    WORDS.iter().any(|word| {
        name.trim_start().split_at_checked(word.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(word)
                && rest
                    .chars()
                    .next()
                    .is_none_or(|next| next.is_whitespace() || ":(,*".contains(next))
        })
    })
}

/// What to do with a last row that sums the others.
pub(crate) struct Verdict {
    pub(crate) is_left_out: bool,
    pub(crate) warning: Warning,
}

/// Judges the last row, given its cell and those above it in each column of numbers that it fills.
pub(crate) fn judge<'a, P: Iterator<Item = &'a str> + Clone>(
    line: u64,
    name: &str,
    columns: impl Iterator<Item = (&'a str, P)>,
) -> Option<Verdict> {
    let is_left_out = is_called_total(name);
    let is_bare = is_heading(name.trim_end_matches(':'), &WORDS);
    let fewest = if is_left_out { 1 } else { 3 };
    let mut given = columns
        .filter(|(total, _)| MARKS.iter().any(|&mark| Decimal::parse(total, mark).is_some()))
        .peekable();
    given.peek()?;
    let message = if is_left_out {
        format!("left out the row {}, which is the sum of the others", quote(name))
    } else {
        format!(
            "kept the row {}, although it is the sum of the others; if it is a total, take it out",
            quote(name)
        )
    };
    given
        .all(|(total, parts)| is_sum(total, parts, fewest, is_bare))
        .then(|| Verdict { is_left_out, warning: Warning::new(line, message) })
}

/// Whether `total` is the sum of `parts`, within the rounding of their last decimal place. Floats
/// are good enough for this, because no value read comes from it.
fn is_sum<'a>(
    total: &str,
    parts: impl Iterator<Item = &'a str> + Clone,
    fewest: i32,
    is_bare: bool,
) -> bool {
    let is_sum_with = |mark| {
        let total = Decimal::parse(total, mark)?;
        let (mut sum, mut greatest, mut finest, mut len) = (0.0, 0.0f64, total.exponent.min(0), 0);
        let total = total.approximately();
        for part in parts.clone().filter(|part| !part.is_empty()) {
            let part = Decimal::parse(part, mark).filter(|_| sum <= 2.0 * total + 2.0)?;
            (sum, greatest) = (sum + part.approximately(), greatest.max(part.approximately()));
            (finest, len) = (finest.min(part.exponent), len + 1);
        }
        let rounding =
            if total > greatest { f64::from(len + 1) * 10f64.powi(finest) / 2.0 } else { 0.0 };
        let off = (sum - total).abs() - total * 1e-12;
        // Under any other name than the bare word, chance has to be less likely.
        Some(len >= fewest && off <= rounding && (is_bare || off < total / 50.0))
    };
    MARKS.into_iter().any(|mark| is_sum_with(mark) == Some(true))
}
