//! `prefix-ranker` against `pruning_radix_trie`, `weighted_trie`, `fst` and `symspell`.

#[path = "../harness/mod.rs"]
mod harness;
mod prefixes;
mod search;

fn main() {
    let mut suite = harness::Suite::new("ranker");
    prefixes::run(&mut suite);
    search::run(&mut suite);
    suite.finish();
}
