//! The form that `serde` gives [`Learned`]: lists of rows, because JSON has no maps whose keys are
//! pairs. The types here only spell that form out. Their names and their fields are part of it.
//!
//! The lists `labels` and `pins` are written only if one of them has a row. A compact format does
//! not say how many fields a struct has, so there a last row of `uses` announces them.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{EntryName, Faded, Learned, LearnedEntry, Lesson};

const FIELDS: &[&str] = &["uses", "added", "hidden", "labels", "pins"];

/// Each list is written in ascending order of its first fields.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct Rows {
    uses: Vec<Uses>,
    added: Vec<Added>,
    hidden: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<Vec<Labels>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pins: Option<Vec<Pin>>,
}

/// An entry's further sums follow in rows of their own, which have 0 uses.
#[derive(PartialEq, Deserialize, Serialize)]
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

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Labels {
    key: String,
    text: String,
    id: Option<String>,
    aliases: Vec<String>,
    tags: Vec<String>,
    code: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Pin {
    typed: String,
    key: String,
    text: String,
    id: Option<String>,
}

/// The row that announces `labels` and `pins`. With no uses and no sum, it says nothing else.
fn announcement() -> Uses {
    Uses {
        key: String::new(),
        text: String::new(),
        id: Some("more".to_owned()),
        uses: 0,
        faded: None,
    }
}

impl Serialize for Learned {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rows = Rows::default();
        let mut labels = Vec::new();
        let mut pins = Vec::new();
        for lesson in self.lessons() {
            match lesson {
                Lesson::Entry(entry) => {
                    rows.uses.extend(rows_of_uses(&entry));
                    rows.added.extend(row_of_adding(&entry));
                    labels.extend(row_of_labels(&entry));
                }
                Lesson::Hide(text) => rows.hidden.push(text.into_owned()),
                Lesson::Pin { typed, name } => pins.push(Pin {
                    typed: typed.into_owned(),
                    key: name.key.into_owned(),
                    text: name.text.into_owned(),
                    id: name.external_id.map(Cow::into_owned),
                }),
                Lesson::Unhide(_) | Lesson::Unpin(_) => unreachable!("`Learned` holds no undoing"),
            }
        }
        if !labels.is_empty() || !pins.is_empty() {
            rows.labels = Some(labels);
            rows.pins = Some(pins);
            if !serializer.is_human_readable() {
                rows.uses.push(announcement());
            }
        }
        rows.serialize(serializer)
    }
}

fn rows_of_uses(entry: &LearnedEntry) -> Vec<Uses> {
    if entry.uses == 0 {
        return Vec::new();
    }
    let row = |uses, faded: Option<&Faded>| Uses {
        key: entry.name.key.to_string(),
        text: entry.name.text.to_string(),
        id: entry.name.external_id.as_deref().map(str::to_owned),
        uses,
        faded: faded.map(|faded| (faded.sum(), faded.time())),
    };
    let mut sums = entry.faded.iter();
    let mut rows = vec![row(entry.uses, sums.next())];
    rows.extend(sums.map(|sum| row(0, Some(sum))));
    rows
}

fn row_of_adding(entry: &LearnedEntry) -> Option<Added> {
    Some(Added {
        weight: entry.added?,
        key: entry.name.key.to_string(),
        text: entry.name.text.to_string(),
        id: entry.name.external_id.as_deref().map(str::to_owned),
    })
}

fn row_of_labels(entry: &LearnedEntry) -> Option<Labels> {
    if entry.aliases.is_empty() && entry.tags.is_empty() && entry.code.is_none() {
        return None;
    }
    Some(Labels {
        key: entry.name.key.to_string(),
        text: entry.name.text.to_string(),
        id: entry.name.external_id.as_deref().map(str::to_owned),
        aliases: entry.aliases.iter().map(Cow::to_string).collect(),
        tags: entry.tags.iter().map(Cow::to_string).collect(),
        code: entry.code.as_deref().map(str::to_owned),
    })
}

impl<'de> Deserialize<'de> for Learned {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows = deserializer.deserialize_struct("Rows", FIELDS, RowsVisitor)?;
        let mut learned = Self::default();
        read_uses(&mut learned, &rows.uses)?;
        read_added(&mut learned, &rows.added)?;
        learned.hidden.extend(rows.hidden);
        for row in rows.labels.unwrap_or_default() {
            let mut entry =
                LearnedEntry::new(EntryName::new(&row.key, &row.text, row.id.as_deref()));
            entry.aliases = row.aliases.iter().map(Cow::from).collect();
            entry.tags = row.tags.iter().map(Cow::from).collect();
            entry.code = row.code.as_ref().map(Cow::from);
            learned.extend([Lesson::Entry(entry)]);
        }
        for row in rows.pins.unwrap_or_default() {
            learned.pins.insert(row.typed, (row.key, row.text, row.id));
        }
        Ok(learned)
    }
}

struct RowsVisitor;

impl<'de> Visitor<'de> for RowsVisitor {
    type Value = Rows;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("what a ranker has learned")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Rows, A::Error> {
        Rows::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Rows, A::Error> {
        let mut rows = Rows {
            uses: fields.next_element()?.unwrap_or_default(),
            added: fields.next_element()?.unwrap_or_default(),
            hidden: fields.next_element()?.unwrap_or_default(),
            ..Rows::default()
        };
        if rows.uses.last() == Some(&announcement()) {
            rows.labels = fields.next_element()?.flatten();
            rows.pins = fields.next_element()?.flatten();
        }
        Ok(rows)
    }
}

fn read_uses<E: de::Error>(learned: &mut Learned, rows: &[Uses]) -> Result<(), E> {
    let mut seen = BTreeSet::new();
    for row in rows {
        let mut entry = LearnedEntry::new(EntryName::new(&row.key, &row.text, row.id.as_deref()));
        entry.uses = row.uses;
        if let Some((sum, time)) = row.faded {
            let Some(faded) = Faded::new(sum, time) else {
                let message = format!("expected a faded sum above 0, found {sum}");
                return Err(E::custom(message));
            };
            entry.faded.push(faded);
        }
        if row.uses > 0 {
            refuse_repeat(seen.insert(entry.name.clone()))?;
        }
        learned.extend([Lesson::Entry(entry)]);
    }
    Ok(())
}

fn read_added<E: de::Error>(learned: &mut Learned, rows: &[Added]) -> Result<(), E> {
    let mut seen = BTreeSet::new();
    for row in rows {
        let mut entry = LearnedEntry::new(EntryName::new(&row.key, &row.text, row.id.as_deref()));
        entry.added = Some(row.weight);
        refuse_repeat(seen.insert(entry.name.clone()))?;
        learned.extend([Lesson::Entry(entry)]);
    }
    Ok(())
}

fn refuse_repeat<E: de::Error>(is_new: bool) -> Result<(), E> {
    if is_new {
        Ok(())
    } else {
        Err(E::custom("expected each entry once, found a repeated one"))
    }
}
