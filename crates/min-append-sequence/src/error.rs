//! What can go wrong, and the limits and checks that schedules and blends share.

use alloc::string::String;

/// The most sources that a schedule or a sequence can have.
///
/// A blend has a lower limit, which [`Blend::new`](crate::Blend::new) states.
pub const MAX_SOURCES: usize = 100_000_000;

/// The most that a blend's stages times its sources can come to. Each takes about 110 bytes.
pub(crate) const MOST_BLEND_CELLS: usize = 10_000_000;

/// Why a schedule or a blend could not be built, or an answer does not fit in a `u64`.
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
        name: String,
    },
    /// New weights left sources out. To retire one, give it the weight 0.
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
    /// The weights of a blend do not sum to a `u64`.
    #[error("expected weights whose sum fits in 64 bits, found the sum {sum}")]
    WeightsOverflow {
        /// Their sum.
        sum: u128,
    },
    /// A blend is too large. Each change of weights, and each cap that is reached, begins a stage.
    #[error(
        "expected at most {MOST_BLEND_CELLS} for stages times sources, found at least {stages} stages of {sources} sources; each change of weights and each cap begins a stage"
    )]
    TooManyStages {
        /// How many there are, at the least.
        stages: usize,
        /// The number of sources.
        sources: usize,
    },
    /// New weights would take over after all sources are spent.
    #[error("expected a position up to the blend's end after {picks} picks, found {position}")]
    EndsBefore {
        /// The position given.
        position: u64,
        /// The number of picks that the blend has.
        picks: u64,
    },
    /// The question is about a part of a blend that it was told to forget.
    #[error("the blend has forgotten all that lies before position {first}")]
    Forgotten {
        /// The first position that it knows.
        first: u64,
    },
    /// A share is negative or not a number, or takes the sum to infinity.
    #[error("expected shares of 0 or more with a finite sum, found {share} at index {index}")]
    InvalidShare {
        /// Which one.
        index: usize,
        /// Its value, as it prints.
        share: String,
    },
    /// A data set has no rows.
    #[error("expected at least one row, found none")]
    NoRows,
    /// The documents to pack are all empty, or there are none.
    #[error("expected at least one token, found none")]
    NoTokens,
    /// A sequence would have no tokens.
    #[error("expected sequences of at least one token, found the length 0")]
    EmptySequences,
    /// The sizes of a data set's shards do not sum to a `u64`.
    #[error("expected sizes whose sum fits in 64 bits")]
    SizesOverflow,
    /// A size is negative or not finite, is missing, or is 0 for a source that should have a share.
    #[error(
        "expected a finite size, above 0 where there is a share, found {size} at index {index}"
    )]
    InvalidSize {
        /// Which one.
        index: usize,
        /// Its value, as it prints.
        size: String,
    },
    /// A temperature is not above 0.
    #[error("expected a temperature above 0, found {temperature}")]
    InvalidTemperature {
        /// Its value, as it prints.
        temperature: String,
    },
    /// A number of epochs is negative, too large, or not a number.
    #[error("expected from 0 to a million epochs, found {epochs}")]
    InvalidEpochs {
        /// Its value, as it prints.
        epochs: String,
    },
}

/// Fails if there are no sources, or too many. Any index of a source then fits in a `u32`.
pub(crate) fn check_source_count(sources: usize) -> Result<(), Error> {
    match sources {
        0 => Err(Error::NoSources),
        1..=MAX_SOURCES => Ok(()),
        _ => Err(Error::TooManySources { sources }),
    }
}

/// Fails if new weights leave out some of the sources that there are.
pub(crate) fn check_weight_count(weights: usize, sources: usize) -> Result<(), Error> {
    if weights < sources {
        return Err(Error::TooFewWeights { weights, sources });
    }
    Ok(())
}
