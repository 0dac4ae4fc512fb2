//! Scores rows with a language model of ours or of KenLM's.

use kgram_model::lm::KenlmModel;
use kgram_model::{Ends, LanguageModel, Score, WordScore};

use super::probabilities::Probabilities;
use crate::corpus::{Rows, Split};
use crate::error::{Error, Setting};

/// SentencePiece puts this where a word began.
const PIECE_MARK: &str = "▁";

/// What can score text, with the split that makes its words.
#[derive(Clone, Debug)]
pub struct Scorer {
    model: AnyModel,
    split: Split,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a program holds only a few")]
enum AnyModel {
    Ours(LanguageModel),
    Kenlm(KenlmModel),
}

impl From<Probabilities> for Scorer {
    fn from(probabilities: Probabilities) -> Self {
        Self {
            model: AnyModel::Ours(probabilities.model().clone()),
            split: probabilities.split(),
        }
    }
}

impl Scorer {
    /// Takes a model of KenLM's, which does not say how its text was split. By default that is at
    /// white space.
    ///
    /// # Errors
    ///
    /// If no split is given, and most of its words are pieces of SentencePiece's.
    pub fn of_kenlm(model: KenlmModel, split: Option<Split>) -> Result<Self, Error> {
        if split.is_none() && has_mostly_pieces(&model) {
            let found = format!(
                "one of SentencePiece's pieces, which begin with `{PIECE_MARK}`, so the text has to \
                 be cut into those pieces first"
            );
            return Err(Error::unsuitable("a model of words", found).settled_by(&[Setting::Pieces]));
        }
        Ok(Self {
            model: AnyModel::Kenlm(model),
            split: split.unwrap_or(Split::Whitespace),
        })
    }

    /// Returns the split that makes the model's words of a text.
    pub fn split(&self) -> Split {
        self.split
    }

    /// Scores each word of a sentence, and then its end.
    pub fn score_words<'a>(
        &'a self,
        words: impl Iterator<Item = &'a str> + 'a,
    ) -> Box<dyn Iterator<Item = WordScore> + 'a> {
        match &self.model {
            AnyModel::Ours(model) => Box::new(model.score_words(words, Ends::Both)),
            AnyModel::Kenlm(model) => Box::new(model.score_words(words, Ends::Both)),
        }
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
        let batch = rows.fits_a_batch().then(|| match &self.model {
            AnyModel::Ours(model) => model.score_each(&rows.sentences(), Ends::Both),
            AnyModel::Kenlm(model) => model.score_each(&rows.sentences(), Ends::Both),
        });
        let score_of = |sentence: usize| match &batch {
            Some(scores) => scores[sentence],
            None => self.score_words(rows.words(sentence)).sum(),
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

fn has_mostly_pieces(model: &KenlmModel) -> bool {
    let mut pieces = 0;
    let mut others = 0;
    for word in model.words().into_iter().flatten() {
        if word.starts_with(PIECE_MARK.as_bytes()) {
            pieces += 1;
        } else if !matches!(word, b"<s>" | b"</s>" | b"<unk>") {
            others += 1;
        }
    }
    pieces > others
}
