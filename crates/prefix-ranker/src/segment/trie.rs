//! Finds the span of sorted rows that begin with a prefix.
//!
//! Only spans of more than [`SMALL`] rows have a node. A prefix that leaves the trie is found by
//! binary search in the few rows that remain.

use std::ops::Range;

use smallvec::SmallVec;

use super::rows::Rows;
use crate::ranking::score::SMALL;

/// The rows that begin with some prefix, or that have some key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
    node: u32,
}

const NO_NODE: u32 = u32::MAX;

impl Span {
    #[inline]
    pub(crate) fn node(self) -> Option<usize> {
        (self.node != NO_NODE).then_some(self.node as usize)
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    fn small(start: u32, end: u32) -> Option<Self> {
        (start < end).then_some(Self { start, end, node: NO_NODE })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Trie {
    root: Span,
    /// A node comes before its children.
    nodes: Vec<Node>,
    /// Beside each of `children`: the byte that leads there plus one, or 0 where the keys end.
    labels: Vec<u16>,
    children: Vec<Span>,
}

#[derive(Clone, Debug)]
struct Node {
    /// How many bytes all its keys share.
    depth: u32,
    /// Empty if all its keys are equal.
    children: Range<u32>,
    has_node_below: bool,
}

impl Trie {
    /// Returns the trie, and the span of each of its nodes.
    pub(crate) fn new(rows: &Rows) -> (Self, Vec<Span>) {
        let mut spans = Vec::new();
        let span = |start: u32, end: u32, spans: &mut Vec<Span>| {
            let node = if (end - start) as usize > SMALL { spans.len() as u32 } else { NO_NODE };
            spans.extend((node != NO_NODE).then_some(Span { start, end, node }));
            Span { start, end, node }
        };
        let root = span(0, rows.len() as u32, &mut spans);
        let mut trie = Self { root, nodes: Vec::new(), labels: Vec::new(), children: Vec::new() };
        while let Some(&Span { mut start, end, .. }) = spans.get(trie.nodes.len()) {
            let (first, last) = (rows.folded(start), rows.folded(end - 1));
            let depth = first.iter().zip(last).take_while(|(a, b)| a == b).count();
            let label = |row| rows.folded(row).get(depth).map_or(0, |&byte| u16::from(byte) + 1);
            let (first_child, nodes_before) = (trie.children.len() as u32, spans.len());
            while start < end && depth < last.len() {
                let next = partition_point(start..end, |row| label(row) == label(start));
                trie.labels.push(label(start));
                trie.children.push(span(start, next, &mut spans));
                start = next;
            }
            let children = first_child..trie.children.len() as u32;
            trie.nodes.push(Node {
                depth: depth as u32,
                children,
                has_node_below: spans.len() > nodes_before,
            });
        }
        trie.nodes.shrink_to_fit();
        trie.labels.shrink_to_fit();
        trie.children.shrink_to_fit();
        (trie, spans)
    }

    #[inline]
    pub(crate) fn root(&self) -> Span {
        self.root
    }

    #[inline]
    pub(crate) fn children(&self, node: usize) -> &[Span] {
        &self.children[self.child_range(node)]
    }

    #[inline]
    fn child_range(&self, node: usize) -> Range<usize> {
        let children = &self.nodes[node].children;
        children.start as usize..children.end as usize
    }

    /// Of `span`, whose keys share `depth` bytes, the part that goes on with `bytes`.
    #[inline]
    pub(crate) fn narrow(
        &self,
        rows: &Rows,
        mut span: Span,
        mut depth: usize,
        mut bytes: &[u8],
    ) -> Option<Span> {
        while let [byte, ..] = bytes {
            let Some(node) = span.node() else {
                let rest = |row| &rows.folded(row)[depth..];
                let start =
                    partition_point(span.start..span.end, |row| compare(rest(row), bytes).is_lt());
                let end = partition_point(start..span.end, |row| compare(rest(row), bytes).is_eq());
                return Span::small(start, end);
            };
            let mut matched = (self.nodes[node].depth as usize - depth).min(bytes.len());
            if matched == 0 {
                let range = self.child_range(node);
                let at = self.labels[range.clone()].binary_search(&(u16::from(*byte) + 1)).ok()?;
                (span, matched) = (self.children[range.start + at], 1);
                if span.node().is_none() {
                    rows.fetch(span.start..span.end);
                }
            } else if rows.folded(span.start)[depth..depth + matched] != bytes[..matched] {
                return None;
            }
            (depth, bytes) = (depth + matched, &bytes[matched..]);
        }
        Some(span)
    }

    /// Of `span`, whose keys share `depth` bytes, the part whose keys end there.
    pub(crate) fn ending_at(&self, rows: &Rows, span: Span, depth: usize) -> Option<Span> {
        let ends = |row| rows.folded(row).len() == depth;
        match span.node() {
            Some(node) => ends(span.start).then(|| *self.children(node).first().unwrap_or(&span)),
            None => Span::small(span.start, partition_point(span.start..span.end, ends)),
        }
    }

    /// The spans with a node that hold `position`, from the root down.
    #[inline]
    pub(crate) fn path(&self, position: u32) -> SmallVec<[(usize, Span); 16]> {
        let (mut path, mut span) = (SmallVec::new(), self.root);
        while let Some(node) = span.node() {
            path.push((node, span));
            if !self.nodes[node].has_node_below {
                break;
            }
            let children = self.children(node);
            span = children[children.partition_point(|child| child.end <= position)];
        }
        path
    }
}

/// Orders `key` against the keys that begin with `prefix`. Keys differ early, so a loop beats a
/// call to `memcmp`.
#[inline]
fn compare(key: &[u8], prefix: &[u8]) -> std::cmp::Ordering {
    match key.iter().zip(prefix).find(|(a, b)| a != b) {
        Some((a, b)) => a.cmp(b),
        None => key.len().min(prefix.len()).cmp(&prefix.len()),
    }
}

/// The first of `range` for which `is_before` does not hold.
#[inline]
pub(crate) fn partition_point(range: Range<u32>, is_before: impl Fn(u32) -> bool) -> u32 {
    let (mut low, mut high) = (range.start, range.end);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if is_before(middle) { (middle + 1, high) } else { (low, middle) };
    }
    low
}
