//! Takes a text from a row of JSON Lines, and sets a member in one.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::ops::Range;

use jiter::{Jiter, JiterError};

use super::room::{SHORT_TEXT, check_room};
use crate::error::{Error, quote};
use crate::text::lines::out_of_memory;

/// The most fields that a message lists.
const MOST_LISTED: usize = 20;
/// The length of an escape such as `\ud83d`.
const ESCAPE_LEN: usize = 6;
/// The most memory that a member takes: its place in a list that doubles, and a short name.
const ROOM_FOR_A_MEMBER: usize = 2 * size_of::<Member>() + 32;

/// A member of a row's object.
struct Member {
    name: String,
    /// Where its value lies in the row.
    value: Range<usize>,
}

/// A row that is one JSON object.
pub(super) struct Object<'a> {
    /// It differs from what was read only in lone surrogates, and so has the same length.
    row: Cow<'a, str>,
    members: Vec<Member>,
    line: u64,
}

impl<'a> Object<'a> {
    pub(super) fn parse(row: &'a str, line: u64) -> Result<Self, Error> {
        if let Ok(members) = members(row, 0..row.len()) {
            return Ok(Self {
                row: row.into(),
                members,
                line,
            });
        }
        let mended = replace_lone_surrogates(row);
        match members(&mended, 0..mended.len()) {
            Ok(members) => Ok(Self {
                row: mended.into(),
                members,
                line,
            }),
            Err(error) => {
                let found = format!(
                    "{}, which goes wrong at byte {}",
                    quote(row),
                    error.index + 1
                );
                Err(Error::described(line, "a JSON object", found))
            }
        }
    }

    /// Returns the string in a field, or `None` if there is no such field.
    pub(super) fn text(&self, field: &str) -> Result<Option<String>, Error> {
        let Some(value) = find(&self.row, &self.members, field) else {
            return Ok(None);
        };
        let value = &self.row[value];
        match Jiter::new(value.as_bytes()).next_str() {
            Ok(text) => Ok(Some(text.to_owned())),
            Err(_) => {
                let expected = format!("a string in the field {}", quote(field));
                Err(Error::unexpected(self.line, expected, value))
            }
        }
    }

    /// Returns the error for a row that has no such field.
    pub(super) fn lacking(&self, field: &str) -> Error {
        let listed = self.members.iter().take(MOST_LISTED);
        let names: Vec<String> = listed.map(|member| quote(&member.name)).collect();
        let found = match self.members.len() {
            0 => "no field".to_owned(),
            1..=MOST_LISTED => format!("only {}", names.join(", ")),
            _ => format!("{} and others", names.join(", ")),
        };
        Error::described(self.line, format_args!("the field {}", quote(field)), found)
    }

    /// Returns `marks` and then `row`, which it was parsed from, with `value` in place of each
    /// member's of this name, or else as a last member.
    pub(super) fn with_member(
        &self,
        marks: &str,
        row: &str,
        name: &str,
        value: &str,
    ) -> Result<String, Error> {
        let namesakes = self.members.iter().filter(|member| member.name == name);
        let comma = if self.members.is_empty() { "" } else { ", " };
        let new_member = format!("{comma}{}: {value}", string(name));
        let most_added = new_member.len() + namesakes.clone().count() * value.len();

        let mut changed = String::new();
        changed
            .try_reserve_exact(marks.len() + row.len() + most_added)
            .map_err(|_| out_of_memory(self.line, "a copy of the line", row.len()))?;
        changed.push_str(marks);

        let mut copied = 0;
        for member in namesakes {
            changed.push_str(&row[copied..member.value.start]);
            changed.push_str(value);
            copied = member.value.end;
        }
        if copied == 0 {
            copied = match self.members.last() {
                Some(last) => last.value.end,
                None => row.rfind('}').unwrap_or_default(),
            };
            changed.push_str(&row[..copied]);
            changed.push_str(&new_member);
        }
        changed.push_str(&row[copied..]);
        Ok(changed)
    }
}

