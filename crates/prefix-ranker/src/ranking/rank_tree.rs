//! A sorted set of scores that finds the one at any rank: a B+ tree in which each branch counts the
//! scores under each of its children.
//!
//! All leaves are equally deep. A node that fills up is split, but nodes are never merged, so a leaf
//! may become empty. If the leaves are too sparse when one has to be split, the tree is built anew.

use std::hint::black_box;

use smallvec::SmallVec;

/// How many scores a leaf has room for, and how many children a branch. Either is split as soon as
/// it has that many, so between calls its last position is free.
const WIDTH: usize = 16;
const HALF: usize = WIDTH / 2;
/// How full the leaves and branches of a new tree are.
const FILL: usize = 12;
/// A search goes by groups of so many scores, which take no more than a cache line.
const GROUP: usize = 4;
const CACHE_LINE: usize = 64;
/// With fewer scores than this to a leaf, on average, a split builds the tree anew.
const SPARSEST: usize = 4;

/// A score of either width.
pub(super) trait TreeScore: Copy + Ord {
    /// It is above all scores that a tree holds, and fills the free positions.
    const FILLER: Self;

    /// Returns any of its bits, so that it has to be read.
    fn some_bits(self) -> u32;
}

/// Scores in ascending order, filled up with [`TreeScore::FILLER`].
type Scores<S> = [S; WIDTH];

#[derive(Clone, Debug)]
pub(super) struct RankTree<S> {
    leaves: Vec<Leaf<S>>,
    branches: Vec<Branch<S>>,
    /// The index of a branch or, if the height is 0, of the only leaf.
    root: u32,
    /// The number of branches on the way to any leaf.
    height: u32,
    len: u32,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Leaf<S>(Scores<S>);

/// Up to [`WIDTH`] children, with each of their fields in an array of its own. See [`Child`].
#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Branch<S> {
    bounds: Scores<S>,
    sizes: [u32; WIDTH],
    children: [u32; WIDTH],
    len: usize,
}

/// A leaf or a branch, as its parent sees it.
#[derive(Clone, Copy)]
struct Child<S> {
    /// The scores under it are at most this, and above the bound of the child before. The last node
    /// of each level has [`TreeScore::FILLER`], so that every score belongs somewhere.
    bound: S,
    /// How many scores are under it.
    size: u32,
    /// Its index among the leaves, or among the branches.
    index: u32,
}

/// A score to take out of a tree, which has to be there, and one to put in. Either may be missing.
#[derive(Clone, Copy)]
pub(super) struct Replacement<S> {
    pub(super) removed: Option<S>,
    pub(super) inserted: Option<S>,
}

/// Building and reading.
impl<S: TreeScore> RankTree<S> {
    /// Builds a tree of ascending scores, from the leaves up.
    pub(super) fn new(scores: &[S]) -> Self {
        // Even a tree of no scores has a leaf, to insert into.
        let leaf_count = scores.len().div_ceil(FILL).max(1);
        let mut tree = Self {
            leaves: Vec::with_capacity(leaf_count),
            branches: Vec::with_capacity(leaf_count.div_ceil(FILL)),
            root: 0,
            height: 0,
            len: scores.len() as u32,
        };

        let mut level = Vec::with_capacity(leaf_count);
        let (all_but_last, last) = scores.split_at((leaf_count - 1) * FILL);
        for chunk in all_but_last.chunks(FILL) {
            level.push(tree.push_leaf(chunk, chunk[FILL - 1]));
        }
        level.push(tree.push_leaf(last, S::FILLER));

        while level.len() > 1 {
            let mut parents = Vec::with_capacity(level.len().div_ceil(FILL));
            for children in level.chunks(FILL) {
                parents.push(tree.push_branch(children));
            }
            level = parents;
            tree.height += 1;
        }
        tree.root = level[0].index;
        tree
    }

    fn push_leaf(&mut self, scores: &[S], bound: S) -> Child<S> {
        let child = Child {
            bound,
            size: scores.len() as u32,
            index: self.leaves.len() as u32,
        };
        self.leaves.push(Leaf::new(scores));
        child
    }

