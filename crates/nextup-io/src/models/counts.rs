use std::collections::HashMap;
use std::io::{self, Write};

use kgram_model::{WordModel, WordTrainer};

use super::probabilities::Probabilities;
use super::pruning::{Pruning, check_some_are_kept};
use crate::corpus::Split;
use crate::error::{Error, Setting};
use crate::label::{self, Label};

/// Few sentences have more words.
const LONGEST_SENTENCE: u64 = 200;

/// A model of counts, with its split.
#[derive(Clone, Debug)]
pub struct Counts {
    model: WordModel,
    label: Label,
}

impl Counts {
    /// Takes a model whose words come from this split, and replaces its note.
    pub fn new(model: WordModel, split: Split) -> Self {
        Self::labelled(model, Label::new(split))
    }

    pub(super) fn labelled(model: WordModel, label: Label) -> Self {
        Self {
            model: model.with_note(label.note()),
            label,
        }
    }

    pub(super) fn from_stored(model: WordModel) -> Self {
        let mut label = Label::from_note(model.note());
        // The models of the older splits were never marked, but the length of their documents tells.
        let is_older = label::current(label.split) != label.split;
        let average_len = model.total_tokens().checked_div(model.total_documents());
        label.has_joined_lines |= is_older && average_len > Some(LONGEST_SENTENCE);
        Self { model, label }
    }

    /// Returns the model.
    pub fn model(&self) -> &WordModel {
        &self.model
    }

    /// Returns the split that makes the model's words of a text.
    pub fn split(&self) -> Split {
        self.label.split
    }

    /// Returns the sum of two models. If only one has an older rule of their split, or they have
    /// different ones, the words are respelt, and the sum has the current rule.
    ///
    /// # Errors
    ///
    /// If they differ in k, or one splits into words and the other at white space.
    pub fn merge(self, other: Self) -> Result<Self, Error> {
        let has_joined_lines = self.label.has_joined_lines || other.label.has_joined_lines;
        if self.model.note() == other.model.note() {
            let model = self.model.merge(&other.model)?;
            return Ok(Self {
                model,
                label: Label {
                    has_joined_lines,
                    ..self.label
                },
            });
        }
        let family = label::current(self.split());
        if label::current(other.split()) != family {
            let expected = format!("a model with the split {}", self.split());
            return Err(Error::unsuitable(
                expected,
                format_args!("the split {}", other.split()),
            ));
        }
        let split = if self.split() == other.split() {
            self.split()
        } else {
            family
        };
        let label = Label {
            split,
            has_joined_lines,
        };
        let ours = self.respelt(split)?.with_note(label.note());
        let theirs = other.respelt(split)?.with_note(label.note());
        Ok(Self {
            model: ours.merge(&theirs)?,
            label,
        })
    }

    fn respelt(self, split: Split) -> Result<WordModel, Error> {
        // Splitting at white space changes no word.
        if self.split() == split || split == Split::Whitespace {
            return Ok(self.model);
        }
        let mut new_spellings = HashMap::new();
        for word in self.model.tokens() {
            let spelt = split.split(word).concat();
            // A word of nothing but invisible marks has to keep its place in the runs.
            if !spelt.is_empty() && spelt != word {
                new_spellings.insert(word, spelt);
            }
        }
        let respell = |word| new_spellings.get(word).map_or(word, String::as_str);
        let mut trainer = WordTrainer::new(self.model.k())?;
        for (run, count) in self.model.runs() {
            trainer.add_run(run.map(|place| place.map(respell)), count)?;
        }
        Ok(trainer.finish()?)
    }

    /// Takes each document for one sentence, however many lines it had, so that
    /// [`estimate`](Self::estimate) accepts the counts.
    #[must_use]
    pub fn with_documents_as_sentences(self) -> Self {
        Self::new(self.model, self.label.split)
    }

    /// Makes a language model, as `Estimator::estimate` does.
    ///
    /// # Errors
    ///
    /// If a document had several lines: such a model would not know how a sentence begins or ends.
    /// Or as `Estimator::estimate`.
    pub fn estimate(&self, pruning: &Pruning) -> Result<Probabilities, Error> {
        if self.label.has_joined_lines {
            let found = "those of documents that had several lines";
            let error = Error::unsuitable("the counts of sentences", found);
            return Err(error.settled_by(&[Setting::Lines, Setting::Documents]));
        }
        let model = pruning.estimator(self.split()).estimate(&self.model)?;
        check_some_are_kept(model.words().len())?;
        Ok(Probabilities::from_stored(model))
    }

    /// Writes it as a table of counts, in small pieces. [`import`](super::import) reads that back.
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn export(&self, mut writer: impl Write) -> io::Result<()> {
        self.label.write_comments(&mut writer)?;
        for (run, count) in self.model.runs() {
            crate::counts::write_run(&mut writer, run, count)?;
        }
        Ok(())
    }
}
