//! Edit distances, by the whole table and by trying every way.

/// More edits than any query allows.
const NEVER: usize = 99;

/// The edits from what was typed to a key.
#[derive(Clone, Copy)]
pub(super) struct Edits {
    /// To its nearest start.
    pub(super) prefix: usize,
    /// To all of it.
    pub(super) whole: usize,
}

pub(super) fn edits(typed: &str, key: &str) -> Edits {
    let typed: Vec<char> = typed.chars().collect();
    let key: Vec<char> = key.chars().collect();

    // `table[i][j]` is the edits from the first i typed characters to the first j of the key.
    let mut table = vec![vec![0; key.len() + 1]; typed.len() + 1];
    for i in 0..=typed.len() {
        for j in 0..=key.len() {
            if i == 0 || j == 0 {
                table[i][j] = i + j;
                continue;
            }
            let replaced = table[i - 1][j - 1] + usize::from(typed[i - 1] != key[j - 1]);
            let mut fewest = replaced.min(table[i - 1][j] + 1).min(table[i][j - 1] + 1);
            if i > 1 && j > 1 && typed[i - 1] == key[j - 2] && typed[i - 2] == key[j - 1] {
                fewest = fewest.min(table[i - 2][j - 2] + 1);
            }
            table[i][j] = fewest;
        }
    }

    let all_typed = &table[typed.len()];
    Edits {
        prefix: *all_typed.iter().min().unwrap(),
        whole: all_typed[key.len()],
    }
}

/// Returns the fewest edits with which each typed word gets a word of the key for itself. For a
/// whole key, no word may be left over.
pub(super) fn edits_by_words(typed: &[&str], words: &[&str]) -> Edits {
    let Some((first, other_typed)) = typed.split_first() else {
        let whole = if words.is_empty() { 0 } else { NEVER };
        return Edits { prefix: 0, whole };
    };
    let mut fewest = Edits {
        prefix: NEVER,
        whole: NEVER,
    };
    for chosen in 0..words.len() {
        let mut other_words = words.to_vec();
        let to_word = edits(first, other_words.remove(chosen));
        let to_others = edits_by_words(other_typed, &other_words);
        fewest.prefix = fewest.prefix.min(to_word.prefix + to_others.prefix);
        fewest.whole = fewest.whole.min(to_word.whole + to_others.whole);
    }
    fewest
}
