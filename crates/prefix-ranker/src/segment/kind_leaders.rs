//! For each node of a trie and each kind of row under it, the heaviest entries that have such a row.
//!
//! A match counts for more or less by its kind, so the best matches of a prefix are among these.

use bytemuck::{Pod, Zeroable};

use super::column::{Column, stored_columns};
use super::kinds::{Kind, Kinds};
use super::leaders::{LEADERS, Leaders};
use super::record::NO_ENTRY;
use super::rows::Rows;
use super::trie::{Span, TRIE, Trie};
use crate::memory::{self, NoMemory};

/// It is empty if all rows are plain, since the trie's own leaders then say the same.
#[derive(Clone, Debug, Default)]
pub(super) struct KindLeaders {
    nodes: Column<Node>,
    /// For each node, a list for each of its kinds in turn, filled up with [`NO_ENTRY`].
    lists: Column<[u32; LEADERS]>,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct Node {
    first_list: u32,
    /// The kinds of the rows under it.
    kinds: Kinds,
    padding: [u8; 3],
}

/// The heaviest entries of each kind that were met so far, each with its seniority above it.
struct Tally<'a> {
    seniority: &'a Column<u32>,
    kinds: Kinds,
    by_kind: [Leaders<u64>; Kind::COUNT],
}

impl Tally<'_> {
    /// It is above all entries, and is cut down to `NO_ENTRY` as they are to their numbers.
    const FILLER: u64 = u64::MAX;

    #[inline]
    fn offer(&mut self, kind: Kind, entry: u32) {
        let seniority = u64::from(self.seniority.get_or_index(entry));
        self.kinds = self.kinds.union(Kinds::of(kind));
        self.by_kind[kind.index()].offer((seniority << 32) | u64::from(entry));
    }

    fn offer_rows(&mut self, rows: &Rows, span: Span) {
        for row in span.rows() {
            for kind in rows.kinds(row).iter() {
                self.offer(kind, rows.entry(row));
            }
        }
    }
}

impl KindLeaders {
    stored_columns!(nodes, lists);

    pub(super) fn new(rows: &Rows, trie: &Trie, seniority: &Column<u32>) -> Result<Self, NoMemory> {
        let mut leaders = Self::default();
        if rows.are_plain() {
            return Ok(leaders);
        }
        leaders.nodes = Column::Owned(memory::filled(Node::default(), trie.node_count(), TRIE)?);

        // A node's leaders are among those of its children, which come after it.
        for (node, span) in trie.node_spans(rows).into_iter().enumerate().rev() {
            let mut tally = Tally {
                seniority,
                kinds: Kinds::default(),
                by_kind: [Leaders::new([Tally::FILLER; LEADERS]); Kind::COUNT],
            };
            let children = trie.children(node);
            if children.is_empty() {
                tally.offer_rows(rows, span);
            }
            for &child in children {
                match child.node() {
                    Some(child_node) => leaders.offer_to(&mut tally, child_node),
                    None => tally.offer_rows(rows, child),
                }
            }
            leaders.set(node, &tally)?;
        }
        Ok(leaders)
    }

    fn offer_to(&self, tally: &mut Tally, node: usize) {
        for kind in self.kinds(node).iter() {
            for &entry in self.list(node, kind) {
                if entry != NO_ENTRY {
                    tally.offer(kind, entry);
                }
            }
        }
    }

    fn set(&mut self, node: usize, tally: &Tally) -> Result<(), NoMemory> {
        self.nodes.to_mut()[node] = Node {
            first_list: self.lists.len() as u32,
            kinds: tally.kinds,
            ..Node::default()
        };
        for kind in tally.kinds.iter() {
            let list = tally.by_kind[kind.index()]
                .values()
                .map(|value| value as u32);
            memory::push(self.lists.to_mut(), list, TRIE)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn kinds(&self, node: usize) -> Kinds {
        self.nodes[node].kinds
    }

    /// Returns the list of one of a node's kinds.
    #[inline]
    pub(super) fn list(&self, node: usize, kind: Kind) -> &[u32; LEADERS] {
        let node = self.nodes[node];
        &self.lists[node.first_list as usize + node.kinds.position(kind)]
    }

    /// Returns whether those that come from a file have a list of entries wherever one is looked up.
    pub(super) fn is_sound(&self, rows: &Rows, trie: &Trie) -> bool {
        if rows.are_plain() {
            return true;
        }
        let has_lists =
            |node: &Node| node.first_list as usize + node.kinds.len() <= self.lists.len();
        let is_entry = |&entry: &u32| entry < rows.entry_count() || entry == NO_ENTRY;
        self.nodes.len() == trie.node_count()
            && self.nodes.iter().all(has_lists)
            && self.lists.as_flattened().iter().all(is_entry)
    }
}
