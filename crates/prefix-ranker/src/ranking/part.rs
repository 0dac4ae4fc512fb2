//! A segment, and how its entries rank after all changes to them.
//!
//! A small span is ranked on the spot. A large one has a node, which knows its leaders. The next few
//! ranks are found from the leaders of the nodes below, and deeper ranks from an index that is built
//! when it is first needed. Every change to an entry brings all nodes above it up to date.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::best_scores::BestScores;
use super::deep_index::DeepIndex;
use super::heat::Heat;
use super::paged::Paged;
use super::score::{EntryState, Presence, Score, ScoreChange};
use crate::segment::{
    ExtraKeys, Heaviest, Kind, LEADERS, Leaders, NO_ENTRY, Record, SMALL_SPAN, Segment, Span,
};

/// Changing one entry costs about as much as ranking so many anew.
const ENTRIES_PER_SINGLE_CHANGE: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Part {
    segment: Arc<Segment>,
    /// The state of each entry.
    states: Paged<EntryState, 256>,
    /// What has changed at each node of the segment's trie.
    ///
    /// A query may build a deep-rank index into a page that clones share. That is right for all of
    /// them: a change writes to each node above its entry, and so ends the sharing of those pages.
    /// Clones that still share a page therefore agree on all entries under its nodes.
    nodes: Paged<NodeState, 16>,
    hidden_count: u32,
    removed_count: u32,
    /// The greatest weight of a listed entry. It is found when it is asked for.
    greatest_weight: OnceLock<u64>,
}

/// What a node of the trie has to know beyond what the segment stores. By default that is nothing.
#[derive(Clone, Debug, Default)]
struct NodeState {
    /// `None` until an entry under the node changes. Until then, the segment's leaders are right.
    leaders: Option<Leaders<Score>>,
    /// How many entries under the node are hidden or removed.
    unlisted_count: u32,
    deep_index: OnceLock<Arc<DeepIndex>>,
}

/// A span that has a node.
#[derive(Clone, Copy)]
struct LargeSpan {
    node: usize,
    span: Span,
}

/// A list with an item for each node above an entry. Few entries have more than fit inline.
type PerNode<T> = SmallVec<[T; 16]>;

/// The entries, and their states.
impl Part {
    pub(crate) fn new(segment: Segment) -> Self {
        Self {
            states: Paged::new(0),
            nodes: Paged::new(segment.trie().node_count()),
            segment: Arc::new(segment),
            hidden_count: 0,
            removed_count: 0,
            greatest_weight: OnceLock::new(),
        }
    }

    /// Adds an entry that its segment has room for, and returns its number. Such a segment has no
    /// nodes, so there is nothing else to bring up to date.
    pub(crate) fn push(&mut self, record: Record, extra_keys: &ExtraKeys) -> u32 {
        self.greatest_weight.take();
        Arc::make_mut(&mut self.segment).push(record, extra_keys)
    }

    #[inline]
    pub(crate) fn segment(&self) -> &Segment {
        &self.segment
    }

    /// Returns the number of entries that are not removed.
    pub(crate) fn kept_count(&self) -> u32 {
        self.segment.len() - self.removed_count
    }

    /// Returns the number of entries that are neither removed nor hidden.
    pub(crate) fn listed_count(&self) -> u32 {
        self.kept_count() - self.hidden_count
    }