    fn push_branch(&mut self, children: &[Child<S>]) -> Child<S> {
        let branch = Branch::new(children);
        let child = Child {
            bound: children[children.len() - 1].bound,
            size: branch.size(),
            index: self.branches.len() as u32,
        };
        self.branches.push(branch);
        child
    }

    pub(super) fn len(&self) -> u32 {
        self.len
    }

    /// Returns the score at a rank below [`Self::len`].
    #[inline]
    pub(super) fn get(&self, mut rank: u32) -> S {
        let mut node = self.root;
        for _ in 0..self.height {
            let branch = &self.branches[node as usize];
            let mut position = 0;
            while rank >= branch.sizes[position] {
                rank -= branch.sizes[position];
                position += 1;
            }
            node = branch.children[position];
        }
        self.leaves[node as usize].0[rank as usize]
    }

    pub(super) fn memory_usage(&self) -> usize {
        self.leaves.capacity() * size_of::<Leaf<S>>()
            + self.branches.capacity() * size_of::<Branch<S>>()
    }
}

/// Changing.
impl<S: TreeScore> RankTree<S> {
    /// Makes the same replacement in each of some trees.
    ///
    /// A used entry is in the tree of each of its prefixes that has a deep-rank index, and each step
    /// down a tree is a cache miss.
    /// So all trees go down together, a level at a time, and at each level the nodes of all are
    /// fetched before any is used. The processor then overlaps those misses.
    #[inline]
    pub(super) fn replace_in_all<'a>(
        trees: impl Iterator<Item = &'a mut Self>,
        replacement: Replacement<S>,
    ) where
        S: 'a,
    {
        if replacement.removed.is_none() && replacement.inserted.is_none() {
            return;
        }
        let mut descents: SmallVec<[Descent<S>; 16]> = trees.map(Descent::new).collect();

        let tallest = descents.iter().map(|descent| descent.height).max();
        for _ in 0..tallest.unwrap_or(0) {
            fetch_nodes(&descents);
            for descent in &mut descents {
                descent.step_down(replacement);
            }
        }

        fetch_nodes(&descents);
        for descent in &mut descents {
            descent.change_leaves(replacement);
        }
    }

    /// Splits the full leaf that holds `score`, and each branch above that becomes full by that.
    /// A tree whose leaves are mostly empty is built anew instead.
    #[cold]
    fn split_or_rebuild(&mut self, score: S) {
        // The two spare leaves keep a tiny tree from being built anew at every split.
        if self.leaves.len() > self.len as usize / SPARSEST + 2 {
            *self = Self::new(&self.scores());
            return;
        }

        let (mut path, leaf) = self.path_to(score);
        let mut halves = self.split_leaf(leaf);
        while let Some(step) = path.pop() {
            let parent = &mut self.branches[step.branch];
            parent.sizes[step.position] = halves.upper_size;
            parent.insert(step.position, halves.lower);
            if parent.len < WIDTH {
                return;
            }
            halves = self.split_branch(step.branch);
        }

        // The root itself was split, so the tree grows a new one above its halves.
        let upper = Child {
            bound: S::FILLER,
            size: halves.upper_size,
            index: self.root,
        };
        self.root = self.push_branch(&[halves.lower, upper]).index;
        self.height += 1;
    }

    /// Returns the steps from the root to the leaf where a score belongs, and that leaf.
    fn path_to(&self, score: S) -> (SmallVec<[Step; 8]>, usize) {
        let mut path = SmallVec::new();
        let mut node = self.root as usize;
        for _ in 0..self.height {
            let branch = &self.branches[node];
            let position = count_below(&branch.bounds, score);
            path.push(Step {
                branch: node,
                position,
            });
            node = branch.children[position] as usize;
        }
        (path, node)
    }

    fn split_leaf(&mut self, index: usize) -> Halves<S> {
        let Leaf(scores) = self.leaves[index];
        let (lower, upper) = scores.split_at(HALF);
        self.leaves[index] = Leaf::new(upper);
        Halves {
            lower: self.push_leaf(lower, lower[HALF - 1]),
            upper_size: upper.len() as u32,
        }
    }

    fn split_branch(&mut self, index: usize) -> Halves<S> {
        let full = &self.branches[index];
        let children: [Child<S>; WIDTH] = std::array::from_fn(|position| full.child(position));
        let (lower, upper) = children.split_at(HALF);
        self.branches[index] = Branch::new(upper);
        Halves {
            lower: self.push_branch(lower),
            upper_size: self.branches[index].size(),
        }
    }

    /// Returns all its scores, ascending.
    pub(super) fn scores(&self) -> Vec<S> {
        let mut level = vec![self.root];
        for _ in 0..self.height {
            let branches = level.iter().map(|&index| &self.branches[index as usize]);
            let children = branches.flat_map(|branch| &branch.children[..branch.len]);
            level = children.copied().collect();
        }
        let positions = level.iter().flat_map(|&leaf| self.leaves[leaf as usize].0);
        positions.filter(|&score| score != S::FILLER).collect()
    }
}

