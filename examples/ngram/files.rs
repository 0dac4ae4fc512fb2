//! The two kinds of stored model. The note of either is the name of its split.

use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use kgram_model::{Error, LanguageModel, WordModel};
use nextup_io::corpus::Split;
use nextup_io::{arpa, write_atomically};

use crate::cli::{self, Output};

pub(crate) enum Stored {
    Counts(WordModel),
    Probabilities(LanguageModel),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Counts,
    Probabilities,
}

impl Kind {
    /// A file's first bytes tell.
    fn of(start: &[u8]) -> Option<Self> {
        let start = &start[..start.len().min(8)];
        if !matches!(WordModel::read_from(start), Err(Error::NotAModel)) {
            Some(Self::Counts)
        } else if !matches!(LanguageModel::open(start.to_vec()), Err(Error::NotALanguageModel)) {
            Some(Self::Probabilities)
        } else {
            None
        }
    }

    fn name(self) -> &'static str {
        if self == Self::Counts { "a model of counts" } else { "a language model" }
    }
}

/// A model from another program may have any note, and its words are then taken as they are.
pub(crate) fn split_of(note: &str) -> Split {
    note.parse().unwrap_or(Split::Whitespace)
}

/// Returns the first bytes of an input. Chain the input to them to read all of it.
pub(crate) fn start_of(input: &mut dyn Read) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    input.take(1 << 16).read_to_end(&mut start)?;
    Ok(start)
}

pub(crate) fn load(path: &Path) -> Result<Stored> {
    let load = |input: &mut dyn Read| {
        let mut start = start_of(input)?;
        Ok(match Kind::of(&start) {
            Some(Kind::Counts) => Stored::Counts(WordModel::read_from(start.chain(input))?),
            Some(Kind::Probabilities) if !cli::is_standard_stream(path) && path.is_file() => {
                // SAFETY: Our commands replace a model by renaming, and the manual asks the same of users.
                #[allow(unsafe_code)]
                let bytes = unsafe { nextup_io::map(path) }?;
                Stored::Probabilities(LanguageModel::open(bytes)?)
            }
            Some(Kind::Probabilities) => {
                input.read_to_end(&mut start)?;
                Stored::Probabilities(LanguageModel::open(start)?)
            }
            None if arpa::is_arpa(&start)? => {
                bail!("expected a stored model, found an ARPA file; `ngram import` makes one of it")
            }
            None => bail!("{}; `ngram train` and `ngram import` make one", Error::NotAModel),
        })
    };
    cli::read_bytes(path, load)
}

pub(crate) fn load_counts(path: &Path) -> Result<WordModel> {
    let Stored::Counts(model) = load(path)? else {
        bail!(
            "{}: expected a model of counts, found a language model; `ngram train` makes one",
            cli::name(path)
        )
    };
    Ok(model)
}

pub(crate) fn load_probabilities(path: &Path) -> Result<LanguageModel> {
    let Stored::Probabilities(model) = load(path)? else {
        bail!(
            "{}: expected a language model, found a model of counts; `ngram estimate` makes one of it",
            cli::name(path)
        )
    };
    Ok(model)
}

/// `-o *.txt` must not cost anyone their first text, nor an estimate the counts that it came from.
pub(crate) fn check_replaceable(path: &Path, kind: Kind) -> Result<()> {
    if cli::check_output(path)? {
        let found = Kind::of(&cli::read_bytes(path, start_of)?);
        ensure!(
            found == Some(kind),
            "{}: expected -o to name a new file or {} to replace, found {}",
            path.display(),
            kind.name(),
            found.map_or("some other file", Kind::name)
        );
    }
    Ok(())
}

pub(crate) fn save(model: &Stored, path: &Path, output: &mut Output) -> Result<()> {
    let write = |file: &mut dyn Write| match model {
        Stored::Counts(model) => model.write_to(file),
        Stored::Probabilities(model) => model.write_to(file),
    };
    if cli::is_standard_stream(path) {
        return Ok(write(output)?);
    }
    cli::show_progress("saving", || write_atomically(path, write)).with_context(|| cli::name(path))
}
