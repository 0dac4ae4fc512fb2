//! The divisor methods, and the exact order of the claims that sources make under them.

use core::cmp::Ordering;
use core::fmt;
use core::str::FromStr;

use crate::Error;

/// How a source's count n is set against its weight: the least d(n) / weight goes next.
///
/// With equal weights all methods give the same picks. They display as, and parse from,
/// `sainte-lague`, `dhondt`, `huntington-hill` and `adams`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Method {
    /// d(n) = n + ½, also called Webster's. It favours neither heavy nor light sources.
    #[default]
    SainteLague,
    /// d(n) = n + 1, also called Jefferson's. It favours heavy sources.
    #[cfg_attr(feature = "serde", serde(rename = "dhondt"))]
    DHondt,
    /// d(n) = √(n(n + 1)). Every source gets a first turn before any gets a second.
    HuntingtonHill,
    /// d(n) = n. It favours light sources, and also gives each its first turn at once.
    Adams,
}

impl Method {
    fn name(self) -> &'static str {
        match self {
            Self::SainteLague => "sainte-lague",
            Self::DHondt => "dhondt",
            Self::HuntingtonHill => "huntington-hill",
            Self::Adams => "adams",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let all = [
            Self::SainteLague,
            Self::DHondt,
            Self::HuntingtonHill,
            Self::Adams,
        ];
        all.into_iter()
            .find(|method| method.name() == name)
            .ok_or_else(|| Error::UnknownMethod { name: name.into() })
    }
}

/// A source's bid for one turn. Its value is d(standing) / weight, and the weight is not 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub(crate) standing: u64,
    pub(crate) weight: u64,
}

/// The bits of a float near a claim's value (or its square), which order as the float does.
///
/// It is off by at most ten roundings, each of no more than a unit in the last place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Estimate(pub(crate) u64);

impl Estimate {
    /// Later than every claim.
    pub(crate) const NEVER: Self = Self(f64::INFINITY.to_bits());

    /// Whether rounding could have decided the order of the two.
    #[inline]
    pub(crate) fn is_close_to(self, other: Self) -> bool {
        const MARGIN: u64 = 64;
        self.0.wrapping_sub(other.0).wrapping_add(MARGIN) <= 2 * MARGIN
    }
}

const LOW: u128 = u64::MAX as u128;

/// The high and the low half of a product.
fn wide_product(a: u128, b: u128) -> (u128, u128) {
    let first = (a >> 64) * (b & LOW) + (((a & LOW) * (b & LOW)) >> 64);
    let second = (a & LOW) * (b >> 64) + (first & LOW);
    (
        (a >> 64) * (b >> 64) + (first >> 64) + (second >> 64),
        a.wrapping_mul(b),
    )
}

/// A value that claims are compared with, in fixed point with 64 bits of fraction.
pub(crate) type Threshold = u128;

impl Method {
    /// Compares the values of two claims exactly.
    pub(crate) fn compare(self, a: Claim, b: Claim) -> Ordering {
        let cross = |claim: Claim, other: Claim| {
            let (n, weight) = (u128::from(claim.standing), u128::from(other.weight));
            let (divisor, weight) = match self {
                Self::SainteLague => (2 * n + 1, weight),
                Self::DHondt => (n + 1, weight),
                Self::HuntingtonHill => (n * (n + 1), weight * weight),
                Self::Adams => (n, weight),
            };
            wide_product(divisor, weight)
        };
        cross(a, b).cmp(&cross(b, a))
    }

    /// What [`Self::estimate`] multiplies by, so that it need not divide.
    pub(crate) fn scale(self, weight: u64) -> f64 {
        let inverse = 1.0 / weight as f64;
        if self == Self::HuntingtonHill {
            inverse * inverse
        } else {
            inverse
        }
    }

    #[inline]
    pub(crate) fn estimate(self, standing: u64, scale: f64) -> Estimate {
        let n = standing as f64;
        let divisor = match self {
            Self::SainteLague => n + 0.5,
            Self::DHondt => n + 1.0,
            Self::HuntingtonHill => n * (n + 1.0),
            Self::Adams => n,
        };
        Estimate((divisor * scale).to_bits())
    }

    /// The number of standings n ≥ 0 with d(n) / weight ≤ threshold, up to `u64::MAX`.
    #[inline]
    pub(crate) fn claims_within(self, threshold: Threshold, weight: u64) -> u64 {
        const HALF: u64 = 1 << 63;
        let low = (threshold & LOW) * u128::from(weight);
        let (high, fraction) = (
            (threshold >> 64) * u128::from(weight) + (low >> 64),
            low as u64,
        );
        let Ok(whole) = u64::try_from(high) else {
            return u64::MAX;
        };
        // n ≤ d(n) ≤ n + 1, so only n = whole is in doubt.
        let whole_is_within = match self {
            Self::SainteLague => fraction >= HALF,
            Self::DHondt => false,
            // n(n + 1) ≤ (n + f)² is n(1 − 2f) ≤ f².
            Self::HuntingtonHill => {
                let (n, f) = (u128::from(whole), u128::from(fraction));
                fraction >= HALF || n * ((1 << 64) - 2 * f) <= (f * f) >> 64
            }
            Self::Adams => true,
        };
        whole.saturating_add(whole_is_within.into())
    }
}
