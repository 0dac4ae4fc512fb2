//! Draws texts token by token.
//!
//! Each token is drawn by the weight of its count, among those after which the text can still
//! succeed. So a text never has to be thrown away. Where tokens have to be included, each weight is
//! multiplied by the chance of success after it.

use std::sync::{Arc, OnceLock};

use fastrand::Rng;

use super::chances::Chances;
use super::choices::Choices;
use super::graph::Graph;
use super::partial_text::PartialText;
use super::query::{GeneratedText, PromptMatch, Query};
use super::rules::Rules;
use super::viability::Viability;
use super::viable_steps::ViableSteps;
use crate::counts::{PhraseRows, Table};
use crate::machine::{Lazy, Threads};
use crate::memory::{self, Purpose, Shortage};
use crate::vocabulary::Symbols;

/// How often to draw among all followers, in the hope of one that can succeed, before weighing
/// them.
const BLIND_DRAWS: usize = 8;

/// All that a sampler has prepared for its query. It borrows nothing, so each draw has to be given
/// the table and the graph again.
#[derive(Clone)]
pub(crate) struct SamplingPlan {
    rules: Rules,
    prompt: PromptMatch,
    viability: Arc<Viability>,
    temperature: f64,
    /// `None` if no token has to be included, or if the chances would take too much memory. They
    /// depend on the temperature, so they are worked out only at the first draw. The inner value
    /// is `None` if memory ran out then.
    chances: Option<Arc<Lazy<Option<Chances>>>>,
    /// The choices for the first token. They are the same for every text, and after a short prompt
    /// they can be all tokens of the model, so they are weighed only once.
    first_choices: OnceLock<Choices>,
}

impl SamplingPlan {
    /// A plan at the temperature 1. Returns `None` if no text can succeed.
    pub(crate) fn new(query: &Query) -> Result<Option<Self>, Shortage> {
        let Some(viability) = ViableSteps::prepare(query)? else {
            return Ok(None);
        };
        // A draw has no way to fail, so find out now if not even the shortest text would fit.
        let shortest = query.rules.shortest() as usize;
        let mut trial = Symbols::new();
        memory::reserve_small(&mut trial, shortest, Purpose::Output)?;
        // The compiler may leave out an allocation that is never used, and take it for granted.
        drop(std::hint::black_box(trial));

        let has_chances = query.rules.has_included() && Chances::would_fit_in_memory(query);
        Ok(Some(Self {
            rules: query.rules.clone(),
            prompt: query.prompt,
            viability: Arc::new(viability),
            temperature: 1.0,
            chances: has_chances.then(|| Arc::new(Lazy::new())),
            first_choices: OnceLock::new(),
        }))
    }

    /// Whether tokens have to be included, but are drawn without their chances. At the temperature
    /// 0 there is only one free text but for ties, so nearly every chance would be 0.
    pub(crate) fn fell_back(&self) -> bool {
        let lacks_chances = match &self.chances {
            Some(lazy) => lazy.get().is_some_and(Option::is_none),
            None => true,
        };
        self.rules.has_included() && (lacks_chances || self.temperature == 0.0)
    }

    pub(crate) fn temperature(&self) -> f64 {
        self.temperature
    }

    /// Sets the temperature, and forgets all that was weighed at the one before.
    pub(crate) fn with_temperature(mut self, temperature: f64) -> Self {
        self.temperature = temperature;
        self.first_choices = OnceLock::new();
        if self.chances.is_some() {
            self.chances = Some(Arc::new(Lazy::new()));
        }
        self
    }

    /// Draws one text. The table and the graph are those of the query that the plan was made for.
    pub(crate) fn draw(&self, table: &Table, graph: &Graph, rng: &mut Rng) -> GeneratedText {
        let query = &Query {
            table,
            graph,
            rules: &self.rules,
            prompt: self.prompt,
        };
        let drawer = TokenDrawer {
            plan: self,
            query,
            steps: ViableSteps::new(query, &self.viability),
            chances: self.chances(query),
        };
        let mut choices = Choices::default();

        let mut text = PartialText::empty(query);
        let mut symbols = Symbols::new();
        let mut weakest_count = u64::MAX;
        while let Some(longer) = drawer.add_token(text, &mut choices, rng) {
            text = longer;
            symbols.push(text.last_symbol);
            if text.has_walk(query) {
                weakest_count = weakest_count.min(table.count(text.phrase.start));
            }
        }

        let quality = if text.has_walk(query) {
            weakest_count
        } else {
            text.quality_within_opening(query)
        };
        GeneratedText { symbols, quality }
    }

    /// The chances, if the draws are to use them. The first call works them out.
    fn chances(&self, query: &Query) -> Option<&Chances> {
        let lazy = self.chances.as_ref()?;
        if self.fell_back() {
            return None;
        }
        let threads = Threads::running(query.table.len() as usize);
        let build = |threads| Chances::new(threads, query, self.temperature).ok();
        lazy.get_or_build(threads, build).as_ref()
    }
}

/// Draws the tokens of one text.
struct TokenDrawer<'a> {
    plan: &'a SamplingPlan,
    query: &'a Query<'a>,
    steps: ViableSteps<'a>,
    chances: Option<&'a Chances>,
}

impl TokenDrawer<'_> {
    /// `text` with one more token, or `None` if it ends here. `choices` is only room to work in.
    #[inline]
    fn add_token(
        &self,
        text: PartialText,
        choices: &mut Choices,
        rng: &mut Rng,
    ) -> Option<PartialText> {
        let context = self.steps.context_after(text)?;

        let weights_are_counts = self.plan.temperature == 1.0 && self.chances.is_none();
        if weights_are_counts && let Some(longer) = self.draw_blindly(text, context, rng) {
            return Some(longer);
        }

        if text.len == 0 {
            return self.first_choices(text, context).draw(rng);
        }
        self.weigh(text, context, choices);
        choices.draw(rng)
    }

    /// Draws one of all occurrences of the context, and keeps its next token if that can succeed.
    /// Returns `None` after a few misses.
    ///
    /// That takes a binary search, where weighing takes a pass over all followers. Either way each
    /// token that can succeed comes up in proportion to its count, so the two can be mixed.
    #[inline]
    fn draw_blindly(
        &self,
        text: PartialText,
        context: PhraseRows,
        rng: &mut Rng,
    ) -> Option<PartialText> {
        let table = self.query.table;
        let occurrences = table.total(context.rows()).max(1);
        for _ in 0..BLIND_DRAWS {
            let row = table.row_of_occurrence(context.rows(), rng.u64(..occurrences));
            if let Some(longer) = self.steps.step_by_row(text, context, row) {
                return Some(longer);
            }
        }
        None
    }

    /// The choices after `text`, which has no new token yet.
    fn first_choices(&self, text: PartialText, context: PhraseRows) -> &Choices {
        self.plan.first_choices.get_or_init(|| {
            let mut choices = Choices::default();
            self.weigh(text, context, &mut choices);
            choices
        })
    }

    /// Fills `choices` with each token after `context` with which `text` can succeed.
    fn weigh(&self, text: PartialText, context: PhraseRows, choices: &mut Choices) {
        let table = self.query.table;
        let viable_texts = table
            .extensions(context)
            .filter_map(|(symbol, phrase)| self.steps.step(text, context, symbol, phrase));
        let chance = |longer| match self.chances {
            Some(chances) => chances.after(self.query, longer),
            None => 1.0,
        };
        choices.weigh(viable_texts, table, self.plan.temperature, chance);
    }
}
