//! Huffman's order of joining: always the two lightest groups that have no parent yet.
//!
//! It needs no heap. The sources are sorted once, and each node that is made is at least as heavy
//! as the one before, so the nodes form a second sorted queue. The lightest group is at the front
//! of one of the two.

use alloc::vec::Vec;

use super::sides::Sides;
use super::split::Group;

/// The sources and nodes that wait for a parent.
///
/// Each is known by an id. A source's id is its index, and the nodes get the ids after those.
pub(super) struct Queues {
    /// Every source and every node made so far, by id.
    groups: Vec<Group>,
    /// The sources that have a weight, by weight and then by index.
    sorted_sources: Vec<usize>,
    /// How many of `sorted_sources` have a parent.
    sources_joined: usize,
    /// The id of the oldest node without a parent. If there is none, the next node gets this id.
    front_node: usize,
}

/// The two children of a node that was just made.
pub(super) struct Join {
    pub(super) ids: Sides<usize>,
    pub(super) groups: Sides<Group>,
}

impl Queues {
    /// Queues those of the sources that have a weight above 0.
    pub(super) fn new(sources: Vec<Group>) -> Self {
        let mut sorted_sources: Vec<usize> = (0..sources.len())
            .filter(|&source| sources[source].weight > 0)
            .collect();
        // The sort has to be stable, since the order of equal weights decides the order of picks.
        sorted_sources.sort_by_key(|&source| sources[source].weight);
        Self {
            front_node: sources.len(),
            groups: sources,
            sorted_sources,
            sources_joined: 0,
        }
    }

    /// Returns how many sources and nodes are waiting.
    pub(super) fn len(&self) -> usize {
        let sources = self.sorted_sources.len() - self.sources_joined;
        let nodes = self.groups.len() - self.front_node;
        sources + nodes
    }

    /// Takes out the two lightest, and queues a node over them. At least two must be waiting.
    #[inline]
    pub(super) fn join_lightest(&mut self) -> Join {
        let left = self.take_lightest();
        let right = self.take_lightest();
        let groups = Sides {
            left: self.groups[left],
            right: self.groups[right],
        };
        self.groups.push(Group::joining(groups));
        Join {
            ids: Sides { left, right },
            groups,
        }
    }

    /// Takes out the lightest, and returns its id. A source goes before a node of the same weight.
    #[inline]
    pub(super) fn take_lightest(&mut self) -> usize {
        if let Some(&source) = self.sorted_sources.get(self.sources_joined) {
            let front_node = self.groups.get(self.front_node);
            if front_node.is_none_or(|node| self.groups[source].weight <= node.weight) {
                self.sources_joined += 1;
                return source;
            }
        }
        let node = self.front_node;
        self.front_node += 1;
        node
    }
}
