//! A set of entries sorted by key, whose uses can change and which can lose entries but gain none.
//!
//! A prefix is a span of positions. A small span is ranked by sorting its scores on the spot; a
//! large one keeps a [`Ranking`] up to date.

mod node;
mod rank_tree;
pub(crate) mod score;

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;
use std::sync::OnceLock;

pub(crate) use crate::segment::rows::{Row, Rows};
use crate::segment::trie::Trie;
pub(crate) use crate::segment::trie::{Span, partition_point};
pub(crate) use node::{PAGE, Page};
use node::{Ranking, Top};
use rank_tree::RankedList;
use score::{MANY_USES, SMALL, Score};

#[derive(Clone, Debug)]
pub(crate) struct Tier {
    /// Their uses have moved to `scores` and `many_uses`.
    rows: Rows,
    scores: Vec<Score>,
    many_uses: BTreeMap<u32, u64>,
    /// A bit for each position, set at least where there are uses.
    used: Vec<u64>,
    /// The position of each seniority, built on first use; `None` if the two are the same.
    by_seniority: Option<OnceLock<Vec<u32>>>,
    trie: Trie,
    /// One for each node of the trie.
    rankings: Vec<Ranking>,
    live: usize,
}

impl Tier {
    /// `rows` are sorted and distinct.
    pub(crate) fn new(mut rows: Rows) -> Self {
        rows.shrink_to_fit();
        let (len, uses) = (rows.len(), std::mem::take(&mut rows.uses));
        let (mut used, mut many_uses) = (vec![0; len.div_ceil(64)], BTreeMap::new());
        for position in (0..len as u32).filter(|&position| uses.get(position) > 0) {
            used[position as usize / 64] |= 1 << (position % 64);
            if uses.get(position) >= MANY_USES {
                many_uses.insert(position, uses.get(position));
            }
        }
        let score = |seniority, position| Score::new(uses.get(position), seniority, position);
        let mut scores: Vec<Score> = (0..len as u32).map(|at| score(at, at)).collect();
        let is_reordered = !rows.weights.are_all_zero() || !many_uses.is_empty();
        if is_reordered {
            for (seniority, position) in (0..).zip(seniority_order(&rows, &many_uses)) {
                scores[position as usize] = score(seniority, position);
            }
        }

        let (trie, spans) = Trie::new(&rows);
        let (rankings, by_seniority) =
            (vec![Ranking::default(); spans.len()], is_reordered.then(OnceLock::new));
        let mut tier =
            Self { rows, scores, many_uses, used, by_seniority, trie, rankings, live: len };
        for (node, &span) in spans.iter().enumerate().rev() {
            tier.rankings[node].live = span.end - span.start;
            tier.rankings[node].top = tier.top_of_children(node, span);
        }
        tier
    }

    /// The number of positions, removed entries included.
    pub(crate) fn len(&self) -> usize {
        self.scores.len()
    }

    pub(crate) fn live(&self) -> usize {
        self.live
    }

    #[inline]
    pub(crate) fn rows(&self) -> &Rows {
        &self.rows
    }

    #[inline]
    pub(crate) fn is_live(&self, position: u32) -> bool {
        self.scores[position as usize] != Score::NONE
    }

