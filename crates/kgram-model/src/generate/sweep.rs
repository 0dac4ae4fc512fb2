//! Works out, from the nodes where a walk can succeed at one step, those at the step before.

use super::goal::Goal;
use super::graph::Subgraph;
use super::rules::Owed;
use crate::machine::Threads;

/// A bit for each node and each set of tokens owed. A *lane* has the bits of one such set.
#[derive(PartialEq)]
pub(super) struct Layer {
    /// For each 64 nodes, a block of each lane.
    blocks: Vec<u64>,
    lanes: usize,
}

impl Layer {
    /// Has the members for which `has` holds, of these nodes.
    pub(super) fn new(
        goal: Goal,
        nodes: impl Iterator<Item = u32>,
        has: impl Fn(u32, Owed) -> bool,
    ) -> Self {
        let lanes = goal.search.rules.lanes();
        let mut blocks = vec![0; goal.graph.nodes().blocks().len() * lanes];
        for node in nodes {
            for (block, owed) in blocks[node as usize / 64 * lanes..][..lanes]
                .iter_mut()
                .zip(0..)
            {
                *block |= u64::from(has(node, owed)) << (node % 64);
            }
        }
        Self { blocks, lanes }
    }

    #[inline]
    pub(super) fn contains(&self, node: u32, owed: Owed) -> bool {
        self.blocks[node as usize / 64 * self.lanes + usize::from(owed)] >> (node % 64) & 1 == 1
    }
}

/// What the rules say of 64 edges.
#[derive(Clone, Copy, Default)]
struct Marks {
    kept: u64,
    ends: u64,
    /// For each token to include, the edges that have it.
    includes: [u64; crate::MAX_INCLUDED],
}

pub(super) struct Sweeper<'a> {
    graph: &'a Subgraph,
    marks: Vec<Marks>,
    threads: Threads,
}

impl<'a> Sweeper<'a> {
    pub(super) fn new(goal: Goal<'a>) -> Self {
        let Goal { search, graph, .. } = goal;
        let threads = Threads::running(graph.len() as usize);
        let marks = threads.collect(graph.nodes().blocks().len(), |block| {
            let mut marks = Marks::default();
            for (edge, bit) in (64 * block as u32..graph.len()).zip(0..64) {
                marks.kept |= u64::from(goal.keeps(edge)) << bit;
                marks.ends |= u64::from(search.may_end_with(graph.row(edge))) << bit;
                let paid = search.rules.paid_by(graph.symbol(search.table, edge));
                if paid != 0 {
                    marks.includes[paid.ilog2() as usize] |= 1 << bit;
                }
            }
            marks
        });
        Self {
            graph,
            marks,
            threads,
        }
    }

    /// The layer before `after`. `may_stop` says whether a text is long enough after this step.
    pub(super) fn sweep(&self, after: &Layer, may_stop: bool) -> Layer {
        let blocks = match after.lanes {
            1 => self.sweep_lanes::<1>(&after.blocks, may_stop),
            2 => self.sweep_lanes::<2>(&after.blocks, may_stop),
            4 => self.sweep_lanes::<4>(&after.blocks, may_stop),
            8 => self.sweep_lanes::<8>(&after.blocks, may_stop),
            _ => self.sweep_lanes::<16>(&after.blocks, may_stop),
        };
        Layer {
            blocks,
            lanes: after.lanes,
        }
    }

    /// First a bit for each edge that can succeed, then for each node.
    fn sweep_lanes<const LANES: usize>(&self, after: &[u64], may_stop: bool) -> Vec<u64> {
        let mut layer = vec![[0; LANES]; self.marks.len()];
        self.threads.for_each_part(&mut layer, |first, layer| {
            let edges = self
                .graph
                .targets()
                .chunks(64)
                .skip(first)
                .zip(&self.marks[first..]);
            for (lanes, (targets, marks)) in layer.iter_mut().zip(edges) {
                let mut ahead = gather::<LANES>(after.as_chunks().0, targets);
                ahead[0] |= if may_stop { marks.ends } else { 0 };
                *lanes = std::array::from_fn(|owed| {
                    let paying = (0..LANES.ilog2())
                        .map(|at| marks.includes[at as usize] & ahead[owed & !(1 << at)]);
                    paying.fold(ahead[owed], |all, edges| all | edges) & marks.kept
                });
            }
        });
        let mut carry = [0; LANES];
        for (lanes, &nodes) in layer.iter_mut().zip(self.graph.nodes().blocks()).rev() {
            for (bits, carry) in lanes.iter_mut().zip(&mut carry) {
                let spread = spread_to_first_edges(*bits | *carry << 63, nodes);
                (*bits, *carry) = (spread & nodes, spread & !nodes & 1);
            }
        }
        layer.into_flattened()
    }
}

/// The bits that `layer` has for up to 64 nodes.
#[inline]
fn gather<const LANES: usize>(layer: &[[u64; LANES]], nodes: &[u32]) -> [u64; LANES] {
    nodes.iter().rev().fold([0; LANES], |so_far, &node| {
        let (blocks, bit) = (&layer[node as usize / 64], node % 64);
        std::array::from_fn(|lane| 2 * so_far[lane] + (blocks[lane] >> bit & 1))
    })
}

/// Spreads each set bit down as far as the first edge of its node.
#[inline]
fn spread_to_first_edges(mut bits: u64, nodes: u64) -> u64 {
    let mut movable = !nodes;
    for distance in [1, 2, 4, 8, 16, 32] {
        bits |= (bits & movable) >> distance;
        movable &= movable << distance;
    }
    bits
}
