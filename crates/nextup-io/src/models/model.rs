use std::fmt;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use kgram_model::lm::KenlmModel;
use kgram_model::{LanguageModel, WordModel};

use super::counts::Counts;
use super::probabilities::Probabilities;
use super::scorer::Scorer;
use crate::arpa;
use crate::corpus::Split;
use crate::error::Error;
use crate::label;
use crate::text::kind::refuse_other_kinds;

/// The length of the magic that a stored model begins with.
const MAGIC_LEN: usize = 8;

/// A model of any kind.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a program holds only a few")]
pub enum Model {
    /// Counts of runs of words.
    Counts(Counts),
    /// A language model.
    Probabilities(Probabilities),
    /// A probing binary file of KenLM's, which can only score.
    Kenlm(KenlmModel),
}

/// The kind of a [`Model`]. It displays as, for example, "a model of counts".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Counts of runs of words.
    Counts,
    /// A language model.
    Probabilities,
    /// A binary file of KenLM's.
    Kenlm,
}

impl Kind {
    /// Returns the kind of the stored model whose first eight bytes or more these are.
    pub fn of(start: &[u8]) -> Option<Self> {
        let magic = start.get(..MAGIC_LEN)?;
        // Each reader says first of all whether the magic is its own.
        let as_counts = WordModel::read_from(magic);
        let as_probabilities = LanguageModel::open(magic.to_vec());
        if !matches!(as_counts, Err(kgram_model::Error::NotAModel)) {
            Some(Self::Counts)
        } else if !matches!(as_probabilities, Err(kgram_model::Error::NotALanguageModel)) {
            Some(Self::Probabilities)
        } else if KenlmModel::is_its_start(start) {
            Some(Self::Kenlm)
        } else {
            None
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Counts => "a model of counts",
            Self::Probabilities => "a language model",
            Self::Kenlm => "a binary file of KenLM's",
        })
    }
}

impl Model {
    /// Reads a stored model of any kind into memory.
    ///
    /// # Errors
    ///
    /// If it is damaged, from a newer release, or some other file.
    pub fn read(mut reader: impl Read) -> Result<Self, Error> {
        let mut bytes = arpa::read_start(&mut reader)?;
        match Kind::of(&bytes) {
            Some(Kind::Counts) => {
                let model = WordModel::read_from(bytes.chain(reader))?;
                Ok(Self::Counts(Counts::from_stored(model)))
            }
            Some(_) => {
                reader.read_to_end(&mut bytes)?;
                Self::from_language_model(bytes)
            }
            None => {
                refuse_other_kinds(&bytes, "a stored model")?;
                let found = if arpa::is_arpa(&bytes) {
                    "an ARPA file; `ngram import` makes one of it"
                } else {
                    "some other file; `ngram train` and `ngram import` make one"
                };
                Err(Error::unsuitable("a stored model", found))
            }
        }
    }

    /// Opens a stored model of any kind. A language model is mapped, so processes share it.
    ///
    /// # Safety
    ///
    /// As for [`map`](crate::map): the file may be replaced, but not changed, while the model lives.
    ///
    /// # Errors
    ///
    /// As [`read`](Self::read), or if the file cannot be opened.
    #[allow(unsafe_code)]
    pub unsafe fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut file = File::open(&path)?;
        let start = arpa::read_start(&mut file)?;
        let is_used_in_place = Kind::of(&start).is_some_and(|kind| kind != Kind::Counts);
        if is_used_in_place && file.metadata()?.is_file() {
            // SAFETY: The caller has promised what `map` asks for.
            return Self::from_language_model(unsafe { crate::map(path) }?);
        }
        Self::read(start.chain(file))
    }

    fn from_language_model(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self, Error> {
        if KenlmModel::is_its_start(bytes.as_ref()) {
            return Ok(Self::Kenlm(KenlmModel::open(bytes)?));
        }
        Ok(Self::Probabilities(Probabilities::from_stored(
            LanguageModel::open(bytes)?,
        )))
    }

    /// Returns its kind.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Counts(_) => Kind::Counts,
            Self::Probabilities(_) => Kind::Probabilities,
            Self::Kenlm(_) => Kind::Kenlm,
        }
    }

    /// Returns the model of counts that it is.
    ///
    /// # Errors
    ///
    /// If it is of another kind.
    pub fn into_counts(self) -> Result<Counts, Error> {
        match self {
            Self::Counts(counts) => Ok(counts),
            other => {
                let found = format!("{}; `ngram train` makes one", other.kind());
                Err(Error::unsuitable(Kind::Counts, found))
            }
        }
    }

    /// Returns the language model that it is.
    ///
    /// # Errors
    ///
    /// If it is of another kind.
    pub fn into_probabilities(self) -> Result<Probabilities, Error> {
        match self {
            Self::Probabilities(probabilities) => Ok(probabilities),
            Self::Kenlm(_) => Err(only_scores()),
            other => {
                let found = format!("{}; `ngram estimate` makes one of it", other.kind());
                Err(Error::unsuitable(Kind::Probabilities, found))
            }
        }
    }

    /// Returns what scores text with it. The split is for a model of KenLM's, since ours have theirs.
    ///
    /// # Errors
    ///
    /// If it is a model of counts, or ours with another split, or as [`Scorer::of_kenlm`].
    pub fn into_scorer(self, split: Option<Split>) -> Result<Scorer, Error> {
        if let Self::Kenlm(model) = self {
            return Scorer::of_kenlm(model, split);
        }
        self.check_split(split)?;
        Ok(self.into_probabilities()?.into())
    }

    /// Checks a split that a user has named against the one that the model has, if it has one.
    ///
    /// # Errors
    ///
    /// If they differ in more than the age of their rule.
    pub fn check_split(&self, named: Option<Split>) -> Result<(), Error> {
        let own = match self {
            Self::Counts(counts) => counts.split(),
            Self::Probabilities(probabilities) => probabilities.split(),
            Self::Kenlm(_) => return Ok(()),
        };
        match named {
            Some(named) if label::current(named) != label::current(own) => Err(Error::unsuitable(
                format_args!("the model's own split, {own}"),
                named,
            )),
            _ => Ok(()),
        }
    }

    /// Writes its stored form.
    ///
    /// # Errors
    ///
    /// If it is KenLM's, or the writer fails.
    pub fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        match self {
            Self::Counts(counts) => counts.model().write_to(writer)?,
            Self::Probabilities(probabilities) => probabilities.model().write_to(writer)?,
            Self::Kenlm(_) => return Err(only_scores()),
        }
        Ok(())
    }

    /// Writes it as text: a table of counts, or an ARPA file.
    ///
    /// # Errors
    ///
    /// As [`arpa::write`], or if it is KenLM's, or the writer fails.
    pub fn export(&self, writer: impl Write) -> Result<(), Error> {
        match self {
            Self::Counts(counts) => Ok(counts.export(writer)?),
            Self::Probabilities(probabilities) => arpa::write(writer, probabilities.model()),
            Self::Kenlm(_) => Err(only_scores()),
        }
    }
}

fn only_scores() -> Error {
    let found = format!(
        "{}, which can score, but not predict, export or be converted: it has only hashes of its \
         n-grams",
        Kind::Kenlm
    );
    Error::unsuitable("a language model of ours", found)
}
