//! Works out a layer from the one after it, 64 edges at a time.
//!
//! A walk can go on from a node if one of the node's edges is *good*: the goal keeps it, and after
//! it the walk can stop, or can go on by the next layer. A sweep first finds a bit for each edge
//! that says whether it is good. A node has the number of its first edge, so the same bits then
//! become those of the nodes, by moving each down to the first edge of its node.

use super::goal::WalkGoal;
use super::graph::Subgraph;
use super::rules::Owed;
use crate::MAX_INCLUDED;
use crate::machine::Threads;
use crate::memory::{self, Purpose, Shortage};

/// The bits in a block. A node has the number of its first edge, so a block covers as many of either.
const BLOCK: usize = u64::BITS as usize;

/// The most lanes that rules can have. [`Sweeper::sweep`] has an arm for each possible number.
const MAX_LANES: usize = 1 << MAX_INCLUDED;
const _: () = assert!(MAX_LANES == 16);

/// The nodes and lanes from which a walk can go on at one length, as a bit for each.
#[derive(PartialEq)]
pub(super) struct BitLayer {
    /// For each 64 numbers, one block for each lane. So all lanes of a node are fetched together.
    blocks: Vec<u64>,
    lanes: usize,
}

impl BitLayer {
    /// The layer from which no walk can go on.
    pub(super) fn empty(goal: WalkGoal) -> Result<Self, Shortage> {
        let lanes = goal.query.rules.lanes();
        let blocks = memory::zeroed(goal.graph.nodes().blocks().len() * lanes, Purpose::Search)?;
        Ok(Self { blocks, lanes })
    }

    /// The layer of the nodes and lanes for which `can_go_on` holds.
    pub(super) fn from_fn(
        goal: WalkGoal,
        can_go_on: impl Fn(u32, Owed) -> bool,
    ) -> Result<Self, Shortage> {
        let mut layer = Self::empty(goal)?;
        for node in goal.graph.nodes().iter() {
            for owed in 0..=goal.query.rules.all_owed() {
                let index = layer.block_index(node, owed);
                layer.blocks[index] |= u64::from(can_go_on(node, owed)) << (node as usize % BLOCK);
            }
        }
        Ok(layer)
    }

    #[inline]
    pub(super) fn contains(&self, node: u32, owed: Owed) -> bool {
        let block = self.blocks[self.block_index(node, owed)];
        (block >> (node as usize % BLOCK)) & 1 == 1
    }

    #[inline]
    fn block_index(&self, node: u32, owed: Owed) -> usize {
        node as usize / BLOCK * self.lanes + usize::from(owed)
    }
}

/// What a goal says of a block of edges, with a bit for each edge. It is the same at every length.
#[derive(Clone, Copy, Default)]
struct EdgeMarks {
    /// The edges that a walk may take.
    kept: u64,
    /// The edges with which a text may end.
    endings: u64,
    /// For each token to include, the edges that pay it.
    paying: [u64; MAX_INCLUDED],
}

impl EdgeMarks {
    fn of_block(goal: WalkGoal, block_index: usize) -> Self {
        let mut marks = Self::default();
        let first_edge = (block_index * BLOCK) as u32;
        for (bit, edge) in (first_edge..goal.graph.len()).take(BLOCK).enumerate() {
            marks.kept |= u64::from(goal.keeps(edge)) << bit;
            marks.endings |= u64::from(goal.may_end_with(edge)) << bit;
            let paid = goal.query.rules.paid_by(goal.symbol(edge));
            if paid != 0 {
                marks.paying[paid.ilog2() as usize] |= 1 << bit;
            }
        }
        marks
    }

    /// The good edges of the block, for each set that is owed before them. `succeeding` has, for
    /// each set that is owed after them, the edges after which a walk can succeed.
    #[inline]
    fn good_edges<const LANES: usize>(&self, succeeding: [u64; LANES]) -> [u64; LANES] {
        let included_tokens = LANES.ilog2() as usize;
        std::array::from_fn(|owed| {
            // This takes each edge as if it paid nothing. That does no harm to one that pays, since
            // a walk that can succeed while it owes a token can also succeed without that debt.
            let mut good = succeeding[owed];
            for token in 0..included_tokens {
                let owed_after = owed & !(1 << token);
                good |= self.paying[token] & succeeding[owed_after];
            }
            good & self.kept
        })
    }
}

/// Makes the layers of one goal.
pub(super) struct Sweeper<'a> {
    graph: &'a Subgraph,
    /// One for each block of the graph's set of nodes.
    marks: Vec<EdgeMarks>,
    threads: Threads,
}

