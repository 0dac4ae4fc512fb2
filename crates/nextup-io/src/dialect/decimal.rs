//! Works out which mark a column's decimals have.

use crate::error::{Error, quote};
use crate::text::number::{Cell, DecimalMark, MARKS, Purpose};

/// Where neither mark fits, returns the one that fits for longer, so that reading names the fault.
pub(crate) fn mark_of<'a>(
    cells: impl Iterator<Item = Cell<'a>>,
    purpose: Purpose,
) -> Result<DecimalMark, Error> {
    // The first cell that reads in two ways, and whether the ratios depend on the way.
    let (mut first_open, mut shift, mut matters) = (None, None, purpose == Purpose::Counts);
    for (line, text) in cells {
        let (point, comma) = match MARKS.map(|mark| purpose.parse(text, mark)) {
            [Some(point), Some(comma)] => (point, comma),
            [_, None] => return Ok(DecimalMark::Point),
            [None, _] => return Ok(DecimalMark::Comma),
        };
        first_open = first_open.or((point != comma).then_some((line, text)));
        let here = point.exponent - comma.exponent;
        matters |= !point.is_zero() && *shift.get_or_insert(here) != here;
    }
    match first_open {
        Some((line, text)) if matters => Err(Error::AmbiguousDecimal { line, found: quote(text) }),
        // The ratios are the same either way, and this reading keeps the digits as they were written.
        Some(_) if shift < Some(0) => Ok(DecimalMark::Comma),
        _ => Ok(DecimalMark::Point),
    }
}
