//! Finds the span of sorted rows that begin with a prefix.
//!
//! Only a span of more than [`SMALL_SPAN`] rows has a node, which knows how many entries it has and
//! which are its leaders. A prefix that leaves the nodes is found by binary search in the few rows
//! that remain. Bytes that all keys of a node share take no nodes of their own.

use std::cmp::Ordering;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::column::{Column, stored_columns};
use super::leaders::{LEADERS, Leaders};
use super::record::NO_ENTRY;
use super::rows::{Rows, partition_point};
use super::sorting::common_prefix_len;
use crate::memory::{self, NoMemory};

/// The most rows in a span that has no node. So few are quicker to scan than to keep track of.
pub(crate) const SMALL_SPAN: usize = 64;
const NO_NODE: u32 = u32::MAX;
/// A node has a child for each byte, and one for the keys that end at it.
const MOST_CHILDREN: usize = 257;
/// What its arrays are called if one does not fit into the memory.
pub(super) const TRIE: &str = "the tree of prefixes";
/// About so many keys share a cache line, so reading every such key fetches them all.
const KEYS_PER_CACHE_LINE: usize = 6;

/// The rows that begin with some prefix, or that have some key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Span {
    start: u32,
    end: u32,
    /// [`NO_NODE`] if the span is small.
    node: u32,
}

impl Span {
    #[inline]
    pub(crate) fn node(self) -> Option<usize> {
        (self.node != NO_NODE).then_some(self.node as usize)
    }

    #[inline]
    pub(crate) fn rows(self) -> Range<u32> {
        self.start..self.end
    }

