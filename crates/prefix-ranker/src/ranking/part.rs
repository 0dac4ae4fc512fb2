//! A segment, and how its entries rank by now.
//!
//! A small span is ranked on the spot. A large one has a node, which knows its first page. The next
//! few pages are found from those of the nodes below, and deeper ranks from an index.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::deep_index::DeepIndex;
use super::paged::Paged;
use super::score::{EntryState, Presence, Score};
use crate::segment::{LEADERS, Leaders, NO_ENTRY, Record, SMALL_SPAN, Segment, Span, Strings};

#[derive(Clone, Debug)]
pub(crate) struct Part {
    segment: Arc<Segment>,
    states: Paged<EntryState, 256>,
    /// A change to an entry writes to each node above it. So two clones that still share a page
    /// agree on all under its nodes, and either may build their indexes.
    nodes: Paged<Node, 16>,
    hidden: u32,
    removed: u32,
}

#[derive(Clone, Debug, Default)]
struct Node {
    /// `None` while it is the segment's.
    leaders: Option<Leaders<Score>>,
    unlisted: u32,
    deep: OnceLock<Arc<DeepIndex>>,
}

impl Part {
    /// How many completions of a prefix are found without a deep-rank index.
    pub(crate) const SHALLOW_RANKS: u32 = 100;

    pub(crate) fn new(segment: Segment) -> Self {
        let (states, nodes) = (Paged::new(0), Paged::new(segment.trie().node_count()));
        Self {
            segment: Arc::new(segment),
            states,
            nodes,
            hidden: 0,
            removed: 0,
        }
    }

    /// Adds an entry that its segment has room for, and returns its number.
    pub(crate) fn push(&mut self, record: Record, extra_keys: &Strings) -> u32 {
        Arc::make_mut(&mut self.segment).push(record, extra_keys)
    }

    #[inline]
    pub(crate) fn segment(&self) -> &Segment {
        &self.segment
    }

    /// The number of entries that are not removed.
    pub(crate) fn kept(&self) -> u32 {
        self.segment.len() - self.removed
    }

    pub(crate) fn listed(&self) -> u32 {
        self.kept() - self.hidden
    }

    #[inline]
    pub(crate) fn state(&self, entry: u32) -> EntryState {
        self.states.get(entry as usize).copied().unwrap_or_default()
    }

    /// The entries that have uses, hidden ones too.
    pub(crate) fn used_entries(&self) -> impl Iterator<Item = u32> {
        self.states
            .iter()
            .filter(|(_, state)| state.heat != super::Heat::UNUSED)
            .map(|(entry, _)| entry as u32)
    }

    #[inline]
    pub(crate) fn score(&self, entry: u32) -> Score {
        Score::new(self.state(entry), self.segment.seniority(entry), entry)
    }

    #[inline]
    pub(crate) fn count(&self, span: Span) -> u32 {
        match span.node() {
            Some(node) => self
                .segment
                .trie()
                .entry_count(node)
                .saturating_sub(self.nodes.get(node).map_or(0, |node| node.unlisted)),
            None if self.hidden + self.removed == 0 && !self.segment.rows().has_extra() => {
                span.rows().len() as u32
            }
            None => self.scores(span).count() as u32,
        }
    }

    /// Those that are listed, in no order.
    pub(crate) fn listed_entries(&self, span: Span) -> impl Iterator<Item = u32> {
        self.scores(span).map(Score::entry)
    }

    /// Filled up with [`NO_ENTRY`].
    #[inline]
    pub(crate) fn leaders(&self, span: Span) -> [u32; LEADERS] {
        let frozen = span
            .node()
            .filter(|&node| self.changed_page(node).is_none());
        frozen.map_or_else(
            || self.first_scores(span).values().map(Score::entry),
            |node| *self.segment.trie().leaders(node),
        )
    }

    /// The entry at `rank`.
    #[inline]
    pub(crate) fn nth(&self, span: Span, rank: u32) -> Option<u32> {
        let entry = match span.node() {
            None => {
                let mut scores = SmallVec::<[Score; SMALL_SPAN]>::from_iter(self.scores(span));
                scores.get(rank as usize)?;
                scores.select_nth_unstable(rank as usize).1.entry()
            }
            Some(_) if (rank as usize) < LEADERS => self.leaders(span)[rank as usize],
            Some(node) if rank >= Self::SHALLOW_RANKS || self.has_deep_index(span) => {
                self.deep(node, span).nth(rank)?
            }
            Some(_) => self
                .best_scores(span, rank as usize + 1)
                .get(rank as usize)?
                .entry(),
        };
        (entry != NO_ENTRY).then_some(entry)
    }

