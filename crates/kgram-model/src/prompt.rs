//! A prompt that has been looked up, and all that can be asked about what follows it.

use std::fmt;
use std::sync::OnceLock;

use crate::counts::{PhraseRows, Table};
use crate::generate::{self, PromptMatch, Query, Rules, SamplingPlan};
use crate::machine::Threads;
use crate::memory::Shortage;
use crate::vocabulary::{PADDING, SymbolLists, Symbols};
use crate::{Constraints, Continuation, Error, Obstacle, Sampler, Vocabulary};

/// About how many items of plain work, as [`Threads::all`] counts them, one query is.
const WORK_OF_A_QUERY: usize = 32;

/// How many requests of a batch are prefetched together and then answered. The edges of so many
/// walks stay in the nearest cache.
const REQUESTS_PER_GROUP: usize = 64;

/// A phrase that nothing follows. It must have a token, because the empty phrase stands for all
/// rows.
const NO_ROWS: PhraseRows = PhraseRows {
    start: 0,
    end: 0,
    len: 1,
};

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
    /// The prompt's last k tokens, or all of a shorter one.
    symbols: Symbols,
    /// Whether [`Self::at_start`] was called.
    wants_start: bool,
    /// Whether [`Self::back_off`] was called.
    backs_off: bool,
    /// What the symbols match under those two options, or `None` if they match no row.
    matched: Option<PromptMatch>,
}

/// A prompt of a batch, with its constraints.
type Request<'m, 't, M> = (Prompt<'m, M>, Constraints<<M as Vocabulary>::Token<'t>>);

impl<'m, M: Vocabulary> Prompt<'m, M> {
    /// Looks up the last k of a prompt's symbols.
    #[inline]
    pub(crate) fn new(model: &'m M, mut symbols: Symbols) -> Self {
        let surplus = symbols.len().saturating_sub(model.linked().k());
        if surplus > 0 {
            symbols.drain(..surplus);
        }
        let matched = model.linked().find(&symbols).map(PromptMatch::anywhere);
        Self {
            model,
            symbols,
            wants_start: false,
            backs_off: false,
            matched,
        }
    }

