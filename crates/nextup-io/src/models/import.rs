//! Makes a model of the text that one was exported as.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use kgram_model::{WordModel, WordTrainer};

use super::counts::Counts;
use super::model::{Kind, Model};
use super::probabilities::Probabilities;
use crate::corpus::Split;
use crate::error::{Error, Warning};
use crate::label::{self, Label};
use crate::{DecimalMark, arpa, counts};

/// What to assume, where the text should not say it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ImportOptions {
    split: Option<Split>,
    decimal_mark: Option<DecimalMark>,
}

impl ImportOptions {
    /// Assumes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the split, whichever the text names.
    pub fn split(self, split: impl Into<Option<Split>>) -> Self {
        Self {
            split: split.into(),
            ..self
        }
    }

    /// Sets the decimal mark of a table of counts.
    pub fn decimal_mark(self, mark: impl Into<Option<DecimalMark>>) -> Self {
        Self {
            decimal_mark: mark.into(),
            ..self
        }
    }
}

/// Reads an ARPA file or a table of counts, whichever it is.
///
/// Its line `# split: NAME` says how to split text. Without one, an ARPA file's words are those
/// between white space, as in KenLM, and so are a table's unless all could come from `words`, or
/// from one of its older rules.
///
/// # Errors
///
/// As [`arpa::read`] and [`counts::read`], or if the split could never produce most of the words.
pub fn import(
    mut reader: impl Read,
    options: &ImportOptions,
) -> Result<(Model, Vec<Warning>), Error> {
    let start = arpa::read_start(&mut reader)?;
    let is_arpa = arpa::is_arpa(&start);
    let reader = start.chain(reader);
    if is_arpa {
        let (model, warnings) = arpa::read_with_split(reader, options.split)?;
        return Ok((
            Model::Probabilities(Probabilities::from_stored(model)),
            warnings,
        ));
    }

    let table = counts::read(
        reader,
        &counts::Options::new().decimal_mark(options.decimal_mark),
    )?;
    let named = label::named_split(options.split, &table.comments)?;
    let has_joined_lines = label::mark_in(&table.comments);
    let mut warnings = table.warnings().to_vec();
    let model = count(table)?;
    let split = match named {
        Some(split) => {
            label::check_fit(split, model.tokens())?;
            split
        }
        None => {
            let split = label::likeliest_split(|| model.tokens());
            warnings.push(Warning::new(
                1,
                format!("no line names the split, so took {split}"),
            ));
            split
        }
    };
    Ok((
        Model::Counts(Counts::labelled(
            model,
            Label {
                split,
                has_joined_lines,
            },
        )),
        warnings,
    ))
}

/// Opens a stored model as [`Model::open`] does, or else imports an ARPA file, which may be packed.
///
/// # Safety
///
/// As [`Model::open`].
///
/// # Errors
///
/// As that, or as [`import`].
#[allow(unsafe_code)]
pub unsafe fn open_or_import(
    path: impl AsRef<Path>,
    options: &ImportOptions,
) -> Result<(Model, Vec<Warning>), Error> {
    let mut file = File::open(&path)?;
    let start = arpa::read_start(&mut file)?;
    if Kind::of(&start).is_some() {
        // SAFETY: The caller has promised it.
        return Ok((unsafe { Model::open(path) }?, Vec::new()));
    }
    let mut text = crate::decode(start.chain(file), None)?;
    let start = arpa::read_start(&mut text)?;
    if !arpa::is_arpa(&start) {
        return Err(Error::unsuitable(
            "a stored model or an ARPA file",
            "some other file",
        ));
    }
    import(start.chain(text), options)
}

/// Takes the table by value, so that it is freed before the model is built.
fn count(table: counts::Table) -> Result<WordModel, Error> {
    let mut trainer = WordTrainer::new(table.k())?;
    for (run, count) in table.runs() {
        trainer.add_run(run, count)?;
    }
    drop(table);
    Ok(trainer.finish()?)
}
