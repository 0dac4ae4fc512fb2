//! ORDER.md, followed word for word in unbounded integers.

use std::collections::VecDeque;

use min_append_sequence::{Blend, Error, Pick, Source};
use num_bigint::BigInt;
use num_integer::Integer;

/// What a test compares of a pick. Its position is told by its place in a list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Turn {
    pub(crate) source: usize,
    pub(crate) turn: u64,
}

impl From<Pick> for Turn {
    fn from(pick: Pick) -> Self {
        Self {
            source: pick.source,
            turn: pick.turn,
        }
    }
}

/// Returns up to `most` of a blend's picks, from position `from` on.
pub(crate) fn turns(blend: &Blend, from: u64, most: usize) -> Vec<Turn> {
    blend
        .picks(from)
        .unwrap()
        .take(most)
        .map(Turn::from)
        .collect()
}

/// A debt of one pick.
fn one() -> BigInt {
    BigInt::from(1) << 64
}

/// A source or a node of the tree.
struct Item {
    weight: BigInt,
    debt: BigInt,
    kind: Kind,
}

enum Kind {
    Source(usize),
    Node { left: Box<Item>, right: Box<Item> },
}

/// Step 1: returns the root of the tree. Some source must have a weight.
fn tree(weights: &[u64], debts: &[BigInt]) -> Item {
    let mut order: Vec<usize> = (0..weights.len())
        .filter(|&source| weights[source] > 0)
        .collect();
    order.sort_by_key(|&source| (weights[source], source));

    let mut sources = VecDeque::new();
    for source in order {
        sources.push_back(Item {
            weight: weights[source].into(),
            debt: debts[source].clone(),
            kind: Kind::Source(source),
        });
    }

    let mut nodes = VecDeque::new();
    while sources.len() + nodes.len() > 1 {
        let left = Box::new(take_lighter(&mut sources, &mut nodes));
        let right = Box::new(take_lighter(&mut sources, &mut nodes));
        nodes.push_back(Item {
            weight: &left.weight + &right.weight,
            debt: &left.debt + &right.debt,
            kind: Kind::Node { left, right },
        });
    }
    take_lighter(&mut sources, &mut nodes)
}

/// Takes the lighter of the two fronts, or the source if they are equal.
fn take_lighter(sources: &mut VecDeque<Item>, nodes: &mut VecDeque<Item>) -> Item {
    let queue = match (sources.front(), nodes.front()) {
        (Some(source), Some(node)) if node.weight < source.weight => nodes,
        (Some(_), _) => sources,
        (None, _) => nodes,
    };
    queue.pop_front().unwrap()
}

impl Item {
    /// Step 2: returns how many of this node's first `picks` picks go to its left child.
    fn picks_going_left(&self, left: &Item, picks: &BigInt) -> BigInt {
        let proportional_debt = (&self.debt * &left.weight).div_floor(&self.weight);
        let lean: BigInt = one() / 2 + &left.debt - proportional_debt;
        let lean = lean.clamp(0.into(), one() - 1);
        let offset = lean * &self.weight / one();
        (picks * &left.weight + offset) / &self.weight
    }

    /// Step 3: deals the pick that has `earlier` picks before it here. Its turn counts from the
    /// start of the stage.
    fn deal(&self, earlier: BigInt) -> Turn {
        match &self.kind {
            Kind::Source(source) => Turn {
                source: *source,
                turn: earlier.try_into().unwrap(),
            },
            Kind::Node { left, right } => {
                let earlier_left = self.picks_going_left(left, &earlier);
                if self.picks_going_left(left, &(&earlier + 1)) > earlier_left {
                    left.deal(earlier_left)
                } else {
                    right.deal(earlier - earlier_left)
                }
            }
        }
    }
}

/// Returns the pick at any position, with fixed weights.
pub(crate) fn turn_at(weights: &[u64], position: u64) -> Turn {
    let debts = vec![BigInt::ZERO; weights.len()];
    tree(weights, &debts).deal(position.into())
}

/// A stage, with each source's weight, count and debt at its start.
struct Stage {
    start: u64,
    weights: Vec<u64>,
    counts: Vec<u64>,
    debts: Vec<BigInt>,
    root: Item,
}

