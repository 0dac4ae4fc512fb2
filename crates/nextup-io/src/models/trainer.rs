use std::cell::Cell;
use std::io::{self, Read};

use kgram_model::WordTrainer;

use super::counts::Counts;
use crate::corpus::{self, Options, Split};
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
    /// As [`corpus::read`]. What came before the fault has then been added. Or if memory runs
    /// out, which ends the reading.
    pub fn read(&mut self, reader: impl Read, options: &Options) -> Result<Option<Warning>, Error> {
        let is_full = &Cell::new(false);
        let reader = UntilFull { reader, is_full };
        let summary = corpus::read(reader, self.label.split, options, |word| {
            match word {
                Some(word) => self.words.push(word),
                None => self.words.end_document(),
            }
            if self.words.check_memory().is_err() {
                is_full.set(true);
            }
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

/// A reader that fails once the trainer has run out of memory, so that the rest of a huge input is
/// not read in vain.
struct UntilFull<'a, R> {
    reader: R,
    is_full: &'a Cell<bool>,
}

impl<R: Read> Read for UntilFull<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_full.get() {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.reader.read(buffer)
    }
}
