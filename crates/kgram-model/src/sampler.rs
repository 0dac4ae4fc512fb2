use std::fmt;
use std::sync::OnceLock;

use fastrand::Rng;

use crate::counts::Table;
use crate::generate::{Guide, Search, Step, Text};
use crate::{Continuation, Error, Vocabulary};

/// Draws continuations of one prompt that meet its constraints. See [`Prompt::sampler`](crate::Prompt::sampler).
///
/// Each token is drawn in proportion to count^(1 / temperature), among those after which the
/// constraints can still be met. Within a range of lengths, a text stops at the first ending that
/// was asked for. If none was, it goes on for as long as it can.
///
/// A seed gives the same text on every run, but that text may change between releases.
pub struct Sampler<'m, M> {
    model: &'m M,
    guide: Guide<'m>,
    temperature: f64,
    /// After a short prompt the first choice can be among all tokens, so it is weighed only once.
    first_choices: OnceLock<Choices>,
}

/// How often to draw by count alone, hoping for a step that can succeed, before weighing them all.
/// Either way each such step comes up in proportion to its count.
const BLIND_DRAWS: usize = 8;

impl<'m, M: Vocabulary> Sampler<'m, M> {
    pub(crate) fn new(model: &'m M, search: Search<'m>) -> Option<Self> {
        Some(Self {
            model,
            guide: Guide::new(search)?,
            temperature: 1.0,
            first_choices: OnceLock::new(),
        })
    }

    /// Sets the temperature, which is 1 at first. At 0 the most frequent token is always taken, and
    /// at infinity all are equally likely.
    ///
    /// # Errors
    ///
    /// If it is negative or not a number.
    pub fn with_temperature(self, temperature: f64) -> Result<Self, Error> {
        if temperature >= 0.0 {
            Ok(Self { temperature: temperature.abs(), first_choices: OnceLock::new(), ..self })
        } else {
            Err(Error::Temperature { temperature })
        }
    }

    /// Draws one continuation: the first of [`Self::samples`].
    pub fn sample(&self, seed: u64) -> Continuation<'m, M> {
        self.draw_text(&mut Rng::with_seed(seed))
    }

    /// Draws continuations without end.
    ///
    /// Among f followers, a token takes O(log f) time at temperature 1 while most of them can
    /// succeed, and O(f) otherwise.
    pub fn samples(&self, seed: u64) -> impl Iterator<Item = Continuation<'m, M>> {
        let mut rng = Rng::with_seed(seed);
        std::iter::repeat_with(move || self.draw_text(&mut rng))
    }

    fn draw_text(&self, rng: &mut Rng) -> Continuation<'m, M> {
        let mut step = self.guide.first_step();
        let mut text = Text::default();
        let mut choices = Choices::default();
        while let Some(next) = self.draw_step(step, rng, &mut choices) {
            text.symbols.push(next.symbol);
            step = next;
        }
        text.quality = self.guide.quality(step);
        Continuation::new(self.model, text)
    }

    #[inline]
    fn draw_step(&self, step: Step, rng: &mut Rng, choices: &mut Choices) -> Option<Step> {
        let (guide, table) = (&self.guide, &self.model.ids().table);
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

impl<M> Clone for Sampler<'_, M> {
    fn clone(&self) -> Self {
        Self { guide: self.guide.clone(), first_choices: self.first_choices.clone(), ..*self }
    }
}

impl<M> fmt::Debug for Sampler<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sampler").field("temperature", &self.temperature).finish_non_exhaustive()
    }
}