impl Stage {
    fn new(start: u64, weights: Vec<u64>, counts: Vec<u64>, debts: Vec<BigInt>) -> Self {
        let root = tree(&weights, &debts);
        Self {
            start,
            weights,
            counts,
            debts,
            root,
        }
    }

    /// Returns whether these weights give each source the share that it has already.
    fn has_shares(&self, weights: &[u64]) -> bool {
        let total: u64 = weights.iter().sum();
        self.weights
            .iter()
            .zip(weights)
            .all(|(&own, &other)| BigInt::from(own) * total == other * &self.root.weight)
    }

    /// Step 4: returns the debts at `position`, where the sources have these counts.
    fn debts_at(&self, position: u64, counts: &[u64]) -> Vec<BigInt> {
        let stage_picks = BigInt::from(position - self.start);
        let mut debts = self.debts.clone();
        for (source, debt) in debts.iter_mut().enumerate() {
            let share = &stage_picks * self.weights[source] * one() / &self.root.weight;
            let picks = counts[source] - self.counts[source];
            *debt += share - picks * one();
        }
        debts
    }

    fn turn_at(&self, position: u64) -> Turn {
        let Turn { source, turn } = self.root.deal((position - self.start).into());
        Turn {
            source,
            turn: self.counts[source] + turn,
        }
    }
}

/// Weights that take over at a position.
pub(crate) struct Change {
    pub(crate) position: u64,
    pub(crate) weights: Vec<u64>,
}

/// Everything that a caller tells a blend.
pub(crate) struct Plan {
    pub(crate) sources: Vec<Source>,
    /// Their positions never fall, and neither does their number of weights.
    pub(crate) changes: Vec<Change>,
}

impl Plan {
    /// Builds the real blend, and checks that it refuses just the changes that come after its end.
    pub(crate) fn blend(&self) -> Blend {
        let mut blend = Blend::new(self.sources.iter().copied()).unwrap();
        for change in &self.changes {
            let position = change.position;
            let expected = match blend.total_picks() {
                Some(picks) if picks < position => Err(Error::EndsBefore { position, picks }),
                _ => Ok(()),
            };
            assert_eq!(
                blend.set_weights_from(position, change.weights.clone()),
                expected
            );
        }
        blend
    }

    /// Returns the picks by the written order, up to `most` of them.
    pub(crate) fn simulate(&self, most: u64) -> Vec<Turn> {
        // The sources that changes add are there from the start, with the weight 0.
        let mut sources = self.sources.clone();
        if let Some(last) = self.changes.last() {
            sources.resize(last.weights.len(), Source::new(0));
        }

        let mut stage: Option<Stage> = None;
        let mut turns = Vec::new();
        for position in 0..most {
            self.apply_changes_at(position, &mut sources);
            let weights: Vec<u64> = sources.iter().map(weight_unless_spent).collect();
            if weights.iter().all(|&weight| weight == 0) {
                break;
            }

            let counts: Vec<u64> = sources.iter().map(Source::count).collect();
            let current = match stage {
                Some(previous) if previous.has_shares(&weights) => previous,
                Some(previous) => {
                    let debts = previous.debts_at(position, &counts);
                    Stage::new(position, weights, counts, debts)
                }
                None => Stage::new(position, weights, counts, vec![BigInt::ZERO; sources.len()]),
            };

            let next = current.turn_at(position);
            sources[next.source] = sources[next.source].with_count(next.turn + 1);
            turns.push(next);
            stage = Some(current);
        }
        turns
    }

    fn apply_changes_at(&self, position: u64, sources: &mut [Source]) {
        for change in self
            .changes
            .iter()
            .filter(|change| change.position == position)
        {
            for (source, &weight) in sources.iter_mut().zip(&change.weights) {
                *source = source.with_weight(weight);
            }
        }
    }
}

fn weight_unless_spent(source: &Source) -> u64 {
    if source.count() < source.cap().unwrap_or(u64::MAX) {
        source.weight()
    } else {
        0
    }
}