/// Fails unless there is memory to parse a row and take a text from it.
#[inline]
pub(super) fn check_room_to_parse(row: &[u8], line: u64) -> Result<(), Error> {
    if row.len() <= SHORT_TEXT {
        return Ok(());
    }
    // The strings are copied. With escapes they first pass through the parser's buffer, which
    // doubles, and a row with an escaped surrogate may have to be mended.
    let has = |part: &str| memchr::memmem::find(row, part.as_bytes()).is_some();
    let mut copies = 1;
    if has(r"\") {
        copies += 2;
    }
    if has(r"\ud") || has(r"\uD") {
        copies += 1;
    }

    let most_members = memchr::memchr_iter(b':', row).count();
    let room_for_members = most_members.saturating_mul(ROOM_FOR_A_MEMBER);
    check_room(room_for_members.saturating_add(copies * row.len()))
        .map_err(|_| out_of_memory(line, "the line's JSON", row.len()))
}

/// Returns the members of the object that is all of `row[place]`.
fn members(row: &str, place: Range<usize>) -> Result<Vec<Member>, JiterError> {
    // Python writes `NaN` and `Infinity`.
    let mut parser = Jiter::new(row[place.clone()].as_bytes()).with_allow_inf_nan();
    let mut members = Vec::new();
    let mut next_name = parser.next_object()?.map(str::to_owned);
    while let Some(name) = next_name {
        let kind = parser.peek()?;
        let start = place.start + parser.current_index();
        parser.known_skip(kind)?;
        members.push(Member {
            name,
            value: start..place.start + parser.current_index(),
        });
        next_name = parser.next_key()?.map(str::to_owned);
    }
    parser.finish()?;
    Ok(members)
}

/// Returns where a field's value lies. A dot reaches into an object, unless a member has that very
/// name. Of two members of one name the last counts, as in Python.
fn find(row: &str, members_here: &[Member], field: &str) -> Option<Range<usize>> {
    if let Some(member) = members_here.iter().rfind(|member| member.name == field) {
        return Some(member.value.clone());
    }
    members_here.iter().rev().find_map(|member| {
        let inner_field = field.strip_prefix(&member.name)?.strip_prefix('.')?;
        let inner_members = members(row, member.value.clone()).ok()?;
        find(row, &inner_members, inner_field)
    })
}

/// Crawled text has halves of surrogate pairs, and Python writes them as they are.
fn replace_lone_surrogates(row: &str) -> String {
    let mut mended = String::with_capacity(row.len());
    let mut rest = row;
    while let Some(backslash) = rest.find('\\') {
        mended.push_str(&rest[..backslash]);
        rest = &rest[backslash..];
        let next_unit = rest.get(ESCAPE_LEN..).and_then(escaped_unit);
        let (written, len) = match (escaped_unit(rest), next_unit) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => {
                (&rest[..2 * ESCAPE_LEN], 2 * ESCAPE_LEN)
            }
            (Some(0xD800..=0xDFFF), _) => (r"\ufffd", ESCAPE_LEN),
            // The second of two backslashes begins no escape.
            _ if rest.starts_with(r"\\") => (r"\\", 2),
            _ => (r"\", 1),
        };
        mended.push_str(written);
        rest = &rest[len..];
    }
    mended + rest
}

/// Returns the value of the `\uXXXX` that begins `text`.
fn escaped_unit(text: &str) -> Option<u16> {
    let digits = text.get(..ESCAPE_LEN)?.strip_prefix(r"\u")?;
    u16::from_str_radix(digits, 16).ok()
}

/// Returns `text` as a JSON string.
fn string(text: &str) -> String {
    let mut string = String::from('"');
    for c in text.chars() {
        if c == '"' || c == '\\' || c.is_control() {
            _ = write!(string, r"\u{:04x}", u32::from(c));
        } else {
            string.push(c);
        }
    }
    string + "\""
}
