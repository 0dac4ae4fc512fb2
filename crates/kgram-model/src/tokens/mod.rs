pub(crate) mod alphabet;
pub(crate) mod lexicon;
pub(crate) mod spellings;
pub(crate) mod word_index;
