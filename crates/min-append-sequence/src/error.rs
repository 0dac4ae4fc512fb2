/// The most sources that a schedule can have.
pub const MAX_SOURCES: usize = 100_000_000;

/// Why a schedule could not be built, or an answer does not fit in a `u64`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no source to pick.
    #[error("expected at least one source, found none")]
    NoSources,
    /// No source could ever be picked.
    #[error("expected a weight above zero, found that all weights are zero")]
    AllWeightsZero,
    /// There are more than [`MAX_SOURCES`] sources.
    #[error("expected at most {MAX_SOURCES} sources, found at least {sources}")]
    TooManySources {
        /// How many there are, at the least.
        sources: usize,
    },
    /// The source's index is not below the number of sources.
    #[error("expected a source below {sources}, found {index}")]
    UnknownSource {
        /// The index given.
        index: usize,
        /// The number of sources.
        sources: usize,
    },
    /// No method has this name.
    #[error("expected sainte-lague, dhondt, huntington-hill or adams, found {name:?}")]
    UnknownMethod {
        /// The name given.
        name: alloc::string::String,
    },
    /// A change of course left sources out. To retire one, give it the weight 0.
    #[error("expected a weight for each of {sources} sources, found {weights}")]
    TooFewWeights {
        /// The number of weights given.
        weights: usize,
        /// The number of sources.
        sources: usize,
    },
    /// A source's count would pass `u64::MAX` before the answer is reached.
    #[error("a count overflows 64 bits after {position} picks")]
    CountOverflow {
        /// The source whose count overflows first.
        index: usize,
        /// The position of the pick that overflows it.
        position: u64,
    },
    /// The turn is picked, but at a position above `u64::MAX`.
    #[error("the position of that turn overflows 64 bits")]
    PositionOverflow {
        /// The source asked about.
        index: usize,
        /// The turn asked about.
        turn: u64,
    },
}

pub(crate) fn check_source_count(sources: usize) -> Result<(), Error> {
    match sources {
        0 => Err(Error::NoSources),
        1..=MAX_SOURCES => Ok(()),
        _ => Err(Error::TooManySources { sources }),
    }
}
