//! Compares the ranker with plain solvers.

mod deep;
#[cfg(feature = "fold")]
mod exercise;
#[cfg(feature = "fold")]
mod folding;
#[cfg(feature = "fold")]
mod golden;
#[cfg(feature = "fold")]
mod index;
mod learned;
#[cfg(feature = "fold")]
mod search;
mod typos;

use fastrand::Rng;

fn word(rng: &mut Rng, letters: &str, longest: usize) -> String {
    let letters: Vec<char> = letters.chars().collect();
    (0..rng.usize(..=longest))
        .map(|_| letters[rng.usize(..letters.len())])
        .collect()
}

#[test]
fn types_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync + Clone + std::fmt::Debug>() {}
    is_shareable::<prefix_ranker::Ranker<String>>();
    is_shareable::<prefix_ranker::Completions<String>>();
    is_shareable::<prefix_ranker::Builder>();
    is_shareable::<prefix_ranker::Matches<String>>();
}

#[test]
fn a_result_lets_go_of_the_ranker_at_its_last_use() {
    let mut ranker = prefix_ranker::Ranker::new(["a"]).unwrap();
    if let Some(first) = ranker.completions("").next() {
        ranker.record_use(first.id());
    }
    if let Some(first) = ranker.search("").next() {
        ranker.record_use(first.id());
    }
    assert_eq!(ranker.find("a", "a").unwrap().uses(), 2);
}
