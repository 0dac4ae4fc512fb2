//! Reachability over (node, step, owes), for rules under which not every length is possible.
//!
//! A layer holds the nodes from which a walk can succeed at one step, and follows from the layer
//! after it. The first layers need only cover what the prompt can reach, so they are found forwards
//! as lists, while those are short. The later ones are bit sets over all nodes, swept backwards.

use std::sync::Arc;

use super::goal::{Goal, State};
use crate::graph::Subgraph;
use crate::machine::Threads;

/// Two bits for each of 64 nodes or edges: without the token to include owed, and with.
type Lanes = [u64; 2];

/// Sorted nodes, and whether each can succeed without and with the token owed.
type List = Vec<(u32, [bool; 2])>;

/// About how many edges can be swept in the time that one takes in a list.
const SWEPT_PER_LISTED: usize = 24;

pub(super) struct Layers {
    /// The step of the first layer.
    first: u32,
    listed: Vec<List>,
    /// The layers after those. Equal neighbours are shared.
    swept: Vec<Arc<Vec<Lanes>>>,
}

impl Layers {
    pub(super) fn new(goal: Goal, starts: impl Iterator<Item = u32>) -> Self {
        let search = goal.search;
        let (first, last) = (search.opening_len(), search.rules.longest());
        let (listed, is_complete) = list_reachable(goal, starts, last.saturating_sub(first));
        let first_swept = if is_complete { last } else { first + listed.len() as u32 };
        let mut this = Self { first, listed, swept: sweep_back(goal, first_swept..last) };

        for (at, tokens) in (first..first + this.listed.len() as u32).enumerate().rev() {
            let mut layer = std::mem::take(&mut this.listed[at]);
            for (node, succeeds) in &mut layer {
                let can = |owes| {
                    let state = State { node: *node, tokens, owes };
                    let follow = |edge| goal.follow(state, edge, |next| this.goes_on(next));
                    goal.graph.edges(*node).find_map(follow).is_some()
                };
                let if_free = can(false);
                *succeeds = [if_free, if_free && search.rules.owe() && can(true)];
            }
            layer.retain(|(_, succeeds)| succeeds[0]);
            this.listed[at] = layer;
        }
        this
    }

    #[inline]
    pub(super) fn goes_on(&self, State { node, tokens, owes }: State) -> bool {
        let (at, lane) = ((tokens - self.first) as usize, usize::from(owes));
        match self.listed.get(at) {
            Some(list) => list
                .binary_search_by_key(&node, |entry| entry.0)
                .is_ok_and(|found| list[found].1[lane]),
            None => self
                .swept
                .get(at - self.listed.len())
                .is_some_and(|set| set[node as usize / 64][lane] >> (node % 64) & 1 == 1),
        }
    }
}

/// The nodes reached at each of the first steps, and whether no later step reaches any.
fn list_reachable(goal: Goal, starts: impl Iterator<Item = u32>, steps: u32) -> (Vec<List>, bool) {
    let graph = goal.graph;
    let most_edges = graph.len() as usize / SWEPT_PER_LISTED;
    let mut nodes: Vec<u32> = starts.take(most_edges + 1).collect();
    let mut layers = Vec::new();
    if nodes.len() > most_edges {
        return (layers, false);
    }
    while !nodes.is_empty() && layers.len() < steps as usize {
        nodes.sort_unstable();
        nodes.dedup();
        if nodes.iter().map(|&node| graph.edges(node).len()).sum::<usize>() > most_edges {
            return (layers, false);
        }
        layers.push(nodes.iter().map(|&node| (node, [false; 2])).collect());
        let edges = nodes.iter().flat_map(|&node| graph.edges(node));
        let targets = edges.filter(|&edge| goal.keeps(edge)).map(|edge| graph.target(edge));
        nodes = targets.filter(|&target| target != graph.dead_end()).collect();
    }
    (layers, true)
}

/// What the rules say of 64 edges.
#[derive(Clone, Copy, Default)]
struct Marks {
    kept: u64,
    includes: u64,
    ends: u64,
}

fn sweep_back(goal: Goal, steps: std::ops::Range<u32>) -> Vec<Arc<Vec<Lanes>>> {
    if steps.is_empty() {
        return Vec::new();
    }
    let marks = mark_edges(goal);
    let (mut layers, mut after) = (Vec::new(), Arc::new(vec![[0; 2]; marks.len()]));
    // Once a sweep changes nothing, nor will the next of the same kind.
    let mut settled = None;
    for tokens in steps.rev() {
        let may_stop = tokens + 1 >= goal.shortest;
        if settled != Some(may_stop) {
            let layer = sweep(goal.graph, &marks, &after, may_stop);
            settled = (layer == *after).then_some(may_stop);
            after = Arc::new(layer);
        }
        layers.push(Arc::clone(&after));
    }
    layers.reverse();
    layers
}

fn mark_edges(goal: Goal) -> Vec<Marks> {
    let Goal { search, graph, .. } = goal;
    let mut marks = vec![Marks::default(); graph.nodes().blocks().len()];
    Threads::running(graph.len() as usize).for_each_part(&mut marks, |first, marks| {
        for (marks, block) in marks.iter_mut().zip(first as u32..) {
            for edge in (64 * block..graph.len().min(64 * block + 64)).rev() {
                let includes = !search.rules.still_owed(true, graph.symbol(search.table, edge));
                marks.kept = marks.kept << 1 | u64::from(goal.keeps(edge));
                marks.includes = marks.includes << 1 | u64::from(includes);
                marks.ends = marks.ends << 1 | u64::from(search.may_end_with(graph.row(edge)));
            }
        }
    });
    marks
}

/// The layer before `after`: first a bit for each edge that can succeed, then for each node.
fn sweep(graph: &Subgraph, marks: &[Marks], after: &[Lanes], may_stop: bool) -> Vec<Lanes> {
    let mut layer = vec![[0; 2]; marks.len()];
    Threads::running(graph.len() as usize).for_each_part(&mut layer, |first, layer| {
        let edges = graph.targets().chunks(64).skip(first).zip(&marks[first..]);
        for (lanes, (targets, marks)) in layer.iter_mut().zip(edges) {
            let [mut free, owing] = gather(after, targets);
            free |= if may_stop { marks.ends } else { 0 };
            *lanes = [free & marks.kept, (owing | free & marks.includes) & marks.kept];
        }
    });
    let mut carry = [0; 2];
    for (lanes, &nodes) in layer.iter_mut().zip(graph.nodes().blocks()).rev() {
        let spread =
            [0, 1].map(|lane| spread_to_first_edges(lanes[lane] | carry[lane] << 63, nodes));
        carry = spread.map(|bits| bits & !nodes & 1);
        *lanes = spread.map(|bits| bits & nodes);
    }
    layer
}

/// The bits that `layer` has for up to 64 nodes.
#[inline]
fn gather(layer: &[Lanes], nodes: &[u32]) -> Lanes {
    nodes.iter().rev().fold([0; 2], |[free, owing], &node| {
        let ([a, b], bit) = (layer[node as usize / 64], 1 << (node % 64));
        [2 * free + u64::from(a & bit != 0), 2 * owing + u64::from(b & bit != 0)]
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
