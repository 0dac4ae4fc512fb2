//! The form that `serde` gives [`Learned`]: lists of rows, because JSON has no maps whose keys are
//! pairs. The types here only spell that form out. Their names and their fields are part of it.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::store::{FullName, Usage};
use crate::{Faded, Learned};

/// Each list is written in ascending order of key, text and id.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct Rows {
    uses: Vec<Uses>,
    added: Vec<Added>,
    hidden: Vec<String>,
}

/// An entry's further sums follow in rows of their own, which have 0 uses.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Uses {
    key: String,
    text: String,
    id: Option<String>,
    uses: u64,
    /// The sum, and its time.
    faded: Option<(f64, u64)>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Added {
    key: String,
    text: String,
    id: Option<String>,
    weight: u64,
}

impl Serialize for Learned {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rows = Rows::default();
        for (name, usage) in sorted_by_name(self.usages()) {
            let row = |uses, faded: Option<&Faded>| Uses {
                key: name.key.clone(),
                text: name.text.clone(),
                id: name.external_id.clone(),
                uses,
                faded: faded.map(|faded| (faded.sum(), faded.time())),
            };
            rows.uses.push(row(usage.uses, usage.sums.last()));
            if let Some((_, earlier)) = usage.sums.split_last() {
                rows.uses
                    .extend(earlier.iter().map(|sum| row(0, Some(sum))));
            }
        }
        for (name, weight) in sorted_by_name(self.added_entries()) {
            rows.added.push(Added {
                key: name.key,
                text: name.text,
                id: name.external_id,
                weight,
            });
        }
        rows.hidden.extend(self.hidden.iter().cloned());
        rows.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Learned {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows = Rows::deserialize(deserializer)?;
        let mut learned = Self::default();
        for row in rows.uses {
            read_uses(&mut learned, row)?;
        }
        for row in rows.added {
            read_added(&mut learned, row)?;
        }
        learned.hidden.extend(rows.hidden);
        Ok(learned)
    }
}

fn sorted_by_name<V>(values: impl Iterator<Item = (FullName, V)>) -> Vec<(FullName, V)> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(|(one, _), (other, _)| one.cmp(other));
    values
}

fn read_uses<E: de::Error>(learned: &mut Learned, row: Uses) -> Result<(), E> {
    let name = FullName {
        key: row.key,
        text: row.text,
        external_id: row.id,
    };
    let mut faded = None;
    if let Some((sum, time)) = row.faded {
        faded = Faded::new(sum, time);
        if faded.is_none() {
            let message = format!("expected a faded sum above 0, found {sum}");
            return Err(E::custom(message));
        }
    }
    if row.uses == 0 && learned.faded.contains_key(&name.clone().into_tuple()) {
        learned
            .more_faded
            .entry(name.into_tuple())
            .or_default()
            .extend(faded);
        return Ok(());
    }
    let is_new = learned.insert_usage(name, &Usage::new(row.uses, faded));
    refuse_repeat(is_new)
}

fn read_added<E: de::Error>(learned: &mut Learned, row: Added) -> Result<(), E> {
    let name = FullName {
        key: row.key,
        text: row.text,
        external_id: row.id,
    };
    let is_new = learned.insert_added(name, row.weight);
    refuse_repeat(is_new)
}

fn refuse_repeat<E: de::Error>(is_new: bool) -> Result<(), E> {
    if is_new {
        Ok(())
    } else {
        Err(E::custom("expected each entry once, found a repeated one"))
    }
}
