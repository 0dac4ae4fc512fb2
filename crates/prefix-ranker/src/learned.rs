use std::collections::{BTreeMap, BTreeSet};

use crate::Faded;
use crate::store::{FullName, Lessons, Usage};

/// All that a ranker has learned, as plain data to store. Entries are named by `(key, text)`, or by
/// `(key, text, external id)`.
///
/// To restore one, fill in the fields of `Learned::default()`. It holds no payloads, aliases or tags.
/// Under the feature `serde` it is stored as lists of rows, which JSON can hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Learned {
    /// The uses of each entry that has any, and no external id. If all the entries of a key and text
    /// have ids, they go to the heaviest.
    pub uses: BTreeMap<(String, String), u64>,
    /// The entries that were added, each with the weight that it has if the dictionary lacks it.
    pub added: BTreeMap<(String, String), u64>,
    /// The texts that are hidden, under every key and id.
    pub hidden: BTreeSet<String>,
    /// As `uses`, for the entries with an external id.
    pub uses_by_id: BTreeMap<(String, String, String), u64>,
    /// As `added`, for the entries with an external id.
    pub added_by_id: BTreeMap<(String, String, String), u64>,
    /// For the uses above that have times, their faded sum. The others count at the latest time here.
    pub faded: BTreeMap<(String, String, Option<String>), Faded>,
}

type Plain = BTreeMap<(String, String), u64>;
type ById = BTreeMap<(String, String, String), u64>;

fn joined<'a>(plain: &'a Plain, by_id: &'a ById) -> impl Iterator<Item = (FullName, u64)> + 'a {
    let plain = plain
        .iter()
        .map(|((key, text), &number)| ((key.clone(), text.clone(), None), number));
    plain.chain(
        by_id.iter().map(|((key, text, id), &number)| {
            ((key.clone(), text.clone(), Some(id.clone())), number)
        }),
    )
}

fn parted(numbers: impl IntoIterator<Item = (FullName, u64)>) -> (Plain, ById) {
    let (mut plain, mut by_id) = (Plain::new(), ById::new());
    for ((key, text, id), number) in numbers {
        match id {
            None => plain.insert((key, text), number),
            Some(id) => by_id.insert((key, text, id), number),
        };
    }
    (plain, by_id)
}

impl Learned {
    pub(crate) fn new(
        Lessons {
            habits,
            added,
            hidden,
        }: Lessons,
    ) -> Self {
        let faded = habits
            .iter()
            .filter_map(|(name, habit)| Some((name.clone(), habit.faded?)))
            .collect();
        let (uses, uses_by_id) = parted(habits.into_iter().map(|(name, habit)| (name, habit.uses)));
        let (added, added_by_id) = parted(added);
        Self {
            uses,
            added,
            hidden,
            uses_by_id,
            added_by_id,
            faded,
        }
    }

    pub(crate) fn lessons(&self) -> Lessons {
        let habit = |(name, uses)| {
            let faded = self.faded.get(&name).copied();
            (name, Usage { uses, faded })
        };
        let habits = joined(&self.uses, &self.uses_by_id).map(habit).collect();
        Lessons {
            habits,
            added: joined(&self.added, &self.added_by_id).collect(),
            hidden: self.hidden.clone(),
        }
    }
}
