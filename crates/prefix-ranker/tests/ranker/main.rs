//! Tests the ranker through its public interface. Those that also check its inner invariants, on
//! long random sequences of operations, are in `src/tests/`.

mod deep;
#[cfg(feature = "fold")]
mod exercise;
#[cfg(feature = "fold")]
mod folding;
#[cfg(feature = "fold")]
mod golden;
#[cfg(feature = "fold")]
mod index;
#[cfg(feature = "fold")]
mod index_files;
#[cfg(feature = "fold")]
mod korean;
mod learned;
mod limits;
#[cfg(feature = "fold")]
mod prefixes;
#[cfg(feature = "fold")]
mod refolding;
#[cfg(feature = "fold")]
mod relevance;
#[cfg(feature = "fold")]
mod search;
mod skipping;

use prefix_ranker::{Asked, Builder, Completion, Completions, Matches, Query, Ranker};

/// Returns the texts of some completions, in order.
fn texts<'a, T: 'a, Q>(found: impl Iterator<Item = Completion<'a, T, Q>>) -> Vec<&'a str> {
    found.map(|completion| completion.text()).collect()
}

/// This fails by not compiling.
#[test]
fn types_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync + Clone + std::fmt::Debug>() {}
    is_shareable::<Ranker<String>>();
    is_shareable::<Builder>();
    is_shareable::<Query>();
    is_shareable::<Completions<String>>();
    is_shareable::<Matches<String>>();
    is_shareable::<prefix_ranker::Prefixes<String>>();
    is_shareable::<Completion<String>>();
    is_shareable::<Completion<String, Asked>>();
}

#[test]
fn a_result_lets_go_of_the_ranker_at_its_last_use() {
    let mut ranker = Ranker::new(["a"]).unwrap();
    if let Some(first) = ranker.completions("").next() {
        ranker.record_use(first.id());
    }
    if let Some(first) = ranker.search("").next() {
        ranker.record_use(first.id());
    }
    assert_eq!(ranker.find("a", "a").unwrap().uses(), 2);
}

#[test]
fn the_texts_that_were_found_outlive_what_was_typed() {
    let ranker = Ranker::new(["ant", "bee"]).unwrap();
    let typed = String::from("b");
    let completed = texts(ranker.completions(&typed));
    let searched = texts(ranker.search(&typed));
    drop(typed);
    assert_eq!(completed, ["bee"]);
    assert_eq!(searched, ["bee"]);
}
