use std::cmp::Reverse;

use fastrand::Rng;
use prefix_ranker::Ranker;

/// Enough picks to split and rebuild a deep-rank index of several levels.
#[test]
fn deep_picks() {
    for (entries, kept) in [(2200, 2200), (9000, 9000), (170, 120), (70, 40)] {
        let rng = &mut Rng::with_seed(entries as u64);
        let words: Vec<String> = (0..entries).map(|n| format!("{n:05}")).collect();
        let mut ranker = Ranker::new(&words).unwrap();
        for word in &words[kept..] {
            ranker.remove(ranker.find(word, word).unwrap().id());
        }
        let mut ranked: Vec<_> = words[..kept]
            .iter()
            .map(|word| (Reverse(0), word))
            .collect();
        for step in 0..40_000 {
            let rank = if step < 20_000 {
                kept - 1
            } else {
                rng.usize(..kept)
            };
            let (Reverse(uses), word) = ranked.remove(rank);
            assert_eq!(ranker.pick("", rank).unwrap().text(), word);
            let picked = (Reverse(uses + 1), word);
            ranked.insert(ranked.partition_point(|other| *other < picked), picked);
        }
    }
}

#[test]
fn keys_that_are_prefixes_of_each_other() {
    let words: Vec<String> = (0..3000).map(|len| "a".repeat(len)).collect();
    let mut ranker = Ranker::new(&words).unwrap();
    ranker.remove(ranker.find("aa", "aa").unwrap().id());
    assert_eq!(ranker.pick("a", 2990).unwrap().text().len(), 2992);
    assert!(
        ranker
            .completions("")
            .take(4)
            .map(|c| c.text().len())
            .eq([2992, 0, 1, 3])
    );
}

#[test]
fn the_first_hundred_need_no_index_and_an_index_costs_by_its_own_size() {
    let ranker = Ranker::new((0..50_000).map(|n| (format!("{n:05}"), n * 7919 % 1000))).unwrap();
    let fresh = ranker.memory_usage();
    let last = ranker.completions("").take(100).last().unwrap();
    assert_eq!(
        (
            ranker.rank_of("", last.id()),
            ranker.completion("", 99).unwrap().id()
        ),
        (Some(99), last.id())
    );
    assert_eq!(ranker.memory_usage(), fresh);

    ranker.completion("12", 500).unwrap();
    assert!((8_000..20_000).contains(&(ranker.memory_usage() - fresh)));
    ranker.prepare("");
    let (prepared, snapshot) = (ranker.memory_usage(), ranker.clone());
    assert!(prepared > fresh + 400_000 && snapshot.memory_usage() == prepared);
    snapshot.completion("", 40_000).unwrap();
    assert_eq!(snapshot.memory_usage(), prepared);
}
