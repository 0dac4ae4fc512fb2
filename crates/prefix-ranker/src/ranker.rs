//! The ranker and its queries.

use std::fmt;

use crate::builder::{Builder, Folding};
use crate::completion::{Completion, Hit};
use crate::error::Error;
use crate::learned::Lessons;
use crate::ranking::{PAGE, Span, Tier, partition_point};
use crate::store::limits::Load;
use crate::store::parts::{Place, Tiers};
use crate::store::slots::{EntryId, Slots};
use crate::{Completions, Entry, Typos, query::typos};

/// Entries that complete prefixes, in rank order. `T` is the type of their payloads.
///
/// The order is most uses, then greatest weight, then folded key, then key as given, then text. No
/// query sees a hidden entry, and its uses stay as they are until it is brought back.
#[derive(Clone)]
pub struct Ranker<T = ()> {
    pub(crate) folding: Folding,
    pub(crate) tiers: Tiers,
    pub(crate) slots: Slots<T>,
    pub(crate) load: Load,
    pub(crate) lessons: Lessons,
}

impl Ranker {
    /// Returns a builder, which turns on folding for a ranker of any payload.
    pub fn builder() -> Builder {
        Builder::default()
    }
}

impl<T> Ranker<T> {
    /// Builds a ranker that does not fold, from strings, pairs of a string and a weight, or
    /// [`Entry`] values. See [`Builder::build`].
    ///
    /// # Errors
    ///
    /// If the entries are past a ranker's limits.
    pub fn new<'a>(
        entries: impl IntoIterator<Item = impl Into<Entry<'a, T>>>,
    ) -> Result<Self, Error> {
        Builder::default().build(entries)
    }

    /// Returns the number of entries.
    pub fn len(&self) -> usize {
        self.tiers.iter().map(Tier::live).sum()
    }

    /// Returns whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns how many entries have a key that starts with `prefix`.
    ///
    /// Takes O(len(prefix)) time.
    pub fn count(&self, prefix: &str) -> usize {
        self.spans(&self.folding.apply(prefix))
            .map(|(tier, span)| self.tiers[tier].count(span) as usize)
            .sum()
    }

    /// Returns the completions of `prefix`, best first. `skip` and `nth` seek.
    ///
    /// The first ten take O(len(prefix)) time, and each later one O(log n). Going past the first
    /// ten of a prefix for the first time builds its deep-rank index.
    #[inline]
    pub fn completions(&self, prefix: &str) -> Completions<'_, T> {
        let mut completions = Completions::new(self);
        self.spans(&self.folding.apply(prefix))
            .for_each(|(tier, span)| completions.push(tier, span, 0));
        completions
    }

    /// Returns the entries whose key starts within `typos` edits of `typed`: fewer edits first,
    /// then in the usual order, and none twice. Edits count the characters of the folded forms.
    /// With no more characters typed than edits allowed, everything matches.
    ///
    /// Takes time for each way of mistyping that the keys allow, however many entries match.
    pub fn completions_with_typos(&self, typed: &str, typos: Typos) -> Completions<'_, T> {
        let typed: Vec<char> = self.folding.apply(typed).chars().collect();
        let mut completions = Completions::new(self);
        for (index, tier) in self.tiers.iter().enumerate() {
            typos::search(tier, &typed, typos, |span, edits| completions.push(index, span, edits));
        }
        completions
    }

    /// Returns the completion of `prefix` at `rank`, or `None` if it has no more than `rank`.
    ///
    /// Takes O(len(prefix) + log n) time.
    pub fn completion(&self, prefix: &str, rank: usize) -> Option<Completion<'_, T>> {
        self.place_at(prefix, |_| rank).map(|place| self.at(place))
    }

    /// Returns the rank of an entry among the completions of `prefix`, if it is one of them.
    ///
    /// Takes O(len(prefix) + log² n) time.
    pub fn rank_of(&self, prefix: &str, id: EntryId) -> Option<usize> {
        let (entry, prefix) = (self.get(id)?.hit, self.folding.apply(prefix));
        let ahead_in = |(tier, span): (usize, Span)| {
            let tier = &self.tiers[tier];
            let is_ahead = |rank| Hit { tier, position: tier.nth(span, rank), edits: 0 } < entry;
            // Looking at the first page first spares its entries the deep-rank index.
            let (count, page) = (tier.count(span), PAGE as u32);
            let ranks =
                if count > page && is_ahead(page - 1) { page..count } else { 0..count.min(page) };
            partition_point(ranks, is_ahead) as usize
        };
        let completes = entry.tier.rows().folded(entry.position).starts_with(prefix.as_bytes());
        completes.then(|| self.spans(&prefix).map(ahead_in).sum())
    }

    /// Returns the entry with this id.
    ///
    /// Takes O(1) time.
    pub fn get(&self, id: EntryId) -> Option<Completion<'_, T>> {
        self.place_of(id).map(|place| self.at(place))
    }

    /// Returns the entry with exactly this key and text. For an entry that was given no key, the
    /// key is its text.
    ///
    /// Takes O(len(key) + log n) time.
    pub fn find(&self, key: &str, text: &str) -> Option<Completion<'_, T>> {
        self.place_named(key, text).map(|place| self.at(place))
    }

    #[inline]
    fn spans(&self, folded: &str) -> impl Iterator<Item = (usize, Span)> {
        let tiers = self.tiers.iter().enumerate();
        tiers.filter_map(|(index, tier)| {
            Some((index, tier.narrow(tier.root(), 0, folded.as_bytes())?))
        })
    }

    /// The completion at the rank that `rank` makes of their number.
    #[inline]
    pub(crate) fn place_at(
        &self,
        prefix: &str,
        rank: impl FnOnce(usize) -> usize,
    ) -> Option<Place> {
        if let [tier] = &self.tiers[..] {
            let span = tier.narrow(tier.root(), 0, self.folding.apply(prefix).as_bytes())?;
            let count = tier.count(span) as usize;
            let rank = rank(count);
            return (rank < count)
                .then(|| Place { tier: 0, position: tier.nth(span, rank as u32) });
        }
        let mut completions = self.completions(prefix);
        self.place_of(completions.nth(rank(completions.len()))?.id())
    }

    #[inline]
    pub(crate) fn place_of(&self, id: EntryId) -> Option<Place> {
        self.slots.place(id).map(|number| self.tiers.locate(number))
    }

    pub(crate) fn place_named(&self, key: &str, text: &str) -> Option<Place> {
        self.tiers.find(&self.folding.apply(key), key, text)
    }

    #[inline]
    pub(crate) fn at(&self, place: Place) -> Completion<'_, T> {
        let hit = Hit { tier: &self.tiers[place.tier], position: place.position, edits: 0 };
        Completion { hit, slots: &self.slots }
    }
}

impl<T> Default for Ranker<T> {
    /// An empty ranker that does not fold.
    fn default() -> Self {
        Builder::default().empty()
    }
}

impl<T> fmt::Debug for Ranker<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ranker")
            .field("len", &self.len())
            .field("folding", &self.folding)
            .finish_non_exhaustive()
    }
}
