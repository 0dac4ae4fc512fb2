//! The values in a header's YAML, by their paths.

use std::collections::BTreeMap;
use std::str::FromStr;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::error::Error;
use crate::escape::Escaped;

/// No setting that is used lies deeper than `encoder/rules/0/length_in_range`, or has a longer path.
const DEEPEST: usize = 5;
const LONGEST_PATH: usize = 64;

/// For each path, such as `encoder/tail_anchor`, its one value or the values in its list. An item
/// that is a list or a mapping itself adds its index to the path.
#[derive(Default)]
pub(super) struct Settings(BTreeMap<String, Vec<Value>>);

pub(super) struct Value {
    pub(super) text: String,
    pub(super) line: u64,
}

/// A mapping or a list that has begun and not ended.
enum Open {
    /// It holds the key whose value is being read.
    Mapping(Option<String>),
    /// It holds the index of the item that is being read.
    List(usize),
}

impl Settings {
    /// It goes by the parser's events, since a tree would expand every alias and take any depth.
    pub(super) fn parse(yaml: &str) -> Result<Self, Error> {
        let mut parser = Parser::new_from_str(yaml);
        let mut settings = Self::default();
        let mut open = Vec::new();
        loop {
            let (event, place) = parser.next_token().map_err(|error| {
                let found = format!("a fault: {}", Escaped(error.info()));
                Error::described(error.marker().line() as u64, "a header in YAML", found)
            })?;
            let line = place.line() as u64;
            match event {
                Event::StreamEnd => return Ok(settings),
                Event::MappingStart(..) => open.push(Open::Mapping(None)),
                Event::SequenceStart(..) => open.push(Open::List(0)),
                Event::MappingEnd | Event::SequenceEnd => {
                    open.pop();
                    end_value(&mut open);
                }
                Event::Scalar(text, style, ..) => {
                    if let Some(Open::Mapping(key @ None)) = open.last_mut() {
                        *key = Some(text);
                        continue;
                    }
                    let is_null = style == TScalarStyle::Plain
                        && ["~", "null", "Null", "NULL"].contains(&&*text);
                    if !is_null
                        && !text.is_empty()
                        && let Some(path) = path_of(&open)
                    {
                        let values = settings.0.entry(path).or_default();
                        values.push(Value { text, line });
                    }
                    end_value(&mut open);
                }
                Event::Alias(_) => {
                    return Err(Error::described(line, "a value", "an alias of YAML"));
                }
                _ => {}
            }
        }
    }

    pub(super) fn values(&self, path: &str) -> &[Value] {
        self.0.get(path).map_or(&[], Vec::as_slice)
    }

    pub(super) fn texts(&self, path: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.values(path).iter().map(|value| value.text.as_str())
    }

    pub(super) fn text(&self, path: &str) -> Option<&str> {
        self.texts(path).next()
    }

    pub(super) fn number<N: FromStr>(&self, path: &str) -> Result<Option<N>, Error> {
        self.values(path).first().map(Value::number).transpose()
    }
}

impl Value {
    pub(super) fn number<N: FromStr>(&self) -> Result<N, Error> {
        let parsed = self.text.parse();
        parsed.map_err(|_| Error::unexpected(self.line, "a number", &self.text))
    }
}

/// Moves the innermost mapping or list on, past the value that has just been read.
fn end_value(open: &mut [Open]) {
    match open.last_mut() {
        Some(Open::Mapping(key)) => *key = None,
        Some(Open::List(index)) => *index += 1,
        None => {}
    }
}

/// Returns the path of the scalar that is being read, unless it is one that nothing asks for.
fn path_of(open: &[Open]) -> Option<String> {
    if open.len() > DEEPEST {
        return None;
    }
    let named = match open {
        [outer @ .., Open::List(_)] => outer,
        _ => open,
    };
    let mut steps = Vec::new();
    for level in named {
        steps.push(match level {
            Open::Mapping(Some(key)) if key.len() <= LONGEST_PATH => key.clone(),
            Open::Mapping(_) => return None,
            Open::List(index) => index.to_string(),
        });
    }
    Some(steps.join("/"))
}
