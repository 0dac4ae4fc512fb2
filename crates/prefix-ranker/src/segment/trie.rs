//! Finds the span of sorted rows that begin with a prefix.
//!
//! Only spans of more than [`SMALL_SPAN`] rows have a node. A prefix that leaves the trie is found by
//! binary search in the few rows that remain.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::column::{Column, columns};
use super::leaders::{LEADERS, Leaders};
use super::rows::{Rows, partition_point};

/// The most rows in a span that has no node, and is scanned instead.
pub(crate) const SMALL_SPAN: usize = 64;
/// In place of a node, or of an entry.
pub(crate) const NONE: u32 = u32::MAX;

/// The rows that begin with some prefix, or that have some key.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Span {
    start: u32,
    end: u32,
    node: u32,
}

impl Span {
    #[inline]
    pub(crate) fn node(self) -> Option<usize> {
        (self.node != NONE).then_some(self.node as usize)
    }

    #[inline]
    pub(crate) fn rows(self) -> Range<u32> {
        self.start..self.end
    }

    #[inline]
    fn small(start: u32, end: u32) -> Option<Self> {
        (start < end).then_some(Self {
            start,
            end,
            node: NONE,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trie {
    /// A node comes before its children.
    nodes: Column<Node>,
    /// For each node, its best entries before any is used.
    firsts: Column<[u32; LEADERS]>,
    /// Beside each of `children`: the byte that leads there plus one, or 0 where the keys end.
    labels: Column<u16>,
    children: Column<Span>,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Node {
    /// How many bytes all its keys share.
    depth: u32,
    /// It has none if all its keys are equal.
    first_child: u32,
    children: u16,
    nodes_below: u16,
    entries: u32,
}

impl Trie {
    columns!(nodes, firsts, labels, children);

    pub(super) fn new(rows: &Rows, seniority: &Column<u32>) -> Self {
        let mut spans = Vec::new();
        let span = |start: u32, end: u32, spans: &mut Vec<Span>| {
            let node = if (end - start) as usize > SMALL_SPAN {
                spans.len() as u32
            } else {
                NONE
            };
            spans.extend((node != NONE).then_some(Span { start, end, node }));
            Span { start, end, node }
        };
        span(0, rows.len(), &mut spans);
        let mut trie = Self::default();
        while let Some(&Span { mut start, end, .. }) = spans.get(trie.nodes.len()) {
            let entries = if rows.has_extra() {
                rows.shown(start..end).count() as u32
            } else {
                end - start
            };
            let (first, last) = (rows.key(start), rows.key(end - 1));
            let depth = first.iter().zip(last).take_while(|(a, b)| a == b).count();
            let label = |row| {
                rows.key(row)
                    .get(depth)
                    .map_or(0, |&byte| u16::from(byte) + 1)
            };
            let (first_child, nodes_before) = (trie.children.len(), spans.len());
            while start < end && depth < last.len() {
                let own = label(start);
                let next = partition_point(start + 1..end, |row| label(row) == own);
                trie.labels.to_mut().push(own);
                trie.children.to_mut().push(span(start, next, &mut spans));
                start = next;
            }
            let (children, nodes_below) = (
                (trie.children.len() - first_child) as u16,
                (spans.len() - nodes_before) as u16,
            );
            trie.nodes.to_mut().push(Node {
                depth: depth as u32,
                first_child: first_child as u32,
                children,
                nodes_below,
                entries,
            });
        }
        trie.firsts = trie.firsts(&spans, rows, seniority);
        trie
    }

    fn firsts(
        &self,
        spans: &[Span],
        rows: &Rows,
        seniority: &Column<u32>,
    ) -> Column<[u32; LEADERS]> {
        let mut all = vec![Leaders::new([u64::MAX; LEADERS]); spans.len()];
        let value = |entry: u32| u64::from(seniority.or_index(entry)) << 32 | u64::from(entry);
        for (node, span) in spans.iter().enumerate().rev() {
            let (mut best, whole) = (
                all[node],
                [Span {
                    node: NONE,
                    ..*span
                }],
            );
            for child in Some(self.children(node))
                .filter(|all| !all.is_empty())
                .unwrap_or(&whole)
            {
                match child.node() {
                    Some(child) => all[child]
                        .values()
                        .iter()
                        .for_each(|&value| best.offer(value)),
                    None => child
                        .rows()
                        .for_each(|row| best.offer(value(rows.entry(row)))),
                }
            }
            all[node] = best;
        }
        all.iter()
            .map(|best| best.values().map(|value| value as u32))
            .collect()
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(super) fn root(&self, rows: &Rows) -> Span {
        Span {
            start: 0,
            end: rows.len(),
            node: if self.nodes.is_empty() { NONE } else { 0 },
        }
    }

    #[inline]
    pub(crate) fn entries(&self, node: usize) -> u32 {
        self.nodes[node].entries
    }

    /// Filled up with [`NONE`].
    #[inline]
    pub(crate) fn leaders(&self, node: usize) -> &[u32; LEADERS] {
        &self.firsts[node]
    }

    #[inline]
    pub(crate) fn children(&self, node: usize) -> &[Span] {
        &self.children[self.child_range(node)]
    }

    #[inline]
    fn child_range(&self, node: usize) -> Range<usize> {
        let Node {
            first_child,
            children,
            ..
        } = self.nodes[node];
        first_child as usize..first_child as usize + usize::from(children)
    }

    /// The rows that begin with `prefix`.
    #[inline]
    pub(super) fn span(&self, rows: &Rows, prefix: &[u8]) -> Option<Span> {
        let (span, depth) = self.descend(rows, prefix)?;
        if depth == prefix.len() {
            return Some(span);
        }
        let order = |row| {
            compare(
                rows.key(row).get(depth..).unwrap_or_default(),
                &prefix[depth..],
            )
        };
        let start = partition_point(span.rows(), |row| order(row).is_lt());
        Span::small(
            start,
            partition_point(start..span.end, |row| order(row).is_eq()),
        )
    }

    /// Follows `bytes` as far as there are nodes. Returns the rows that begin with so many of them.
    #[inline]
    pub(super) fn descend(&self, rows: &Rows, mut bytes: &[u8]) -> Option<(Span, usize)> {
        let (mut span, mut depth) = (self.root(rows), 0);
        let rest = |row, depth| rows.key(row).get(depth..).unwrap_or_default();
        while let (Some(node), [byte, ..]) = (span.node(), bytes) {
            let mut matched = (self.nodes[node].depth as usize)
                .saturating_sub(depth)
                .min(bytes.len());
            if matched == 0 {
                let range = self.child_range(node);
                let at = self.labels[range.clone()]
                    .binary_search(&(u16::from(*byte) + 1))
                    .ok()?;
                (span, matched) = (self.children[range.start + at], 1);
                if span.node().is_none() {
                    rows.fetch(span.rows().step_by(6));
                }
            } else if !rest(span.start, depth).starts_with(&bytes[..matched]) {
                return None;
            }
            (depth, bytes) = (depth + matched, &bytes[matched..]);
        }
        Some((span, depth))
    }

    /// Of `span`, whose keys share `depth` bytes, the part whose keys end there.
    pub(super) fn ending_at(&self, rows: &Rows, span: Span, depth: usize) -> Option<Span> {
        let ends = |row| rows.key(row).len() == depth;
        match span.node() {
            Some(node) => ends(span.start).then(|| *self.children(node).first().unwrap_or(&span)),
            None => Span::small(span.start, partition_point(span.rows(), ends)),
        }
    }

    /// The spans with a node that hold `row`, from the root down.
    #[inline]
    pub(crate) fn path(&self, rows: &Rows, row: u32) -> impl Iterator<Item = (usize, Span)> {
        let below = move |&(node, _): &(usize, Span)| {
            let children = (self.nodes[node].nodes_below > 0).then(|| self.children(node))?;
            let child = children[children.partition_point(|child| child.end <= row)];
            Some((child.node()?, child))
        };
        let root = self.root(rows);
        std::iter::successors(root.node().map(|node| (node, root)), below)
    }

    /// Whether it is a tree whose nodes' children divide their rows, as all that walks it relies on.
    pub(super) fn is_sound(&self, rows: &Rows) -> bool {
        let mut spans = Vec::from_iter(self.nodes.first().map(|_| self.root(rows)));
        let is_sound = |(at, node): (usize, &Node)| {
            let (span, before) = (*spans.get(at)?, spans.len());
            let children = self
                .children
                .get(node.first_child as usize..)?
                .get(..node.children.into())?;
            let mut end = span.start;
            for child in children {
                let is_next = child.start == std::mem::replace(&mut end, child.end)
                    && child.start < child.end;
                (is_next && child.node().is_none_or(|node| node == spans.len())).then_some(())?;
                spans.extend(child.node().map(|_| *child));
            }
            let is_counted = node.entries <= span.end - span.start
                && spans.len() - before == node.nodes_below.into();
            (is_counted && (children.is_empty() || end == span.end)).then_some(())
        };
        self.nodes
            .iter()
            .enumerate()
            .try_for_each(is_sound)
            .is_some()
            && [spans.len(), self.firsts.len()] == [self.len(); 2]
            && self.labels.len() == self.children.len()
            && self
                .firsts
                .as_flattened()
                .iter()
                .all(|&entry| entry < rows.entries() || entry == NONE)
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
