//! The fewest edges to an ending, from each node in each lane.
//!
//! Once a text is long enough, it can succeed exactly if its nearest ending is no further away than
//! the number of tokens that it may still add. So one breadth-first search backwards from the
//! endings stands for the layers of any number of lengths.

use super::goal::WalkGoal;
use super::rules::Owed;
use crate::machine::prefetch;
use crate::memory::{self, Purpose, Shortage};

/// The distance from a node and lane for which no ending was found.
const UNREACHED: u32 = u32::MAX;

/// What follows the last edge of a list.
const END_OF_LIST: u32 = u32::MAX;

/// How many edges ahead the search prefetches.
const PREFETCH_LEAD: usize = 16;

/// For each node and lane, the fewest edges of a walk that pays what is owed and may end. A walk
/// has at least one edge.
pub(super) struct Distances {
    /// The lanes of each target, side by side.
    distances: Vec<u32>,
    lanes: usize,
}

impl Distances {
    /// Finds the distances of up to `furthest` edges. Takes O(edges) time for each lane.
    pub(super) fn new(goal: WalkGoal, furthest: u32) -> Result<Self, Shortage> {
        let lanes = goal.query.rules.lanes();
        let targets = goal.graph.no_edge() as usize + 1;
        let mut search = BackwardSearch {
            goal,
            found: Self {
                distances: memory::filled(UNREACHED, targets * lanes, Purpose::Search)?,
                lanes,
            },
            last_edge_into: memory::filled(END_OF_LIST, targets, Purpose::Search)?,
            earlier_edge: memory::filled(END_OF_LIST, goal.graph.len() as usize, Purpose::Search)?,
        };

        let mut queue = search.list_edges_and_find_endings()?;
        for distance in 1..=furthest {
            if queue.is_empty() {
                break;
            }
            queue = search.step_back(queue, distance)?;
        }
        Ok(search.found)
    }

    /// Whether a walk of 1 to `edges` edges from `node` can pay what is owed and end.
    #[inline]
    pub(super) fn is_within(&self, node: u32, owed: Owed, edges: u32) -> bool {
        self.distances[self.index(node, owed)] <= edges
    }

    #[inline]
    fn index(&self, node: u32, owed: Owed) -> usize {
        node as usize * self.lanes + usize::from(owed)
    }
}

/// An edge by which a walk can succeed, if it owes just `owed_after` once it has taken the edge.
#[derive(Clone, Copy)]
struct WayOn {
    edge: u32,
    owed_after: Owed,
}

/// The search that finds the distances. The graph can only be walked forwards, so this keeps the
/// edges into each node as a linked list.
struct BackwardSearch<'a> {
    goal: WalkGoal<'a>,
    found: Distances,
    /// For each target, the head of its list.
    last_edge_into: Vec<u32>,
    /// For each edge, the next of its list.
    earlier_edge: Vec<u32>,
}

impl BackwardSearch<'_> {
    /// Puts each edge that the goal keeps in its list, and returns those with which a text may end.
    fn list_edges_and_find_endings(&mut self) -> Result<Vec<WayOn>, Shortage> {
        let goal = self.goal;
        let mut endings = Vec::new();
        let targets = goal.graph.targets();
        for edge in 0..goal.graph.len() {
            // Edges lead to random targets, so the head of a list is fetched well before it is needed.
            if let Some(&later_target) = targets.get(edge as usize + PREFETCH_LEAD) {
                prefetch(&self.last_edge_into, later_target as usize);
            }
            if !goal.keeps(edge) {
                continue;
            }
            let head = &mut self.last_edge_into[goal.graph.target(edge) as usize];
            self.earlier_edge[edge as usize] = *head;
            *head = edge;

            if goal.may_end_with(edge) {
                let added = WayOn {
                    edge,
                    owed_after: 0,
                };
                memory::push(&mut endings, added, Purpose::Search)?;
            }
        }
        Ok(endings)
    }

    /// Gives `distance` to the nodes that the queue's edges leave from, unless they have a lesser
    /// one. Returns the queue for the next distance.
    ///
    /// The first queue has the endings themselves. In every later one, an edge stands for the rest
    /// of its list too.
    fn step_back(&mut self, mut queue: Vec<WayOn>, distance: u32) -> Result<Vec<WayOn>, Shortage> {
        let holds_lists = distance > 1;
        let mut next_queue = Vec::new();
        let mut taken = 0;
        while let Some(&way) = queue.get(taken) {
            taken += 1;
            if let Some(later) = queue.get(taken + PREFETCH_LEAD) {
                self.prefetch_around(later.edge);
            }

            // To follow a list to its end would be a chain of cache misses. Its rest goes to the
            // back of the queue instead, where it is prefetched like any other edge.
            let earlier = self.earlier_edge[way.edge as usize];
            if holds_lists && earlier != END_OF_LIST {
                let added = WayOn {
                    edge: earlier,
                    ..way
                };
                memory::push(&mut queue, added, Purpose::Search)?;
            }

            // No walk still owes a token just after the edge that pays it.
            let paid = self.paid_by(way.edge);
            if way.owed_after & paid != 0 {
                continue;
            }
            // Before the edge, its token may have been owed or paid already.
            let node = self.goal.graph.source(way.edge);
            self.reach(node, way.owed_after, distance, &mut next_queue)?;
            if paid != 0 {
                self.reach(node, way.owed_after | paid, distance, &mut next_queue)?;
            }
        }
        Ok(next_queue)
    }

    /// Sets a distance unless it is known, and then queues the edges into that node.
    #[inline]
    fn reach(
        &mut self,
        node: u32,
        owed: Owed,
        distance: u32,
        next_queue: &mut Vec<WayOn>,
    ) -> Result<(), Shortage> {
        let index = self.found.index(node, owed);
        if self.found.distances[index] != UNREACHED {
            return Ok(());
        }
        self.found.distances[index] = distance;

        let head = self.last_edge_into[node as usize];
        if head != END_OF_LIST {
            let added = WayOn {
                edge: head,
                owed_after: owed,
            };
            memory::push(next_queue, added, Purpose::Search)?;
        }
        Ok(())
    }

    #[inline]
    fn paid_by(&self, edge: u32) -> Owed {
        // If nothing can be owed, the edge's symbol is not worth a cache miss.
        if self.found.lanes == 1 {
            return 0;
        }
        self.goal.query.rules.paid_by(self.goal.symbol(edge))
    }

    /// Prefetches what a step back along an edge will read. A node has the number of its first
    /// edge, so its entries are most often in the cache line that this edge's number points to.
    #[inline]
    fn prefetch_around(&self, edge: u32) {
        prefetch(&self.found.distances, self.found.index(edge, 0));
        prefetch(&self.last_edge_into, edge as usize);
        prefetch(&self.earlier_edge, edge as usize);
    }
}
