//! The header of Rime's `.dict.yaml`: comments, and YAML that ends in `...`.

use std::collections::BTreeMap;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::error::Error;
use crate::escape::Escaped;

const END: &str = "...";
/// A header is a page or two. This keeps a word list from being parsed as one.
const MOST_LINES: usize = 10_000;

/// What a header says about the rows under it.
pub(crate) struct Header {
    /// How many lines it takes up.
    pub(super) lines: usize,
    /// What its last line is indented by. Before a row, that is no empty cell.
    pub(super) indent: String,
    pub(super) name: Option<String>,
    pub(super) columns: Vec<String>,
    /// The name of the file, less `.txt`, that has the weights which the rows leave out.
    pub(super) vocabulary: Option<String>,
    pub(super) keeps_order: bool,
    /// The names of the files, less `.dict.yaml`, whose rows belong to this dictionary too.
    pub(super) imports: Vec<String>,
}

/// The scalars of each key at the top: its one value, or the items of its list.
type Values = BTreeMap<String, Vec<String>>;

impl Header {
    /// Returns whether a text begins with a header, even one that has a fault.
    pub(crate) fn is_there(text: &str) -> bool {
        end_of_header(text).is_some()
    }

    /// A file that has none has the defaults.
    pub(super) fn of(text: &str) -> Result<Self, Error> {
        let mut values = Values::new();
        let mut lines = 0;
        let mut indent = "";
        if let Some(end) = end_of_header(text) {
            lines = end + 1;
            indent = text
                .lines()
                .nth(end)
                .and_then(|line| line.split('.').next())
                .unwrap_or("");
            values = parse(&yaml_of(text, end, indent))?;
        }
        let value = |key: &str| values.get(key).and_then(|scalars| scalars.first().cloned());
        let is_preset =
            value("use_preset_vocabulary").is_some_and(|flag| flag.eq_ignore_ascii_case("true"));
        let usual_columns = || ["text", "code", "weight"].map(String::from).to_vec();
        Ok(Self {
            lines,
            indent: indent.to_owned(),
            name: value("name"),
            vocabulary: value("vocabulary").or(is_preset.then(|| "essay".into())),
            keeps_order: value("sort").is_some_and(|order| order == "original"),
            columns: values.remove("columns").unwrap_or_else(usual_columns),
            imports: values.remove("import_tables").unwrap_or_default(),
        })
    }
}

/// Returns the index of the line `...`, if the lines above it are a header.
fn end_of_header(text: &str) -> Option<usize> {
    let end = text
        .lines()
        .take(MOST_LINES)
        .position(|line| line.trim_ascii() == END)?;
    let lines = text.lines().take(end).map(str::trim_ascii);
    let mut settings = lines
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .peekable();
    let names_itself = |line: &str| {
        let key = line
            .split_once(':')
            .map(|(key, _)| key.trim_matches([' ', '"', '\'']));
        matches!(key, Some("name" | "version"))
    };
    let first = settings.peek()?;
    let is_yaml = first.starts_with("---") || first.contains(':');
    (is_yaml && settings.any(names_itself)).then_some(end)
}

/// Rime's own parser takes tabs for spaces, where YAML does not.
fn yaml_of(text: &str, end: usize, indent: &str) -> String {
    let mut yaml = String::new();
    for line in text.lines().take(end) {
        yaml += &line
            .strip_prefix(indent)
            .unwrap_or(line)
            .trim_ascii_end()
            .replace('\t', " ");
        yaml.push('\n');
    }
    yaml
}

/// It goes by the parser's events, since a tree would expand every alias and take any depth.
fn parse(yaml: &str) -> Result<Values, Error> {
    let mut parser = Parser::new_from_str(yaml);
    let mut values = Values::new();
    let mut depth = 0;
    // The key at the top whose value is being read.
    let mut key: Option<String> = None;
    loop {
        let (event, place) = parser.next_token().map_err(|error| {
            let found = format!("a fault: {}", Escaped(error.info()));
            Error::described(error.marker().line() as u64, "a header in YAML", found)
        })?;
        match event {
            Event::StreamEnd => return Ok(values),
            Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            Event::Scalar(name, ..) if depth == 1 && key.is_none() => {
                key = Some(name);
                continue;
            }
            Event::Scalar(value, style, ..) if depth <= 2 => {
                let is_null = style == TScalarStyle::Plain
                    && ["~", "null", "Null", "NULL"].contains(&&*value);
                if !is_null
                    && !value.is_empty()
                    && let Some(key) = &key
                {
                    values.entry(key.clone()).or_default().push(value);
                }
            }
            Event::Alias(_) if depth <= 2 => {
                return Err(Error::described(
                    place.line() as u64,
                    "a value",
                    "an alias of YAML",
                ));
            }
            _ => {}
        }
        if depth <= 1 {
            key = None;
        }
    }
}
