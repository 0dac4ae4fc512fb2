//! Draws texts, each token by its count among those that can still succeed.

use std::sync::{Arc, OnceLock};

use fastrand::Rng;

use super::guide::Guide;
use super::opening::Step;
use super::reach::Reach;
use super::rules::Rules;
use super::search::{Search, Start, Text};
use crate::counts::Table;
use crate::graph::Graph;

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
    /// After a short prompt the first choice can be among all tokens, so it is weighed only once.
    first_choices: OnceLock<Choices>,
}

impl Draw {
    /// Returns `None` if no text can succeed.
    pub(crate) fn new(search: &Search) -> Option<Self> {
        let (reach, rules) = (Arc::new(Guide::prepare(search)?), search.rules.clone());
        Some(Self {
            rules,
            start: search.start,
            reach,
            temperature: 1.0,
            first_choices: OnceLock::new(),
        })
    }

    pub(crate) fn temperature(&self) -> f64 {
        self.temperature
    }

    pub(crate) fn with_temperature(self, temperature: f64) -> Self {
        Self { temperature, first_choices: OnceLock::new(), ..self }
    }

    pub(crate) fn text(&self, table: &Table, graph: &Graph, rng: &mut Rng) -> Text {
        let search = &Search { table, graph, rules: &self.rules, start: self.start };
        let (guide, mut choices) = (Guide::new(search, &self.reach), Choices::default());
        let (mut step, mut text) =
            (Step::first(search), Text { quality: u64::MAX, ..Text::default() });
        while let Some(next) = self.step(table, &guide, step, rng, &mut choices) {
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
        table: &Table,
        guide: &Guide,
        step: Step,
        rng: &mut Rng,
        choices: &mut Choices,
    ) -> Option<Step> {
        let context = guide.context_after(step)?;
        if self.temperature == 1.0 {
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
        if step.tokens > 0 {
            choices.weigh(steps, table, self.temperature);
            return choices.draw(rng);
        }
        let weighed = || {
            choices.weigh(steps, table, self.temperature);
            std::mem::take(choices)
        };
        self.first_choices.get_or_init(weighed).draw(rng)
    }
}

/// Steps, each with the sum of the weights up to and including its own.
#[derive(Clone, Default)]
struct Choices(Vec<(f64, Step)>);

impl Choices {
    fn weigh(&mut self, steps: impl Iterator<Item = Step>, table: &Table, temperature: f64) {
        self.0.clear();
        self.0.extend(steps.map(|step| (table.total(step.phrase.rows()) as f64, step)));
        // Dividing by the greatest count keeps a high power from overflowing.
        let greatest = self.0.iter().fold(0.0, |greatest, choice| choice.0.max(greatest));
        let (mut sum, mut last) = (0.0, (0.0, 0.0));
        for (count, _) in &mut self.0 {
            if *count != last.0 {
                last = (*count, (*count / greatest).powf(temperature.recip()));
            }
            sum += last.1;
            *count = sum;
        }
    }

    fn draw(&self, rng: &mut Rng) -> Option<Step> {
        let ((sum, _), others) = self.0.split_last()?;
        let drawn = sum * (rng.u64(..1 << 53) as f64 / (1u64 << 53) as f64);
        Some(self.0[others.partition_point(|choice| choice.0 <= drawn)].1)
    }
}
