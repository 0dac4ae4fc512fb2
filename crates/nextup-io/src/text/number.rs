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
        if is_empty || !is_digits(fraction) || !(is_digits(whole) || is_grouped(whole, other)) {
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

    pub(crate) fn approximately(self) -> f64 {
        self.digits as f64 * 10f64.powi(self.exponent)
    }

    /// Its value × 10^`places`, rounded, if that fits.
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
        scaled?.try_into().ok()
    }
}

fn is_digits(text: &str) -> bool {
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
    !text.is_empty()
        && (is_digits(text) || MARKS.iter().any(|&mark| Decimal::parse(text, mark).is_some()))
}

/// What a column's numbers are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// They must be whole.
    Counts,
    /// Only their ratios matter, so all are scaled by the least power of ten that makes them whole.
    ExactWeights,
    /// Likewise, but rounded where that power would overflow.
    Weights,
}

/// A column's numbers.
pub(crate) struct Column {
    pub(crate) values: Vec<u64>,
    pub(crate) warning: Option<Warning>,
}

/// `what` names one of its cells, such as "a weight".
pub(crate) fn read_column<'a>(
    cells: impl Iterator<Item = Cell<'a>> + Clone,
    what: &str,
    purpose: Purpose,
    mark: Option<DecimalMark>,
) -> Result<Column, Error> {
    if let Some(values) = cells.clone().map(|(_, text)| text.parse().ok()).collect() {
        return Ok(Column { values, warning: None });
    }
    let decimals = read_decimals(cells.clone(), what, purpose, mark)?;
    let exact_places = decimals.iter().map(|decimal| -decimal.exponent).max().unwrap_or(0).max(0);
    let mut places = exact_places;
    if purpose == Purpose::Weights {
        let room = |d: &Decimal| 18 - d.exponent - d.digits.ilog10() as i32;
        places = decimals.iter().filter(|d| d.digits > 0).map(room).fold(places, i32::min).max(0);
    }
    let pairs = || decimals.iter().zip(cells.clone());
    let finer_than =
        |places: i32| pairs().find(|(decimal, _)| -decimal.exponent > places).map(|(_, cell)| cell);
    let scale = |(decimal, (line, text)): (&Decimal, Cell)| {
        decimal.scaled(places).ok_or_else(|| {
            match (0..places.min(40))
                .rfind(|&fewer| decimal.scaled(fewer).is_some())
                .zip(finer_than(places - 1))
            {
                Some((most, (finest_line, finest))) => {
                    let expected = format_args!(
                        "{what} with at most {most} decimal places, so that {} fits in 64 bits",
                        quote(text)
                    );
                    Error::unexpected(finest_line, expected, finest)
                }
                None => Error::unexpected(line, format_args!("{what} that fits in 64 bits"), text),
            }
        })
    };
    let values = pairs().map(scale).collect::<Result<_, _>>()?;

    let rounded = finer_than(places).map(|(line, _)| {
        (line, "rounded this number, and others as fine, so that the greatest fits in 64 bits")
    });
    let is_percentage = |(_, text): Cell| text.ends_with('%');
    let bare =
        pairs().find(|&(decimal, cell)| !is_percentage(cell) && decimal.approximately() >= 1.0);
    let mixed = bare.filter(|_| cells.clone().any(is_percentage));
    let mixed = mixed.map(|(_, (line, _))| {
        (line, "this row has no `%` where others have one, so its 1 counts as 100%")
    });
    Ok(Column {
        values,
        warning: mixed.or(rounded).map(|(line, message)| Warning { line, message: message.into() }),
    })
}

fn read_decimals<'a>(
    cells: impl Iterator<Item = Cell<'a>> + Clone,
    what: &str,
    purpose: Purpose,
    mark: Option<DecimalMark>,
) -> Result<Vec<Decimal>, Error> {
    let parse = |text: &str, mark| {
        Decimal::parse(text, mark).filter(|d| purpose != Purpose::Counts || d.exponent >= 0)
    };
    let read = |mark| {
        cells.clone().map(|cell| parse(cell.1, mark).ok_or(cell)).collect::<Result<Vec<_>, Cell>>()
    };
    let refuse = |(line, text): Cell| {
        let expected = match purpose {
            _ if MARKS.iter().any(|&mark| parse(text, mark).is_some()) => {
                "with the decimal mark of its column"
            }
            Purpose::Counts => "(a whole number, 0 or more)",
            _ => "(a number, 0 or more)",
        };
        Error::unexpected(line, format_args!("{what} {expected}"), text)
    };
    if let Some(mark) = mark {
        return read(mark).map_err(refuse);
    }
    let (point, comma) = match MARKS.map(read) {
        [Ok(point), Ok(comma)] => (point, comma),
        [Ok(only), _] | [_, Ok(only)] => return Ok(only),
        [Err(a), Err(b)] => return Err(refuse(a.max(b))),
    };
    let pairs = || point.iter().zip(&comma);
    let Some(((a, b), (line, text))) = pairs().zip(cells.clone()).find(|((a, b), _)| a != b) else {
        return Ok(point);
    };
    let shift = a.exponent - b.exponent;
    if purpose == Purpose::Counts
        || pairs().any(|(a, b)| a.digits > 0 && a.exponent - b.exponent != shift)
    {
        return Err(Error::AmbiguousDecimal { line, found: quote(text) });
    }
    // The ratios are the same either way, and this reading keeps the digits as they were written.
    Ok(if shift > 0 { point } else { comma })
}
