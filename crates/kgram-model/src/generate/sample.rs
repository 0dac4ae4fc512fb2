//! Draws texts, each token by its count among those that can still succeed. Where tokens have to be
//! included, that count is weighed by the chance of success.

use std::sync::{Arc, OnceLock};

use fastrand::Rng;

use super::chances::{Chances, weight};
use super::graph::Graph;
use super::opening::Step;
use super::query::{Search, Start, Text};
use super::rules::Rules;
use super::viability::Reach;
use super::viable_steps::{Guide, whole_goal};
use crate::counts::Table;
use crate::machine::{Lazy, Threads};

/// How often to draw by count alone, hoping for a step that can succeed, before weighing them all.
/// Either way each such step comes up in proportion to its count.
const BLIND_DRAWS: usize = 8;

/// What a sampler has prepared. It borrows nothing, so each call is given the model again.
#[derive(Clone)]
pub(crate) struct Draw {
    rules: Rules,
    start: Start,
    reach: Arc<Reach>,
    temperature: f64,
    /// Worked out at the first draw, when the temperature is known. `None` if they would not fit.
    chances: Option<Arc<Lazy<Chances>>>,
    /// After a short prompt the first choice can be among all tokens, so it is weighed only once.
    first_choices: OnceLock<Choices>,
}

impl Draw {
    /// Returns `None` if no text can succeed.
    pub(crate) fn new(search: &Search) -> Option<Self> {
        let (reach, rules) = (Arc::new(Guide::prepare(search)?), search.rules.clone());
        let chances =
            (rules.owed() != 0 && Chances::fit_memory(search)).then(|| Arc::new(Lazy::new()));
        Some(Self {
            rules,
            start: search.start,
            reach,
            temperature: 1.0,
            chances,
            first_choices: OnceLock::new(),
        })
    }

    /// Whether tokens have to be included, and it is not drawn to them.
    pub(crate) fn fell_back(&self) -> bool {
        self.rules.owed() != 0 && (self.chances.is_none() || self.temperature == 0.0)
    }

    pub(crate) fn temperature(&self) -> f64 {
        self.temperature
    }

    pub(crate) fn with_temperature(self, temperature: f64) -> Self {
        let chances = self.chances.map(|_| Arc::new(Lazy::new()));
        Self {
            temperature,
            chances,
            first_choices: OnceLock::new(),
            ..self
        }
    }

    pub(crate) fn text(&self, table: &Table, graph: &Graph, rng: &mut Rng) -> Text {
        let search = &Search {
            table,
            graph,
            rules: &self.rules,
            start: self.start,
        };
        let (guide, mut choices) = (Guide::new(search, &self.reach), Choices::default());
        let (mut step, mut text) = (
            Step::first(search),
            Text {
                quality: u64::MAX,
                ..Text::default()
            },
        );
        let chances = self
            .chances
            .as_ref()
            .filter(|_| !self.fell_back())
            .map(|chances| {
                let build = |threads| Chances::new(threads, whole_goal(search), self.temperature);
                chances.get_or_build(Threads::running(table.len() as usize), build)
            });
        while let Some(next) = self.step(search, (&guide, chances), step, rng, &mut choices) {
            text.symbols.push(next.symbol);
            if next.tokens > search.opening_len() {
                text.quality = text.quality.min(table.count(next.phrase.start));
            }
            step = next;
        }
        if step.tokens <= search.opening_len() {
            text.quality = step.short_quality(search);
        }
        text
    }

    #[inline]
    fn step(
        &self,
        search: &Search,
        (guide, chances): (&Guide, Option<&Chances>),
        step: Step,
        rng: &mut Rng,
        choices: &mut Choices,
    ) -> Option<Step> {
        let (table, context) = (search.table, guide.context_after(step)?);
        if self.temperature == 1.0 && chances.is_none() {
            let total = table.total(context.rows());
            for _ in 0..BLIND_DRAWS {
                let row = table.row_of_occurrence(context.rows(), rng.u64(..total.max(1)));
                if let Some(next) = guide.step_through(step, context, row) {
                    return Some(next);
                }
            }
        }
        let steps = table
            .extensions(context)
            .filter_map(|(symbol, phrase)| guide.step_to(step, symbol, phrase));
        let chance = |next| chances.map_or(1.0, |chances| chances.after(search, next));
        if step.tokens > 0 {
            choices.weigh(steps, table, self.temperature, chance);
            return choices.draw(rng);
        }
        let weighed = || {
            choices.weigh(steps, table, self.temperature, chance);
            std::mem::take(choices)
        };
        self.first_choices.get_or_init(weighed).draw(rng)
    }
}

/// Steps, each with the sum of the weights up to and including its own.
#[derive(Clone, Default)]
struct Choices(Vec<(f64, Step)>);

impl Choices {
    fn weigh(
        &mut self,
        steps: impl Iterator<Item = Step>,
        table: &Table,
        temperature: f64,
        chance: impl Fn(Step) -> f64,
    ) {
        self.0.clear();
        self.0.extend(steps.map(|step| (chance(step), step)));
        let count = |step: &Step| table.total(step.phrase.rows());
        // The chances can underflow, but each of these steps can succeed.
        if self.0.iter().all(|&(chance, _)| chance == 0.0) {
            self.0.iter_mut().for_each(|(chance, _)| *chance = 1.0);
        }
        self.0.retain(|&(chance, _)| chance > 0.0);
        let greatest = self
            .0
            .iter()
            .map(|(_, step)| count(step))
            .max()
            .unwrap_or(1);
        let (mut sum, mut last) = (0.0, (0, 0.0));
        for (chance, step) in &mut self.0 {
            if count(step) != last.0 {
                last = (count(step), weight(count(step), greatest, temperature));
            }
            sum += last.1 * *chance;
            *chance = sum;
        }
    }

    fn draw(&self, rng: &mut Rng) -> Option<Step> {
        let ((sum, _), others) = self.0.split_last()?;
        let drawn = sum * (rng.u64(..1 << 53) as f64 / (1u64 << 53) as f64);
        Some(self.0[others.partition_point(|choice| choice.0 <= drawn)].1)
    }
}
