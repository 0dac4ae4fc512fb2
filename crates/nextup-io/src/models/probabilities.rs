use kgram_model::LanguageModel;

use crate::corpus::Split;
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

    /// Returns the compact form, as `LanguageModel::to_compact` does.
    ///
    /// # Errors
    ///
    /// If memory runs out.
    pub fn to_compact(&self) -> Result<Self, Error> {
        Ok(Self::from_stored(self.model.to_compact()?))
    }
}
