//! Scores rows with a language model of ours or of KenLM's.

use kgram_model::lm::{KenlmModel, KenlmState};
use kgram_model::{Ends, LanguageModel, Score, State, Term, WordId, WordScore, threads};
use smallvec::SmallVec;

use super::probabilities::Probabilities;
use crate::arpa::spelling::term;
use crate::corpus::{Rows, Split};
use crate::error::{Error, Setting};

/// SentencePiece puts this where a word began.
const PIECE_MARK: &str = "▁";

/// About how many bytes of texts one thread splits and scores together. Their words stay in its cache.
const PART_BYTES: usize = 1 << 14;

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

/// What a [`Scorer`] needs to know of the words so far. The default is no context at all. Two that
/// are equal give the same scores to whatever follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ScorerState {
    // A scorer uses the one that is for its kind of model.
    ours: State,
    kenlm: KenlmState,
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

    /// Returns the length of the model's longest n-grams.
    pub fn order(&self) -> usize {
        match &self.model {
            AnyModel::Ours(model) => model.order(),
            AnyModel::Kenlm(model) => model.order(),
        }
    }

    /// Returns the number of n-grams of each length from 1.
    pub fn ngram_counts(&self) -> Vec<u64> {
        match &self.model {
            AnyModel::Ours(model) => model.ngram_counts().map(|count| count as u64).collect(),
            AnyModel::Kenlm(model) => model.ngram_counts().to_vec(),
        }
    }

    /// Scores each word of a sentence, and then its end.
    pub fn score_words<'a>(
        &'a self,
        words: impl Iterator<Item = &'a str> + 'a,
    ) -> Box<dyn Iterator<Item = WordScore> + 'a> {
        self.score_words_with(words, Ends::Both)
    }

    /// As [`Self::score_words`], for a text that has these ends of a sentence.
    pub fn score_words_with<'a>(
        &'a self,
        words: impl Iterator<Item = &'a str> + 'a,
        ends: Ends,
    ) -> Box<dyn Iterator<Item = WordScore> + 'a> {
        match &self.model {
            AnyModel::Ours(model) => Box::new(model.score_words(words, ends)),
            AnyModel::Kenlm(model) => Box::new(model.score_words(words, ends)),
        }
    }

    /// Returns the score of a text, as that of a row of JSON: each line that is not blank is a
    /// sentence, and has these ends.
    ///
    /// # Errors
    ///
    /// As [`Self::score_texts`].
    pub fn score_text(&self, text: &str, ends: Ends) -> Result<Score, Error> {
        let rows = Rows::of_texts(&[text], self.split)?;
        let sentences = rows.iter().flat_map(|row| row.sentences);
        Ok(sentences
            .flat_map(|sentence| self.score_words_with(rows.words(sentence), ends))
            .sum())
    }

    /// Returns what [`Self::score_text`] does for each. Under the feature `parallel` of `kgram-model`,
    /// they are split and scored on all threads.
    ///
    /// # Errors
    ///
    /// If a text has over 256 MiB, or memory runs out.
    pub fn score_texts(
        &self,
        texts: &[impl AsRef<str> + Sync],
        ends: Ends,
    ) -> Result<Vec<Score>, Error> {
        let parts = cut_into_parts(texts);
        let mut results: Vec<_> = parts.iter().map(|_| Ok(Vec::new())).collect();
        let tasks = parts.iter().zip(&mut results);
        threads::for_each(parts.len() * PART_BYTES, tasks, |(part, result)| {
            let rows = Rows::of_texts(part, self.split);
            *result = rows.map(|rows| self.score_rows_with(&rows, ends));
        });

        let mut scores = Vec::with_capacity(texts.len());
        for result in results {
            scores.extend(result?.into_iter().flatten());
        }
        Ok(scores)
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
        Ok(self.score_rows_with(rows, Ends::Both))
    }

    fn score_rows_with(&self, rows: &Rows, ends: Ends) -> Vec<Option<Score>> {
        let batch = rows.fits_a_batch().then(|| {
            rows.lend_sentences(|sentences| match &self.model {
                AnyModel::Ours(model) => model.score_each(sentences, ends),
                AnyModel::Kenlm(model) => model.score_each(sentences, ends),
            })
        });
        let score_of = |sentence: usize| match &batch {
            Some(scores) => scores[sentence],
            None => self.score_words_with(rows.words(sentence), ends).sum(),
        };
        let mut scores = Vec::new();
        for row in rows.iter() {
            scores.push(if row.is_bad() {
                None
            } else {
                Some(row.sentences.map(score_of).sum())
            });
        }
        scores
    }
}

/// Going word by word, as KenLM does.
impl Scorer {
    /// Returns the state at the start of a sentence.
    pub fn start(&self) -> ScorerState {
        let mut state = ScorerState::default();
        match &self.model {
            AnyModel::Ours(model) => state.ours = model.start(),
            AnyModel::Kenlm(model) => state.kenlm = model.start(),
        }
        state
    }

    /// Moves a state on by each word of a text, and calls `take` with its score. Between white space,
    /// `<s>`, `</s>` and `<unk>` are the markers.
    #[inline]
    pub fn advance(&self, state: &mut ScorerState, text: &str, mut take: impl FnMut(WordScore)) {
        self.visit_terms(text, |term| {
            take(match &self.model {
                AnyModel::Ours(model) => model.advance_by_id(&mut state.ours, id_of(model, term)),
                AnyModel::Kenlm(model) => model.advance(&mut state.kenlm, term.as_str()),
            });
        });
    }

    /// As [`Self::advance`], for a whole sentence that has these ends. Its cache misses overlap.
    #[inline]
    pub fn visit_scores(&self, sentence: &str, ends: Ends, mut take: impl FnMut(WordScore)) {
        if let AnyModel::Ours(model) = &self.model {
            let mut ids = SmallVec::<[WordId; 64]>::new();
            self.visit_terms(sentence, |term| ids.push(id_of(model, term)));
            for score in model.score_words_by_id(ids.iter().copied(), ends) {
                take(score);
            }
            return;
        }

        let mut state = if ends.has_start() {
            self.start()
        } else {
            ScorerState::default()
        };
        self.advance(&mut state, sentence, &mut take);
        if ends.has_end() {
            self.advance(&mut state, Term::End.as_str(), take);
        }
    }

    #[inline]
    fn visit_terms(&self, text: &str, mut take: impl FnMut(Term)) {
        let mut buffer = String::new();
        // These fail only where a word is too long to be spelt in memory. No model has such a word.
        _ = Split::Whitespace.visit_words(text, &mut String::new(), |piece| {
            let term = term(piece);
            if self.split == Split::Whitespace || !matches!(term, Term::Word(_)) {
                take(term);
                return Ok(());
            }
            self.split.visit_words(piece, &mut buffer, |word| {
                take(Term::Word(word));
                Ok(())
            })
        });
    }
}

#[inline]
fn id_of(model: &LanguageModel, term: Term) -> WordId {
    match term {
        Term::Word(word) => model.id(word),
        // No split makes a word of white space.
        Term::Unknown => model.id(" "),
        Term::Start => model.start_id(),
        Term::End => model.end_id(),
    }
}

/// Cuts texts into parts of about [`PART_BYTES`].
fn cut_into_parts<T: AsRef<str>>(texts: &[T]) -> Vec<&[T]> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut bytes = 0;
    for (index, text) in texts.iter().enumerate() {
        bytes += text.as_ref().len() + 1;
        if bytes >= PART_BYTES || index + 1 == texts.len() {
            parts.push(&texts[start..=index]);
            start = index + 1;
            bytes = 0;
        }
    }
    parts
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
