//! A ranker and its model, which go through the same random operations.

use std::num::NonZeroU64;

use fastrand::Rng;

use super::item::{Item, fold};
use super::model::Model;
use super::shape::Shape;
use crate::store::OnRepeat;
use crate::{Builder, Error, Learned, Mark, Ranker, Relevance};

/// All times are whole half-lives, so that the model's sums are integers.
pub(super) const HALF_LIFE: NonZeroU64 = NonZeroU64::new(60).unwrap();

#[derive(Clone)]
pub(super) struct Trial {
    pub(super) rng: Rng,
    pub(super) shape: Shape,
    pub(super) ranker: Ranker<u32>,
    pub(super) model: Model,
    pub(super) relevance: Relevance,
    pub(super) log: Option<Log>,
}

#[derive(Clone)]
pub(super) struct Log {
    /// What had been learned at the mark.
    pub(super) start: Learned,
    pub(super) mark: Mark,
}

fn builder(shape: Shape) -> Builder {
    let mut builder = Ranker::builder().fold_with(|key| fold(key).into());
    if shape.by_words {
        builder = builder.words();
    }
    if shape.fades {
        builder = builder.half_life(HALF_LIFE);
    }
    builder
}

impl Trial {
    /// Starts with so many random entries: in a built ranker if the seed is even, and otherwise in
    /// an opened one.
    pub(super) fn new(seed: u64, entry_count: usize, shape: Shape) -> Self {
        let mut rng = Rng::with_seed(seed);
        let items: Vec<Item> = (0..entry_count)
            .map(|_| shape.random_item(&mut rng))
            .collect();
        let ranker = builder(shape).build(items.iter().map(Item::entry)).unwrap();

        let mut model = Model {
            fades: shape.fades,
            half_life: HALF_LIFE.get(),
            ..Model::default()
        };
        for item in items {
            model.insert(item, OnRepeat::AddWeights);
        }

        let mut trial = Self {
            rng,
            shape,
            ranker,
            model,
            relevance: Relevance::default(),
            log: None,
        };
        if seed % 2 == 1 {
            trial.reopen();
        }
        trial
    }

    /// Replaces the ranker by one that is opened from its index, and taught what it had learned.
    pub(super) fn reopen(&mut self) {
        let learned = self.ranker.learned();
        let mut file = Vec::new();
        self.ranker
            .write_with(&mut file, |payload, bytes| {
                bytes.extend(payload.to_le_bytes())
            })
            .unwrap();

        self.ranker = builder(self.shape)
            .open_with(file, |_, bytes| {
                Ok::<_, Error>(u32::from_le_bytes(bytes.try_into().unwrap()))
            })
            .unwrap();
        self.ranker.set_learned(&learned).unwrap();
        assert_eq!(self.ranker.learned(), learned);
        self.ranker.set_relevance(self.relevance);
        self.model.reopen();
    }

    /// Makes so many changes, with queries in between. For every 20 other changes, about
    /// `removal_odds` are removals.
    pub(super) fn run(mut self, steps: usize, removal_odds: u8) {
        let mut snapshot = self.clone();
        for step in 0..steps {
            self.change(removal_odds);
            if step % 8 == 0 {
                self.ask_prefix();
            }
            // The model takes long over a search, so a large one is asked less often.
            if step % (8 + self.model.entries.len() / 20) == 0 {
                self.ask_searches();
                self.ask_prefixes_of();
            }
            if step % 16 == 0 {
                self.compare_log();
            }
            if step % 100 == 99 {
                self.change_relevance();
            }
            // A clone goes its own way, and builds indexes on what it still shares.
            if step % 100 == 50 {
                for _ in 0..3 {
                    snapshot.ask_prefix();
                }
                self.ranker.check();
                snapshot.ranker.check();
                snapshot = self.clone();
            }
        }
        self.compare_all_entries();
    }

    /// The factors are powers of two, or 0, so that the order of a product does not round it.
    fn change_relevance(&mut self) {
        let mut factor = || [0.0, 0.125, 0.5, 1.0][self.rng.usize(..4)];
        let random = Relevance::default()
            .prior(8.0 * factor())
            .alias(factor())
            .missed_punctuation(factor())
            .later_word(factor())
            .initials(factor())
            .glued(factor())
            .scattered(factor())
            .typed_tag(factor());
        self.relevance = if self.rng.bool() {
            random
        } else {
            Relevance::default()
        };
        self.ranker.set_relevance(self.relevance);
    }

    fn compare_all_entries(&self) {
        let expected = self.model.ranked(|_| true);
        let completions: Vec<Item> = self.ranker.completions("").map(Item::of).collect();
        assert_eq!(completions, expected);
        assert_eq!(self.ranker.len(), expected.len());

        let mut entry_ids: Vec<_> = self.ranker.entries().map(|c| c.id()).collect();
        let mut completion_ids: Vec<_> = self.ranker.completions("").map(|c| c.id()).collect();
        entry_ids.sort();
        completion_ids.sort();
        assert_eq!(entry_ids, completion_ids);
    }
}
