//! Reads the rows of a learned file, of any version, as lessons.

use std::borrow::Cow;

use prefix_ranker::{EntryName, Faded, LearnedEntry, Lesson};

use super::layout::{CHANGE, END, LEGENDS, MAGIC, VERSION};
use crate::Error;
use crate::table::cells::filled_lines;
use crate::text::stored_text::unescape;

/// Returns the lessons of a text, and pushes the owner's comments to `comments` as it passes them.
pub(super) fn lessons<'a>(
    text: &'a str,
    comments: &mut Vec<String>,
) -> impl Iterator<Item = Result<Lesson<'a>, Error>> {
    let mut lines = filled_lines(text);
    let mut reader = Reader::default();
    std::iter::from_fn(move || {
        for (line, row) in lines.by_ref() {
            reader.last_line = Some(line);
            if row.starts_with('#') {
                if !LEGENDS.contains(&row) {
                    comments.push(row.to_owned());
                }
            } else if let Some(lesson) = reader.read(row, line).transpose() {
                return Some(lesson);
            }
        }
        reader.finish().err().map(Err)
    })
}

#[derive(Default)]
struct Reader {
    /// `None` until the first row is read.
    version: Option<u64>,
    /// Whether the first rows, and each change after them, have come to their `end`.
    has_ended: bool,
    last_line: Option<u64>,
}

impl Reader {
    /// Reads a row that is no comment. Those that only frame the others give no lesson.
    fn read<'a>(&mut self, row: &'a str, line: u64) -> Result<Option<Lesson<'a>>, Error> {
        let Some(version) = self.version else {
            self.version = Some(read_version(row, line)?);
            return Ok(None);
        };
        if self.has_ended && version < 3 {
            return Err(Error::unexpected(line, "no row after the line `end`", row));
        }
        match row {
            END => self.has_ended = true,
            CHANGE if self.has_ended => self.has_ended = false,
            _ => return read_row(row, line, version).map(Some),
        }
        Ok(None)
    }

    /// Fails, once, if the text was cut short.
    fn finish(&mut self) -> Result<(), Error> {
        match self.last_line.take() {
            Some(line) if self.version.is_none() => Err(Error::cut_off(line, expected_start())),
            Some(line) if !self.has_ended => Err(Error::cut_off(line, "the last line, `end`")),
            _ => Ok(()),
        }
    }
}

fn expected_start() -> String {
    format!("a learned file, which begins `{MAGIC} {VERSION}`")
}

fn read_version(row: &str, line: u64) -> Result<u64, Error> {
    let version = row
        .strip_prefix(MAGIC)
        .and_then(|rest| rest.trim_ascii().parse().ok());
    match version {
        Some(version @ 1..=VERSION) => Ok(version),
        Some(version @ 1..) => Err(Error::NewerVersion { line, version }),
        _ => Err(Error::unexpected(line, expected_start(), row)),
    }
}

fn fields(row: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\t', row.as_bytes()).chain([row.len()]);
    let fields = ends.map(move |end| {
        let field = &row[start..end];
        start = end + 1;
        field.trim_ascii()
    });
    fields.filter(|field| !field.is_empty())
}

fn read_row(row: &str, line: u64, version: u64) -> Result<Lesson<'_>, Error> {
    let mut rest = fields(row);
    if version >= 3
        && rest.next() == Some("entry")
        && let Some(text) = rest.next()
    {
        return read_entry(text, rest, line).map(Lesson::Entry);
    }

    // No other row has more fields than `faded SUM TIME TEXT KEY ID`, so one more shows a fault.
    let fields: Vec<&str> = fields(row).take(7).collect();
    // Ids came with version 2.
    let most_after_text = if version == 1 { 1 } else { 2 };
    match fields[..] {
        ["hidden", text] => Ok(Lesson::Hide(unescape(text))),
        ["unhide", text] if version >= 3 => Ok(Lesson::Unhide(unescape(text))),
        ["unpin", typed] if version >= 3 => Ok(Lesson::Unpin(unescape(typed))),
        ["pin", typed, text, ref rest @ ..] if version >= 3 => Ok(Lesson::Pin {
            typed: unescape(typed),
            name: read_pinned_name(text, rest, line)?,
        }),
        ["uses", uses, text, ref rest @ ..] if rest.len() <= most_after_text => {
            let mut entry = entry_named_in_order(text, rest);
            entry.uses = read_whole(uses, line)?;
            Ok(Lesson::Entry(entry))
        }
        ["added", weight, text, ref rest @ ..] if rest.len() <= most_after_text => {
            let mut entry = entry_named_in_order(text, rest);
            entry.added = Some(read_whole(weight, line)?);
            Ok(Lesson::Entry(entry))
        }
        ["faded", sum, time, text, ref rest @ ..]
            if version >= 2 && rest.len() <= most_after_text =>
        {
            let mut entry = entry_named_in_order(text, rest);
            entry.faded.push(read_faded(sum, time, line)?);
            Ok(Lesson::Entry(entry))
        }
        _ => {
            let rows = match version {
                1 => "`uses N TEXT [KEY]`, `added WEIGHT TEXT [KEY]` or `hidden TEXT`",
                2 => "`uses N NAME`, `faded SUM TIME NAME`, `added WEIGHT NAME` or `hidden TEXT`",
                _ => "`entry TEXT FACTS`, `hidden TEXT` or `pin TYPED TEXT`",
            };
            let expected = format!("{rows}, with tabs between the fields");
            Err(Error::unexpected(line, expected, row))
        }
    }
}

