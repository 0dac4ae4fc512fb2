use kgram_model::{Ends, LanguageModel, Score};

use crate::corpus::{Rows, Split};
use crate::error::Error;
use crate::label::Label;

/// A language model, with its split.
#[derive(Clone, Debug)]
pub struct Probabilities {
    model: LanguageModel,
    split: Split,
}

impl Probabilities {
    /// Takes a model whose words come from this split, and replaces its note.
    pub fn new(model: LanguageModel, split: Split) -> Self {
        Self {
            model: model.with_note(Label::new(split).note()),
            split,
        }
    }

    pub(super) fn from_stored(model: LanguageModel) -> Self {
        let split = Label::from_note(model.note()).split;
        Self { model, split }
    }

    /// Returns the model.
    pub fn model(&self) -> &LanguageModel {
        &self.model
    }

    /// Returns the split that makes the model's words of a text.
    pub fn split(&self) -> Split {
        self.split
    }

    /// Returns the score of each row, which is the sum over its sentences. A bad row has none.
    ///
    /// # Errors
    ///
    /// If the rows were not read with this model's [`split`](Self::split).
    pub fn score_rows(&self, rows: &Rows) -> Result<Vec<Option<Score>>, Error> {
        if rows.split() != self.split {
            let expected = format!("rows with the model's split, {}", self.split);
            return Err(Error::unsuitable(expected, rows.split()));
        }
        let is_batch = rows.fits_a_batch();
        let batch = is_batch.then(|| self.model.score_each(&rows.sentences(), Ends::Both));
        let score_of = |sentence: usize| match &batch {
            Some(scores) => scores[sentence],
            None => self.model.score(rows.words(sentence), Ends::Both),
        };
        let mut scores = Vec::new();
        for row in rows.iter() {
            scores.push(if row.is_bad() {
                None
            } else {
                Some(row.sentences.map(score_of).sum())
            });
        }
        Ok(scores)
    }
}
