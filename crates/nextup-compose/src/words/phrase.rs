//! A run of words that was learned from a correction, and how an entry of the ranker holds one.
//!
//! The entry's code is what was typed, and its text is the words joined. Its external id tells it
//! from the dictionary's entries: that is its anchor and its words, with tabs between them. Its
//! weight is its bonus, in hundredths. Learned files hold such entries, so none of this may change.

use prefix_ranker::Completion;

const WEIGHT_OF_ONE: f64 = 100.0;

#[derive(Clone, Copy)]
pub(crate) struct Phrase<'a> {
    pub(crate) anchor: Anchor<'a>,
    /// With tabs between them.
    words: &'a str,
    /// What is added to the score of its words.
    pub(super) bonus: f64,
}

/// Where in the input a phrase counts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Anchor<'a> {
    Anywhere,
    /// Its last word was unfinished, so more keys after it would be part of that word.
    End,
    /// It is one word, which was all of the input after this token of the context. Anywhere else it
    /// would beat its homophones whatever their neighbours.
    Whole {
        after: &'a str,
    },
}

impl<'a> Phrase<'a> {
    /// Returns `None` for any other entry.
    pub(crate) fn of<T>(entry: &Completion<'a, T>) -> Option<Self> {
        let (anchor, words) = entry.external_id()?.split_once('\t')?;
        let anchor = match anchor {
            "@phrase" => Anchor::Anywhere,
            "@ending" => Anchor::End,
            _ => Anchor::Whole {
                after: anchor.strip_prefix("@whole:")?,
            },
        };
        Some(Self {
            anchor,
            words,
            bonus: entry.weight() as f64 / WEIGHT_OF_ONE,
        })
    }

    /// Returns the external id of the entry for these words.
    pub(crate) fn id(anchor: Anchor, words: &[&str]) -> String {
        let words = words.join("\t");
        match anchor {
            Anchor::Anywhere => format!("@phrase\t{words}"),
            Anchor::End => format!("@ending\t{words}"),
            Anchor::Whole { after } => format!("@whole:{after}\t{words}"),
        }
    }

    pub(crate) fn words(self) -> impl Iterator<Item = &'a str> {
        self.words.split('\t')
    }
}
