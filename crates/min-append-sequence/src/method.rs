//! The divisor methods and their names. Their arithmetic is in the `claims` layer.

use core::fmt;
use core::str::FromStr;

use crate::error::Error;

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
    const ALL: [Self; 4] = [
        Self::SainteLague,
        Self::DHondt,
        Self::HuntingtonHill,
        Self::Adams,
    ];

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
        Self::ALL
            .into_iter()
            .find(|method| method.name() == name)
            .ok_or_else(|| Error::UnknownMethod { name: name.into() })
    }
}
