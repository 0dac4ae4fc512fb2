//! The header of Rime's `.dict.yaml`: comments, and YAML that ends in `...`.

use super::rules::Rules;
use super::settings::Settings;
use crate::error::Error;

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
    /// The most characters that a phrase of the vocabulary may have, to be taken in.
    pub(super) longest_phrase: usize,
    /// The least weight that it has to have.
    pub(super) lightest_phrase: f64,
    /// How the code of a phrase is made, if not by joining those of its parts.
    pub(super) rules: Option<Rules>,
}

impl Header {
    /// Returns whether a text begins with a header, even one that has a fault.
    pub(crate) fn is_there(text: &str) -> bool {
        end_of_header(text).is_some()
    }

    /// A file that has none has the defaults.
    pub(super) fn of(text: &str) -> Result<Self, Error> {
        let mut settings = Settings::default();
        let mut lines = 0;
        let mut indent = "";
        if let Some(end) = end_of_header(text) {
            lines = end + 1;
            indent = text
                .lines()
                .nth(end)
                .and_then(|line| line.split('.').next())
                .unwrap_or("");
            settings = Settings::parse(&yaml_of(text, end, indent))?;
        }
        let owned = |path: &str| settings.text(path).map(str::to_owned);
        let is_preset = settings
            .text("use_preset_vocabulary")
            .is_some_and(|flag| flag.eq_ignore_ascii_case("true"));
        let mut columns: Vec<String> = settings.texts("columns").map(str::to_owned).collect();
        if columns.is_empty() {
            columns = ["text", "code", "weight"].map(String::from).to_vec();
        }
        // A limit of 0 is none.
        let longest_phrase = settings.number("max_phrase_length")?.filter(|&len| len > 0);
        Ok(Self {
            lines,
            indent: indent.to_owned(),
            name: owned("name"),
            vocabulary: owned("vocabulary").or(is_preset.then(|| "essay".into())),
            keeps_order: settings.text("sort") == Some("original"),
            columns,
            imports: settings.texts("import_tables").map(str::to_owned).collect(),
            longest_phrase: longest_phrase.unwrap_or(usize::MAX),
            lightest_phrase: settings.number("min_phrase_weight")?.unwrap_or(0.0),
            rules: Rules::of(&settings)?,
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