    #[inline]
    pub(crate) fn has_deep_index(&self, span: Span) -> bool {
        span.node()
            .and_then(|node| self.nodes.get(node)?.deep.get())
            .is_some()
    }

    /// Builds the deep-rank index of a span, if it can need one.
    pub(crate) fn prepare(&self, span: Span) {
        span.node()
            .filter(|_| self.count(span) > Self::SHALLOW_RANKS)
            .map(|node| self.deep(node, span));
    }

    /// The best `most` scores in order. A node is opened only if all of its first page is among them.
    pub(crate) fn best_scores(&self, span: Span, most: usize) -> Vec<Score> {
        let (mut found, mut bar) = (Vec::with_capacity(2 * most + SMALL_SPAN), Score::UNLISTED);
        let settle = |found: &mut Vec<Score>| {
            found.sort_unstable();
            found.dedup();
            found.truncate(most);
            found.get(most - 1).copied().unwrap_or(Score::UNLISTED)
        };
        let (mut closed, mut spans) = (BinaryHeap::from([(Reverse(None), 0)]), vec![span]);
        while let Some((Reverse(last), at)) = closed.pop() {
            if found.len() >= most + most / 2 {
                bar = settle(&mut found);
            }
            if last >= Some(bar) {
                break;
            }
            self.for_each_below(spans[at], |below| match below {
                Below::Entry(score) => found.extend((score < bar).then_some(score)),
                Below::Node(span, page) => {
                    found.extend(page.values().iter().take_while(|&&score| score < bar));
                    closed.push((Reverse(Some(page.last())), spans.len()));
                    spans.push(span);
                }
            });
        }
        settle(&mut found);
        found
    }

    /// The only way in which an entry changes.
    #[inline]
    pub(crate) fn set_state(&mut self, entry: u32, state: EntryState) {
        let (old, new) = (
            self.score(entry),
            Score::new(state, self.segment.seniority(entry), entry),
        );
        let (segment, mut path) = (&*self.segment, SmallVec::<[_; 16]>::new());
        for row in segment.rows().of_entry(entry).filter(|_| old != new) {
            segment
                .trie()
                .for_each_node_above(segment.rows(), row, |node, span| {
                    if segment.rows().shows(row, span.rows().start) {
                        path.push((node, span));
                    }
                });
        }
        path.sort_unstable_by_key(|&(at, _)| at);
        let (mut fallen, mut indexes) = (Vec::new(), SmallVec::<[_; 16]>::new());
        for (node, &(at, span)) in self
            .nodes
            .get_each_mut(path.iter().map(|&(at, _)| at))
            .zip(&path)
        {
            node.unlisted = node.unlisted + u32::from(new == Score::UNLISTED)
                - u32::from(old == Score::UNLISTED);
            let page = node.leaders.get_or_insert_with(|| frozen_page(segment, at));
            if new < old {
                page.lower(old, new);
            } else if old <= page.last() {
                fallen.push((at, span));
            }
            node.deep
                .get_mut()
                .into_iter()
                .for_each(|deep| indexes.push(deep));
        }
        if !indexes.is_empty() {
            DeepIndex::rescore_all(
                &mut SmallVec::<[_; 16]>::from_iter(indexes.drain(..).map(Arc::make_mut)),
                old,
                new,
            );
        }
        drop(indexes);
        let before = std::mem::replace(self.states.get_mut(entry as usize), state).presence;
        for (count, presence) in [
            (&mut self.hidden, Presence::Hidden),
            (&mut self.removed, Presence::Removed),
        ] {
            *count = *count + u32::from(state.presence == presence) - u32::from(before == presence);
        }
        // A node comes before its children, and its page is made of theirs.
        for (at, span) in fallen.into_iter().rev() {
            self.nodes.get_mut(at).leaders = Some(self.page_from_below(at, span));
        }
    }