/// Reads a name as versions 1 and 2 give it, in which a field's place says what it is.
fn entry_named_in_order<'a>(text: &'a str, key_and_id: &[&'a str]) -> LearnedEntry<'a> {
    LearnedEntry::new(EntryName {
        key: unescape(key_and_id.first().unwrap_or(&text)),
        text: unescape(text),
        external_id: key_and_id.get(1).map(|id| unescape(id)),
    })
}

fn read_entry<'a>(
    text: &'a str,
    facts: impl Iterator<Item = &'a str>,
    line: u64,
) -> Result<LearnedEntry<'a>, Error> {
    const EXPECTED: &str = "`added=`, `uses=`, `faded=SUM@TIME`, `alias=`, `tag=`, `code=`, \
                            or one `key=` and one `id=`, each with its value, and tabs between them";
    let mut name = NameFields::default();
    let mut entry = LearnedEntry::new(EntryName::new("", "", None));
    let mut is_counted = false;
    for fact in facts {
        match split_fact(fact) {
            Some(("added", weight)) => {
                let earlier = entry.added.unwrap_or(0);
                entry.added = Some(earlier.saturating_add(read_whole(weight, line)?));
            }
            Some(("uses", uses)) => {
                entry.uses = entry.uses.saturating_add(read_whole(uses, line)?);
                is_counted = true;
            }
            Some(("faded", faded)) => match faded.split_once('@') {
                Some((sum, time)) => entry.faded.push(read_faded(sum, time, line)?),
                None => return Err(Error::unexpected(line, "`faded=SUM@TIME`", fact)),
            },
            Some(("alias", alias)) => entry.aliases.push(unescape(alias)),
            Some(("tag", tag)) => entry.tags.push(unescape(tag)),
            Some(("code", code)) => entry.code = Some(unescape(code)),
            Some((part, value)) if name.take(part, value) => {}
            _ => return Err(Error::unexpected(line, EXPECTED, fact)),
        }
    }

    // Neither kind of row would change anything, so the next rewrite would drop it.
    if entry.added.is_none() {
        if !entry.aliases.is_empty() || !entry.tags.is_empty() || entry.code.is_some() {
            let expected = "`added=WEIGHT`, since only an added entry gets aliases, tags or a code";
            return Err(Error::described(line, expected, "a row without it"));
        }
        if !is_counted && entry.faded.is_empty() {
            let expected = "`added=WEIGHT` or `uses=N` after the text and a tab";
            return Err(Error::unexpected(line, expected, text));
        }
    }
    entry.name = name.with_text(text);
    if let Some(code) = &entry.code
        && code.replace(' ', "") != entry.name.key
    {
        let expected = "a code that is the key with spaces in it";
        return Err(Error::unexpected(line, expected, code));
    }
    Ok(entry)
}

fn read_pinned_name<'a>(
    text: &'a str,
    facts: &[&'a str],
    line: u64,
) -> Result<EntryName<'a>, Error> {
    let mut name = NameFields::default();
    for fact in facts {
        if !split_fact(fact).is_some_and(|(part, value)| name.take(part, value)) {
            let expected = "at most one `key=KEY` and one `id=ID` after the text";
            return Err(Error::unexpected(line, expected, fact));
        }
    }
    Ok(name.with_text(text))
}

/// Splits `NAME=VALUE`. A value is never empty, since the empty text has an escape.
fn split_fact(fact: &str) -> Option<(&str, &str)> {
    let sign = fact.bytes().position(|byte| byte == b'=')?;
    let value = fact[sign + 1..].trim_ascii_start();
    (!value.is_empty()).then_some((fact[..sign].trim_ascii_end(), value))
}

/// The parts of a name that may follow its text.
#[derive(Default)]
struct NameFields<'a> {
    key: Option<Cow<'a, str>>,
    id: Option<Cow<'a, str>>,
}

impl<'a> NameFields<'a> {
    /// Returns whether this is a part of a name, and the first of its kind.
    fn take(&mut self, part: &str, value: &'a str) -> bool {
        match part {
            "key" => self.key.replace(unescape(value)).is_none(),
            "id" => self.id.replace(unescape(value)).is_none(),
            _ => false,
        }
    }

    fn with_text(self, text: &'a str) -> EntryName<'a> {
        let text = unescape(text);
        EntryName {
            key: self.key.unwrap_or_else(|| text.clone()),
            text,
            external_id: self.id,
        }
    }
}

fn read_faded(sum: &str, time: &str, line: u64) -> Result<Faded, Error> {
    let time = read_whole(time, line)?;
    let faded = sum.parse().ok().and_then(|sum| Faded::new(sum, time));
    faded.ok_or_else(|| Error::unexpected(line, "a sum above 0", sum))
}

fn read_whole(field: &str, line: u64) -> Result<u64, Error> {
    field.parse().map_err(|_| {
        Error::unexpected(
            line,
            format_args!("a whole number from 0 to {}", u64::MAX),
            field,
        )
    })
}
