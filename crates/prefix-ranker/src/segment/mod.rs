pub(crate) mod rows;
pub(crate) mod trie;