    fn page_from_below(&self, node: usize, span: Span) -> Leaders<Score> {
        let mut best = Leaders::new([Score::UNLISTED; LEADERS]);
        if self.segment.trie().children(node).is_empty() {
            // Any number of texts may share a key, which is too many to scan each time.
            let entries = (0..LEADERS as u32).map_while(|rank| self.deep(node, span).nth(rank));
            entries.for_each(|entry| best.offer(self.score(entry)));
            return best;
        }
        self.for_each_below(span, |below| match below {
            Below::Entry(score) => best.offer(score),
            Below::Node(_, page) => page.values().iter().for_each(|&score| best.offer(score)),
        });
        best
    }

    /// An entry with several rows may come more than once.
    #[inline]
    fn for_each_below(&self, span: Span, mut visit: impl FnMut(Below)) {
        let children = span
            .node()
            .map_or(&[][..], |node| self.segment.trie().children(node));
        if children.is_empty() {
            self.scores(span)
                .for_each(|score| visit(Below::Entry(score)));
        }
        for &child in children {
            match child.node() {
                Some(_) => visit(Below::Node(child, self.first_scores(child))),
                None => self
                    .scores(child)
                    .for_each(|score| visit(Below::Entry(score))),
            }
        }
    }

    #[inline]
    fn scores(&self, span: Span) -> impl Iterator<Item = Score> {
        self.segment
            .rows()
            .shown_entries(span.rows())
            .map(|entry| self.score(entry))
            .filter(|&score| score != Score::UNLISTED)
    }

    #[inline]
    fn changed_page(&self, node: usize) -> Option<&Leaders<Score>> {
        self.nodes.get(node)?.leaders.as_ref()
    }

    #[inline]
    fn first_scores(&self, span: Span) -> Leaders<Score> {
        if let Some(node) = span.node() {
            return self
                .changed_page(node)
                .copied()
                .unwrap_or_else(|| frozen_page(&self.segment, node));
        }
        let mut best = Leaders::new([Score::UNLISTED; LEADERS]);
        self.scores(span)
            .for_each(|score| best.lower(Score::UNLISTED, score));
        best
    }

    #[inline]
    fn deep(&self, node: usize, span: Span) -> &DeepIndex {
        let build = || {
            Arc::new(DeepIndex::new(&self.segment, span, |entry| {
                self.score(entry)
            }))
        };
        self.nodes.get_or_default(node).deep.get_or_init(build)
    }

    pub(crate) fn memory_usage(&self) -> usize {
        let indexes = self.nodes.iter().filter_map(|(_, node)| node.deep.get());
        let own = self.states.memory_usage() + self.nodes.memory_usage();
        own + self.segment.memory_usage() + indexes.map(|deep| deep.memory_usage()).sum::<usize>()
    }

    /// Panics unless every node says what sorting its entries does.
    #[cfg(test)]
    pub(crate) fn check(&self) {
        self.segment.check();
        let having = |presence| {
            (0..self.segment.len())
                .filter(|&entry| self.state(entry).presence == presence)
                .count()
        };
        assert_eq!(
            [self.hidden, self.removed],
            [Presence::Hidden, Presence::Removed].map(|presence| having(presence) as u32)
        );
        let mut spans = Vec::from_iter(self.segment.span(&[]));
        while let Some(span) = spans.pop() {
            let scores = span
                .rows()
                .map(|row| self.score(self.segment.rows().entry(row)));
            let sorted = std::collections::BTreeSet::from_iter(
                scores.filter(|&score| score != Score::UNLISTED),
            );
            let entries = || sorted.iter().map(|score| score.entry());
            assert_eq!(self.count(span) as usize, sorted.len());
            assert!(
                entries()
                    .chain([NO_ENTRY; LEADERS])
                    .take(LEADERS)
                    .eq(self.leaders(span))
            );
            assert!(self.best_scores(span, 30).iter().eq(sorted.iter().take(30)));
            assert!(
                !self.has_deep_index(span)
                    || (0..).map_while(|rank| self.nth(span, rank)).eq(entries())
            );
            spans.extend(
                span.node()
                    .map_or(&[][..], |node| self.segment.trie().children(node)),
            );
        }
    }
}

enum Below {
    Entry(Score),
    /// With its first page.
    Node(Span, Leaders<Score>),
}

/// The first page of a node under which nothing has changed.
#[inline]
fn frozen_page(segment: &Segment, node: usize) -> Leaders<Score> {
    let score = |entry| {
        if entry == NO_ENTRY {
            Score::UNLISTED
        } else {
            Score::new(EntryState::default(), segment.seniority(entry), entry)
        }
    };
    Leaders::new(segment.trie().leaders(node).map(score))
}
