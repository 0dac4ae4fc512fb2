//! Asks a trial's ranker about a random prefix in every way, and compares it with the model.

use super::item::{Item, fold};
use super::shape::random_word;
use super::terms::terms;
use super::trial::Trial;

impl Trial {
    pub(super) fn ask_prefix(&mut self) {
        let prefix = random_word(&mut self.rng, self.shape.letters, 3);
        let expected = self.expected_completions(&fold(&prefix));
        let rank = if self.rng.bool() {
            self.rng.usize(..12)
        } else {
            self.rng.usize(..expected.len() + 2)
        };

        assert_eq!(self.ranker.count(&prefix), expected.len());
        let at_rank = self.ranker.completion(&prefix, rank).map(Item::of);
        assert_eq!(at_rank.as_ref(), expected.get(rank));
        self.compare_page(&prefix, rank, &expected);
        self.compare_rank_of(&prefix, &expected);
        self.try_dead_id();
        // A pick has no time of its own, which the model's faded sums would need.
        if !self.shape.fades {
            self.compare_pick(&prefix, rank, &expected);
        }
    }

    fn expected_completions(&self, folded_prefix: &str) -> Vec<Item> {
        self.model.ranked(|item| {
            let terms_of = |(index, key)| terms(key, index > 0, self.shape.by_words);
            let mut terms = item.keys().enumerate().flat_map(terms_of);
            terms.any(|term| term.text.starts_with(folded_prefix))
        })
    }

    /// Reads on from a rank, in steps that mix seeking with plain reading.
    fn compare_page(&mut self, prefix: &str, rank: usize, expected: &[Item]) {
        let stride = [1, 1, 3, 70][self.rng.usize(..4)];
        let page = self.ranker.completions(prefix).skip(rank).step_by(stride);
        let page: Vec<Item> = page.take(25).map(Item::of).collect();
        let expected_page = expected.iter().skip(rank).step_by(stride);
        let expected_page: Vec<Item> = expected_page.take(25).cloned().collect();
        assert_eq!(page, expected_page);
    }

    fn compare_rank_of(&mut self, prefix: &str, expected: &[Item]) {
        if let Some(known) = self.rng.choice(&self.model.entries)
            && let Some(id) = known.id
        {
            let expected_rank = expected.iter().position(|item| *item == known.item);
            assert_eq!(self.ranker.rank_of(prefix, id), expected_rank);
        }
    }

    fn try_dead_id(&mut self) {
        if let Some(&id) = self.rng.choice(&self.model.dead_ids) {
            assert_eq!(self.ranker.get(id).map(Item::of), None);
            assert_eq!(self.ranker.remove(id), None);
        }
    }

    fn compare_pick(&mut self, prefix: &str, rank: usize, expected: &[Item]) {
        let picked = self.ranker.pick(prefix, rank).map(Item::of);
        let Some(to_pick) = expected.get(rank).or(expected.last()) else {
            assert_eq!(picked, None);
            return;
        };
        let index = self.model.index_of(to_pick).unwrap();
        let item = &mut self.model.entries[index].item;
        item.uses = item.uses.saturating_add(1);
        assert_eq!(picked.as_ref(), Some(&*item));
    }
}
