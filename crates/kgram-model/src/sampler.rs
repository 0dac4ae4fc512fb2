use std::fmt;

use fastrand::Rng;

use crate::generate::Draw;
use crate::machine::Threads;
use crate::{Continuation, Error, Vocabulary};

/// Draws continuations of one prompt that meet its constraints. See [`Prompt::sampler`](crate::Prompt::sampler).
///
/// Each token is drawn in proportion to count^(1 / temperature), among those after which the
/// constraints can still be met. Within a range of lengths, a text stops at the first ending that
/// was asked for. If none was, it goes on for as long as it can.
///
/// With tokens to [include](crate::Constraints::include), texts come as often as they would by
/// drawing with no constraints and keeping those that meet them all. The first draw works out the
/// chances for that, in O(m × R) time, doubled for each included token. See [`Self::fell_back`].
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
pub struct Sampler<'m, M> {
    model: &'m M,
    draw: Draw,
}

impl<'m, M: Vocabulary> Sampler<'m, M> {
    pub(crate) fn new(model: &'m M, draw: Draw) -> Self {
        Self { model, draw }
    }

    /// Sets the temperature, which is 1 at first. At 0 the most frequent token is always taken, and
    /// at infinity all are equally likely.
    ///
    /// # Errors
    ///
    /// If it is negative or not a number.
    pub fn with_temperature(self, temperature: f64) -> Result<Self, Error> {
        if temperature >= 0.0 {
            Ok(Self {
                draw: self.draw.with_temperature(temperature.abs()),
                ..self
            })
        } else {
            Err(Error::Temperature { temperature })
        }
    }

    /// Returns whether it only keeps from missing the tokens to include, and is not drawn to them.
    /// They then tend to come late, in texts near the greatest length.
    ///
    /// That is so at temperature 0, and where the chances would take over 512 MiB: four bytes for
    /// each distinct context at each step, doubled for each included token.
    pub fn fell_back(&self) -> bool {
        self.draw.fell_back()
    }

    /// Draws one continuation: the first of [`Self::samples`].
    pub fn sample(&self, seed: u64) -> Continuation<'m, M> {
        draw_one(self.model, &self.draw, &mut Rng::with_seed(seed))
    }

    /// Draws continuations without end.
    ///
    /// Among f followers, a token takes O(log f) time at temperature 1 while most of them can
    /// succeed, and O(f) otherwise.
    pub fn samples(&self, seed: u64) -> impl Iterator<Item = Continuation<'m, M>> {
        let mut rng = Rng::with_seed(seed);
        std::iter::repeat_with(move || draw_one(self.model, &self.draw, &mut rng))
    }

    /// Returns a sampler that keeps a share of the model alive, and so borrows nothing.
    ///
    /// Takes O(1) time.
    pub fn into_owned(self) -> OwnedSampler<M> {
        OwnedSampler {
            model: self.model.share(),
            draw: self.draw,
        }
    }
}

/// A [`Sampler`] that holds a share of its model, for a server or a bot to keep.
///
/// ```
/// use kgram_model::{Constraints, OwnedSampler, WordModel};
///
/// struct Bot {
///     voice: OwnedSampler<WordModel>,
/// }
/// let model = WordModel::train(1, [["good", "morning"]])?;
/// let sampler = model.start().sampler(&Constraints::lengths(1..9).finish())?.expect("possible");
/// let bot = Bot { voice: sampler.into_owned() };
/// drop(model);
/// assert!(bot.voice.sample(7).tokens().eq(["good", "morning"]));
/// # Ok::<(), kgram_model::Error>(())
/// ```
#[derive(Clone)]
pub struct OwnedSampler<M> {
    model: M,
    draw: Draw,
}

impl<M: Vocabulary> OwnedSampler<M> {
    /// Returns the model.
    pub fn model(&self) -> &M {
        &self.model
    }

    /// As [`Sampler::sample`].
    pub fn sample(&self, seed: u64) -> Continuation<'_, M> {
        draw_one(&self.model, &self.draw, &mut Rng::with_seed(seed))
    }

    /// As [`Sampler::samples`].
    pub fn samples(&self, seed: u64) -> impl Iterator<Item = Continuation<'_, M>> {
        let mut rng = Rng::with_seed(seed);
        std::iter::repeat_with(move || draw_one(&self.model, &self.draw, &mut rng))
    }
}

fn draw_one<'m, M: Vocabulary>(model: &'m M, draw: &Draw, rng: &mut Rng) -> Continuation<'m, M> {
    let ids = model.ids();
    Continuation::new(
        model,
        draw.text(ids.table(), ids.graph(Threads::Caller), rng),
    )
}

impl<M> Clone for Sampler<'_, M> {
    fn clone(&self) -> Self {
        Self {
            model: self.model,
            draw: self.draw.clone(),
        }
    }
}

impl<M> fmt::Debug for Sampler<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sampler")
            .field("temperature", &self.draw.temperature())
            .finish_non_exhaustive()
    }
}

impl<M> fmt::Debug for OwnedSampler<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let temperature = self.draw.temperature();
        f.debug_struct("OwnedSampler")
            .field("temperature", &temperature)
            .finish_non_exhaustive()
    }
}
