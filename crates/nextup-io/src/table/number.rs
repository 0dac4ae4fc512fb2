//! Reads a column of numbers exactly, however its writer groups digits and marks decimals.

use std::str::FromStr;

use crate::error::{Error, Warning, quote};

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
            _ => Err(Error::UnknownName { expected: "`.` or `,`", found: quote(name) }),
        }
    }
}

pub(crate) const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];

/// A cell's line and text.
pub(crate) type Cell<'a> = (u64, &'a str);

/// `digits` × 10^`exponent`, with no zero at the end of the digits. Too many digits saturate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decimal {
    digits: u128,
    pub(crate) exponent: i32,
}

impl Decimal {
    pub(crate) fn parse(text: &str, mark: DecimalMark) -> Option<Self> {
        let (mark, other) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
        // Excel shows that a number is stored as text by an apostrophe before it.
        let text = text.trim().trim_start_matches(['\'', '+']);
        let (text, shift) = text.strip_suffix('%').map_or((text, 0), |text| (text.trim_end(), -2));
        let (text, power) = match text.split_once(['e', 'E']) {
            Some((text, power)) if !text.contains(other) => (text, power.parse::<i16>().ok()?),
            _ => (text, 0),
        };
        let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
        let is_empty = whole.is_empty() && fraction.is_empty();
        if is_empty
            || !has_only_digits(fraction)
            || !(has_only_digits(whole) || is_grouped(whole, other))
        {
            return None;
        }
        let all = || whole.bytes().chain(fraction.bytes()).filter(u8::is_ascii_digit);
        let zeros = all().rev().take_while(|&digit| digit == b'0').count();
        let append = |number: u128, digit: u8| {
            number.saturating_mul(10).saturating_add((digit - b'0').into())
        };
        let digits = all().take(all().count() - zeros).fold(0, append);
        let exponent = i32::from(power) + shift + i32::try_from(zeros).ok()?
            - i32::try_from(fraction.len()).ok()?;
        Some(Self { digits, exponent: if digits == 0 { 0 } else { exponent } })
    }

    pub(crate) fn is_zero(self) -> bool {
        self.digits == 0
    }

    pub(crate) fn approximately(self) -> f64 {
        self.digits as f64 * 10f64.powi(self.exponent)
    }

    /// Its value × 10^`places`, rounded but not to 0, if that fits.
    fn scaled(self, places: i32) -> Option<u64> {
        let exponent = self.exponent + places;
        let power = 10u128.checked_pow(exponent.unsigned_abs());
        let scaled = match power {
            _ if self.digits == u128::MAX => None,
            _ if self.digits == 0 => Some(0),
            _ if exponent >= 0 => self.digits.checked_mul(power?),
            Some(power) => Some(self.digits.saturating_add(power / 2) / power),
            None => Some(0),
        };
        scaled?.max((!self.is_zero()).into()).try_into().ok()
    }
}

/// Whether it is one digit or more, and nothing else.
pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && has_only_digits(text)
}

fn has_only_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it is digits in groups of three, or in India of two and then three.
fn is_grouped(text: &str, mark: char) -> bool {
    let is_separator = |c: char| {
        c == mark || matches!(c, ' ' | '\'' | '’' | '_' | '\u{A0}' | '\u{2009}' | '\u{202F}')
    };
    let Some(separator) = text.chars().find(|&c| is_separator(c)) else { return false };
    let groups: Vec<&str> = text.split(separator).collect();
    let [first, middle @ .., last] = &groups[..] else { return false };
    let fits = |size: usize| {
        (1..=size).contains(&first.len()) && middle.iter().all(|group| group.len() == size)
    };
    groups.iter().all(|group| is_digits(group))
        && !first.starts_with('0')
        && last.len() == 3
        && (fits(3) || fits(2))
}

/// Whether a cell holds a number, even a negative one.
pub(crate) fn is_number(text: &str) -> bool {
    let text = text.trim_start_matches(['-', '−']);
    is_digits(text) || MARKS.iter().any(|&mark| Decimal::parse(text, mark).is_some())
}

/// What a column's numbers are for. Of all but counts only the ratios matter, so they are scaled by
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
}

impl Purpose {
    pub(crate) fn parse(self, text: &str, mark: DecimalMark) -> Option<Decimal> {
        Decimal::parse(text, mark).filter(|decimal| self != Self::Counts || decimal.exponent >= 0)
    }

    /// How many decimal places to keep of the `exact` that these have.
    fn places(self, decimals: impl Iterator<Item = Decimal> + Clone, exact: i32) -> i32 {
        let room = |decimal: Decimal| 18 - decimal.exponent - decimal.digits.ilog10() as i32;
        let mut scaled = decimals.clone().map(|decimal| decimal.scaled(exact));
        let most = match self {
            Self::Counts => 0,
            Self::Weights => decimals.filter(|d| !d.is_zero()).map(room).min().unwrap_or(0),
            Self::Shares if scaled.all(|value| value.is_some()) => exact,
            Self::SummedShares
                if scaled.try_fold(0, |sum, value| value?.checked_add(sum)).is_some() =>
            {
                exact
            }
            _ => {
                (1.8e19 / decimals.map(Decimal::approximately).sum::<f64>()).log10().floor() as i32
            }
        };
        most.clamp(0, exact)
    }
}

/// `what` names one of its cells, such as "a weight".
pub(crate) fn read_column<'a>(
    cells: impl Iterator<Item = Cell<'a>> + Clone,
    what: &str,
    purpose: Purpose,
    mark: DecimalMark,
) -> Result<(Vec<u64>, Option<Warning>), Error> {
    let mut exact = 0;
    for (line, text) in cells.clone() {
        let expected = || match purpose {
            _ if MARKS.iter().any(|&mark| purpose.parse(text, mark).is_some()) => {
                "with the decimal mark of its column"
            }
            Purpose::Counts => "(a whole number, 0 or more)",
            _ => "(a number, 0 or more)",
        };
        let refuse = || Error::unexpected(line, format_args!("{what} {}", expected()), text);
        exact = exact.max(-purpose.parse(text, mark).ok_or_else(refuse)?.exponent);
    }
    let parsed =
        cells.clone().filter_map(|(line, text)| Some((line, text, Decimal::parse(text, mark)?)));
    let places = purpose.places(parsed.clone().map(|(.., decimal)| decimal), exact);
    let scale = |(line, text, decimal): (u64, &str, Decimal)| {
        decimal.scaled(places).ok_or_else(|| {
            Error::unexpected(line, format_args!("{what} that fits in 64 bits"), text)
        })
    };
    let values = parsed.clone().map(scale).collect::<Result<_, _>>()?;

    let has_percentage = cells.clone().any(|(_, text)| text.ends_with('%'));
    let warning = parsed.take_while(|_| has_percentage || places < exact).find_map(
        |(line, text, decimal)| {
            if has_percentage && !text.ends_with('%') && decimal.approximately() >= 1.0 {
                return Some(Warning::new(
                    line,
                    "this row has no `%` where others have one, so its 1 counts as 100%",
                ));
            }
            let message = "rounded this number, and others as fine, so that all fit in 64 bits";
            (-decimal.exponent > places).then(|| Warning::new(line, message))
        },
    );
    Ok((values, warning))
}
