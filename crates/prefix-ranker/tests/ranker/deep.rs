//! Deep ranks: that they are right, and which of them take an index.

use std::cmp::Reverse;

use fastrand::Rng;
use prefix_ranker::Ranker;

/// Makes enough picks to split and rebuild a deep-rank index of several levels.
#[test]
fn deep_picks_agree_with_a_sorted_list() {
    for (built, kept) in [(2200, 2200), (9000, 9000), (170, 120), (70, 40)] {
        let mut rng = Rng::with_seed(built as u64);
        let words: Vec<String> = (0..built).map(|number| format!("{number:05}")).collect();
        let mut ranker = Ranker::new(&words).unwrap();
        for word in &words[kept..] {
            ranker.remove(ranker.find(word, word).unwrap().id());
        }

        let mut ranked: Vec<_> = words[..kept]
            .iter()
            .map(|word| (Reverse(0), word))
            .collect();
        for step in 0..40_000 {
            // Always picking the last empties the leaves at one end, and fills those at the other.
            let rank = if step < 20_000 {
                kept - 1
            } else {
                rng.usize(..kept)
            };
            let (Reverse(uses), word) = ranked.remove(rank);
            assert_eq!(ranker.pick("", rank).unwrap().text(), word);

            let picked = (Reverse(uses + 1), word);
            let new_rank = ranked.partition_point(|other| *other < picked);
            ranked.insert(new_rank, picked);
        }
    }
}

#[test]
fn keys_that_are_prefixes_of_each_other() {
    let words: Vec<String> = (0..3000).map(|len| "a".repeat(len)).collect();
    let mut ranker = Ranker::new(&words).unwrap();
    ranker.remove(ranker.find("aa", "aa").unwrap().id());
    assert_eq!(ranker.pick("a", 2990).unwrap().text().len(), 2992);

    let first = ranker.completions("").take(4);
    let lens: Vec<usize> = first.map(|c| c.text().len()).collect();
    assert_eq!(lens, [2992, 0, 1, 3]);
}

/// Returns a ranker of the numbers below 50,000, and their texts in rank order.
fn numbers() -> (Ranker, Vec<String>) {
    let mut entries: Vec<(String, u64)> = (0..50_000)
        .map(|number| (format!("{number:05}"), number * 7919 % 1000))
        .collect();
    let ranker = Ranker::new(entries.clone()).unwrap();
    entries.sort_by_key(|&(_, weight)| Reverse(weight));
    (ranker, entries.into_iter().map(|(text, _)| text).collect())
}

#[test]
fn the_first_hundred_need_no_index() {
    let (ranker, ranked) = numbers();
    let fresh = ranker.memory_usage();
    assert_eq!(
        crate::texts(ranker.completions("").take(100)),
        ranked[..100]
    );
    for (rank, text) in ranked[..100].iter().enumerate() {
        let found = ranker.completion("", rank).unwrap();
        assert_eq!(found.text(), text);
        assert_eq!(ranker.rank_of("", found.id()), Some(rank));
    }
    ranker.prepare("123");
    assert_eq!(ranker.memory_usage(), fresh);

    assert_eq!(ranker.completion("", 100).unwrap().text(), ranked[100]);
    assert!(ranker.memory_usage() > fresh);
}

#[test]
fn an_index_costs_by_its_own_size() {
    let (ranker, mut ranked) = numbers();
    let fresh = ranker.memory_usage();
    ranked.retain(|text| text.starts_with("12"));
    assert_eq!(ranker.completion("12", 500).unwrap().text(), ranked[500]);
    let cost = ranker.memory_usage() - fresh;
    assert!((8_000..20_000).contains(&cost), "{cost}");
}

#[test]
fn a_clone_has_the_indexes_that_were_prepared() {
    let (ranker, ranked) = numbers();
    let fresh = ranker.memory_usage();
    ranker.prepare("");
    let prepared = ranker.memory_usage();
    assert!(prepared > fresh + 400_000);

    let snapshot = ranker.clone();
    assert_eq!(snapshot.memory_usage(), prepared);
    assert_eq!(
        snapshot.completion("", 40_000).unwrap().text(),
        ranked[40_000]
    );
    assert_eq!(snapshot.memory_usage(), prepared);
}

#[test]
fn deep_ranks_stay_right_when_uses_outgrow_32_bits() {
    let words: Vec<String> = (0..400).map(|number| format!("{number:03}")).collect();
    let mut ranker = Ranker::new(words.iter().map(String::as_str)).unwrap();
    ranker.prepare("");

    let mut uses = vec![0; words.len()];
    for step in 0..600 {
        let word = step * 7 % words.len();
        uses[word] = u64::from(u32::MAX) - 300 + step as u64;
        let id = ranker.find(&words[word], &words[word]).unwrap().id();
        ranker.set_uses(id, uses[word]);

        let mut order: Vec<usize> = (0..words.len()).collect();
        order.sort_by_key(|&word| std::cmp::Reverse(uses[word]));
        for rank in [10, 150, 399] {
            let found = ranker.completion("", rank).unwrap();
            assert_eq!(found.text(), words[order[rank]], "{step} {rank}");
        }
    }
}