    /// Looks up many prompts, part by part. `contexts_of` is given a part of them, and returns the
    /// last k symbols of each.
    pub(crate) fn new_each<P: Sync>(
        model: &'m M,
        prompts: &[P],
        contexts_of: impl Fn(&[P]) -> SymbolLists + Sync,
    ) -> Vec<Self> {
        let table = model.linked().table();
        let graph = model.linked().graph(Threads::all(table.len() as usize));
        let blank = Self {
            model,
            symbols: Symbols::new(),
            wants_start: false,
            backs_off: false,
            matched: None,
        };

        let threads = Threads::all(WORK_OF_A_QUERY * prompts.len());
        threads.answer(prompts, blank, |part, found| {
            let contexts = contexts_of(part);
            let Ok(graph) = graph else {
                // The graph did not fit into memory, but binary searches find the same rows.
                for (prompt, symbols) in found.iter_mut().zip(contexts.slices()) {
                    *prompt = Self::new(model, symbols.into());
                }
                return;
            };
            graph.find_each(table, &contexts, found, |prompt, symbols, rows| {
                prompt.symbols.extend_from_slice(symbols);
                prompt.matched = rows.map(PromptMatch::anywhere);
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
    pub fn at_start(mut self) -> Self {
        self.wants_start = true;
        self.matched = self.match_under_options();
        self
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
    pub fn back_off(mut self) -> Self {
        self.backs_off = true;
        self.matched = self.match_under_options();
        self
    }

    /// Returns how many of the prompt's last tokens are used. That is at most k.
    pub fn used(&self) -> usize {
        match self.matched {
            Some(matched) => matched.used,
            None => self.symbols.len(),
        }
    }

    /// Returns whether the part used is matched at the start of a document only.
    pub fn is_at_start(&self) -> bool {
        self.matched.is_some_and(PromptMatch::is_anchored)
    }

    /// Returns the tokens that follow, with how often each does: the most frequent first, and
    /// equally frequent ones in ascending order.
    ///
    /// Takes O(f log R) time for f followers among R runs. The first hundred of the empty prompt
    /// are kept. If there is no memory to sort them all, it takes that time for each batch that fits.
    pub fn followers(&self) -> impl ExactSizeIterator<Item = (M::Token<'m>, u64)> + use<'m, M> {
        let model = self.model;
        let phrase = self.matched.map_or(NO_ROWS, |matched| matched.phrase);
        let followers = model.linked().counts().followers(phrase);
        followers.map(move |(symbol, count)| (model.token(symbol), count))
    }

    /// Returns how often a document ended after the part of the prompt that is used, or 0 if that
    /// is empty. With the counts of the [`followers`](Self::followers), it adds up to that part's
    /// count.
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(1, ["to be or not to be".split(' ')])?;
    /// assert_eq!(model.prompt(["be"]).endings(), 1);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn endings(&self) -> u64 {
        match self.matched {
            Some(matched) if matched.used > 0 => self.table().endings(matched.phrase),
            _ => 0,
        }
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
    /// If the range of lengths is empty or past the limit, or too many tokens are to be included,
    /// or memory runs out.
    #[inline]
    pub fn best(
        &self,
        constraints: &Constraints<M::Token<'_>>,
    ) -> Result<Option<Continuation<'m, M>>, Error> {
        constraints.check(self.table().len())?;
        let rules = self.rules(constraints);
        Ok(self.best_under(rules.as_ref())?)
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
        for (prompt, constraints) in requests {
            constraints.check(prompt.table().len())?;
        }
        // As a rule all prompts are of one model. Left to the first query, its indexes would be
        // built on one thread while the others wait.
        if let Some((first, _)) = requests.first() {
            first.model.linked().prepare_greedy_walks()?;
        }

        let threads = Threads::all(WORK_OF_A_QUERY * requests.len());
        let shortage = OnceLock::new();
        let answers = threads.answer(requests, None, |part, answers| {
            let groups = part.chunks(REQUESTS_PER_GROUP);
            for (group, answers) in groups.zip(answers.chunks_mut(REQUESTS_PER_GROUP)) {
                if let Err(found) = Self::answer_group(group, answers) {
                    shortage.get_or_init(|| found);
                    return;
                }
            }
        });
        match shortage.into_inner() {
            Some(shortage) => Err(shortage.into()),
            None => Ok(answers),
        }
    }

    /// Answers a few checked requests, after prefetching the walks of all of them.
    fn answer_group(
        group: &[Request<'m, '_, M>],
        answers: &mut [Option<Continuation<'m, M>>],
    ) -> Result<(), Shortage> {
        let rules_of_each: Vec<Option<Rules>> = group
            .iter()
            .map(|(prompt, constraints)| prompt.rules(constraints))
            .collect();

        let queries = group
            .iter()
            .zip(&rules_of_each)
            .filter_map(|((prompt, _), rules)| prompt.query(rules.as_ref()).ok()?);
        generate::prefetch_greedy_walks(queries);

        for (index, (prompt, _)) in group.iter().enumerate() {
            answers[index] = prompt.best_under(rules_of_each[index].as_ref())?;
        }
        Ok(())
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
        constraints.check(self.table().len())?;
        let rules = self.rules(constraints);
        let Some(query) = self.query(rules.as_ref())? else {
            return Ok(None);
        };
        let plan = SamplingPlan::new(&query)?;
        Ok(plan.map(|plan| Sampler::new(self.model.clone(), plan)))
    }

    /// Returns a constraint that makes a continuation impossible, if that takes no more than O(R)
    /// time to find. When only their combination is to blame, it returns `None`.
    ///
    /// ```
    /// let model = kgram_model::WordModel::train(1, ["to be or not to be".split(' ')])?;
    /// let prompt = model.prompt(["to"]);
    /// let wanted = kgram_model::Constraints::length(3).end_on("sea");
    /// assert!(prompt.best(&wanted)?.is_none());
    /// let reason = prompt.obstacle(&wanted).expect("a plain one").to_string();
    /// assert!(reason.contains("never occurs"));
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn obstacle(&self, constraints: &Constraints<M::Token<'_>>) -> Option<Obstacle> {
        let Some(matched) = self.matched else {
            return Some(Obstacle::Prompt);
        };
        if !constraints.allow_empty_text() && !self.table().is_followed(matched.phrase) {
            return Some(Obstacle::Prompt);
        }
        if let Some(obstacle) = constraints.token_obstacle(|&token| self.model.symbol(token)) {
            return Some(obstacle);
        }
        if constraints.must_finish() && !has_end_of_document(self.table()) {
            return Some(Obstacle::Finish);
        }
        constraints.search_obstacle(|relaxed| matches!(self.best(relaxed), Ok(None)))
    }

    #[inline]
    fn table(&self) -> &'m Table {
        self.model.linked().table()
    }

    /// The rules for checked constraints, or `None` if they ask for a token that the model lacks.
    #[inline]
    fn rules(&self, constraints: &Constraints<M::Token<'_>>) -> Option<Rules> {
        constraints.rules(|&token| self.model.symbol(token))
    }

    /// The query for what [`Self::rules`] gave. Returns `None` if it is plain already that no text
    /// fits, because there are no rules or the prompt matches nothing.
    #[inline]
    fn query<'a>(&'a self, rules: Option<&'a Rules>) -> Result<Option<Query<'a>>, Shortage> {
        let Some(rules) = rules else {
            return Ok(None);
        };
        let Some(prompt) = self.matched else {
            return Ok(None);
        };
        let graph = self.model.linked().graph(Threads::Caller)?;
        if rules.must_finish() {
            // The loops that read these have no way to fail.
            graph.finishing_rows(Threads::Caller)?;
        }
        Ok(Some(Query {
            table: self.table(),
            graph,
            rules,
            prompt,
        }))
    }

    #[inline]
    fn best_under(&self, rules: Option<&Rules>) -> Result<Option<Continuation<'m, M>>, Shortage> {
        let Some(query) = self.query(rules)? else {
            return Ok(None);
        };
        let text = generate::best(&query)?;
        Ok(text.map(|text| Continuation::new(self.model, text)))
    }

    /// Looks the symbols up again, so that the options may be set in either order.
    fn match_under_options(&self) -> Option<PromptMatch> {
        let linked = self.model.linked();
        let table = self.table();
        let whole = if self.wants_start && self.symbols.len() < linked.k() {
            PromptMatch::at_start(table, &self.symbols)
        } else {
            linked.find(&self.symbols).map(PromptMatch::anywhere)
        };
        if !self.backs_off || whole.is_some_and(|matched| table.is_followed(matched.phrase)) {
            return whole;
        }

        // To cut no token gives up only the start of a document.
        for cut in 0..=self.symbols.len() {
            if let Some(phrase) = linked.find(&self.symbols[cut..])
                && table.is_followed(phrase)
            {
                return Some(PromptMatch::anywhere(phrase));
            }
        }
        None
    }
}

/// Whether any run shows where a document ends. None does in a table that came without padding.
fn has_end_of_document(table: &Table) -> bool {
    (0..table.len()).any(|row| table.last_symbol(row) == PADDING)
}

// A derived `Clone` would ask for `M: Clone`, though only a reference to the model is copied.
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