/// A branch on the way to a leaf, and the position of the child that the way goes through.
struct Step {
    branch: usize,
    position: usize,
}

/// A node that was split. Its lower half moved into a new node, and its upper half stayed. That way
/// the bound that its parent has for it is still right, and only its size has to be mended.
struct Halves<S> {
    lower: Child<S>,
    upper_size: u32,
}

/// One tree's two ways down: to the leaf that loses a score, and to the leaf that gains one.
struct Descent<'a, S> {
    tree: &'a mut RankTree<S>,
    /// How many levels are still below. At 0 the two nodes are leaves, and until then branches.
    height: u32,
    losing_node: u32,
    gaining_node: u32,
}

impl<'a, S: TreeScore> Descent<'a, S> {
    #[inline]
    fn new(tree: &'a mut RankTree<S>) -> Self {
        Self {
            height: tree.height,
            losing_node: tree.root,
            gaining_node: tree.root,
            tree,
        }
    }

    /// Reads each cache line of the two nodes, and returns a number that depends on all those reads.
    #[inline]
    fn read_nodes(&self) -> u32 {
        let losing = self.losing_node as usize;
        let gaining = self.gaining_node as usize;
        if self.height == 0 {
            let leaves = &self.tree.leaves;
            read_lines(&leaves[losing].0) | read_lines(&leaves[gaining].0)
        } else {
            let branches = &self.tree.branches;
            branches[losing].read_lines() | branches[gaining].read_lines()
        }
    }

    /// Goes down one level, unless it has reached the leaves, and mends the sizes on the way.
    #[inline]
    fn step_down(&mut self, replacement: Replacement<S>) {
        if self.height == 0 {
            return;
        }
        self.height -= 1;

        let branches = &mut self.tree.branches;
        let mut losing_child = None;
        if let Some(score) = replacement.removed {
            let branch = &mut branches[self.losing_node as usize];
            losing_child = Some(branch.resize_child_for(score, -1));
        }
        let mut gaining_child = None;
        if let Some(score) = replacement.inserted {
            let branch = &mut branches[self.gaining_node as usize];
            gaining_child = Some(branch.resize_child_for(score, 1));
        }

        // A way that has no score follows the other, so that fetching its node costs nothing more.
        let either_child = losing_child.or(gaining_child).expect("one way has a score");
        self.losing_node = losing_child.unwrap_or(either_child);
        self.gaining_node = gaining_child.unwrap_or(either_child);
    }

    /// The removal comes first, because an insertion may split nodes, and so move the other leaf.
    #[inline]
    fn change_leaves(&mut self, replacement: Replacement<S>) {
        let tree = &mut *self.tree;
        if let Some(score) = replacement.removed {
            tree.leaves[self.losing_node as usize].remove(score);
            tree.len -= 1;
        }
        if let Some(score) = replacement.inserted {
            let leaf = &mut tree.leaves[self.gaining_node as usize];
            leaf.insert(score);
            tree.len += 1;
            if leaf.is_full() {
                tree.split_or_rebuild(score);
            }
        }
    }
}

/// Brings the nodes that the descents have reached into the cache. It changes nothing.
#[inline]
fn fetch_nodes<S: TreeScore>(descents: &[Descent<S>]) {
    let mut all_read = 0;
    for descent in descents {
        all_read |= descent.read_nodes();
    }
    // Nothing uses the number, so without this the compiler would leave the reads out.
    black_box(all_read);
}

