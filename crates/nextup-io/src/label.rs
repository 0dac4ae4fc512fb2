//! What a model knows of its corpus, and how its note and its exported text say so.

use std::io::{self, Write};

use crate::corpus::Split;
use crate::corpus::split::Older;
use crate::error::{Error, Setting, quote};
use crate::text::comment::Comment;

/// Each split, with its name in a stored model. A rule that changes needs a new name.
const STORED_NAMES: [(Split, &str); 5] = [
    (Split::Words, "words-2"),
    (Split::Older(Older::Unified), "unified"),
    (Split::Older(Older::Words), "words"),
    (Split::Whitespace, "whitespace-2"),
    (Split::Older(Older::Whitespace), "whitespace"),
];

/// A note ends in this if a document had several lines.
const MARK: &str = " documents";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    pub(crate) split: Split,
    /// Whether a document had several lines, so that the counts are not those of sentences.
    pub(crate) has_joined_lines: bool,
}

impl Label {
    pub(crate) fn new(split: Split) -> Self {
        Self {
            split,
            has_joined_lines: false,
        }
    }

    /// A model from another program may have any note, and its words are then taken as they are.
    pub(crate) fn from_note(note: &str) -> Self {
        let name = note.strip_suffix(MARK).unwrap_or(note);
        match STORED_NAMES.into_iter().find(|&(_, stored)| stored == name) {
            Some((split, _)) => Self {
                split,
                has_joined_lines: name != note,
            },
            None => Self::new(Split::Older(Older::Whitespace)),
        }
    }

    pub(crate) fn note(self) -> String {
        let known = STORED_NAMES
            .into_iter()
            .find(|&(split, _)| split == self.split);
        let name = known.map_or("", |(_, name)| name);
        if self.has_joined_lines {
            format!("{name}{MARK}")
        } else {
            name.to_owned()
        }
    }

    /// Writes the lines that begin an exported model.
    pub(crate) fn write_comments(self, writer: &mut impl Write) -> io::Result<()> {
        writeln!(writer, "# split: {}", self.split)?;
        if self.has_joined_lines {
            writeln!(writer, "# documents: multiline")?;
        }
        Ok(())
    }
}

pub(crate) fn mark_in(comments: &[Comment]) -> bool {
    comments
        .iter()
        .any(|comment| comment.name == "documents" && comment.value == "multiline")
}

/// Returns the split that the user has given, or else the one that the comments name. Tables that
/// were joined have to agree on it.
pub(crate) fn named_split(
    given: Option<Split>,
    comments: &[Comment],
) -> Result<Option<Split>, Error> {
    if given.is_some() {
        return Ok(given);
    }
    let mut earlier: Option<Split> = None;
    for comment in comments.iter().filter(|comment| comment.name == "split") {
        let named = all_splits().find(|split| split.to_string() == comment.value);
        let refusal = |expected: &str| {
            Error::unexpected(comment.line, expected, &comment.value).settled_by(&[Setting::Split])
        };
        if let Some(earlier) = earlier
            && named != Some(earlier)
        {
            return Err(refusal(&format!("the split {earlier}, as further up")));
        }
        if named.is_none() {
            return Err(refusal("the split words or whitespace"));
        }
        earlier = named;
    }
    Ok(earlier)
}

/// Returns every split, those that change more of a text first.
fn all_splits() -> impl Iterator<Item = Split> {
    STORED_NAMES.into_iter().map(|(split, _)| split)
}

/// Returns the rule that took the place of an older one.
pub(crate) fn current(split: Split) -> Split {
    match split {
        Split::Older(Older::Words | Older::Unified) => Split::Words,
        Split::Older(Older::Whitespace) => Split::Whitespace,
        current => current,
    }
}

/// Returns whether some text is split into this word.
fn can_produce(split: Split, word: &str) -> bool {
    split.split(word) == [word]
}

/// A table that does not name its split can still rule some out by its words. The older rules are
/// tried too, since the models that have them were exported without that line.
pub(crate) fn likeliest_split<'a, W: Iterator<Item = &'a str>>(words: impl Fn() -> W) -> Split {
    let fits = |&split: &Split| words().all(|word| can_produce(split, word));
    all_splits().find(fits).unwrap_or(Split::Whitespace)
}

/// Fails if no text could ever match most of a model's words.
pub(crate) fn check_fit<'a>(
    split: Split,
    words: impl ExactSizeIterator<Item = &'a str>,
) -> Result<(), Error> {
    // No other split could do better.
    if current(split) == Split::Whitespace {
        return Ok(());
    }
    let total = words.len();
    let mut misfits = words.filter(|word| !can_produce(split, word));
    let Some(first) = misfits.next() else {
        return Ok(());
    };
    let count = 1 + misfits.count();
    if count * 2 <= total {
        return Ok(());
    }
    let expected = format!("words that the split {split} can produce");
    let found = format!("that {count} of {total} are not, such as {}", quote(first));
    Err(Error::unsuitable(expected, found).settled_by(&[Setting::Split]))
}