    /// Returns a span without a node, unless it would be empty.
    #[inline]
    fn small(start: u32, end: u32) -> Option<Self> {
        let node = NO_NODE;
        (start < end).then_some(Self { start, end, node })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trie {
    /// Numbered breadth first, so a node comes before its children. Empty if all rows are few.
    nodes: Column<Node>,
    /// For each node, its best entries by seniority, filled up with [`NO_ENTRY`].
    leaders: Column<[u32; LEADERS]>,
    /// Beside each of `children`, the [`edge`] that leads to it.
    edges: Column<u16>,
    /// The children of each node in turn. They divide its rows by the byte after those that all share.
    children: Column<Span>,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Node {
    /// How many bytes all its keys share.
    depth: u32,
    first_child: u32,
    /// 0 if all its keys are equal.
    child_count: u16,
    /// How many of its children are large enough to have nodes.
    large_child_count: u16,
    /// How many distinct entries its rows have.
    entry_count: u32,
}

/// How far the nodes lead towards a prefix.
pub(super) struct Descent {
    /// The rows that begin with the first `depth` bytes of the prefix. Unless that is all of the
    /// prefix, the span is small.
    pub(super) span: Span,
    depth: usize,
}

/// Returns what a child is known by: 0 for the keys that end at the node, which sort first, and
/// otherwise one more than the keys' next byte.
#[inline]
fn edge(next_byte: Option<&u8>) -> u16 {
    next_byte.map_or(0, |&byte| u16::from(byte) + 1)
}

/// Building one.
impl Trie {
    stored_columns!(nodes, leaders, edges, children);

    pub(super) fn new(rows: &Rows, seniority: &Column<u32>) -> Result<Self, NoMemory> {
        let mut trie = Self::default();
        // The span of each node. Those past the nodes that are made so far wait for their turn.
        let mut node_spans = Vec::new();
        new_span(0..rows.len(), &mut node_spans);
        while let Some(&span) = node_spans.get(trie.nodes.len()) {
            memory::reserve(trie.nodes.to_mut(), 1, TRIE)?;
            memory::reserve(trie.edges.to_mut(), MOST_CHILDREN, TRIE)?;
            memory::reserve(trie.children.to_mut(), MOST_CHILDREN, TRIE)?;
            memory::reserve(&mut node_spans, MOST_CHILDREN, TRIE)?;
            trie.push_node(rows, span, &mut node_spans);
        }
        trie.leaders = Column::Owned(trie.find_leaders(rows, seniority, &node_spans)?);
        Ok(trie)
    }

    /// Makes the next node and its children, and adds the large ones of those to `node_spans`.
    fn push_node(&mut self, rows: &Rows, span: Span, node_spans: &mut Vec<Span>) {
        // The keys are sorted, so what the first and the last share, all share.
        let last_key = rows.key(span.end - 1);
        let depth = common_prefix_len(rows.key(span.start), last_key);
        let first_child = self.children.len();
        let nodes_before = node_spans.len();

        let are_all_keys_equal = depth == last_key.len();
        if !are_all_keys_equal {
            let edge_of = |row| edge(rows.key(row).get(depth));
            let mut start = span.start;
            while start < span.end {
                let edge = edge_of(start);
                let end = partition_point(start + 1..span.end, |row| edge_of(row) == edge);
                self.edges.to_mut().push(edge);
                self.children
                    .to_mut()
                    .push(new_span(start..end, node_spans));
                start = end;
            }
        }

        let entry_count = if rows.has_extra() {
            rows.shown_entries(span.rows()).count()
        } else {
            span.rows().len()
        };
        let node = Node {
            depth: depth as u32,
            first_child: first_child as u32,
            child_count: (self.children.len() - first_child) as u16,
            large_child_count: (node_spans.len() - nodes_before) as u16,
            entry_count: entry_count as u32,
        };
        self.nodes.to_mut().push(node);
    }

    /// Returns the leaders of each node. They are among those of its large children and the rows of
    /// its small ones, so going from the last node to the first reads each row once.
    fn find_leaders(
        &self,
        rows: &Rows,
        seniority: &Column<u32>,
        node_spans: &[Span],
    ) -> Result<Vec<[u32; LEADERS]>, NoMemory> {
        // A candidate is an entry with its seniority above it, so that candidates order by that.
        // The filler is cut down to `NO_ENTRY` in the same way as the others are to their entries.
        const FILLER: u64 = u64::MAX;
        let offer_rows = |leaders: &mut Leaders<u64>, span: Span| {
            for row in span.rows() {
                let entry = rows.entry(row);
                leaders.offer((u64::from(seniority.get_or_index(entry)) << 32) | u64::from(entry));
            }
        };

        let mut by_node = memory::filled(Leaders::new([FILLER; LEADERS]), node_spans.len(), TRIE)?;
        for (node, &span) in node_spans.iter().enumerate().rev() {
            let mut leaders = by_node[node];
            let children = self.children(node);
            if children.is_empty() {
                offer_rows(&mut leaders, span);
            }
            for &child in children {
                let Some(child_node) = child.node() else {
                    offer_rows(&mut leaders, child);
                    continue;
                };
                for &candidate in by_node[child_node].values() {
                    leaders.offer(candidate);
                }
            }
            by_node[node] = leaders;
        }

        let entries = |leaders: &Leaders<u64>| leaders.values().map(|candidate| candidate as u32);
        let mut all_leaders = memory::with_capacity(by_node.len(), TRIE)?;
        all_leaders.extend(by_node.iter().map(entries));
        Ok(all_leaders)
    }
}

/// Returns the span of some rows. If they are many, it gets the next node, and joins `node_spans`.
fn new_span(rows: Range<u32>, node_spans: &mut Vec<Span>) -> Span {
    let mut span = Span {
        start: rows.start,
        end: rows.end,
        node: NO_NODE,
    };
    if rows.len() > SMALL_SPAN {
        span.node = node_spans.len() as u32;
        node_spans.push(span);
    }
    span
}

/// Reading it.
impl Trie {
    pub(crate) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(super) fn root(&self, rows: &Rows) -> Span {
        Span {
            start: 0,
            end: rows.len(),
            node: if self.nodes.is_empty() { NO_NODE } else { 0 },
        }
    }

    /// Returns the span of each node.
    pub(crate) fn node_spans(&self, rows: &Rows) -> Vec<Span> {
        let children = (0..self.node_count()).flat_map(|node| self.children(node));
        let spans = std::iter::once(self.root(rows)).chain(children.copied());
        spans.filter(|span| span.node().is_some()).collect()
    }

    #[inline]
    pub(crate) fn entry_count(&self, node: usize) -> u32 {
        self.nodes[node].entry_count
    }

    /// Returns a node's best entries by seniority, filled up with [`NO_ENTRY`].
    #[inline]
    pub(crate) fn leaders(&self, node: usize) -> &[u32; LEADERS] {
        &self.leaders[node]
    }

    #[inline]
    pub(crate) fn children(&self, node: usize) -> &[Span] {
        &self.children[self.child_range(node)]
    }

    #[inline]
    fn child_range(&self, node: usize) -> Range<usize> {
        let node = &self.nodes[node];
        let first = node.first_child as usize;
        first..first + usize::from(node.child_count)
    }

    /// Returns the rows that begin with `prefix`, unless there are none. With no rows at all, the
    /// empty prefix has an empty span.
    #[inline]
    pub(super) fn span(&self, rows: &Rows, prefix: &[u8]) -> Option<Span> {
        self.narrow(rows, self.root(rows), 0, prefix)
    }

    /// As [`Self::span`], given the span of the first `known_len` bytes of the prefix.
    #[inline]
    pub(super) fn narrow(
        &self,
        rows: &Rows,
        span: Span,
        known_len: usize,
        prefix: &[u8],
    ) -> Option<Span> {
        let Descent { span, depth } = self.descend_from(rows, span, known_len, prefix)?;
        if depth == prefix.len() {
            return Some(span);
        }
        let order = |row| compare_with_prefix(key_from(rows, row, depth), &prefix[depth..]);
        let start = partition_point(span.rows(), |row| order(row).is_lt());
        let end = partition_point(start..span.end, |row| order(row).is_eq());
        Span::small(start, end)
    }

    /// Follows a prefix as far as there are nodes. Returns `None` if they show that no key has it.
    #[inline]
    pub(super) fn descend(&self, rows: &Rows, prefix: &[u8]) -> Option<Descent> {
        self.descend_from(rows, self.root(rows), 0, prefix)
    }

    #[inline]
    fn descend_from(
        &self,
        rows: &Rows,
        mut span: Span,
        mut depth: usize,
        prefix: &[u8],
    ) -> Option<Descent> {
        while let Some(node) = span.node()
            && depth < prefix.len()
        {
            let node_depth = self.nodes[node].depth as usize;
            if depth < node_depth {
                // All keys of the node share these bytes, so its first key answers for all.
                let shared = &prefix[depth..node_depth.min(prefix.len())];
                if !key_from(rows, span.start, depth).starts_with(shared) {
                    return None;
                }
                depth += shared.len();
            } else {
                span = self.child(node, edge(prefix.get(depth)))?;
                depth += 1;
                if span.node().is_none() {
                    // A binary search of these keys follows, which would miss the cache in turn.
                    rows.fetch(span.rows().step_by(KEYS_PER_CACHE_LINE));
                }
            }
        }
        Some(Descent { span, depth })
    }

    #[inline]
    fn child(&self, node: usize, edge: u16) -> Option<Span> {
        let range = self.child_range(node);
        let position = self.edges[range.clone()].binary_search(&edge).ok()?;
        Some(self.children[range.start + position])
    }

    /// Of a span whose keys share `depth` bytes, returns the rows whose keys end there.
    pub(super) fn ending_at(&self, rows: &Rows, span: Span, depth: usize) -> Option<Span> {
        let ends_there = |row| rows.key(row).len() == depth;
        let Some(node) = span.node() else {
            return Span::small(span.start, partition_point(span.rows(), ends_there));
        };
        if !ends_there(span.start) {
            return None;
        }
        // Such keys sort first, so they are the first child. With no children, they are all.
        Some(self.children(node).first().copied().unwrap_or(span))
    }

    /// Visits the spans that have a node and hold `row`, from the root down, each with its node.
    #[inline]
    pub(crate) fn for_each_node_above(
        &self,
        rows: &Rows,
        row: u32,
        mut visit: impl FnMut(usize, Span),
    ) {
        let mut span = self.root(rows);
        while let Some(node) = span.node() {
            visit(node, span);
            // This saves reading the children, only to find that the row is in a small one.
            if self.nodes[node].large_child_count == 0 {
                return;
            }
            let children = self.children(node);
            span = children[children.partition_point(|child| child.end <= row)];
        }
    }
}

/// Checking one that comes from a file.
impl Trie {
    /// Returns whether it is a tree in which the children of each node divide its rows, and whose
    /// leaders are entries. Whatever walks it relies on that, and on no more.
    pub(super) fn is_sound(&self, rows: &Rows) -> bool {
        // The nodes are met as building makes them: each must have been announced by its parent.
        let mut node_spans = Vec::new();
        if !self.nodes.is_empty() {
            node_spans.push(self.root(rows));
        }
        for (index, node) in self.nodes.iter().enumerate() {
            let Some(&span) = node_spans.get(index) else {
                return false;
            };
            if !self.is_sound_node(node, span, &mut node_spans) {
                return false;
            }
        }

        let entry_count = rows.entry_count();
        let mut all_leaders = self.leaders.as_flattened().iter();
        node_spans.len() == self.nodes.len()
            && self.leaders.len() == self.nodes.len()
            && self.edges.len() == self.children.len()
            && all_leaders.all(|&entry| entry < entry_count || entry == NO_ENTRY)
    }

    /// Checks one node against its span, and adds its large children to `node_spans`.
    fn is_sound_node(&self, node: &Node, span: Span, node_spans: &mut Vec<Span>) -> bool {
        let from_first_child = self.children.get(node.first_child as usize..);
        let children = from_first_child.and_then(|rest| rest.get(..node.child_count.into()));
        let Some(children) = children else {
            return false;
        };

        let nodes_before = node_spans.len();
        let mut next_row = span.start;
        for &child in children {
            if child.start != next_row || child.start >= child.end {
                return false;
            }
            next_row = child.end;
            if let Some(child_node) = child.node() {
                if child_node != node_spans.len() {
                    return false;
                }
                node_spans.push(child);
            }
        }

        (children.is_empty() || next_row == span.end)
            && node_spans.len() - nodes_before == usize::from(node.large_child_count)
            && node.entry_count <= span.end - span.start
    }
}

/// Returns a row's key without its first `depth` bytes.
#[inline]
fn key_from(rows: &Rows, row: u32, depth: usize) -> &[u8] {
    rows.key(row).get(depth..).unwrap_or_default()
}

/// Orders a key against the keys that begin with `prefix`: it is equal if it is one of them. Keys
/// differ early, so a loop beats a call to `memcmp`.
#[inline]
fn compare_with_prefix(key: &[u8], prefix: &[u8]) -> Ordering {
    match key.iter().zip(prefix).find(|(a, b)| a != b) {
        Some((in_key, in_prefix)) => in_key.cmp(in_prefix),
        None if key.len() < prefix.len() => Ordering::Less,
        None => Ordering::Equal,
    }
}