impl<S: TreeScore> Leaf<S> {
    fn new(scores: &[S]) -> Self {
        let mut leaf = Self([S::FILLER; WIDTH]);
        leaf.0[..scores.len()].copy_from_slice(scores);
        leaf
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.0[WIDTH - 1] != S::FILLER
    }

    /// The leaf has to hold the score. Its last position is free, so moving the later scores down
    /// leaves a filler behind them.
    #[inline]
    fn remove(&mut self, score: S) {
        let position = count_below(&self.0, score);
        self.0.copy_within(position + 1.., position);
    }

    #[inline]
    fn insert(&mut self, score: S) {
        let position = count_below(&self.0, score);
        self.0.copy_within(position..WIDTH - 1, position + 1);
        self.0[position] = score;
    }
}

impl<S: TreeScore> Branch<S> {
    fn new(children: &[Child<S>]) -> Self {
        let mut branch = Self {
            bounds: [S::FILLER; WIDTH],
            sizes: [0; WIDTH],
            children: [0; WIDTH],
            len: 0,
        };
        for &child in children {
            branch.insert(branch.len, child);
        }
        branch
    }

    /// Returns how many scores are under it.
    fn size(&self) -> u32 {
        self.sizes.iter().sum()
    }

    fn child(&self, position: usize) -> Child<S> {
        Child {
            bound: self.bounds[position],
            size: self.sizes[position],
            index: self.children[position],
        }
    }

    fn insert(&mut self, position: usize, child: Child<S>) {
        self.bounds.copy_within(position..self.len, position + 1);
        self.sizes.copy_within(position..self.len, position + 1);
        self.children.copy_within(position..self.len, position + 1);
        self.bounds[position] = child.bound;
        self.sizes[position] = child.size;
        self.children[position] = child.index;
        self.len += 1;
    }

    /// Adds `change` to the size of the child where a score belongs, and returns that child's index.
    #[inline]
    fn resize_child_for(&mut self, score: S, change: i32) -> u32 {
        let position = count_below(&self.bounds, score);
        self.sizes[position] = self.sizes[position].wrapping_add_signed(change);
        self.children[position]
    }

    /// As [`read_lines`], for all of the branch.
    #[inline]
    fn read_lines(&self) -> u32 {
        read_lines(&self.bounds) | self.sizes[0] | self.children[0]
    }
}

/// Returns how many of `scores` are below `score`, which the last of them must not be.
///
/// It first counts the groups that are wholly below, and then the scores within the next. That
/// reads all groups at once, where a binary search would wait for them in turn.
#[inline]
fn count_below<S: TreeScore>(scores: &Scores<S>, score: S) -> usize {
    let (groups, _) = scores.as_chunks::<GROUP>();
    let groups_below = groups[..WIDTH / GROUP - 1]
        .iter()
        .filter(|group| group[GROUP - 1] < score)
        .count();
    let below_in_group = groups[groups_below][..GROUP - 1]
        .iter()
        .filter(|&&other| other < score)
        .count();
    groups_below * GROUP + below_in_group
}

