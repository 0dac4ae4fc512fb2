use fastrand::Rng;
use prefix_ranker::{Entry, Query, Ranker, Typos};

use crate::word;

/// The least edit distance from `typed` to a start of `key`, by the whole table.
fn edits(typed: &str, key: &str) -> usize {
    let (a, b): (Vec<char>, Vec<char>) = (typed.chars().collect(), key.chars().collect());
    let mut d = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            d[i][j] = if i == 0 || j == 0 {
                i + j
            } else {
                let replaced = d[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
                replaced.min(d[i - 1][j] + 1).min(d[i][j - 1] + 1)
            };
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                d[i][j] = d[i][j].min(d[i - 2][j - 2] + 1);
            }
        }
    }
    *d[a.len()].iter().min().unwrap()
}

#[test]
fn typo_search_agrees_with_brute_force() {
    for (seed, letters) in (0..24).zip(["abc", "abcdefg", "иймн", "你佬好a𝄞é"].into_iter().cycle())
    {
        let rng = &mut Rng::with_seed(seed);
        let longest = if seed % 3 == 0 { 2 } else { 8 };
        let entry = |rng: &mut Rng| {
            Entry::new(word(rng, "xyz", 6))
                .with_key(word(rng, letters, longest))
                .with_weight(rng.u64(..5))
        };
        let mut ranker = Ranker::new((0..rng.usize(..1200)).map(|_| entry(rng))).unwrap();
        for _ in 0..40 {
            ranker.insert(entry(rng)).unwrap();
            let victim = ranker
                .completion("", rng.usize(..ranker.len()))
                .unwrap()
                .id();
            ranker.remove(victim);
            ranker.pick("", rng.usize(..500));

            let typed = word(rng, letters, 7);
            let mut all: Vec<_> = ranker
                .completions("")
                .map(|c| (edits(&typed, c.key()), c.id()))
                .collect();
            all.sort_by_key(|&(edits, _)| edits);
            for (most, typos) in [Typos::Zero, Typos::One, Typos::Two]
                .into_iter()
                .enumerate()
            {
                let expected = &all[..all.partition_point(|&(edits, _)| edits <= most)];
                let found = ranker.search(Query::new(&typed).typos(typos));
                assert_eq!(found.clone().count(), expected.len());
                let rank = rng.usize(..=expected.len());
                assert_eq!(
                    found.clone().nth(rank).map(|c| c.id()),
                    expected.get(rank).map(|e| e.1)
                );
                assert!(
                    found
                        .map(|c| (c.edits(), c.id()))
                        .eq(expected.iter().copied()),
                    "{typed}"
                );
            }
        }
    }
}
