//! Compares the search for a mistyped prefix with brute force, for letters of one to four bytes.

use fastrand::Rng;

use super::distances::edits;
use super::shape::random_word;
use crate::{Entry, Query, Ranker, Typos};

const ALPHABETS: [&str; 4] = ["abc", "abcdefg", "иймн", "你佬好a𝄞é"];

fn random_entry(rng: &mut Rng, letters: &str, longest_key: usize) -> Entry<'static> {
    Entry::new(random_word(rng, "xyz", 6))
        .with_key(random_word(rng, letters, longest_key))
        .with_weight(rng.u64(..5))
}

fn compare_with_brute_force(ranker: &Ranker, typed: &str, rng: &mut Rng) {
    let mut by_edits: Vec<_> = ranker
        .completions("")
        .map(|c| (edits(typed, c.key()).prefix, c.id()))
        .collect();
    by_edits.sort_by_key(|&(edits, _)| edits);

    for allowed in 0..=2 {
        let expected = &by_edits[..by_edits.partition_point(|&(edits, _)| edits <= allowed)];
        let matches = ranker.search(Query::new(typed).typos(Typos::new(allowed).unwrap()));
        assert_eq!(matches.clone().count(), expected.len(), "{typed}");

        let rank = rng.usize(..=expected.len());
        let at_rank = matches.clone().nth(rank).map(|c| (c.edits(), c.id()));
        assert_eq!(at_rank.as_ref(), expected.get(rank), "{typed}");

        let found: Vec<_> = matches.map(|c| (c.edits(), c.id())).collect();
        assert_eq!(found, expected, "{typed}");
    }
}

#[test]
fn typo_search_agrees_with_brute_force() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let letters = ALPHABETS[seed as usize % ALPHABETS.len()];
        let longest_key = if seed % 3 == 0 { 2 } else { 8 };
        let entries = (0..rng.usize(..1200)).map(|_| random_entry(rng, letters, longest_key));
        let mut ranker = Ranker::new(entries).unwrap();

        for _ in 0..40 {
            ranker
                .insert(random_entry(rng, letters, longest_key))
                .unwrap();
            let victim = ranker.completion("", rng.usize(..ranker.len())).unwrap();
            ranker.remove(victim.id());
            ranker.pick("", rng.usize(..500));

            let typed = random_word(rng, letters, 7);
            compare_with_brute_force(&ranker, &typed, rng);
        }
    }
}
