//! Where in a corpus its text stands.

use crate::error::{Error, Setting};
use crate::text::json_start::JsonStart;
use crate::text::lines::Line;

const USUAL_FIELD: &str = "text";

/// How to read a corpus.
///
/// Unless a field is named or the text is said to be plain, the first line that is not blank
/// decides. The start of a JSON object means JSON Lines, which are read by their field `text`. A
/// JSON array is refused, and so is a number, a tab and a sentence. All else is plain text.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) field: Option<String>,
    pub(crate) is_plain: bool,
    pub(crate) skips_bad: bool,
    pub(crate) joins_lines: bool,
    /// The field that JSON Lines are read by if none is named, where that is not `text`.
    pub(crate) usual_field: Option<String>,
    /// The field or column of each row's id, if one is wanted.
    pub(crate) id_field: Option<String>,
    /// Whether the field may be an array of token ids.
    pub(crate) allows_ids: bool,
}

impl Options {
    /// Works the layout out, takes each line of text alone, and stops at a bad row.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes each row's text from this field of JSON Lines. A dot reaches into an object, unless a
    /// field has that very name. In a file that is not JSON, a number from 1 names a column between
    /// tabs.
    pub fn field(self, name: Option<&str>) -> Self {
        Self {
            field: name.map(String::from),
            ..self
        }
    }

    /// Lets the field be an array of token ids. Each is then a word, in decimal.
    pub fn token_ids(self, allows_ids: bool) -> Self {
        Self { allows_ids, ..self }
    }

    /// Takes the input for plain text, whatever it looks like and whatever field is named.
    pub fn plain(self, is_plain: bool) -> Self {
        Self { is_plain, ..self }
    }

    /// Passes over the rows that have invalid bytes, are malformed or have no text, and counts them.
    pub fn skip_bad(self, skips_bad: bool) -> Self {
        Self { skips_bad, ..self }
    }

    /// Takes all the lines of a row's text as one. Where documents are read, a plain file is then
    /// one document too. Otherwise each line is a sentence, and its own `<s>` and `</s>` are padding.
    pub fn join_lines(self, joins_lines: bool) -> Self {
        Self {
            joins_lines,
            ..self
        }
    }

    /// Returns the layout of the blank lines before the first that decides.
    pub(super) fn undecided_layout(&self) -> Layout {
        match &self.field {
            Some(field) if !self.is_plain => Layout::Json {
                field: field.clone(),
                is_named: true,
            },
            _ => Layout::Plain,
        }
    }

    /// Takes the first line that is not blank, and the next if that has arrived.
    pub(super) fn layout(&self, first: &Line, second: Option<&Line>) -> Result<Layout, Error> {
        if self.is_plain {
            return Ok(Layout::Plain);
        }
        let json = JsonStart::of(first.content);
        if let Some(other @ (JsonStart::Array | JsonStart::Object)) = json {
            let filter = if other == JsonStart::Array {
                "'.[]'"
            } else {
                "."
            };
            let found = format!(
                "{}, of which `jq -c {filter}` makes JSON Lines",
                other.name()
            );
            let error = Error::described(first.number, "plain text or JSON Lines", found);
            return Err(error.settled_by(&[Setting::Plain]));
        }
        match &self.field {
            Some(field) => Ok(match field.parse::<usize>() {
                Ok(number @ 1..) if json.is_none() => Layout::Column(number - 1),
                _ => Layout::Json {
                    field: field.clone(),
                    is_named: true,
                },
            }),
            None if json.is_some() => Ok(Layout::Json {
                field: self.usual_field.as_deref().unwrap_or(USUAL_FIELD).into(),
                is_named: false,
            }),
            None if is_numbered_sentence(first.content) => {
                let found = "a number and a tab before a sentence, which is then in column 2";
                let error = Error::described(first.number, "plain text", found);
                Err(error.settled_by(&[Setting::Field, Setting::Plain]))
            }
            None if is_remark_or_damaged(first) && second.is_some_and(is_json_row) => {
                let found = "a comment, a fence or a damaged row above JSON Lines";
                let error = Error::described(first.number, "plain text", found);
                Err(error.settled_by(&[Setting::Field, Setting::Plain]))
            }
            None => Ok(Layout::Plain),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// Each line is a row, and all of it is text.
    Plain,
    /// Each line that is not blank is an object.
    Json { field: String, is_named: bool },
    /// Each line that is not blank has tabs between its cells. The column counts from 0.
    Column(usize),
}

/// The Leipzig corpora number their sentences so.
fn is_numbered_sentence(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let Some(sentence) = line[digits..].strip_prefix(b"\t") else {
        return false;
    };
    sentence
        .iter()
        .any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
}

fn is_remark_or_damaged(line: &Line) -> bool {
    let is_remark = matches!(
        line.content.trim_ascii(),
        [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..]
    );
    is_remark || line.content.trim_ascii().ends_with(b"}") || line.text().is_err()
}

fn is_json_row(line: &Line) -> bool {
    JsonStart::of(line.content) == Some(JsonStart::Row)
}