impl<'a> Sweeper<'a> {
    pub(super) fn new(goal: WalkGoal<'a>) -> Result<Self, Shortage> {
        let graph = goal.graph;
        let threads = Threads::running(graph.len() as usize);
        let blocks = graph.nodes().blocks().len();
        let marks = threads.collect(blocks, Purpose::Search, |block_index| {
            EdgeMarks::of_block(goal, block_index)
        })?;
        Ok(Self {
            graph,
            marks,
            threads,
        })
    }

    /// The layer for one token fewer than `next`. `may_stop` says whether a text is long enough at
    /// the length of `next`.
    pub(super) fn sweep(&self, next: &BitLayer, may_stop: bool) -> Result<BitLayer, Shortage> {
        // With the number of lanes known when compiling, the loops over them are unrolled.
        let blocks = match next.lanes {
            1 => self.sweep_lanes::<1>(next, may_stop),
            2 => self.sweep_lanes::<2>(next, may_stop),
            4 => self.sweep_lanes::<4>(next, may_stop),
            8 => self.sweep_lanes::<8>(next, may_stop),
            _ => self.sweep_lanes::<MAX_LANES>(next, may_stop),
        };
        Ok(BitLayer {
            blocks: blocks?,
            lanes: next.lanes,
        })
    }

    fn sweep_lanes<const LANES: usize>(
        &self,
        next: &BitLayer,
        may_stop: bool,
    ) -> Result<Vec<u64>, Shortage> {
        let (next_blocks, _) = next.blocks.as_chunks::<LANES>();
        let mut blocks = memory::filled([0; LANES], self.marks.len(), Purpose::Search)?;
        self.threads
            .for_each_part(&mut blocks, |first_block, part| {
                self.find_good_edges(next_blocks, may_stop, first_block, part);
            });
        turn_edges_into_nodes(&mut blocks, self.graph.nodes().blocks());
        Ok(blocks.into_flattened())
    }

    /// Fills `part`, which begins at `first_block`, with the good edges in each lane.
    #[inline]
    fn find_good_edges<const LANES: usize>(
        &self,
        next_blocks: &[[u64; LANES]],
        may_stop: bool,
        first_block: usize,
        part: &mut [[u64; LANES]],
    ) {
        let targets_by_block = self.graph.targets().chunks(BLOCK).skip(first_block);
        let edge_blocks = targets_by_block.zip(&self.marks[first_block..]);
        for (good, (targets, marks)) in part.iter_mut().zip(edge_blocks) {
            let mut succeeding = gather(next_blocks, targets);
            if may_stop {
                // A text can stop only if it owes nothing, which is lane 0.
                succeeding[0] |= marks.endings;
            }
            *good = marks.good_edges(succeeding);
        }
    }
}

/// Looks up a block of targets in a layer. In each lane, bit i of the result is the layer's bit for
/// the i-th target.
#[inline]
fn gather<const LANES: usize>(layer: &[[u64; LANES]], targets: &[u32]) -> [u64; LANES] {
    let mut gathered = [0; LANES];
    // The last target goes in first, so that it ends up in the highest bit.
    for &target in targets.iter().rev() {
        let blocks = &layer[target as usize / BLOCK];
        let bit = target as usize % BLOCK;
        for (bits, block) in gathered.iter_mut().zip(blocks) {
            *bits = 2 * *bits + ((block >> bit) & 1);
        }
    }
    gathered
}

/// Turns a set of edges into the set of the nodes that they leave from, in each lane.
#[inline]
fn turn_edges_into_nodes<const LANES: usize>(blocks: &mut [[u64; LANES]], node_blocks: &[u64]) {
    // A node's edges can run on into later blocks. So the blocks are taken from the last, and a
    // carry of 1 says that the node which runs out of the block in hand has an edge in the set
    // there.
    let mut carries = [0; LANES];
    for (lanes, &nodes) in blocks.iter_mut().zip(node_blocks).rev() {
        for (bits, carry) in lanes.iter_mut().zip(&mut carries) {
            let edges = *bits | (*carry << (BLOCK - 1));
            let spread = spread_to_first_edges(edges, nodes);
            *bits = spread & nodes;
            // If the lowest edge is not the first of its node, that node began in an earlier block.
            *carry = spread & !nodes & 1;
        }
    }
}

/// Copies each set bit to all lower bits, as far down as the first edge of its node.
#[inline]
fn spread_to_first_edges(mut edges: u64, nodes: u64) -> u64 {
    // Each round doubles the distance covered. A bit of `movable` is set if the edge that lies
    // `distance` below it belongs to the same node.
    let mut movable = !nodes;
    for distance in [1, 2, 4, 8, 16, 32] {
        edges |= (edges & movable) >> distance;
        movable &= movable << distance;
    }
    edges
}
