//! Scores in a B+ tree that counts them.
//!
//! Leaves split but never merge. When they have become too sparse, the tree is built anew.

use std::hint::black_box;
use std::ops::BitOr;

use smallvec::SmallVec;

use super::score::Score;

const WIDTH: usize = 16;
const HALF: usize = WIDTH / 2;
/// How full a new tree's leaves and branches are.
const FILL: usize = 12;

/// Ascending, and filled up with `Score::UNLISTED`. The last place is free between calls.
type Scores = [Score; WIDTH];

#[derive(Clone, Debug)]
pub(super) struct RankTree {
    leaves: Vec<Leaf>,
    branches: Vec<Branch>,
    root: u32,
    /// The number of branches on the way to any leaf.
    height: u32,
    len: u32,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Leaf(Scores);

#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Branch {
    /// No score under a child is above its bound. The tree's last bound is `Score::UNLISTED`.
    bounds: Scores,
    sizes: [u32; WIDTH],
    children: [u32; WIDTH],
    len: usize,
}

/// A leaf or branch, as its parent sees it.
#[derive(Clone, Copy)]
struct Child {
    bound: Score,
    size: u32,
    index: u32,
}

impl Branch {
    fn new(children: impl IntoIterator<Item = Child>) -> Self {
        let mut this = Self {
            len: 0,
            bounds: [Score::UNLISTED; WIDTH],
            sizes: [0; WIDTH],
            children: [0; WIDTH],
        };
        children
            .into_iter()
            .for_each(|child| this.insert(this.len, child));
        this
    }

    /// Returns the child for a score, and adds to its size.
    #[inline]
    fn pass(&mut self, score: Score, added: i32) -> u32 {
        let at = count_below(&self.bounds, score);
        self.sizes[at] = self.sizes[at].wrapping_add_signed(added);
        self.children[at]
    }

    #[inline]
    fn touch(&self) -> u32 {
        touch(&self.bounds) | self.sizes[0] | self.children[0]
    }

    fn child(&self, at: usize) -> Child {
        Child {
            bound: self.bounds[at],
            size: self.sizes[at],
            index: self.children[at],
        }
    }

    fn insert(&mut self, at: usize, child: Child) {
        self.bounds.copy_within(at..self.len, at + 1);
        self.sizes.copy_within(at..self.len, at + 1);
        self.children.copy_within(at..self.len, at + 1);
        (self.bounds[at], self.sizes[at], self.children[at]) =
            (child.bound, child.size, child.index);
        self.len += 1;
    }

    fn as_child(&self, index: usize) -> Child {
        Child {
            bound: self.bounds[self.len - 1],
            size: self.sizes.iter().sum(),
            index: index as u32,
        }
    }
}

/// How many of `scores` are below `score`. Its first round touches every cache line at once, where
/// a binary search would wait for them in turn.
#[inline]
fn count_below(scores: &Scores, score: Score) -> usize {
    let (lines, _) = scores.as_chunks::<4>();
    let line = lines[..WIDTH / 4 - 1]
        .iter()
        .filter(|line| line[3] < score)
        .count();
    4 * line
        + lines[line][..3]
            .iter()
            .filter(|&&other| other < score)
            .count()
}

/// Reads each of their cache lines.
#[inline]
fn touch(scores: &Scores) -> u32 {
    scores
        .iter()
        .step_by(4)
        .fold(0, |any, score| any | score.entry())
}

fn leaf_of(scores: &[Score]) -> Leaf {
    Leaf(std::array::from_fn(|at| {
        scores.get(at).copied().unwrap_or(Score::UNLISTED)
    }))
}

impl RankTree {
    pub(super) fn new(sorted: &[Score]) -> Self {
        let chunks = || {
            sorted
                .chunks(FILL)
                .chain(sorted.is_empty().then_some(sorted))
        };
        let leaves: Vec<Leaf> = chunks().map(leaf_of).collect();
        let child = |(chunk, index): (&[Score], u32)| {
            let is_last = index as usize == leaves.len() - 1;
            let bound = if is_last {
                Score::UNLISTED
            } else {
                chunk[FILL - 1]
            };
            Child {
                bound,
                size: chunk.len() as u32,
                index,
            }
        };
        let mut level: Vec<Child> = chunks().zip(0..).map(child).collect();
        let (mut branches, mut height) = (Vec::with_capacity(level.len().div_ceil(FILL)), 0);
        while level.len() > 1 {
            let parent = |children: &[Child]| {
                branches.push(Branch::new(children.iter().copied()));
                branches[branches.len() - 1].as_child(branches.len() - 1)
            };
            level = level.chunks(FILL).map(parent).collect();
            height += 1;
        }
        Self {
            len: sorted.len() as u32,
            leaves,
            branches,
            root: level[0].index,
            height,
        }
    }

