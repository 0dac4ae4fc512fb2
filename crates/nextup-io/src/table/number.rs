//! Reads a number exactly, however its writer groups digits and marks decimals.

use std::str::FromStr;

use crate::error::{Error, quote};

/// What stands between a number's whole part and its fraction. It parses from `.` or `point`, and
/// `,` or `comma`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DecimalMark {
    /// 1,250.5
    Point,
    /// 1.250,5
    Comma,
}

impl FromStr for DecimalMark {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "." | "point" | "dot" => Ok(Self::Point),
            "," | "comma" => Ok(Self::Comma),
            _ => Err(Error::unsuitable("`.` or `,`", quote(name))),
        }
    }
}

pub(crate) const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];

/// `digits` × 10^`exponent`, with no zero at the end of the digits. Too many digits saturate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decimal {
    digits: u128,
    pub(crate) exponent: i32,
}

impl Decimal {
    pub(crate) fn parse(text: &str, mark: DecimalMark) -> Option<Self> {
        if let Ok(whole) = text.parse() {
            return Some(Self::whole(whole));
        }
        let (mark, group_mark) = match mark {
            DecimalMark::Point => ('.', ','),
            DecimalMark::Comma => (',', '.'),
        };
        // Excel shows that a number is stored as text by an apostrophe before it.
        let mut text = text.trim().trim_start_matches(['\'', '+']);
        let mut exponent = 0;
        if let Some(percentage) = text.strip_suffix('%') {
            text = percentage.trim_end();
            exponent = -2;
        }
        if let Some((mantissa, power)) = text.split_once(['e', 'E'])
            && !mantissa.contains(group_mark)
        {
            text = mantissa;
            exponent += i32::from(power.parse::<i16>().ok()?);
        }
        let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
        let has_whole = is_digits(whole) || is_grouped(whole, group_mark);
        let is_valid = match fraction {
            "" => has_whole,
            _ => is_digits(fraction) && (has_whole || whole.is_empty()),
        };
        if !is_valid {
            return None;
        }

        let all_digits = whole
            .bytes()
            .chain(fraction.bytes())
            .filter(u8::is_ascii_digit);
        let zeros = all_digits
            .clone()
            .rev()
            .take_while(|&digit| digit == b'0')
            .count();
        let significant = all_digits.clone().count() - zeros;
        let mut digits = 0_u128;
        for digit in all_digits.take(significant) {
            digits = digits
                .saturating_mul(10)
                .saturating_add((digit - b'0').into());
        }
        exponent += i32::try_from(zeros).ok()? - i32::try_from(fraction.len()).ok()?;
        Some(Self {
            digits,
            exponent: if digits == 0 { 0 } else { exponent },
        })
    }

    fn whole(mut value: u64) -> Self {
        let mut exponent = 0;
        while value > 0 && value.is_multiple_of(10) {
            value /= 10;
            exponent += 1;
        }
        Self {
            digits: value.into(),
            exponent,
        }
    }

    pub(crate) fn is_zero(self) -> bool {
        self.digits == 0
    }

    pub(crate) fn approximately(self) -> f64 {
        self.digits as f64 * 10f64.powi(self.exponent)
    }

    /// Returns the power of ten of its first digit. Zero has none.
    pub(super) fn magnitude(self) -> Option<i32> {
        Some(self.digits.checked_ilog10()? as i32 + self.exponent)
    }

    /// Returns its value × 10^`places`, rounded but not to 0, if that fits.
    pub(super) fn scaled(self, places: i32) -> Option<u64> {
        if self.digits == 0 {
            return Some(0);
        }
        if self.digits == u128::MAX {
            return None;
        }
        let exponent = self.exponent + places;
        let power = 10u128.checked_pow(exponent.unsigned_abs());
        let scaled = if exponent >= 0 {
            self.digits.checked_mul(power?)?
        } else {
            power.map_or(0, |power| self.digits.saturating_add(power / 2) / power)
        };
        scaled.max(1).try_into().ok()
    }
}

/// Returns whether it is one digit or more, and nothing else.
pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Returns whether it is digits in groups of three, or in India of two and then three.
fn is_grouped(text: &str, mark: char) -> bool {
    let is_separator = |c: char| {
        c == mark
            || matches!(
                c,
                ' ' | '\'' | '’' | '_' | '\u{A0}' | '\u{2009}' | '\u{202F}'
            )
    };
    let Some(separator) = text.chars().find(|c| !c.is_ascii_digit()) else {
        return false;
    };
    if !is_separator(separator) {
        return false;
    }
    let mut middle = text.split(separator);
    let first = middle.next().unwrap_or_default();
    let last = middle.next_back().unwrap_or_default();
    let has_groups_of = |size: usize| {
        first.len() <= size
            && middle
                .clone()
                .all(|group| group.len() == size && is_digits(group))
    };
    is_digits(first)
        && !first.starts_with('0')
        && is_digits(last)
        && last.len() == 3
        && (has_groups_of(3) || has_groups_of(2))
}

/// Returns whether a cell holds a number, even a negative one.
pub(crate) fn is_number(text: &str) -> bool {
    let text = text.trim_start_matches(['-', '−']);
    is_digits(text)
        || MARKS
            .iter()
            .any(|&mark| Decimal::parse(text, mark).is_some())
}