    #[inline]
    pub(crate) fn row(&self, position: u32) -> Row<'_> {
        Row { uses: self.uses(position), ..self.rows.get(position) }
    }

    #[inline]
    pub(crate) fn weight(&self, position: u32) -> u64 {
        self.rows.weights.get(position)
    }

    #[inline]
    pub(crate) fn slot(&self, position: u32) -> u32 {
        self.rows.slots[position as usize]
    }

    #[inline]
    pub(crate) fn uses(&self, position: u32) -> u64 {
        match self.scores[position as usize].uses() {
            MANY_USES => self.many_uses[&position],
            uses => uses,
        }
    }

    /// The positions of the entries that have uses.
    pub(crate) fn used(&self) -> impl Iterator<Item = u32> {
        let words = (0..).step_by(64).zip(&self.used).filter(|(_, word)| **word != 0);
        let marked = words.flat_map(|(base, word)| {
            (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| base + bit)
        });
        marked.filter(|&position| self.uses(position) > 0)
    }

    /// Orders two entries of any tiers by rank.
    #[inline]
    pub(crate) fn compare(&self, position: u32, other: &Self, theirs: u32) -> Ordering {
        if std::ptr::eq(self, other) {
            return self.scores[position as usize].cmp(&self.scores[theirs as usize]);
        }
        let merit = |tier: &Self, at| Reverse((tier.uses(at), tier.weight(at)));
        let by_name = || self.rows.name(position).cmp(&other.rows.name(theirs));
        merit(self, position).cmp(&merit(other, theirs)).then_with(by_name)
    }

    #[inline]
    pub(crate) fn root(&self) -> Span {
        self.trie.root()
    }

    /// Of `span`, whose keys share `depth` bytes, the part that goes on with `bytes`.
    #[inline]
    pub(crate) fn narrow(&self, span: Span, depth: usize, bytes: &[u8]) -> Option<Span> {
        self.trie.narrow(&self.rows, span, depth, bytes)
    }

    /// Of `span`, whose keys share `depth` bytes, the part whose keys end there.
    pub(crate) fn ending_at(&self, span: Span, depth: usize) -> Option<Span> {
        self.trie.ending_at(&self.rows, span, depth)
    }

    pub(crate) fn find(&self, folded: &str, key: &str, text: &str) -> Option<u32> {
        let span = self.narrow(self.root(), 0, folded.as_bytes())?;
        let name = (folded.as_bytes(), key, text);
        let at = partition_point(span.start..span.end, |at| self.rows.name(at) < name);
        (at < span.end && self.rows.name(at) == name && self.is_live(at)).then_some(at)
    }

    #[inline]
    pub(crate) fn count(&self, span: Span) -> u32 {
        match span.node() {
            _ if self.live == self.len() => span.end - span.start,
            Some(node) => self.rankings[node].live,
            None => self.live_scores(span).count() as u32,
        }
    }

    /// The position at `rank` in `span`, which must exist.
    #[inline]
    pub(crate) fn nth(&self, span: Span, rank: u32) -> u32 {
        match span.node() {
            Some(node) if (rank as usize) < PAGE => {
                self.rankings[node].top.positions[rank as usize]
            }
            Some(node) => self.position_of(self.deep(node, span).get(rank)),
            None => self.with_scores(span, |scores| {
                scores.select_nth_unstable(rank as usize).1.position_from(span.start)
            }),
        }
    }

    /// The positions from `rank` on, which must exist. Those past the span's count mean nothing.
    pub(crate) fn page(&self, span: Span, rank: u32) -> Page {
        match span.node() {
            Some(node) if rank == 0 => {
                let page = self.rankings[node].top.positions;
                self.rows.fetch_page(&page);
                page
            }
            Some(node) => std::array::from_fn(|at| {
                self.nth(span, (rank + at as u32).min(self.rankings[node].live - 1))
            }),
            None => self.with_scores(span, |scores| {
                scores.sort_unstable();
                let score = |at| scores.get(rank as usize + at).unwrap_or(&Score::NONE);
                std::array::from_fn(|at| score(at).position_from(span.start))
            }),
        }
    }

    /// Lends a copy of a small span's scores.
    #[inline]
    fn with_scores<R>(&self, span: Span, read: impl FnOnce(&mut [Score]) -> R) -> R {
        let (scores, mut copy) = (&self.scores[span.range()], [Score::NONE; SMALL]);
        copy[..scores.len()].copy_from_slice(scores);
        read(&mut copy[..scores.len()])
    }

    fn live_scores(&self, span: Span) -> impl Iterator<Item = Score> {
        self.scores[span.range()].iter().copied().filter(|&score| score != Score::NONE)
    }

    #[inline]
    fn deep(&self, node: usize, span: Span) -> &RankedList {
        self.rankings[node].deep.get_or_init(|| {
            let mut scores: Vec<Score> = self.live_scores(span).collect();
            scores.sort_unstable();
            RankedList::new(&scores)
        })
    }

    #[inline]
    fn position_of(&self, score: Score) -> u32 {
        let Some(by_seniority) = &self.by_seniority else { return score.seniority() };
        let positions = by_seniority.get_or_init(|| {
            let mut positions = vec![0; self.len()];
            for position in (0..self.len() as u32).filter(|&position| self.is_live(position)) {
                positions[self.scores[position as usize].seniority() as usize] = position;
            }
            positions
        });
        positions[score.seniority() as usize]
    }

    /// Returns `false`, and changes nothing, if that would change the entry's seniority.
    #[inline]
    #[must_use]
    pub(crate) fn set_uses(&mut self, position: u32, uses: u64) -> bool {
        let old = self.scores[position as usize];
        if uses.max(old.uses()) >= MANY_USES {
            return uses == self.uses(position);
        }
        let (word, bit) = (&mut self.used[position as usize / 64], 1 << (position % 64));
        *word = if uses > 0 { *word | bit } else { *word & !bit };
        match uses.cmp(&old.uses()) {
            Ordering::Greater => self.promote(position, old.with_uses(uses)),
            Ordering::Less => self.demote(position, old.with_uses(uses)),
            Ordering::Equal => {}
        }
        true
    }

    pub(crate) fn remove(&mut self, position: u32) {
        self.live -= 1;
        self.demote(position, Score::NONE);
    }

    #[inline]
    fn promote(&mut self, position: u32, new: Score) {
        let path = self.trie.path(position);
        let old = self.rescore(position, &path, new);
        path.iter().for_each(|&(node, _)| self.rankings[node].top.promote(position, old, new));
    }

    /// Changes a score and the deep-rank indexes that hold it, and returns the old one.
    #[inline]
    fn rescore(&mut self, position: u32, path: &[(usize, Span)], new: Score) -> Score {
        let old = std::mem::replace(&mut self.scores[position as usize], new);
        node::rescore_deep(&mut self.rankings, path.iter().map(|&(node, _)| node), old, new);
        old
    }

    fn demote(&mut self, position: u32, new: Score) {
        let path = self.trie.path(position);
        let old = self.rescore(position, &path, new);
        for &(node, span) in path.iter().rev() {
            let ranking = &mut self.rankings[node];
            ranking.live -= u32::from(new == Score::NONE);
            if ranking.top.holds(old) {
                // Any number of texts may share a key, which is too many to scan each time.
                let is_one_key = self.trie.children(node).is_empty();
                self.rankings[node].top = if is_one_key {
                    self.top_of_deep(node, span)
                } else {
                    self.top_of_children(node, span)
                };
            }
        }
    }

    fn top_of_children(&self, node: usize, span: Span) -> Top {
        let mut top = Top::default();
        let scan = |top: &mut Top, span: Span| {
            (span.start..)
                .zip(&self.scores[span.range()])
                .for_each(|(at, &score)| top.offer(at, score));
        };
        for &child in self.trie.children(node) {
            match child.node() {
                Some(node) => top.offer_all(&self.rankings[node].top),
                None => scan(&mut top, child),
            }
        }
        if self.trie.children(node).is_empty() {
            scan(&mut top, span);
        }
        top
    }

    fn top_of_deep(&self, node: usize, span: Span) -> Top {
        let mut top = Top::default();
        for rank in 0..self.rankings[node].live.min(PAGE as u32) {
            let score = self.deep(node, span).get(rank);
            top.offer(self.position_of(score), score);
        }
        top
    }
}

/// The positions by weight and then by name, after those with very many uses.
fn seniority_order(rows: &Rows, many_uses: &BTreeMap<u32, u64>) -> impl Iterator<Item = u32> {
    let mut order: Vec<(u64, u32)> =
        (0..rows.len() as u32).map(|at| (rows.weights.get(at), at)).collect();
    order.sort_by_key(|&(weight, _)| Reverse(weight));
    if !many_uses.is_empty() {
        order.sort_by_cached_key(|(_, position)| Reverse(many_uses.get(position)));
    }
    order.into_iter().map(|(_, position)| position)
}