    /// The score at `rank`, which must exist.
    #[inline]
    pub(super) fn get(&self, mut rank: u32) -> Score {
        let mut index = self.root;
        for _ in 0..self.height {
            let branch = &self.branches[index as usize];
            let mut at = 0;
            while rank >= branch.sizes[at] {
                rank -= branch.sizes[at];
                at += 1;
            }
            index = branch.children[at];
        }
        self.leaves[index as usize].0[rank as usize]
    }

    pub(super) fn len(&self) -> u32 {
        self.len
    }

    /// In each tree, takes out one score, which must be there, and puts in another.
    ///
    /// All go down a level at a time, so that they wait for memory together.
    #[inline]
    pub(super) fn replace_all<'a>(
        trees: impl Iterator<Item = &'a mut Self>,
        old: Option<Score>,
        new: Option<Score>,
    ) {
        let mut walks = SmallVec::<[_; 16]>::from_iter(trees.map(|tree| ([tree.root; 2], tree)));
        let tallest = walks.iter().map(|(_, tree)| tree.height).max().unwrap_or(0);
        for height in (1..=tallest).rev() {
            let at_height = || walks.iter().filter(|(_, tree)| tree.height >= height);
            black_box(
                at_height()
                    .flat_map(|(at, tree)| at.map(|at| tree.branches[at as usize].touch()))
                    .fold(0, BitOr::bitor),
            );
            for ([from, to], tree) in walks.iter_mut().filter(|(_, tree)| tree.height >= height) {
                *from = old.map_or(*from, |old| tree.branches[*from as usize].pass(old, -1));
                *to = new.map_or(*from, |new| tree.branches[*to as usize].pass(new, 1));
                *from = if old.is_some() { *from } else { *to };
            }
        }
        black_box(
            walks
                .iter()
                .flat_map(|(at, tree)| at.map(|at| touch(&tree.leaves[at as usize].0)))
                .fold(0, BitOr::bitor),
        );
        for ([from, to], tree) in &mut walks {
            old.into_iter().for_each(|old| tree.remove(*from, old));
            new.into_iter().for_each(|new| tree.insert(*to, new));
        }
    }

    #[inline]
    fn remove(&mut self, leaf: u32, score: Score) {
        let Leaf(leaf) = &mut self.leaves[leaf as usize];
        let at = count_below(leaf, score);
        leaf.copy_within(at + 1.., at);
        self.len -= 1;
    }

    #[inline]
    fn insert(&mut self, leaf: u32, score: Score) {
        let Leaf(leaf) = &mut self.leaves[leaf as usize];
        let at = count_below(leaf, score);
        leaf.copy_within(at..WIDTH - 1, at + 1);
        leaf[at] = score;
        self.len += 1;
        if leaf[WIDTH - 1] != Score::UNLISTED {
            self.split(score);
        }
    }

    pub(super) fn memory_usage(&self) -> usize {
        self.leaves.capacity() * size_of::<Leaf>() + self.branches.capacity() * size_of::<Branch>()
    }

    /// Splits the full leaf that holds `score`, and any branches that this fills.
    #[cold]
    fn split(&mut self, score: Score) {
        if self.leaves.len() > self.len as usize / 4 + 2 {
            return self.rebuild();
        }
        let mut path = SmallVec::<[(usize, usize); 8]>::new();
        let mut index = self.root as usize;
        for _ in 0..self.height {
            let at = count_below(&self.branches[index].bounds, score);
            path.push((index, at));
            index = self.branches[index].children[at] as usize;
        }
        // The lower half moves out, so that the node that stays keeps its bound.
        let Leaf(full) = self.leaves[index];
        self.leaves[index] = leaf_of(&full[HALF..]);
        self.leaves.push(leaf_of(&full[..HALF]));
        let moved = self.leaves.len() as u32 - 1;
        let mut lower = Child {
            bound: full[HALF - 1],
            size: HALF as u32,
            index: moved,
        };
        let mut upper_size = HALF as u32;
        for (index, at) in path.into_iter().rev() {
            let branch = &mut self.branches[index];
            branch.sizes[at] = upper_size;
            branch.insert(at, lower);
            if branch.len < WIDTH {
                return;
            }
            let [low, high] =
                [0..HALF, HALF..WIDTH].map(|half| Branch::new(half.map(|at| branch.child(at))));
            upper_size = high.as_child(index).size;
            *branch = high;
            lower = low.as_child(self.branches.len());
            self.branches.push(low);
        }
        let upper = Child {
            bound: Score::UNLISTED,
            size: upper_size,
            index: self.root,
        };
        self.branches.push(Branch::new([lower, upper]));
        self.root = self.branches.len() as u32 - 1;
        self.height += 1;
    }

    fn rebuild(&mut self) {
        let mut level = vec![self.root];
        for _ in 0..self.height {
            let branches = level.iter().map(|&index| &self.branches[index as usize]);
            level = branches
                .flat_map(|branch| &branch.children[..branch.len])
                .copied()
                .collect();
        }
        let scores = level.iter().flat_map(|&leaf| self.leaves[leaf as usize].0);
        *self = Self::new(
            &scores
                .filter(|&score| score != Score::UNLISTED)
                .collect::<Vec<_>>(),
        );
    }
}
