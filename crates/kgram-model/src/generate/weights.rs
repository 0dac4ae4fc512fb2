//! How counts and a temperature become weights and probabilities.

use super::query::Query;
use crate::counts::PhraseRows;

/// The weight of a count, which is in proportion to count^(1 / temperature).
///
/// At a low temperature that power would overflow. So the count is first divided by the `greatest`
/// of those that it competes with, which gets the weight 1.
#[inline]
pub(super) fn weight(count: u64, greatest: u64, temperature: f64) -> f64 {
    let share = count as f64 / greatest as f64;
    // In these two cases the power changes nothing, and it is slow.
    if temperature == 1.0 || count == greatest {
        share
    } else {
        share.powf(temperature.recip())
    }
}

/// How a *free* text goes on after one context: each token that ever followed comes up by its
/// weight, whether the rules allow it or not.
///
/// If the text has to finish where a document does, the end of a document competes with the tokens.
/// So to run on past an ending is as rare as it is in the corpus.
pub(super) struct FreeDraw {
    temperature: f64,
    greatest_count: u64,
    total_weight: f64,
}

impl FreeDraw {
    /// `context` has at least one token, and is shorter than a run.
    pub(super) fn after(query: &Query, context: PhraseRows, temperature: f64) -> Self {
        let endings = if query.rules.must_finish() {
            query.table.endings(context)
        } else {
            0
        };
        let greatest_count = counts_after(query, context, endings).max().unwrap_or(1);
        let total_weight = counts_after(query, context, endings)
            .map(|count| weight(count, greatest_count, temperature))
            .sum();
        Self {
            temperature,
            greatest_count,
            total_weight,
        }
    }

    /// The probability of a token that followed the context so often.
    #[inline]
    pub(super) fn probability(&self, count: u64) -> f64 {
        weight(count, self.greatest_count, self.temperature) / self.total_weight
    }
}

/// The count of each token after a context, and then the number of `endings` unless that is 0.
fn counts_after(query: &Query, context: PhraseRows, endings: u64) -> impl Iterator<Item = u64> {
    let table = query.table;
    let extensions = table.extensions(context);
    let token_counts = extensions.map(|(_, longer)| table.total(longer.rows()));
    // At an infinite temperature even a count of 0 would get the weight 1.
    let ending_count = (endings > 0).then_some(endings);
    token_counts.chain(ending_count)
}
