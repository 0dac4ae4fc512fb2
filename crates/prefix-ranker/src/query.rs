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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Query<'q> {
    pub(crate) asked: Asked<'q>,
    pub(crate) tags: Tags<'q>,
    pub(crate) distinct: bool,
}

/// What a result remembers of its [`Query`], for its [`highlight`](crate::Completion::highlight).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Asked<'q> {
    pub(crate) typed: &'q str,
    pub(crate) typos: Typos,
    pub(crate) one_prefix: bool,
    pub(crate) whole_first: bool,
    pub(crate) whole_only: bool,
    pub(crate) time: Option<u64>,
}

/// The tags of which an entry needs all, one, and none. An empty list asks for nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tags<'q> {
    pub(crate) all: Vec<&'q str>,
    pub(crate) any: Vec<&'q str>,
    pub(crate) none: Vec<&'q str>,
}

impl<'q> Query<'q> {
    /// Asks for the matches of what was typed.
    pub fn new(typed: &'q str) -> Self {
        let asked = Asked {
            typed,
            typos: Typos::Zero,
            one_prefix: false,
            whole_first: false,
            whole_only: false,
            time: None,
        };
        Self {
            asked,
            tags: Tags::default(),
            distinct: false,
        }
    }

    /// Asks only for entries with this tag, and with each that was set before. Tags are folded as
    /// keys are. The entries that lack the rarest one cost no time.
    pub fn tag(mut self, tag: &'q str) -> Self {
        self.tags.all.push(tag);
        self
    }

    /// Asks only for entries with this tag, or with another that is set by this method.
    ///
    /// ```
    /// use prefix_ranker::{Entry, Query, Ranker};
    ///
    /// let town = |name, country| Entry::new(name).with_tag(country);
    /// let ranker = Ranker::new([town("Perth", "AU"), town("Paris", "FR"), town("Porto", "PT")])?;
    /// assert_eq!(ranker.search(Query::new("P").any_tag("FR").any_tag("PT")).count(), 2);
    /// assert_eq!(ranker.search(Query::new("P").not_tag("FR").not_tag("PT")).count(), 1);
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn any_tag(mut self, tag: &'q str) -> Self {
        self.tags.any.push(tag);
        self
    }

    /// Leaves out the entries with this tag. Each that would have come costs a step.
    pub fn not_tag(mut self, tag: &'q str) -> Self {
        self.tags.none.push(tag);
        self
    }

    /// Sets the time of asking, in the unit of the [half-life](crate::Builder::half_life). Uses count
    /// for what is left of them then. Without it, the time of the latest use counts as now.
    ///
    /// ```
    /// use prefix_ranker::{Query, Ranker};
    ///
    /// const WEEK: std::num::NonZeroU64 = std::num::NonZeroU64::new(7).unwrap();
    /// let mut ranker = Ranker::builder().half_life(WEEK).build([("Berlin", 3600), ("Berne", 3)])?;
    /// ranker.record_use_at(ranker.find("Berne", "Berne").expect("it is there").id(), 0);
    /// let first_on = |day| ranker.search(Query::new("Ber").at(day)).next().map(|c| c.text());
    /// assert_eq!((first_on(0), first_on(70)), (Some("Berne"), Some("Berlin")));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn at(mut self, time: u64) -> Self {
        self.asked.time = Some(time);
        self
    }

    /// Allows typos, in all the typed words together. Matches with fewer edits come first.
    ///
    /// Edits count the characters of the folded forms. With no more characters typed than edits
    /// allowed, everything matches. The time goes by the ways of mistyping that the keys allow, and
    /// the first query that looks for a typo takes a pass over the keys, unless
    /// [`Ranker::prepare_typos`](crate::Ranker::prepare_typos) has. Initials and glued words match
    /// only without typos.
    ///
    /// ```
    /// use prefix_ranker::{Query, Ranker, Typos};
    ///
    /// let ranker = Ranker::new([("tea", 9), ("tide", 5), ("time", 2)])?;
    /// let found = ranker.search(Query::new("tim").typos(Typos::One));
    /// assert!(found.map(|c| (c.text(), c.edits())).eq([("time", 0), ("tide", 1)]));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn typos(mut self, typos: Typos) -> Self {
        self.asked.typos = typos;
        self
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
    /// assert_eq!(ranker.search(&query).count(), 2);
    /// assert!(ranker.search(query.one_prefix()).map(|c| c.text()).eq(["new york"]));
    /// # Ok::<(), prefix_ranker::Error>(())
    /// ```
    pub fn one_prefix(mut self) -> Self {
        self.asked.one_prefix = true;
        self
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
    pub fn whole_first(mut self) -> Self {
        self.asked.whole_first = true;
        self
    }

    /// Counts edits against whole keys, as "did you mean" does.
    pub fn whole_only(mut self) -> Self {
        self.asked.whole_only = true;
        self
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
    pub fn distinct(mut self) -> Self {
        self.distinct = true;
        self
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

impl<'q> From<&Query<'q>> for Query<'q> {
    fn from(query: &Query<'q>) -> Self {
        query.clone()
    }
}
