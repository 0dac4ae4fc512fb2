//! Undoes [`Split::Words`](crate::corpus::Split::Words), as far as that can be done.

/// Joins words as people write them: with no space before a comma or inside brackets and quotes,
/// none between Chinese characters, and a capital at the start of a sentence.
///
/// `before` is what the words go on from. It tells whether a sentence or a quotation is open, and is
/// not in the result. Other capitals are not restored.
///
/// ```
/// use nextup_io::corpus::{Split, prose};
///
/// let words = Split::Words.split("Well, he said (twice): \"Half-way is 3 km.\" So we went.");
/// assert_eq!(prose(&[""; 0], &words), "Well, he said (twice): \"half-way is 3 km.\" So we went.");
/// assert_eq!(prose(&["over", "the"], &["sand", "."]), "sand.");
/// ```
pub fn prose(before: &[impl AsRef<str>], words: &[impl AsRef<str>]) -> String {
    let mut all: Vec<&str> = before.iter().map(AsRef::as_ref).collect();
    all.extend(words.iter().map(AsRef::as_ref));
    let mut text = String::new();
    let mut open_quotes = Vec::new();
    let mut starts_sentence = true;
    let mut may_space = false;
    for (at, word) in all.iter().enumerate() {
        if at == before.len() {
            text.clear();
            may_space = false;
        }
        let spacing = spacing(&all, at, &mut open_quotes);
        let is_unspaced =
            text.ends_with(is_unspaced_script) && word.starts_with(is_unspaced_script);
        if may_space && spacing.before && !is_unspaced {
            text.push(' ');
        }
        let mut letters = word.chars();
        if word.starts_with(char::is_alphanumeric) && starts_sentence {
            starts_sentence = false;
            text.extend(letters.next().into_iter().flat_map(capital));
        }
        text.extend(letters);
        starts_sentence |= [".", "!", "?", "。", "！", "？"].contains(word);
        may_space = spacing.after;
    }
    if words.is_empty() {
        String::new()
    } else {
        text
    }
}

/// On which sides a word may have a space.
struct Spacing {
    before: bool,
    after: bool,
}

const APART: Spacing = Spacing {
    before: true,
    after: true,
};
const OPENING: Spacing = Spacing {
    before: true,
    after: false,
};
const CLOSING: Spacing = Spacing {
    before: false,
    after: true,
};
const JOINING: Spacing = Spacing {
    before: false,
    after: false,
};

fn spacing(words: &[&str], at: usize, open_quotes: &mut Vec<char>) -> Spacing {
    let mut letters = words[at].chars();
    let Some(mark) = letters.next() else {
        return APART;
    };
    if letters.next().is_some() {
        return APART;
    }
    let is_number = |word: Option<&&str>| {
        word.is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
    };
    if open_quotes.last() == Some(&mark) {
        open_quotes.pop();
        return CLOSING;
    }
    match mark {
        // With no partner, it is an apostrophe.
        '\'' if !words[at + 1..].contains(&"'") => CLOSING,
        '"' | '\'' | '„' | '‚' => {
            open_quotes.push(match mark {
                '„' => '“',
                '‚' => '‘',
                same => same,
            });
            OPENING
        }
        ':' if is_number(words[..at].last()) && is_number(words.get(at + 1)) => JOINING,
        '(' | '[' | '{' | '“' | '‘' | '«' | '¿' | '¡' | '$' | '£' | '#' => OPENING,
        ')' | ']' | '}' | '”' | '’' | '»' | ',' | '.' | ';' | ':' | '!' | '?' | '…' | '%' | '،'
        | '؟' | '।' => CLOSING,
        '-' | '‐' | '—' | '/' | '@' | '\u{3001}'..='\u{3003}' | '\u{3008}'..='\u{301F}' | '・' => {
            JOINING
        }
        '\u{FF01}'..='\u{FF65}' if !mark.is_alphanumeric() => JOINING,
        _ => APART,
    }
}

/// Thai, Lao, Burmese, Khmer, Japanese and Chinese.
fn is_unspaced_script(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}')
        || matches!(c, '\u{3005}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// A ligature keeps its later letters small, and Georgian begins no sentence with a capital.
fn capital(letter: char) -> impl Iterator<Item = char> {
    let mut upper = letter.to_uppercase();
    let first_upper = upper.next().unwrap_or(letter);
    let is_georgian = ('\u{10D0}'..='\u{10FF}').contains(&letter);
    let first = if is_georgian { letter } else { first_upper };
    [first]
        .into_iter()
        .chain(upper.flat_map(char::to_lowercase))
}
