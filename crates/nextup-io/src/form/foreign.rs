//! Knows the word lists of other programs, which would otherwise be misread as ours.

use crate::Error;
use crate::text::number::is_digits;

pub(super) fn refuse(text: &str) -> Result<(), Error> {
    let top =
        Vec::from_iter(text.lines().map(str::trim_ascii).filter(|line| !line.is_empty()).take(500));
    let (found, advice) = if is_hunspell(&top) {
        ("a Hunspell dictionary", "`unmunch` lists its words")
    } else if top.iter().take(2).any(|line| line.starts_with("word=") && line.contains(",f=")) {
        ("an Android word list", "make a table of its `word=` and `f=`")
    } else if is_fcitx_table(&top) || is_fcitx_pinyin(&top) {
        ("a word list of fcitx", "make a table of it, with the header `text`, `key`, `weight`")
    } else {
        return Ok(());
    };
    Err(Error::OtherKind { expected: "a list or a table", found, advice })
}

/// A number of words, and then words that may have flags behind a slash. Or its file of affixes.
fn is_hunspell(top: &[&str]) -> bool {
    let [first, words @ ..] = top else { return false };
    let has_flags = |line: &&str| {
        let word = line.split_whitespace().next().and_then(|word| word.split_once('/'));
        word.is_some_and(|(stem, flags)| !is_digits(stem) && !stem.is_empty() && !flags.is_empty())
    };
    let is_affix = |line: &&str| line.starts_with("SFX ") || line.starts_with("PFX ");
    is_digits(first) && words.iter().filter(|line| has_flags(line)).count() * 10 > words.len()
        || top.iter().any(|line| line.starts_with("SET ")) && top.iter().any(is_affix)
}

fn is_fcitx_table(top: &[&str]) -> bool {
    top.iter().any(|line| line.starts_with("KeyCode=") || line.starts_with("键码="))
        && top.iter().any(|line| ["[Data]", "[数据]"].contains(line))
}

/// `你好 ni'hao 0`, or in older versions `ni'hao 你好`.
fn is_fcitx_pinyin(top: &[&str]) -> bool {
    let is_han = |c: char| matches!(c, '\u{3400}'..='\u{9FFF}' | '\u{20000}'..='\u{3FFFF}');
    let is_entry = |word: &str, code: &str| {
        word.contains(is_han) && code.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'\'')
    };
    let fits = |line: &&&str| {
        let mut fields = line.split_ascii_whitespace();
        fields.next().zip(fields.next()).is_some_and(|(a, b)| is_entry(a, b) || is_entry(b, a))
    };
    top.first().is_some_and(|first| fits(&first))
        && top.iter().filter(fits).count() * 10 >= top.len() * 9
        && top.iter().filter(fits).any(|line| line.contains('\''))
}
