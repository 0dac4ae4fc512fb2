use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::error::Error;
use crate::learned::Lessons;
use crate::ranking::{Row, Rows, Tier};
use crate::store::limits::Load;
use crate::store::parts::Tiers;
use crate::store::slots::Slots;
use crate::{Entry, Ranker};

/// Sets how a [`Ranker`] folds keys, and builds it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    folding: Folding,
}

type FoldFn = dyn Fn(&str) -> Cow<'_, str> + Send + Sync;

#[derive(Clone, Default)]
pub(crate) struct Folding(Option<Arc<FoldFn>>);

impl Folding {
    #[inline]
    pub(crate) fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.0.as_ref().map_or(Cow::Borrowed(text), |fold| fold(text))
    }
}

impl fmt::Debug for Folding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "on" } else { "off" })
    }
}

impl Builder {
    /// Matches keys and prefixes after the default [`fold`](crate::fold()).
    #[cfg(feature = "fold")]
    pub fn fold(self) -> Self {
        self.fold_with(crate::fold)
    }

    /// Matches keys and prefixes after your own function. It must give the same result each time,
    /// and should fold the start of a key to the start of the folded key.
    ///
    /// ```
    /// use prefix_ranker::Ranker;
    ///
    /// let ranker = Ranker::builder().fold_with(|key| key.replace('-', "").into()).build(["e-mail"])?;
    /// assert_eq!(ranker.count("ema"), 1);
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn fold_with(self, fold: impl Fn(&str) -> Cow<'_, str> + Send + Sync + 'static) -> Self {
        Self { folding: Folding(Some(Arc::new(fold))) }
    }

    /// Builds a ranker with no entries.
    pub fn empty<T>(self) -> Ranker<T> {
        Ranker {
            folding: self.folding,
            tiers: Tiers::default(),
            slots: Slots::default(),
            load: Load::default(),
            lessons: Lessons::default(),
        }
    }

    /// Builds a ranker of these entries. Repeated entries add their weights, and keep the last
    /// payload.
    ///
    /// Takes O(n log n) time.
    ///
    /// # Errors
    ///
    /// If the entries are past a ranker's limits.
    pub fn build<'a, T>(
        self,
        entries: impl IntoIterator<Item = impl Into<Entry<'a, T>>>,
    ) -> Result<Ranker<T>, Error> {
        let mut ranker = self.empty();
        let (mut given, mut payloads) = (Rows::default(), Vec::new());
        for entry in entries {
            let entry = entry.into();
            let folded = ranker.folding.apply(entry.key());
            let row = entry.row(&folded);
            ranker.load.add(&row)?;
            given.push(row);
            payloads.push(Some(entry.payload));
        }

        let mut rows = Rows::with_room_for(&given);
        ranker.slots.reserve(payloads.len());
        let sorted = given.sorted();
        let (mut batches, mut fetched) = (sorted.chunks(64), 0);
        for repeats in sorted.chunk_by(|_, next| next.is_repeat) {
            while fetched < repeats.len()
                && let Some(batch) = batches.next()
            {
                given.fetch_rows(batch);
                fetched += batch.len();
            }
            fetched -= repeats.len();
            let mut row = given.get(repeats[0].index);
            for repeat in repeats[1..].iter().map(|repeat| given.get(repeat.index)) {
                row.weight = row.weight.saturating_add(repeat.weight);
                ranker.load.subtract(&repeat);
            }
            if let Some(payload) = payloads[repeats[repeats.len() - 1].index as usize].take() {
                rows.push(Row { slot: ranker.slots.occupy(payload), ..row });
            }
        }
        drop((given, sorted));
        ranker.tiers.push(Tier::new(rows), &mut ranker.slots);
        Ok(ranker)
    }
}