/// Reads one score of each cache line, and returns a number that depends on all those reads.
#[inline]
fn read_lines<S: TreeScore>(scores: &Scores<S>) -> u32 {
    let mut all_read = 0;
    for score in scores.iter().step_by(CACHE_LINE / size_of::<S>()) {
        all_read |= score.some_bits();
    }
    all_read
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::ranking::score::{EntryState, Score};

    fn score(number: u32) -> Score {
        Score::new(EntryState::default(), number, number)
    }

    /// Returns the scores under a node. Panics unless the sizes and bounds under it are right.
    fn checked_scores(tree: &RankTree<Score>, node: u32, height: u32) -> Vec<Score> {
        if height == 0 {
            let leaf = tree.leaves[node as usize];
            assert!(leaf.0.is_sorted() && !leaf.is_full());
            return leaf.0.into_iter().filter(|s| s.is_listed()).collect();
        }
        let branch = &tree.branches[node as usize];
        assert!(branch.len < WIDTH && branch.bounds.is_sorted());
        let mut scores = Vec::new();
        for position in 0..branch.len {
            let child = branch.child(position);
            let below = checked_scores(tree, child.index, height - 1);
            assert_eq!(child.size as usize, below.len());
            for &score in &below {
                assert_eq!(branch.bounds.partition_point(|&b| b < score), position);
            }
            scores.extend(below);
        }
        scores
    }

    fn assert_holds(tree: &RankTree<Score>, expected: &[Score]) {
        assert_eq!(checked_scores(tree, tree.root, tree.height), expected);
        let by_rank: Vec<_> = (0..tree.len()).map(|rank| tree.get(rank)).collect();
        assert_eq!(by_rank, expected);
    }

    fn replace(tree: &mut RankTree<Score>, removed: Option<Score>, inserted: Option<Score>) {
        RankTree::replace_in_all([tree].into_iter(), Replacement { removed, inserted });
    }

    #[test]
    fn a_new_tree_is_as_low_as_its_scores_allow() {
        for (len, height) in [(0, 0), (12, 0), (13, 1), (144, 1), (145, 2), (1729, 3)] {
            let scores: Vec<_> = (0..len).map(score).collect();
            let tree = RankTree::new(&scores);
            assert_eq!(tree.height, height, "{len}");
            assert_holds(&tree, &scores);
        }
    }

    #[test]
    fn trees_of_different_heights_change_together_as_sorted_lists_do() {
        let mut rng = Rng::with_seed(1);
        // Each tree has even scores of its own. The odd ones come and go in all of them.
        let mut lists = [0, 30, 400, 2000]
            .map(|len| -> Vec<Score> { (0..len).map(|half| score(2 * half)).collect() });
        let mut trees = lists.each_ref().map(|list| RankTree::new(list));
        assert_eq!(trees.each_ref().map(|tree| tree.height), [0, 1, 2, 3]);

        let mut present = Vec::new();
        for step in 0..12_000 {
            // The trees grow for the first half of the steps, and then shrink.
            let removal_odds = if step < 6000 { 3 } else { 10 };
            let mut removed = None;
            if !present.is_empty() && rng.u8(..10) < removal_odds {
                removed = Some(present.swap_remove(rng.usize(..present.len())));
            }
            let odd = score(2 * rng.u32(..4000) + 1);
            let inserted = (rng.u8(..10) < 8 && !present.contains(&odd)).then_some(odd);
            present.extend(inserted);

            RankTree::replace_in_all(trees.iter_mut(), Replacement { removed, inserted });
            for (tree, list) in trees.iter().zip(&mut lists) {
                if let Some(score) = removed {
                    list.remove(list.binary_search(&score).unwrap());
                }
                if let Some(score) = inserted {
                    list.insert(list.binary_search(&score).unwrap_err(), score);
                }
                if step % 97 == 0 {
                    assert_holds(tree, list);
                }
            }
        }
        assert!(trees[0].height >= 2, "the root was split twice");
    }

    #[test]
    fn a_growing_tree_splits_and_is_not_built_anew() {
        let mut tree = RankTree::<Score>::new(&[]);
        for number in 0..1000 {
            replace(&mut tree, None, Some(score(number)));
            // Ascending scores fill only the last leaf, and each split leaves half of it behind.
            let leaves = (tree.len as usize / HALF).max(1);
            assert_eq!(tree.leaves.len(), leaves, "{number}");
        }
        assert_holds(&tree, &(0..1000).map(score).collect::<Vec<_>>());
    }

    #[test]
    fn scores_that_move_on_leave_no_more_than_a_few_empty_leaves() {
        const LEN: u32 = 200;
        let mut tree = RankTree::new(&(0..LEN).map(score).collect::<Vec<_>>());
        let mut most_leaves = 0;
        for oldest in 0..5000 {
            replace(&mut tree, Some(score(oldest)), Some(score(oldest + LEN)));
            most_leaves = most_leaves.max(tree.leaves.len());
        }
        assert_eq!(most_leaves, LEN as usize / SPARSEST + 3);
        assert_holds(&tree, &(5000..5000 + LEN).map(score).collect::<Vec<_>>());
    }
}
