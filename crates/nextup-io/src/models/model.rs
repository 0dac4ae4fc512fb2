use std::fmt;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use kgram_model::{LanguageModel, WordModel};

use super::counts::Counts;
use super::probabilities::Probabilities;
use crate::arpa;
use crate::error::Error;
use crate::text::kind::refuse_other_kinds;

/// The length of the magic that a stored model begins with.
const MAGIC_LEN: usize = 8;

/// A model of either kind.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a program holds only a few")]
pub enum Model {
    /// Counts of runs of words.
    Counts(Counts),
    /// A language model.
    Probabilities(Probabilities),
}

/// The kind of a [`Model`]. It displays as "a model of counts" or "a language model".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Counts of runs of words.
    Counts,
    /// A language model.
    Probabilities,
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
        })
    }
}

impl Model {
    /// Reads a stored model of either kind into memory.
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
            Some(Kind::Probabilities) => {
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

    /// Opens a stored model of either kind. A language model is mapped, so processes share it.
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
        if Kind::of(&start) == Some(Kind::Probabilities) && file.metadata()?.is_file() {
            // SAFETY: The caller has promised what `map` asks for.
            return Self::from_language_model(unsafe { crate::map(path) }?);
        }
        Self::read(start.chain(file))
    }

    fn from_language_model(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self, Error> {
        Ok(Self::Probabilities(Probabilities::from_stored(
            LanguageModel::open(bytes)?,
        )))
    }

    /// Returns its kind.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Counts(_) => Kind::Counts,
            Self::Probabilities(_) => Kind::Probabilities,
        }
    }

    /// Returns the model of counts that it is.
    ///
    /// # Errors
    ///
    /// If it is a language model.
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
    /// If it is a model of counts.
    pub fn into_probabilities(self) -> Result<Probabilities, Error> {
        match self {
            Self::Probabilities(probabilities) => Ok(probabilities),
            other => {
                let found = format!("{}; `ngram estimate` makes one of it", other.kind());
                Err(Error::unsuitable(Kind::Probabilities, found))
            }
        }
    }

    /// Writes its stored form.
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        match self {
            Self::Counts(counts) => counts.model().write_to(writer)?,
            Self::Probabilities(probabilities) => probabilities.model().write_to(writer)?,
        }
        Ok(())
    }

    /// Writes it as text: a table of counts, or an ARPA file.
    ///
    /// # Errors
    ///
    /// As [`arpa::write`], or if the writer fails.
    pub fn export(&self, writer: impl Write) -> Result<(), Error> {
        match self {
            Self::Counts(counts) => Ok(counts.export(writer)?),
            Self::Probabilities(probabilities) => arpa::write(writer, probabilities.model()),
        }
    }
}
