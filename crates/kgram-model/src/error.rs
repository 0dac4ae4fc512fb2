use crate::memory::Shortage;
use crate::{MAX_INCLUDED, MAX_K, MAX_ORDER, MAX_ROWS};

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
    #[error("expected a length of at most {limit} under these constraints, found {}", or_endless(*length))]
    TooLong {
        /// The length asked for.
        length: usize,
        /// The most that can be asked for.
        limit: usize,
    },
    /// More than [`MAX_INCLUDED`] tokens are to be included.
    #[error("expected at most {MAX_INCLUDED} tokens to include, found {tokens}")]
    TooManyIncluded {
        /// How many.
        tokens: usize,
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
    /// The order of a language model is 0, or above [`MAX_ORDER`].
    #[error("expected an order from 1 to {MAX_ORDER}, found {order}")]
    Order {
        /// The order given, which for an estimate is k + 1.
        order: usize,
    },
    /// There are no counts to estimate from.
    #[error("expected some words to estimate from, found none")]
    NoDocuments,
    /// The counts to estimate from lack runs that their other runs call for.
    #[error("expected the counts of whole sentences, found that some runs were left out")]
    PartialCounts,
    /// The thresholds for pruning do not begin with 0, fall, or are more than the orders.
    #[error(
        "expected a threshold for each order up to the highest, of which the first is 0 and none is below the one before, found {thresholds:?}"
    )]
    Thresholds {
        /// Those given.
        thresholds: Vec<u64>,
    },
    /// The distinct words alone do not fit a budget of memory.
    #[error(
        "expected a budget of more than {needed} bytes for the first {words} distinct words alone; a larger one, or a split into fewer words, would do"
    )]
    VocabularyTooLarge {
        /// How many had come.
        words: usize,
        /// What those need.
        needed: usize,
    },
    /// The fast form of a language model does not fit a budget of memory.
    #[error(
        "expected a budget of {needed} bytes for the fast form; the compact form and ARPA fit this one"
    )]
    ModelTooLarge {
        /// What it needs.
        needed: u64,
    },
    /// A temporary file could not be made, written or read, as on a full disk.
    #[error("cannot use a temporary file in {}: {cause}", folder.display())]
    TemporaryFile {
        /// Where it was to be.
        folder: std::path::PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The input is not a probing binary file of KenLM's.
    #[error("expected a probing binary file of KenLM's, found {found}")]
    NotKenlmProbing {
        /// What it is.
        found: &'static str,
    },
    /// A language model would have over 2.6 billion n-grams of one length.
    #[error("expected at most {} n-grams of one length, found {ngrams}", MAX_ROWS * 2 / 3)]
    TooManyNgrams {
        /// How many there are.
        ngrams: u64,
    },
    /// A logarithm is not a number, or is positive infinity.
    #[error("expected a logarithm, found {value}")]
    Logarithm {
        /// The value given.
        value: f32,
    },
    /// An n-gram was added twice.
    #[error("expected each n-gram once, found that {length}-gram {index} repeats an earlier one")]
    RepeatedNgram {
        /// Its length.
        length: usize,
        /// Where it came among those of that length, from 0.
        index: usize,
    },
    /// An n-gram has a term that was not added alone.
    #[error("expected a unigram for each term, found none for {term:?} in {length}-gram {index}")]
    NoUnigram {
        /// The term, as it displays.
        term: String,
        /// The n-gram's length.
        length: usize,
        /// Where it came among those of that length, from 0.
        index: usize,
    },
    /// The input does not begin as a stored language model does.
    #[error("expected a stored language model, found a model of counts or some other file")]
    NotALanguageModel,
    /// The input does not begin as a stored model does.
    #[error("expected a stored model, found some other file")]
    NotAModel,
    /// The input does not begin as a shard of a phrase index does.
    #[error("expected a shard of a phrase index, found some other file")]
    NotAShard,
    /// One document does not fit into a shard.
    #[error(
        "expected a document that can be indexed within {memory} bytes and has under 2 billion tokens, found one of {tokens} tokens or more"
    )]
    DocumentTooLarge {
        /// How many of its tokens had come.
        tokens: usize,
        /// The budget.
        memory: usize,
    },
    /// A budget of memory is too small for the work.
    #[error("expected a budget of at least {needed} bytes for these shards, found {memory}")]
    TooLittleMemory {
        /// The least that would do.
        needed: usize,
        /// The budget.
        memory: usize,
    },
    /// The model was stored by a newer release.
    #[error(
        "the model is from a newer release: this one cannot read its format version, {version}"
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
    /// The allocator refused a large array.
    #[error("out of memory: found no room for {bytes} bytes for {purpose}")]
    OutOfMemory {
        /// What the array was for, such as "the table of runs".
        purpose: &'static str,
        /// The size of that one array. The whole task may need much more.
        bytes: usize,
    },
    /// The reader or writer failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl From<Shortage> for Error {
    fn from(shortage: Shortage) -> Self {
        Self::OutOfMemory {
            purpose: shortage.purpose.name(),
            bytes: shortage.bytes,
        }
    }
}

/// Words a length for a message. An open range of lengths ends at `usize::MAX`.
fn or_endless(length: usize) -> String {
    if length == usize::MAX {
        "a range with no end".into()
    } else {
        length.to_string()
    }
}
