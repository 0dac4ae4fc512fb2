use crate::MAX_K;
use crate::counts::MAX_ROWS;
use crate::format::MODEL_VERSION;

/// Why a model could not be built, read or asked. A question that has no answer is no error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The context length is 0, or above [`MAX_K`].
    #[error("expected k from 1 to {MAX_K}, found {k}")]
    ContextLength {
        /// The length given.
        k: usize,
    },
    /// A phrase is empty, or too long for the model to know its count.
    #[error("expected a phrase of 1 to {longest} tokens, found {tokens}")]
    PhraseLength {
        /// The phrase's length.
        tokens: usize,
        /// k + 1.
        longest: usize,
    },
    /// A range of lengths is empty.
    #[error("expected a range from a shorter length to a longer, found {shortest} to {longest}")]
    EmptyRange {
        /// Its start.
        shortest: usize,
        /// Its end.
        longest: usize,
    },
    /// A length is above [`MAX_LENGTH`](crate::MAX_LENGTH), or above the lower limit that holds
    /// with an ending or an included token. See [`Constraints`](crate::Constraints).
    #[error("expected a length of at most {limit} under these constraints, found {length}")]
    TooLong {
        /// The length asked for.
        length: usize,
        /// The most that can be asked for.
        limit: usize,
    },
    /// A temperature is negative or not a number.
    #[error("expected a temperature of 0 or more, found {temperature}")]
    Temperature {
        /// The temperature given.
        temperature: f64,
    },
    /// A run to add does not have k + 1 places.
    #[error("expected a run of {expected} tokens, found {tokens}")]
    RunLength {
        /// How many it has, padding included.
        tokens: usize,
        /// k + 1.
        expected: usize,
    },
    /// A run to add has padding between its tokens, or nothing else.
    #[error("expected padding only before and after a run's tokens, found it at place {place}")]
    MisplacedPadding {
        /// Where, counted from 0.
        place: usize,
    },
    /// A model would have too many distinct runs.
    #[error("expected at most {MAX_ROWS} runs, found {runs}")]
    TooManyRuns {
        /// How many there are.
        runs: u64,
    },
    /// The counts add up to more than `u64::MAX`.
    #[error("the counts add up to more than {}", u64::MAX)]
    CountOverflow,
    /// The models to merge differ in k.
    #[error("expected a model with k = {ours}, found k = {theirs}")]
    DifferentK {
        /// That of the first.
        ours: usize,
        /// That of the second.
        theirs: usize,
    },
    /// The models to merge differ in their notes.
    #[error("expected a model with the note {ours:?}, found {theirs:?}")]
    DifferentNotes {
        /// That of the first.
        ours: String,
        /// That of the second.
        theirs: String,
    },
    /// The input does not begin as a stored model does.
    #[error("expected a stored model, found some other file")]
    NotAModel,
    /// The model was stored by a newer release.
    #[error(
        "the model is from a newer release: expected format version {MODEL_VERSION}, found {version}"
    )]
    NewerVersion {
        /// The version of its format.
        version: u32,
    },
    /// A model over words was read as one over ids, or the other way round.
    #[error("expected a model over {expected}, found one over {found}")]
    WrongKind {
        /// "ids" or "words".
        expected: &'static str,
        /// The other.
        found: &'static str,
    },
    /// The stored model was cut short or changed.
    #[error("the model is damaged near byte {offset}: {problem}")]
    Damaged {
        /// Where that showed.
        offset: u64,
        /// What showed it.
        problem: &'static str,
    },
    /// The reader or writer failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

pub(crate) fn check_k(k: usize) -> Result<(), Error> {
    if (1..=MAX_K).contains(&k) { Ok(()) } else { Err(Error::ContextLength { k }) }
}
