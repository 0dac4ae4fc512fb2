//! What was typed, with the options of a search. The layer `matching` carries them out.

use crate::Typos;

/// What was typed, and how to match it. The options combine. See [`Ranker::search`](crate::Ranker::search).
///
/// ```
/// use prefix_ranker::{Entry, Query, Ranker};
///
/// let ranker = Ranker::new([Entry::new("Perth").with_tag("AU"), Entry::new("Paris").with_tag("FR")])?;
/// assert!(ranker.search(Query::new("P").tag("AU")).map(|c| c.text()).eq(["Perth"]));
/// # Ok::<(), prefix_ranker::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Query<'q> {
    pub(crate) typed: &'q str,
    pub(crate) tag: Option<&'q str>,
    pub(crate) typos: Typos,
    pub(crate) one_prefix: bool,
    pub(crate) whole_first: bool,
    pub(crate) whole_only: bool,
    pub(crate) distinct: bool,
}

impl<'q> Query<'q> {
    /// Asks for the completions of what was typed.
    pub fn new(typed: &'q str) -> Self {
        Self {
            typed,
            tag: None,
            typos: Typos::Zero,
            one_prefix: false,
            whole_first: false,
            whole_only: false,
            distinct: false,
        }
    }

    /// Asks only for entries with exactly this tag, in place of any set before. The others cost no time.
    pub fn tag(self, tag: &'q str) -> Self {
        Self {
            tag: Some(tag),
            ..self
        }
    }

    /// Allows typos, in all the typed words together. Matches with fewer edits come first.
    ///
    /// Edits count the characters of the folded forms. With no more characters typed than edits
    /// allowed, everything matches. The time goes by the ways of mistyping that the keys allow, and
    /// the first query that looks for a typo takes a pass over the keys.
    ///
    /// ```
    /// use prefix_ranker::{Query, Ranker, Typos};
    ///
    /// let ranker = Ranker::new([("tea", 9), ("tide", 5), ("time", 2)])?;
    /// let found = ranker.search(Query::new("tim").typos(Typos::One));
    /// assert!(found.map(|c| (c.text(), c.edits())).eq([("time", 0), ("tide", 1)]));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn typos(self, typos: Typos) -> Self {
        Self { typos, ..self }
    }

    /// Takes what was typed as one prefix, spaces and all, as
    /// [`Ranker::completions`](crate::Ranker::completions) does. Only a ranker with
    /// [`words`](crate::Builder::words) would otherwise part it into words.
    ///
    /// ```
    /// use prefix_ranker::{Query, Ranker, Typos};
    ///
    /// let ranker = Ranker::builder().words().build(["new york", "york new town"])?;
    /// let query = Query::new("new yrok").typos(Typos::One);
    /// assert_eq!(ranker.search(query).count(), 2);
    /// assert!(ranker.search(query.one_prefix()).map(|c| c.text()).eq(["new york"]));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn one_prefix(self) -> Self {
        Self {
            one_prefix: true,
            ..self
        }
    }

    /// Among equal edits, puts the keys that were typed to their end before the longer ones. With
    /// several words, those are the keys whose every word was.
    ///
    /// ```
    /// use prefix_ranker::{Entry, Query, Ranker};
    ///
    /// let pinyin = |text, key, weight| Entry::new(text).with_key(key).with_weight(weight);
    /// let ranker = Ranker::new([pinyin("现在", "xianzai", 90), pinyin("西", "xi", 40)])?;
    /// assert!(ranker.search(Query::new("xi").whole_first()).map(|c| c.text()).eq(["西", "现在"]));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn whole_first(self) -> Self {
        Self {
            whole_first: true,
            ..self
        }
    }

    /// Counts edits against whole keys, as "did you mean" does.
    pub fn whole_only(self) -> Self {
        Self {
            whole_only: true,
            ..self
        }
    }

    /// Gives each text once, at its best rank.
    ///
    /// ```
    /// use prefix_ranker::{Entry, Query, Ranker};
    ///
    /// let ranker = Ranker::new(["xing", "xin"].map(|key| Entry::new("行").with_key(key)))?;
    /// assert_eq!((ranker.search("x").count(), ranker.search(Query::new("x").distinct()).count()), (2, 1));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn distinct(self) -> Self {
        Self {
            distinct: true,
            ..self
        }
    }
}

impl<'q> From<&'q str> for Query<'q> {
    fn from(typed: &'q str) -> Self {
        Self::new(typed)
    }
}

impl<'q> From<&'q String> for Query<'q> {
    fn from(typed: &'q String) -> Self {
        Self::new(typed)
    }
}
