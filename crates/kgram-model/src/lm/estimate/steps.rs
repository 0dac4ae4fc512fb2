//! The steps from a table of counts to a model, and which of them run side by side.

use super::fallback_orders::FallbackOrders;
use super::from_table::read_ngrams;
use super::in_memory::{CountedOrder, Smoother, adjust_counts};
use super::kneser_ney::Thresholds;
use super::to_probing::TablesBuilder;
use crate::Error;
use crate::counts::Table;
use crate::lm::ngram::Markers;
use crate::lm::probing::ProbingTables;
use crate::machine::Threads;

/// What [`estimate`] makes.
pub(crate) struct Estimate {
    pub(crate) tables: ProbingTables,
    pub(crate) fallback_orders: FallbackOrders,
}

/// Estimates a model whose longest n-grams are the table's runs. `markers` has the symbols that are no words, and
/// `seed` is for the hashes of the model's tables.
pub(crate) fn estimate(
    table: &Table,
    markers: Markers,
    seed: u32,
    thresholds: &Thresholds,
) -> Result<Estimate, Error> {
    let threads = Threads::all(table.len() as usize);
    let ngrams = read_ngrams(threads, table, markers)?;
    let counted_orders = adjust_counts(threads, ngrams)?;
    let fallback_orders = orders_without_discounts(&counted_orders);

    // Both smoothing and building go from the unigrams up, since each order needs the one below.
    // So one thread can build the table of an order while another finishes the next. That takes
    // smoothing the order after it, which gives its back-off weights.
    let mut smoother = Smoother::new(threads, counted_orders, markers, thresholds.clone())?;
    let mut builder = TablesBuilder::new(markers, seed)?;
    let mut ready = smoother.next_order()?;
    while let Some(order) = ready {
        let (added, next) = threads.join(|| builder.add_order(order), || smoother.next_order());
        added?;
        ready = next?;
    }

    Ok(Estimate {
        tables: builder.finish()?,
        fallback_orders,
    })
}

fn orders_without_discounts(orders: &[CountedOrder]) -> FallbackOrders {
    let mut fallback_orders = FallbackOrders::default();
    for order in orders {
        if order.discounts.is_none() {
            fallback_orders.insert(order.ngram_len);
        }
    }
    fallback_orders
}
