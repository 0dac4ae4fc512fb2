//! Takes one text from each row of JSON Lines.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserializer, Visitor};
use serde_json::value::RawValue;

use crate::error::{Error, quote};

pub(crate) fn field(row: &str, name: &str, line: u64) -> Result<String, Error> {
    let fields: BTreeMap<String, &RawValue> =
        serde_json::from_str(row).map_err(|error| Error::Unexpected {
            line,
            expected: "a JSON object".into(),
            found: format!("{}, which goes wrong at byte {}", quote(row), error.column()),
        })?;
    let Some(value) = fields.get(name) else {
        let names = Vec::from_iter(fields.into_keys()).join(", ");
        return Err(Error::unexpected(line, format_args!("the field {}", quote(name)), &names));
    };
    let text = serde_json::Deserializer::from_str(value.get()).deserialize_bytes(LossyText);
    text.map_err(|_| {
        Error::unexpected(line, format_args!("a string in the field {}", quote(name)), value.get())
    })
}

/// Crawled text has halves of surrogate pairs, which only bytes can hold. Each becomes U+FFFD.
struct LossyText;

impl Visitor<'_> for LossyText {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        let mut text = String::with_capacity(bytes.len());
        for part in bytes.utf8_chunks() {
            text.push_str(part.valid());
            text.extend(part.invalid().starts_with(&[0xED]).then_some('\u{FFFD}'));
        }
        Ok(text)
    }
}
