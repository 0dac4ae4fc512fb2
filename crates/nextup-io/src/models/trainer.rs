use std::io::Read;

use kgram_model::WordTrainer;

use super::counts::Counts;
use crate::corpus::{Options, Split, documents};
use crate::error::{Error, Warning};
use crate::label::Label;

/// Counts the runs of words in any number of corpora.
#[derive(Clone, Debug)]
pub struct Trainer {
    words: WordTrainer,
    label: Label,
}

impl Trainer {
    /// Starts a model of runs of k + 1 words.
    ///
    /// # Errors
    ///
    /// If k is not from 1 to 255.
    pub fn new(k: usize, split: Split) -> Result<Self, Error> {
        Ok(Self {
            words: WordTrainer::new(k)?,
            label: Label::new(split),
        })
    }

    /// Adds the documents of a corpus, and tells of any bad rows that it passed over. Wrap a file that
    /// may be packed in [`decode`](crate::decode).
    ///
    /// # Errors
    ///
    /// As [`corpus::read`](crate::corpus::read). What came before the fault has then been added. Or if memory runs
    /// out, which ends the reading.
    pub fn read(&mut self, reader: impl Read, options: &Options) -> Result<Option<Warning>, Error> {
        let summary = documents::try_read(reader, self.label.split, options, |word| {
            match word {
                Some(word) => self.words.push(word),
                None => self.words.end_document(),
            }
            Ok(self.words.check_memory()?)
        });
        // A fault may have left a document open.
        self.words.end_document();
        self.words.check_memory()?;
        let summary = summary?;
        self.label.has_joined_lines |= summary.has_joined_lines;
        Ok(summary.skipped)
    }

    /// Makes the model.
    ///
    /// # Errors
    ///
    /// If there was no word, or the model would pass a limit, or memory runs out.
    pub fn finish(self) -> Result<Counts, Error> {
        let model = self.words.finish()?;
        if model.total_tokens() == 0 {
            return Err(Error::unsuitable("words to train on", "none"));
        }
        Ok(Counts::labelled(model, self.label))
    }
}
