//! Weighs all the ways to add one token to a text, and draws one of them.

use fastrand::Rng;

use super::partial_text::PartialText;
use super::weights::weight;
use crate::counts::Table;

/// The texts that one more token can make, each with its weight. One value serves for a whole
/// sample, so that its memory is allocated only once.
#[derive(Clone, Default)]
pub(super) struct Choices {
    choices: Vec<Choice>,
}

#[derive(Clone)]
struct Choice {
    text: PartialText,
    /// The factor by which the weight of its count is multiplied.
    chance: f64,
    /// The sum of its weight and those of all choices before it.
    weight_so_far: f64,
}

impl Choice {
    /// How often its last token followed the text before.
    #[inline]
    fn count(&self, table: &Table) -> u64 {
        table.total(self.text.phrase.rows())
    }
}

impl Choices {
    /// Replaces the choices by `texts`, all of which can succeed. Each gets the weight of its count
    /// times its `chance`.
    pub(super) fn weigh(
        &mut self,
        texts: impl Iterator<Item = PartialText>,
        table: &Table,
        temperature: f64,
        chance: impl Fn(PartialText) -> f64,
    ) {
        self.choices.clear();
        self.choices.extend(texts.map(|text| Choice {
            text,
            chance: chance(text),
            weight_so_far: 0.0,
        }));
        self.drop_zero_chances();
        self.add_up_weights(table, temperature);
    }

    /// Drops the choices whose chance is 0, so that none of them can be drawn or set the scale of
    /// the weights.
    fn drop_zero_chances(&mut self) {
        if self.choices.iter().any(|choice| choice.chance > 0.0) {
            self.choices.retain(|choice| choice.chance > 0.0);
            return;
        }
        // Each choice can succeed, so all the chances have underflowed. The counts alone decide.
        for choice in &mut self.choices {
            choice.chance = 1.0;
        }
    }

    fn add_up_weights(&mut self, table: &Table, temperature: f64) {
        let counts = self.choices.iter().map(|choice| choice.count(table));
        let greatest = counts.max().unwrap_or(1);

        // A weight takes a slow power, and neighbours often have the same count. So the latest is
        // kept.
        let mut latest_count = 0;
        let mut latest_weight = 0.0;
        let mut sum = 0.0;
        for choice in &mut self.choices {
            let count = choice.count(table);
            if count != latest_count {
                latest_count = count;
                latest_weight = weight(count, greatest, temperature);
            }
            sum += latest_weight * choice.chance;
            choice.weight_so_far = sum;
        }
    }

    /// Draws one of the texts by its weight. Returns `None` if there are none.
    pub(super) fn draw(&self, rng: &mut Rng) -> Option<PartialText> {
        let (last, others) = self.choices.split_last()?;
        let drawn = last.weight_so_far * random_fraction(rng);
        // The last choice takes whatever the others leave, even if rounding has put that past its
        // end.
        let index = others.partition_point(|choice| choice.weight_so_far <= drawn);
        Some(self.choices[index].text)
    }
}

/// A number from 0 up to 1, but never 1. It is made of an integer, so that the texts for a seed do
/// not depend on how the generator makes its floats.
fn random_fraction(rng: &mut Rng) -> f64 {
    const STEPS: u64 = 1 << f64::MANTISSA_DIGITS;
    rng.u64(..STEPS) as f64 / STEPS as f64
}