    #[inline]
    pub(crate) fn state(&self, entry: u32) -> EntryState {
        self.states.get(entry as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn score(&self, entry: u32) -> Score {
        Score::new(self.state(entry), self.segment.seniority(entry), entry)
    }

    /// Returns the entries that have uses, hidden ones too.
    pub(crate) fn used_entries(&self) -> impl Iterator<Item = u32> {
        let states = self.states.iter();
        let used = states.filter(|(_, state)| state.heat != Heat::UNUSED);
        used.map(|(entry, _)| entry as u32)
    }

    /// Returns whether any entry has had a state other than the default.
    #[inline]
    pub(crate) fn has_changed(&self) -> bool {
        !self.states.is_empty()
    }

    #[inline]
    pub(crate) fn is_listed(&self, entry: u32) -> bool {
        self.state(entry).presence == Presence::Listed
    }

    /// Returns the greatest weight of a listed entry, or 0 if there is none.
    #[inline]
    pub(crate) fn greatest_weight(&self) -> u64 {
        let find = || self.find_greatest_weight().unwrap_or(0);
        *self.greatest_weight.get_or_init(find)
    }

    fn find_greatest_weight(&self) -> Option<u64> {
        let all = self.segment.span(&[])?;
        if all.node().is_none() {
            let entries = self.listed_entries(all);
            return entries.map(|entry| self.segment.weight(entry)).max();
        }
        let mut heaviest = Heaviest::new(&self.segment, Kind::PLAIN);
        heaviest.push_span(all);
        loop {
            let (_, weight) = heaviest.bound()?;
            if heaviest.step().is_some_and(|entry| self.is_listed(entry)) {
                return Some(weight);
            }
        }
    }

    pub(crate) fn memory_usage(&self) -> usize {
        let mut bytes = self.segment.memory_usage();
        bytes += self.states.memory_usage() + self.nodes.memory_usage();
        for (_, node) in self.nodes.iter() {
            if let Some(deep_index) = node.deep_index.get() {
                bytes += deep_index.memory_usage();
            }
        }
        bytes
    }
}

/// Ranking a span. All of these see only the entries that are listed.
impl Part {
    /// How many completions of a prefix are found without a deep-rank index.
    pub(crate) const SHALLOW_RANKS: u32 = 100;

    #[inline]
    pub(crate) fn count(&self, span: Span) -> u32 {
        if let Some(node) = span.node() {
            let unlisted = self.nodes.get(node).map_or(0, |state| state.unlisted_count);
            // An index that lies may have stored too low a count.
            return self
                .segment
                .trie()
                .entry_count(node)
                .saturating_sub(unlisted);
        }
        let are_all_listed = self.hidden_count + self.removed_count == 0;
        if are_all_listed && !self.segment.rows().has_extra() {
            return span.rows().len() as u32;
        }
        self.scores(span).count() as u32
    }

    /// Returns the entries of a span in no order.
    pub(crate) fn listed_entries(&self, span: Span) -> impl Iterator<Item = u32> {
        self.scores(span).map(Score::entry)
    }

    /// Returns the best entries of a span in order, filled up with [`NO_ENTRY`].
    #[inline]
    pub(crate) fn leaders(&self, span: Span) -> [u32; LEADERS] {
        // The segment's leaders are entries already, so no seniority has to be read for them.
        if let Some(node) = span.node()
            && self.changed_leaders(node).is_none()
        {
            return *self.segment.trie().leaders(node);
        }
        self.leading_scores(span).values().map(Score::entry)
    }

    /// Returns the entry at a rank.
    #[inline]
    pub(crate) fn nth(&self, span: Span, rank: u32) -> Option<u32> {
        let Some(node) = span.node() else {
            return self.nth_of_small_span(span, rank as usize);
        };
        if (rank as usize) < LEADERS {
            let entry = self.leaders(span)[rank as usize];
            return (entry != NO_ENTRY).then_some(entry);
        }
        if rank >= Self::SHALLOW_RANKS || self.has_deep_index(span) {
            return self.deep_index(LargeSpan { node, span }).nth(rank);
        }
        let scores = self.best_scores(span, rank as usize + 1);
        scores.get(rank as usize).map(|score| score.entry())
    }

    #[inline]
    fn nth_of_small_span(&self, span: Span, rank: usize) -> Option<u32> {
        let mut scores: SmallVec<[Score; SMALL_SPAN]> = self.scores(span).collect();
        if rank >= scores.len() {
            return None;
        }
        let (_, score, _) = scores.select_nth_unstable(rank);
        Some(score.entry())
    }

    /// Returns the best `wanted` scores of a span in order, without a deep-rank index.
    ///
    /// *Opening* a span collects the leaders of its large children, and all entries of its small
    /// ones. What is still unseen in a large child is worse than that child's last leader. So the
    /// child with the best last leader is opened next, until none can hold a score that is wanted.
    pub(crate) fn best_scores(&self, span: Span, wanted: usize) -> Vec<Score> {
        let mut best = BestScores::new(wanted);
        // The heap has each unopened span's last leader, and its index in `spans`.
        let mut unopened = BinaryHeap::new();
        let mut spans = Vec::new();

        let mut span_to_open = span;
        loop {
            self.for_each_below(span_to_open, |below| match below {
                Below::Entry(score) => best.offer(score),
                Below::Node(child, leaders) => {
                    best.offer_ascending(leaders.values());
                    unopened.push((Reverse(leaders.last()), spans.len()));
                    spans.push(child);
                }
            });
            best.trim_if_large();

            match unopened.pop() {
                Some((Reverse(last_leader), index)) if best.wants_worse_than(last_leader) => {
                    span_to_open = spans[index];
                }
                _ => return best.into_sorted(),
            }
        }
    }

    #[inline]
    pub(crate) fn has_deep_index(&self, span: Span) -> bool {
        let state = span.node().and_then(|node| self.nodes.get(node));
        state.is_some_and(|state| state.deep_index.get().is_some())
    }

    /// Builds the deep-rank index of a span, if it has any rank that needs one.
    pub(crate) fn prepare(&self, span: Span) {
        if let Some(node) = span.node()
            && self.count(span) > Self::SHALLOW_RANKS
        {
            self.deep_index(LargeSpan { node, span });
        }
    }

    /// Returns the deep-rank index of a span, and builds it if there is none.
    #[inline]
    fn deep_index(&self, large: LargeSpan) -> &DeepIndex {
        let state = self.nodes.get_or_default(large.node);
        state.deep_index.get_or_init(|| {
            let index = DeepIndex::new(&self.segment, large.span, |entry| self.score(entry));
            Arc::new(index)
        })
    }

    /// Visits what a span is made of: its large children, and the entries that are in none of those.
    /// An entry that has rows in several children comes once for each.
    #[inline]
    fn for_each_below(&self, span: Span, mut visit: impl FnMut(Below)) {
        let children = self.segment.children(span);
        if children.is_empty() {
            self.for_each_score(span, |score| visit(Below::Entry(score)));
        }
        for &child in children {
            if child.node().is_some() {
                visit(Below::Node(child, self.leading_scores(child)));
            } else {
                self.for_each_score(child, |score| visit(Below::Entry(score)));
            }
        }
    }

    /// Returns the score of each entry of a span, in no order, by scanning its rows.
    #[inline]
    fn scores(&self, span: Span) -> impl Iterator<Item = Score> {
        let entries = self.segment.rows().shown_entries(span.rows());
        let scores = entries.map(|entry| self.score(entry));
        scores.filter(|score| score.is_listed())
    }

    /// Visits the scores of [`Self::scores`]. Most of the time of ranking goes here, and unlike `for`,
    /// `for_each` makes one tight loop of the nested filters.
    #[inline]
    fn for_each_score(&self, span: Span, visit: impl FnMut(Score)) {
        self.scores(span).for_each(visit);
    }

    #[inline]
    fn leading_scores(&self, span: Span) -> Leaders<Score> {
        let Some(node) = span.node() else {
            let mut scores = SmallVec::<[Score; SMALL_SPAN]>::new();
            self.for_each_score(span, |score| scores.push(score));
            scores.sort_unstable();
            let at = |rank| scores.get(rank).copied().unwrap_or(Score::UNLISTED);
            return Leaders::new(std::array::from_fn(at));
        };
        match self.changed_leaders(node) {
            Some(&leaders) => leaders,
            None => frozen_leaders(&self.segment, node),
        }
    }

    #[inline]
    fn changed_leaders(&self, node: usize) -> Option<&Leaders<Score>> {
        self.nodes.get(node)?.leaders.as_ref()
    }
}

/// Changing an entry.
impl Part {
    /// Gives an entry another state, and brings the nodes above it up to date. This is the only way
    /// in which an entry changes.
    ///
    /// Where very many entries share one key, the first leader of theirs that gets worse builds
    /// their deep-rank index.
    #[inline]
    pub(crate) fn set_state(&mut self, entry: u32, state: EntryState) {
        let change = ScoreChange {
            old: self.score(entry),
            new: Score::new(state, self.segment.seniority(entry), entry),
        };
        self.store_state(entry, state);

        // The nodes know only scores. Those stay equal when a hidden entry is removed, for example.
        if change.old == change.new {
            return;
        }
        let ancestors = self.nodes_above(entry);
        let stale = self.update_nodes(&ancestors, change);

        // A node's leaders are found from those of its children, so the deepest nodes go first.
        for &large in stale.iter().rev() {
            self.nodes.get_mut(large.node).leaders = Some(self.leaders_from_below(large));
        }
    }

    /// Gives some entries other heats. If they are many, all nodes are ranked anew in one pass.
    pub(crate) fn set_heats(&mut self, heats: &[(u32, Heat)]) {
        let are_many = heats.len() > self.segment.len() as usize / ENTRIES_PER_SINGLE_CHANGE;
        for &(entry, heat) in heats {
            let presence = self.state(entry).presence;
            if are_many {
                self.store_state(entry, EntryState { heat, presence });
            } else {
                self.set_state(entry, EntryState { heat, presence });
            }
        }
        if !are_many {
            return;
        }

        // A node comes before its children, whose leaders it needs.
        let spans = self.segment.trie().node_spans(self.segment.rows());
        for (node, span) in spans.into_iter().enumerate().rev() {
            let leaders = self.leaders_by_scanning(span);
            let state = self.nodes.get_mut(node);
            state.leaders = Some(leaders);
            state.deep_index.take();
        }
    }

    /// Writes an entry's state, and keeps the counts of hidden and removed entries.
    #[inline]
    fn store_state(&mut self, entry: u32, state: EntryState) {
        let stored = self.states.get_mut(entry as usize);
        if stored.presence != state.presence
            && self.greatest_weight.get() <= Some(&self.segment.weight(entry))
        {
            self.greatest_weight.take();
        }
        match stored.presence {
            Presence::Listed => {}
            Presence::Hidden => self.hidden_count -= 1,
            Presence::Removed => self.removed_count -= 1,
        }
        match state.presence {
            Presence::Listed => {}
            Presence::Hidden => self.hidden_count += 1,
            Presence::Removed => self.removed_count += 1,
        }
        *stored = state;
    }

    /// Returns each node that has a row of the entry, once. They are in the order of their numbers,
    /// in which a node comes before its children.
    #[inline]
    fn nodes_above(&self, entry: u32) -> PerNode<LargeSpan> {
        let rows = self.segment.rows();
        let mut ancestors = PerNode::new();
        for row in rows.of_entry(entry) {
            self.segment
                .trie()
                .for_each_node_above(rows, row, |node, span| {
                    // Of the entry's rows under a node, just one shows it there.
                    if rows.shows(row, span.rows().start) {
                        ancestors.push(LargeSpan { node, span });
                    }
                });
        }
        ancestors.sort_unstable_by_key(|large| large.node);
        ancestors
    }

    /// Notes the change in the count, the leaders and the deep-rank index of each of `ancestors`.
    /// Returns, in the same order, the nodes whose leaders have to be found again.
    #[inline]
    fn update_nodes(&mut self, ancestors: &[LargeSpan], change: ScoreChange) -> Vec<LargeSpan> {
        let ScoreChange { old, new } = change;
        let mut stale = Vec::new();
        let mut deep_indexes = PerNode::new();

        let mut nodes = self.nodes.ascending_mut();
        for &large in ancestors {
            let node = nodes.lend(large.node);
            // All unlisted entries have one score, and these two differ. So at most one is unlisted.
            if !new.is_listed() {
                node.unlisted_count += 1;
            } else if !old.is_listed() {
                node.unlisted_count -= 1;
            }

            let leaders = node
                .leaders
                .get_or_insert_with(|| frozen_leaders(&self.segment, large.node));
            if new < old {
                // A lower score is better. So the entry can only move up among the leaders, or join them.
                leaders.improve(old, new);
            } else if old <= leaders.last() {
                // A leader got worse, and the node does not know the entry that may overtake it.
                stale.push(large);
            }

            if let Some(deep_index) = node.deep_index.get_mut() {
                deep_indexes.push(Arc::make_mut(deep_index));
            }
        }

        // These are changed together, so that their cache misses overlap.
        if !deep_indexes.is_empty() {
            DeepIndex::rescore_all(&mut deep_indexes, change);
        }
        stale
    }

    /// Finds the leaders of a node anew. All nodes below it have to be up to date.
    fn leaders_from_below(&self, large: LargeSpan) -> Leaders<Score> {
        if !self.segment.children(large.span).is_empty() {
            return self.leaders_by_scanning(large.span);
        }
        // All its keys are equal. Any number of texts may share a key, which is too many to scan
        // each time that a leader gets worse.
        let deep_index = self.deep_index(large);
        let mut leaders = NO_LEADERS;
        for entry in (0..LEADERS as u32).map_while(|rank| deep_index.nth(rank)) {
            leaders.offer(self.score(entry));
        }
        leaders
    }

    fn leaders_by_scanning(&self, span: Span) -> Leaders<Score> {
        let mut leaders = NO_LEADERS;
        self.for_each_below(span, |below| match below {
            Below::Entry(score) => leaders.offer(score),
            Below::Node(_, child_leaders) => {
                for &score in child_leaders.values() {
                    leaders.offer(score);
                }
            }
        });
        leaders
    }
}

const NO_LEADERS: Leaders<Score> = Leaders::new([Score::UNLISTED; LEADERS]);

/// One of the things that a span is made of.
enum Below {
    Entry(Score),
    /// A large child, and its leaders.
    Node(Span, Leaders<Score>),
}

/// Returns the leaders of a node under which nothing has changed.
#[inline]
fn frozen_leaders(segment: &Segment, node: usize) -> Leaders<Score> {
    Leaders::new(segment.trie().leaders(node).map(|entry| {
        if entry == NO_ENTRY {
            return Score::UNLISTED;
        }
        Score::new(EntryState::default(), segment.seniority(entry), entry)
    }))
}

#[cfg(test)]
impl Part {
    /// Panics unless the counts are right, and every span ranks as sorting its entries does.
    pub(crate) fn check(&self) {
        self.segment.check();
        assert_eq!(self.hidden_count, self.count_with(Presence::Hidden));
        assert_eq!(self.removed_count, self.count_with(Presence::Removed));

        let mut spans: Vec<Span> = self.segment.span(&[]).into_iter().collect();
        while let Some(span) = spans.pop() {
            self.check_span(span);
            spans.extend(self.segment.children(span));
        }
    }

    fn count_with(&self, presence: Presence) -> u32 {
        let entries = 0..self.segment.len();
        entries
            .filter(|&entry| self.state(entry).presence == presence)
            .count() as u32
    }

    fn check_span(&self, span: Span) {
        let rows = self.segment.rows();
        let mut scores: Vec<_> = span.rows().map(|row| self.score(rows.entry(row))).collect();
        scores.retain(|score| score.is_listed());
        scores.sort_unstable();
        scores.dedup();
        let entries: Vec<u32> = scores.iter().map(|score| score.entry()).collect();

        assert_eq!(self.count(span) as usize, entries.len());
        let mut leaders = entries.clone();
        leaders.resize(LEADERS, NO_ENTRY);
        assert_eq!(self.leaders(span), *leaders);
        assert_eq!(self.best_scores(span, 30), scores[..scores.len().min(30)]);
        if self.has_deep_index(span) {
            let by_rank: Vec<_> = (0..).map_while(|rank| self.nth(span, rank)).collect();
            assert_eq!(by_rank, entries);
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::segment::{Draft, KeyRules, LabelKind, Labels, Name};

    /// Returns a part whose trie has more nodes than one page holds, and one whose keys are all
    /// equal. Every third entry has an alias, and so two paths that share some nodes.
    fn part_with_deep_trie(rng: &mut Rng) -> Part {
        let mut draft = Draft::default();
        for number in 0..900 {
            let key = match number {
                0..100 => "same".to_owned(),
                _ => format!("{:010b}", rng.u16(..1024)),
            };
            let mut labels = Vec::new();
            if number % 3 == 0 {
                let alias = format!("{:010b}", rng.u16(..1024));
                Labels::append(&mut labels, LabelKind::Alias, &alias);
            }
            draft
                .push(Record {
                    name: Name::new(&key, &key, &number.to_string(), None),
                    labels: Labels::new(&labels),
                    weight: rng.u64(..20),
                    slot: 0,
                })
                .unwrap();
        }
        let sorted = draft.sorted(|_| ()).unwrap();
        let segment = sorted.freeze(&KeyRules::default(), |_| Ok(())).unwrap();
        assert!(segment.trie().node_count() > 16);
        Part::new(segment)
    }

    fn random_state(rng: &mut Rng) -> EntryState {
        let presence = match rng.u8(..6) {
            0 => Presence::Hidden,
            1 => Presence::Removed,
            _ => Presence::Listed,
        };
        let heat = Heat::of_uses(rng.u64(..4));
        EntryState { heat, presence }
    }

    #[test]
    fn every_node_is_right_after_every_change() {
        let mut rng = Rng::with_seed(1);
        let mut part = part_with_deep_trie(&mut rng);
        let prefixes = ["", "0", "01", "110", "same"];
        let spans = prefixes.map(|prefix| part.segment.span(prefix.as_bytes()).unwrap());

        let mut entry = 0;
        for step in 0..600 {
            if step == 200 {
                part.prepare(spans[0]);
                part.prepare(spans[2]);
            }
            // Most changes are to entries near the end of some node's leaders, or to the same entry
            // again, which brings hidden ones back.
            match rng.u8(..4) {
                0 => {}
                1 => entry = rng.u32(..part.segment.len()),
                _ => {
                    let span = spans[rng.usize(..spans.len())];
                    entry = part.nth(span, rng.u32(7..12)).unwrap();
                }
            }
            let mut state = random_state(&mut rng);
            // The indexes have narrow scores until a heat is too great for those.
            if step > 400 && rng.u8(..20) == 0 {
                state.heat = Heat::of_uses(u64::from(u32::MAX) + rng.u64(..2));
            }
            part.set_state(entry, state);
            assert_eq!(part.state(entry), state);
            part.check();
        }
    }

    /// Finding leaders anew would give the same answers, so this looks at the work instead: for a
    /// node whose keys are all equal, that builds a deep-rank index.
    #[test]
    fn leaders_are_found_anew_only_when_one_gets_worse() {
        let mut part = part_with_deep_trie(&mut Rng::with_seed(2));
        let span = part.segment.span(b"same").unwrap();
        let with_uses = |uses| EntryState {
            heat: Heat::of_uses(uses),
            presence: Presence::Listed,
        };

        let leader = part.nth(span, 9).unwrap();
        let follower = part.nth(span, 10).unwrap();
        part.set_state(leader, with_uses(2));
        part.set_state(leader, with_uses(2));
        part.set_state(follower, EntryState::REMOVED);
        assert!(!part.has_deep_index(span));

        part.set_state(leader, with_uses(1));
        assert!(part.has_deep_index(span));
        part.check();
    }
}
