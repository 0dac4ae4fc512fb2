//! The composer, which converts a whole input at once, and learns.

use std::borrow::{Borrow, BorrowMut};
use std::sync::Arc;

use kgram_model::LanguageModel;
use prefix_ranker::{Error, Ranker};

use crate::reading::Question;
use crate::search::{Candidate, Lattice, candidates};
use crate::words::{Input, Language};
use crate::{Options, Reading, teaching};

/// A ranker and a language model, which together read typed keys as sentences. `T` is the type of
/// the ranker's payloads.
///
/// The first question takes a pass over the ranker's entries, and so does the first after
/// [`Self::ranker_mut`]. A clone costs what one of the ranker does.
#[derive(Clone, Debug)]
pub struct Composer<T = ()> {
    pub(crate) language: Language<T>,
}

impl<T> Composer<T> {
    /// Joins the two. `split` calls its second argument with each token of a text, as the text of the
    /// model was split.
    pub fn new(
        ranker: Ranker<T>,
        model: LanguageModel,
        split: impl Fn(&str, &mut dyn FnMut(&str)) + Send + Sync + 'static,
        options: Options,
    ) -> Self {
        Self {
            language: Language::new(ranker, model, Arc::new(split), options),
        }
    }

    /// Returns the best `count` readings of a sentence, the best first. Their texts differ in more
    /// than spaces, so there may be fewer. Where a key was typed, there is at least one. Where none
    /// was, each is one word that may come next.
    ///
    /// Takes time and memory in proportion to the length of the input, and to `count` or more.
    pub fn convert(&self, typed: &str, count: usize) -> Vec<Reading> {
        self.convert_after("", typed, count)
    }

    /// As [`Self::convert`], in a sentence that begins with `context`, such as the text that is on
    /// the screen. Its words need no spaces between them, unless those that are typed do.
    pub fn convert_after(&self, context: &str, typed: &str, count: usize) -> Vec<Reading> {
        let language = &self.language;
        let options = &language.options;
        let question = Question {
            context: language.context_of(context),
            typed: typed.into(),
        };
        let reading =
            |words, score| Reading::new(question.clone(), words, score, options.is_spaced);

        if typed.chars().all(|key| options.is_separator(key)) {
            let input = Input::new(typed, options);
            let next = candidates(
                language,
                &question.context,
                &input,
                options.breadth.max(count),
            );
            let best = next.into_iter().take(count);
            return best
                .map(|Candidate { word, score, .. }| reading(vec![word], score))
                .collect();
        }
        let lattice = Lattice::new(language, question.context.clone(), typed, count.max(1));
        let best = lattice.readings().take(count);
        best.map(|(words, score)| reading(words, score)).collect()
    }

    /// Teaches the ranker that this reading was meant, so that the same keys in the same context give
    /// its text from now on. Each word gets a use. Those that would still come out wrong are added as
    /// a phrase, with the word before and the word after, and it counts only where all of it is typed.
    ///
    /// Takes as long as converting, and for a correction about ten times that.
    ///
    /// # Errors
    ///
    /// If the ranker is full.
    pub fn learn(&mut self, reading: &Reading) -> Result<(), Error>
    where
        T: Default,
    {
        teaching::teach(&mut self.language, reading)
    }

    /// Returns the ranker, which has all that was learned.
    pub fn ranker(&self) -> &Ranker<T> {
        self.language.ranker()
    }

    /// Returns the ranker, to change its entries or to give it what was learned before.
    pub fn ranker_mut(&mut self) -> &mut Ranker<T> {
        self.language.ranker_mut()
    }

    /// Returns the language model.
    pub fn model(&self) -> &LanguageModel {
        &self.language.model
    }
}

impl<T> Borrow<Ranker<T>> for Composer<T> {
    fn borrow(&self) -> &Ranker<T> {
        self.ranker()
    }
}

impl<T> BorrowMut<Ranker<T>> for Composer<T> {
    fn borrow_mut(&mut self) -> &mut Ranker<T> {
        self.ranker_mut()
    }
}
