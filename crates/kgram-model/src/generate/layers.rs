//! Reachability over (node, step, tokens owed), for rules under which not every length is possible.
//!
//! A layer holds the nodes from which a walk can succeed at one step, and follows from the layer
//! after it. The first layers need only cover what the prompt can reach, so they are found forwards
//! as lists, while those are short. The later ones are bit sets over all nodes, swept backwards.
//! Where the text is long enough and may go on for many steps, distances stand for them.

use std::ops::Range;
use std::sync::Arc;

use super::distances::Distances;
use super::goal::{Goal, State};
use super::rules::Owed;
use super::sweep::{Layer, Sweeper};

/// Sorted nodes, each with a bit for every set of tokens owed with which it can succeed.
type List = Vec<(u32, u16)>;

/// About how many edges can be swept in the time that one takes in a list.
const SWEPT_PER_LISTED: usize = 24;
/// About how many sweeps take the time of finding all distances.
const SWEEPS_PER_SEARCH: u32 = 32;

pub(super) struct Layers {
    /// The steps of the first layer, and after the last.
    steps: Range<u32>,
    listed: Vec<List>,
    /// The layers after those. Equal neighbours are shared.
    swept: Vec<Arc<Layer>>,
    /// For the steps after those.
    distances: Option<Distances>,
}

impl Layers {
    pub(super) fn new(goal: Goal, starts: impl Iterator<Item = u32>) -> Self {
        let (first, last) = (goal.search.opening_len(), goal.search.rules.longest());
        let (listed, is_complete) = list_reachable(goal, starts, last.saturating_sub(first));
        let first_swept = if is_complete {
            last
        } else {
            first + listed.len() as u32
        };
        let first_free = first_swept.max(goal.shortest.saturating_sub(1));
        let free_steps = last.saturating_sub(first_free);
        let distances = (free_steps > SWEEPS_PER_SEARCH).then(|| Distances::new(goal, free_steps));
        let swept = match &distances {
            Some(distances) => sweep_back(goal, first_swept..first_free, || {
                Layer::new(goal, goal.graph.nodes().iter(), |node, owed| {
                    distances.is_within(node, owed, free_steps)
                })
            }),
            None => sweep_back(goal, first_swept..last, || {
                Layer::new(goal, [].into_iter(), |_, _| false)
            }),
        };
        let mut this = Self {
            steps: first..last,
            listed,
            swept,
            distances,
        };
        (0..this.listed.len())
            .rev()
            .for_each(|at| this.fill_list(goal, at));
        this
    }

    fn fill_list(&mut self, goal: Goal, at: usize) {
        let (mut list, tokens) = (
            std::mem::take(&mut self.listed[at]),
            self.steps.start + at as u32,
        );
        for (node, lanes) in &mut list {
            for owed in 0..goal.search.rules.lanes() as Owed {
                let follow = |edge| {
                    goal.follow(
                        State {
                            node: *node,
                            tokens,
                            owed,
                        },
                        edge,
                        |next| self.goes_on(next),
                    )
                };
                *lanes |= u16::from(goal.graph.edges(*node).find_map(follow).is_some()) << owed;
                // Owing a token is no easier than owing none.
                if *lanes == 0 {
                    break;
                }
            }
        }
        list.retain(|&(_, lanes)| lanes != 0);
        self.listed[at] = list;
    }

    #[inline]
    pub(super) fn goes_on(&self, State { node, tokens, owed }: State) -> bool {
        let at = (tokens - self.steps.start) as usize;
        if let Some(list) = self.listed.get(at) {
            let found = list.binary_search_by_key(&node, |entry| entry.0);
            found.is_ok_and(|found| list[found].1 >> owed & 1 == 1)
        } else if let Some(layer) = self.swept.get(at - self.listed.len()) {
            layer.contains(node, owed)
        } else {
            let left = self.steps.end.saturating_sub(tokens);
            self.distances
                .as_ref()
                .is_some_and(|distances| distances.is_within(node, owed, left))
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
        if nodes
            .iter()
            .map(|&node| graph.edges(node).len())
            .sum::<usize>()
            > most_edges
        {
            return (layers, false);
        }
        layers.push(nodes.iter().map(|&node| (node, 0)).collect());
        let edges = nodes.iter().flat_map(|&node| graph.edges(node));
        let targets = edges
            .filter(|&edge| goal.keeps(edge))
            .map(|edge| graph.target(edge));
        nodes = targets
            .filter(|&target| target != graph.dead_end())
            .collect();
    }
    (layers, true)
}

/// The layers of these steps, given that of the step after.
fn sweep_back(goal: Goal, steps: Range<u32>, last: impl FnOnce() -> Layer) -> Vec<Arc<Layer>> {
    if steps.is_empty() {
        return Vec::new();
    }
    let (sweeper, mut layers, mut after) = (Sweeper::new(goal), Vec::new(), Arc::new(last()));
    // Once a sweep changes nothing, nor will the next of the same kind.
    let mut settled = None;
    for tokens in steps.rev() {
        let may_stop = tokens + 1 >= goal.shortest;
        if settled != Some(may_stop) {
            let layer = sweeper.sweep(&after, may_stop);
            settled = (layer == *after).then_some(may_stop);
            after = Arc::new(layer);
        }
        layers.push(Arc::clone(&after));
    }
    layers.reverse();
    layers
}
