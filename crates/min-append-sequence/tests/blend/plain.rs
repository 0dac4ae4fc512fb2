//! ORDER.md, followed word for word in unbounded integers.

use std::collections::VecDeque;

use fastrand::Rng;
use min_append_sequence::{Blend, Source};
use num_bigint::BigInt;
use num_integer::Integer;

#[derive(Clone)]
struct Item {
    weight: BigInt,
    debt: BigInt,
    source: usize,
    children: Vec<Item>,
}

impl Item {
    fn pick(&self, p: BigInt) -> (usize, u64) {
        let [left, right] = &self.children[..] else {
            return (self.source, p.try_into().unwrap());
        };
        let one: BigInt = BigInt::from(1) << 64;
        let fair = (&self.debt * &left.weight).div_floor(&self.weight);
        let lean: BigInt = &one / 2 + &left.debt - fair;
        let offset = lean.clamp(0.into(), &one - 1) * &self.weight / one;
        let go_left = |p: &BigInt| (p * &left.weight + &offset) / &self.weight;
        if go_left(&(&p + 1)) > go_left(&p) {
            left.pick(go_left(&p))
        } else {
            right.pick(&p - go_left(&p))
        }
    }
}

fn tree(weights: &[u64], debts: &[BigInt]) -> Option<Item> {
    let mut order: Vec<usize> = (0..weights.len()).filter(|&i| weights[i] > 0).collect();
    order.sort_by_key(|&i| (weights[i], i));
    let leaf = |i: usize| Item {
        weight: weights[i].into(),
        debt: debts[i].clone(),
        source: i,
        children: vec![],
    };
    let (mut leaves, mut nodes) = (
        VecDeque::from_iter(order.into_iter().map(leaf)),
        VecDeque::<Item>::new(),
    );
    loop {
        let mut take = || match (leaves.front(), nodes.front()) {
            (Some(leaf), Some(node)) if node.weight < leaf.weight => nodes.pop_front(),
            _ => leaves.pop_front().or_else(|| nodes.pop_front()),
        };
        let left = take()?;
        let Some(right) = take() else {
            return Some(left);
        };
        let (weight, debt) = (&left.weight + &right.weight, &left.debt + &right.debt);
        nodes.push_back(Item {
            weight,
            debt,
            source: 0,
            children: vec![left, right],
        });
    }
}

/// The source and turn at any position, with fixed weights.
pub(crate) fn pick_at(weights: &[u64], position: u64) -> (usize, u64) {
    tree(weights, &vec![0.into(); weights.len()])
        .unwrap()
        .pick(position.into())
}

pub(crate) struct Plan {
    pub(crate) sources: Vec<Source>,
    pub(crate) changes: Vec<(u64, Vec<u64>)>,
}

pub(crate) fn random_weights(rng: &mut Rng, len: usize) -> Vec<u64> {
    let heaviest = [1, 4, 1000, u64::MAX / len as u64][rng.usize(..4)];
    let is_skewed = rng.bool();
    let mut weights: Vec<u64> = (0..len)
        .map(|_| {
            rng.u64(..=heaviest)
                >> if is_skewed {
                    rng.u32(..=heaviest.ilog2())
                } else {
                    0
                }
        })
        .collect();
    weights[rng.usize(..len)] = heaviest;
    weights
}

impl Plan {
    pub(crate) fn random(rng: &mut Rng) -> Self {
        let len = if rng.bool() {
            rng.usize(1..5)
        } else {
            rng.usize(1..25)
        };
        let (capped, base) = (rng.u8(..3), [0, 0, 1 << 60, u64::MAX - 60][rng.usize(..4)]);
        let mut weights = random_weights(rng, len);
        let source = |&weight: &u64| {
            let cap = (capped == 0 || capped == 1 && rng.bool()).then(|| base + rng.u64(..50));
            Source::new(weight)
                .with_count(base + rng.u64(..5))
                .with_cap(cap)
        };
        let sources = weights.iter().map(source).collect();
        let (mut position, longest) = (0, [3, 30, 150][rng.usize(..3)]);
        let change = |_| {
            position += rng.u64(..longest);
            if rng.u8(..4) > 0 {
                let len = weights.len() + usize::from(rng.u8(..8) == 0);
                weights = random_weights(rng, len);
            }
            (position, weights.clone())
        };
        Self {
            sources,
            changes: (0..8).map(change).collect(),
        }
    }

    /// Leaves out the changes that come after the end.
    pub(crate) fn blend(&self) -> Blend {
        let mut blend = Blend::new(self.sources.iter().copied()).unwrap();
        for (position, weights) in &self.changes {
            let is_in_time = blend.total_picks().is_none_or(|end| *position <= end);
            let result = blend.set_weights_from(*position, weights.iter().copied());
            assert_eq!(result.is_ok(), is_in_time);
        }
        blend
    }

    /// The source and turn of each pick, up to `most` of them.
    pub(crate) fn simulate(&self, most: u64) -> Vec<(usize, u64)> {
        const ROOM: usize = 40;
        let source = |i| self.sources.get(i).copied().unwrap_or(Source::new(0));
        let mut stated: Vec<u64> = self.sources.iter().map(Source::weight).collect();
        let mut counts: Vec<u64> = (0..ROOM).map(|i| source(i).count()).collect();
        let (mut weights, mut debts) = (vec![0; ROOM], vec![BigInt::from(0); ROOM]);
        let (mut start, mut opening, mut root, mut picks) = (0, counts.clone(), None, Vec::new());
        for position in 0..most {
            if let Some((_, new)) = self.changes.iter().rfind(|change| change.0 == position) {
                stated.clone_from(new);
            }
            let has_turns = |i: usize| counts[i] < source(i).cap().unwrap_or(u64::MAX);
            let now: Vec<u64> = (0..ROOM)
                .map(|i| stated.get(i).copied().filter(|_| has_turns(i)).unwrap_or(0))
                .collect();
            let [total, total_now] = [&weights, &now].map(|w| u128::from(w.iter().sum::<u64>()));
            let differs =
                |i: usize| u128::from(weights[i]) * total_now != u128::from(now[i]) * total;
            if total_now == 0 {
                break;
            } else if total == 0 || (0..ROOM).any(differs) {
                for i in 0..ROOM {
                    let due = ((BigInt::from(position - start) * weights[i]) << 64) / total.max(1);
                    debts[i] += due - (BigInt::from(counts[i] - opening[i]) << 64);
                }
                (root, start, opening, weights) =
                    (tree(&now, &debts), position, counts.clone(), now);
            }
            let (picked, before) = root.as_ref().unwrap().pick((position - start).into());
            picks.push((picked, opening[picked] + before));
            counts[picked] += 1;
        }
        picks
    }
}
