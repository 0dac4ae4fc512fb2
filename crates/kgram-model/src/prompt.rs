use std::fmt;

use crate::counts::PhraseRows;
use crate::generate::{self, Draw, LinkedCounts, Rules, Search, Start};
use crate::machine::Threads;
use crate::vocabulary::{PADDING, SymbolLists, Symbols};
use crate::{Constraints, Continuation, Error, Obstacle, Sampler, Vocabulary};

/// About how many rows a pass goes through in the time of one query.
const ROWS_PER_QUERY: usize = 32;

/// The end of a prompt, looked up in a model `M`.
///
/// A prompt of fewer than k tokens, or none, matches anywhere in a document, and its context grows
/// to k tokens as the text goes on.
///
/// ```
/// let model = kgram_model::WordModel::train(2, ["to be or not to be".split(' ')])?;
/// let prompt = model.prompt(["or", "not", "to"]);
/// assert_eq!(prompt.used(), 2);
/// assert!(prompt.followers().eq([("be", 1)]));
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[must_use]
pub struct Prompt<'m, M> {
    model: &'m M,
    /// The last k tokens at most.
    symbols: Symbols,
    wants_start: bool,
    backs_off: bool,
    start: Option<Start>,
}

impl<'m, M: Vocabulary> Prompt<'m, M> {
    #[inline]
    pub(crate) fn new(model: &'m M, mut symbols: Symbols) -> Self {
        let surplus = symbols.len().saturating_sub(model.linked().k());
        if surplus > 0 {
            symbols.drain(..surplus);
        }
        let start = find(model.linked(), &symbols, false);
        Self {
            model,
            symbols,
            wants_start: false,
            backs_off: false,
            start,
        }
    }

    /// Looks up many prompts. `symbols` gives the last k of each in a part.
    pub(crate) fn new_each<P: Sync>(
        model: &'m M,
        prompts: &[P],
        symbols: impl Fn(&[P]) -> SymbolLists + Sync,
    ) -> Vec<Self> {
        let blank = Self {
            model,
            symbols: Symbols::new(),
            wants_start: false,
            backs_off: false,
            start: None,
        };
        let table = model.linked().table();
        let graph = model.linked().graph(Threads::all(table.len() as usize));
        Threads::all(ROWS_PER_QUERY * prompts.len()).answer(prompts, blank, |part, found| {
            let phrases = symbols(part);
            graph.find_each(table, &phrases, found, |prompt, symbols, phrase| {
                prompt.symbols.extend_from_slice(symbols);
                prompt.start = phrase.map(|phrase| Start {
                    phrase,
                    used: phrase.len,
                });
            });
        })
    }

    /// Matches a prompt of fewer than k tokens only at the start of a document. The text then
    /// begins with the first k tokens of one. A longer prompt is its own context anywhere.
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(2, ["the ebb and the flood".split(' ')])?;
    /// assert_eq!(model.prompt(["the"]).followers().len(), 2);
    /// assert!(model.prompt(["the"]).at_start().followers().eq([("ebb", 1)]));
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn at_start(self) -> Self {
        Self {
            wants_start: true,
            ..self
        }
        .looked_up()
    }

    /// Cuts a prompt that was never followed by anything to its longest ending that was. Giving up
    /// [`at_start`](Self::at_start) counts as the first cut.
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(2, ["to be or not to be".split(' ')])?;
    /// assert_eq!(model.prompt(["never", "to"]).followers().len(), 0);
    /// assert!(model.prompt(["never", "to"]).back_off().followers().eq([("be", 2)]));
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn back_off(self) -> Self {
        Self {
            backs_off: true,
            ..self
        }
        .looked_up()
    }

    /// Returns how many of the prompt's last tokens are used. That is at most k.
    pub fn used(&self) -> usize {
        self.start.map_or(self.symbols.len(), |start| start.used)
    }

    /// Returns whether the part used is matched at the start of a document only.
    pub fn is_at_start(&self) -> bool {
        self.start.is_some_and(Start::is_anchored)
    }

