//! Random continuations of one prompt.

use std::fmt;

use fastrand::Rng;

use crate::generate::SamplingPlan;
use crate::machine::Threads;
use crate::memory;
use crate::{Continuation, Error, Vocabulary};

/// Draws continuations of one prompt that meet its constraints. See
/// [`Prompt::sampler`](crate::Prompt::sampler).
///
/// Each token is drawn in proportion to count^(1 / temperature), among those after which the
/// constraints can still be met. Within a range of lengths, a text stops at the first ending that
/// was asked for. If none was, it goes on for as long as it can.
///
/// With tokens to [include](crate::Constraints::include), texts come as often as they would by
/// drawing with no constraints and keeping those that meet them all. The first draw works out the
/// chances for that, in O(m × R) time, doubled for each included token. See [`Self::fell_back`].
///
/// It holds a clone of its model, which shares all that is large. So it borrows nothing, and a
/// server or a bot can keep it in a struct.
///
/// A seed gives the same text on every run, but that text may change between releases.
///
/// ```
/// use kgram_model::{Constraints, WordModel};
///
/// let model = WordModel::train(1, ["we sail", "we sail", "we row"].map(|line| line.split(' ')))?;
/// let sampler = model.prompt(["we"]).sampler(&Constraints::length(1))?.expect("possible");
/// let sails = sampler.samples(7).take(900).filter(|text| text.tokens().eq(["sail"])).count();
/// assert!(sails.abs_diff(600) < 60);
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[derive(Clone)]
pub struct Sampler<M> {
    model: M,
    plan: SamplingPlan,
}

impl<M: Vocabulary> Sampler<M> {
    pub(crate) fn new(model: M, plan: SamplingPlan) -> Self {
        Self { model, plan }
    }

    /// Returns its clone of the model, which lives for as long as the sampler does.
    ///
    /// ```
    /// use kgram_model::{Constraints, Sampler, WordModel};
    ///
    /// struct Bot {
    ///     sampler: Sampler<WordModel>,
    /// }
    ///
    /// let model = WordModel::train(1, ["we sail at dawn".split(' ')])?;
    /// let sampler = model.start().sampler(&Constraints::lengths(1..9).finish())?.expect("possible");
    /// let bot = Bot { sampler };
    /// drop(model);
    /// assert!(bot.sampler.sample(0).tokens().eq(["we", "sail", "at", "dawn"]));
    /// assert_eq!(bot.sampler.model().total_tokens(), 4);
    /// # Ok::<(), kgram_model::Error>(())
    /// ```
    pub fn model(&self) -> &M {
        &self.model
    }

    /// Sets the temperature, which is 1 at first. At 0 the most frequent token is always taken, and
    /// at infinity all are equally likely.
    ///
    /// # Errors
    ///
    /// If it is negative or not a number.
    pub fn with_temperature(self, temperature: f64) -> Result<Self, Error> {
        if temperature.is_nan() || temperature < 0.0 {
            return Err(Error::Temperature { temperature });
        }
        // This turns -0 into 0. With its negative reciprocal, the rarer tokens would get infinite
        // weights.
        let temperature = temperature.abs();
        Ok(Self {
            plan: self.plan.with_temperature(temperature),
            ..self
        })
    }

    /// Returns whether it draws without the chances for the tokens to include. Each text still has
    /// those tokens, but they tend to come late, in texts near the greatest length.
    ///
    /// That is so at temperature 0, and where the chances would take over 512 MiB: four bytes for
    /// each distinct context at each step, doubled for each included token. It is also so from the
    /// first draw on, if that found no memory for them.
    pub fn fell_back(&self) -> bool {
        self.plan.fell_back()
    }

    /// Draws one continuation: the first of [`Self::samples`].
    pub fn sample(&self, seed: u64) -> Continuation<'_, M> {
        self.draw_one(&mut Rng::with_seed(seed))
    }

    /// Draws continuations without end.
    ///
    /// Among f followers, a token takes O(log f) time at temperature 1 while most of them can
    /// succeed, and O(f) otherwise.
    pub fn samples(&self, seed: u64) -> impl Iterator<Item = Continuation<'_, M>> {
        let mut rng = Rng::with_seed(seed);
        std::iter::repeat_with(move || self.draw_one(&mut rng))
    }

    fn draw_one(&self, rng: &mut Rng) -> Continuation<'_, M> {
        let linked = self.model.linked();
        // The graph was built for the plan, so this cannot fail.
        let graph = memory::or_abort(linked.graph(Threads::Caller));
        let text = self.plan.draw(linked.table(), graph, rng);
        Continuation::new(&self.model, text)
    }
}

impl<M> fmt::Debug for Sampler<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sampler")
            .field("temperature", &self.plan.temperature())
            .finish_non_exhaustive()
    }
}
