//! The form that `serde` gives [`Learned`]. JSON has no maps whose keys are pairs.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::store::{Lessons, Usage};
use crate::{Faded, Learned};

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct Rows {
    uses: Vec<Uses>,
    added: Vec<Added>,
    hidden: Vec<String>,
}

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
        let Lessons {
            habits,
            added,
            hidden,
        } = self.lessons();
        let uses = habits
            .into_iter()
            .map(|((key, text, id), Usage { uses, faded })| Uses {
                key,
                text,
                id,
                uses,
                faded: faded.map(|faded| (faded.sum(), faded.time())),
            });
        let added = added.into_iter().map(|((key, text, id), weight)| Added {
            key,
            text,
            id,
            weight,
        });
        Rows {
            uses: uses.collect(),
            added: added.collect(),
            hidden: hidden.into_iter().collect(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Learned {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (rows, mut lessons) = (Rows::deserialize(deserializer)?, Lessons::default());
        let repeated = || D::Error::custom("expected each entry once, found a repeated one");
        for Uses {
            key,
            text,
            id,
            uses,
            faded,
        } in rows.uses
        {
            let faded = faded.map(|(sum, time)| {
                Faded::new(sum, time).ok_or_else(|| {
                    D::Error::custom(format_args!("expected a faded sum above 0, found {sum}"))
                })
            });
            lessons
                .habits
                .insert(
                    (key, text, id),
                    Usage {
                        uses,
                        faded: faded.transpose()?,
                    },
                )
                .map_or(Ok(()), |_| Err(repeated()))?;
        }
        for Added {
            key,
            text,
            id,
            weight,
        } in rows.added
        {
            lessons
                .added
                .insert((key, text, id), weight)
                .map_or(Ok(()), |_| Err(repeated()))?;
        }
        lessons.hidden.extend(rows.hidden);
        Ok(Self::new(lessons))
    }
}