    /// Returns the tokens that follow, with how often each does: the most frequent first, and
    /// equally frequent ones in ascending order.
    ///
    /// Takes O(f log R) time for f followers among R runs. The first hundred of the empty prompt are kept.
    pub fn followers(&self) -> impl ExactSizeIterator<Item = (M::Token<'m>, u64)> + use<'m, M> {
        let phrase = self.start.map_or(
            PhraseRows {
                start: 0,
                end: 0,
                len: 1,
            },
            |start| start.phrase,
        );
        let model = self.model;
        model
            .linked()
            .counts()
            .followers(phrase)
            .map(move |(symbol, count)| (model.token(symbol), count))
    }

    /// Returns how often a document ended after the part of the prompt that is used, or 0 if that is
    /// empty. With the counts of the [`followers`](Self::followers), it adds up to that part's count.
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(1, ["to be or not to be".split(' ')])?;
    /// assert_eq!(model.prompt(["be"]).endings(), 1);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn endings(&self) -> u64 {
        let start = self.start.filter(|start| start.used > 0);
        start.map_or(0, |start| self.model.linked().table().endings(start.phrase))
    }

    /// Returns the continuation of the highest quality that meets the constraints, and among those
    /// the longest. Returns `None` only if there is none. The answer is the same on every run.
    ///
    /// For m tokens and R distinct runs, it takes O(m + log R) time once its tables are built, and
    /// O(R) with banned tokens. For endings and included tokens, see the crate's table of costs.
    ///
    /// ```
    /// use kgram_model::{Constraints, WordModel};
    ///
    /// // `b` follows `a` most often, but nothing follows `b`.
    /// let model = WordModel::train(1, ["a b", "a b", "a c d"].map(|line| line.split(' ')))?;
    /// let best = model.prompt(["a"]).best(&Constraints::length(2))?.expect("possible");
    /// assert!(best.tokens().eq(["c", "d"]) && best.quality() == 1);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the range of lengths is empty, or past the limit.
    #[inline]
    pub fn best(
        &self,
        constraints: &Constraints<M::Token<'_>>,
    ) -> Result<Option<Continuation<'m, M>>, Error> {
        constraints.check(self.model.linked().table().len())?;
        Ok(self.best_under(self.rules(constraints).as_ref()))
    }

    /// Returns what [`Self::best`] does for each prompt and its constraints, in order.
    ///
    /// Their cache misses overlap, and under the feature `parallel` they are spread over threads.
    ///
    /// ```
    /// use kgram_model::{Constraints, Prompt, WordModel};
    ///
    /// let model = WordModel::train(1, ["to be or not to be".split(' ')])?;
    /// let prompts = model.prompt_each(&[["to"], ["or"]]);
    /// let requests: Vec<_> = prompts.into_iter().zip([1, 2].map(Constraints::length)).collect();
    /// let answers = Prompt::best_each(&requests)?;
    /// assert!(answers[1].as_ref().expect("possible").tokens().eq(["not", "to"]));
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first that [`Self::best`] would give.
    pub fn best_each(
        requests: &[(Self, Constraints<M::Token<'_>>)],
    ) -> Result<Vec<Option<Continuation<'m, M>>>, Error> {
        /// So many walks stay in the nearest cache.
        const GROUP: usize = 64;
        for (prompt, constraints) in requests {
            constraints.check(prompt.model.linked().table().len())?;
        }
        if let Some((Self { model, .. }, _)) = requests.first() {
            let table = model.linked().table();
            let threads = Threads::all(table.len() as usize);
            model.linked().graph(threads).favourites(threads, table);
        }
        Ok(
            Threads::all(ROWS_PER_QUERY * requests.len()).answer(
                requests,
                None,
                |part, answers| {
                    for (group, answers) in part.chunks(GROUP).zip(answers.chunks_mut(GROUP)) {
                        let rules = Vec::from_iter(
                            group.iter().map(|(prompt, wanted)| prompt.rules(wanted)),
                        );
                        let ruled = || {
                            group
                                .iter()
                                .zip(&rules)
                                .map(|((prompt, _), rules)| (prompt, rules.as_ref()))
                        };
                        generate::prefetch_walks(
                            ruled().filter_map(|(prompt, rules)| prompt.search(rules?)),
                        );
                        ruled().zip(answers).for_each(|((prompt, rules), answer)| {
                            *answer = prompt.best_under(rules)
                        });
                    }
                },
            ),
        )
    }

    /// Prepares to draw continuations that meet the constraints. Returns `None` if there are none.
    ///
    /// Takes as long as [`Self::best`], and O(R) with a floor.
    ///
    /// # Errors
    ///
    /// As [`Self::best`].
    pub fn sampler(
        &self,
        constraints: &Constraints<M::Token<'_>>,
    ) -> Result<Option<Sampler<M>>, Error> {
        constraints.check(self.model.linked().table().len())?;
        let draw = self
            .rules(constraints)
            .and_then(|rules| Draw::new(&self.search(&rules)?));
        Ok(draw.map(|draw| Sampler::new(self.model.clone(), draw)))
    }

    /// Returns a constraint that makes a continuation impossible, if that takes no more than O(R)
    /// time to find. When only their combination is to blame, it returns `None`.
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(1, ["to be or not to be".split(' ')])?;
    /// let (prompt, wanted) = (model.prompt(["to"]), kgram_model::Constraints::length(3).end_on("sea"));
    /// assert!(prompt.best(&wanted)?.is_none());
    /// let reason = prompt.obstacle(&wanted).expect("a plain one").to_string();
    /// assert!(reason.contains("never occurs"));
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn obstacle(&self, constraints: &Constraints<M::Token<'_>>) -> Option<Obstacle> {
        let table = self.model.linked().table();
        let can_begin =
            |start: Start| constraints.allow_nothing() || table.is_followed(start.phrase);
        if !self.start.is_some_and(can_begin) {
            return Some(Obstacle::Prompt);
        }
        constraints.obstacle(
            |&token| self.model.symbol(token),
            || (0..table.len()).any(|row| table.last_symbol(row) == PADDING),
            |relaxed| matches!(self.best(relaxed), Ok(None)),
        )
    }

    #[inline]
    fn rules(&self, constraints: &Constraints<M::Token<'_>>) -> Option<Rules> {
        constraints.rules(|&token| self.model.symbol(token))
    }

    #[inline]
    fn search<'a>(&'a self, rules: &'a Rules) -> Option<Search<'a>> {
        let (linked, start) = (self.model.linked(), self.start?);
        Some(Search {
            table: linked.table(),
            graph: linked.graph(Threads::Caller),
            rules,
            start,
        })
    }

    #[inline]
    fn best_under(&self, rules: Option<&Rules>) -> Option<Continuation<'m, M>> {
        Some(Continuation::new(
            self.model,
            generate::best(&self.search(rules?)?)?,
        ))
    }

    fn looked_up(mut self) -> Self {
        let (linked, len) = (self.model.linked(), self.symbols.len());
        self.start = find(linked, &self.symbols, self.wants_start && len < linked.k());
        if self.backs_off {
            let endings = (0..=len).filter_map(|cut| find(linked, &self.symbols[cut..], false));
            self.start = self
                .start
                .into_iter()
                .chain(endings)
                .find(|start| linked.table().is_followed(start.phrase));
        }
        self
    }
}

#[inline]
fn find(linked: &LinkedCounts, symbols: &[u32], is_anchored: bool) -> Option<Start> {
    let phrase = match is_anchored {
        true => linked
            .table()
            .find([PADDING].iter().chain(symbols).copied())?,
        false => linked.find(symbols)?,
    };
    Some(Start {
        phrase,
        used: symbols.len(),
    })
}

impl<M> Clone for Prompt<'_, M> {
    fn clone(&self) -> Self {
        Self {
            symbols: self.symbols.clone(),
            ..*self
        }
    }
}

impl<M: Vocabulary> fmt::Debug for Prompt<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prompt")
            .field("used", &self.used())
            .field("is_at_start", &self.is_at_start())
            .finish_non_exhaustive()
    }
}
