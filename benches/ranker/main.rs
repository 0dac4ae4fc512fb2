//! `prefix-ranker` against `pruning_radix_trie`, `weighted_trie`, `fst` and `symspell`.

#[path = "../harness/mod.rs"]
mod harness;
mod places;
mod prefixes;
mod typos;
mod words;

fn main() {
    let mut suite = harness::Suite::new("ranker");
    prefixes::run(&mut suite);
    places::run(&mut suite);
    typos::run(&mut suite);
    suite.finish();
}
