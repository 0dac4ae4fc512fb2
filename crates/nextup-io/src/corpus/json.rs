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
pub(crate) struct Object<'a> {
    /// It differs from what was read only in lone surrogates, and so has the same length.
    row: Cow<'a, str>,
    members: Vec<Member>,
    line: u64,
}

impl<'a> Object<'a> {
    pub(crate) fn parse(row: &'a str, line: u64) -> Result<Self, Error> {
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

    /// Returns where a field's value lies in the row, or `None` if there is no such field.
    pub(super) fn place_of(&self, field: &str) -> Option<Range<usize>> {
        find(&self.row, &self.members, field)
    }

    pub(super) fn is_array(&self, place: &Range<usize>) -> bool {
        self.row[place.start..].starts_with('[')
    }

    /// Returns the string that a field has at this place.
    pub(super) fn text(&self, field: &str, place: Range<usize>) -> Result<String, Error> {
        let value = &self.row[place];
        match Jiter::new(value.as_bytes()).next_str() {
            Ok(text) => Ok(text.to_owned()),
            Err(_) => {
                let expected = format!("a string in the field {}", quote(field));
                Err(Error::unexpected(self.line, expected, value))
            }
        }
    }

    /// Returns the array of token ids that a field has at this place, with a space for each bracket
    /// and comma. So each id keeps its place.
    pub(super) fn ids(&self, field: &str, place: Range<usize>) -> Result<String, Error> {
        let inner = &self.row[place.start + 1..place.end - 1];
        self.visit_ids(field, inner, |_| ())?;
        Ok(format!(" {} ", inner.replace(',', " ")))
    }

    /// Calls `take` with each id in what stands between the brackets of a field's array.
    fn visit_ids(&self, field: &str, inner: &str, mut take: impl FnMut(u32)) -> Result<(), Error> {
        if inner.trim_ascii().is_empty() {
            return Ok(());
        }
        for element in inner.split(',').map(str::trim_ascii) {
            let Ok(id) = element.parse() else {
                let most = u32::MAX;
                let expected = format!("whole numbers up to {most} in the field {}", quote(field));
                return Err(Error::unexpected(self.line, expected, element));
            };
            take(id);
        }
        Ok(())
    }

    /// Calls `take` with each token id in a field.
    #[cfg(feature = "min-append-sequence")]
    pub(crate) fn for_each_id(&self, field: &str, take: impl FnMut(u32)) -> Result<(), Error> {
        let place = self.place_of(field).ok_or_else(|| self.lacking(field))?;
        if !self.is_array(&place) {
            let expected = format!("an array of token ids in the field {}", quote(field));
            return Err(Error::unexpected(self.line, expected, &self.row[place]));
        }
        self.visit_ids(field, &self.row[place.start + 1..place.end - 1], take)
    }

    /// Returns the number in a field, or the length of its array.
    #[cfg(feature = "min-append-sequence")]
    pub(crate) fn size(&self, field: &str) -> Result<f64, Error> {
        let place = self.place_of(field).ok_or_else(|| self.lacking(field))?;
        let value = &self.row[place];
        let size = value.parse().ok().or_else(|| array_len(value).ok());
        size.filter(|size: &f64| *size >= 0.0 && size.is_finite())
            .ok_or_else(|| {
                let expected = format!(
                    "a number, 0 or more, or an array in the field {}",
                    quote(field)
                );
                Error::unexpected(self.line, expected, value)
            })
    }

    /// Returns the string or the number in a field, as text.
    pub(super) fn name(&self, field: &str) -> Result<String, Error> {
        let place = self.place_of(field).ok_or_else(|| self.lacking(field))?;
        let value = &self.row[place.clone()];
        if value.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            return Ok(value.to_owned());
        }
        self.text(field, place)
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
pub(crate) fn check_room_to_parse(row: &[u8], line: u64) -> Result<(), Error> {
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

#[cfg(feature = "min-append-sequence")]
fn array_len(array: &str) -> Result<f64, JiterError> {
    let mut parser = Jiter::new(array.as_bytes()).with_allow_inf_nan();
    let mut len = 0.0;
    let mut next_kind = parser.next_array()?;
    while let Some(kind) = next_kind {
        parser.known_skip(kind)?;
        len += 1.0;
        next_kind = parser.array_step()?;
    }
    Ok(len)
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

/// Turns ascending places in the text of a JSON string into places in the string as it is written.
#[cfg(feature = "phrases")]
pub(crate) struct WrittenPlaces<'a> {
    /// With its quotes.
    string: &'a str,
    in_text: usize,
    in_string: usize,
}

#[cfg(feature = "phrases")]
impl<'a> WrittenPlaces<'a> {
    pub(crate) fn new(string: &'a str) -> Self {
        Self {
            string,
            in_text: 0,
            in_string: 1,
        }
    }

    /// Takes a place between two characters of the text, or at an end of it.
    pub(crate) fn of(&mut self, place: usize) -> usize {
        while self.in_text < place {
            let rest = &self.string.as_bytes()[self.in_string..];
            let wanted = &rest[..place - self.in_text];
            let plain_len = memchr::memchr(b'\\', wanted).unwrap_or(wanted.len());
            self.in_text += plain_len;
            self.in_string += plain_len;
            if self.in_text < place {
                self.pass_escape();
            }
        }
        self.in_string
    }

    fn pass_escape(&mut self) {
        let rest = &self.string[self.in_string..];
        let next_unit = rest.get(ESCAPE_LEN..).and_then(escaped_unit);
        let (text_len, written_len) = match (escaped_unit(rest), next_unit) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (4, 2 * ESCAPE_LEN),
            (Some(unit), _) => {
                let c = char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER);
                (c.len_utf8(), ESCAPE_LEN)
            }
            (None, _) => (1, 2),
        };
        self.in_text += text_len;
        self.in_string += written_len;
    }
}

/// Returns `text` as a JSON string.
pub(crate) fn string(text: &str) -> String {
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
