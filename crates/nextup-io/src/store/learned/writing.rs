//! Writes lessons as the rows of a learned file.

use std::io::{self, Write};

use prefix_ranker::{EntryName, LearnedEntry, Lesson};

use super::layout::{CHANGE, END, LEGENDS, VERSION, first_line};
use crate::Escaped;
use crate::store::readable::Readable;
use crate::text::stored_text::Stored;
use crate::text::whole::DUMP;

pub(super) fn write_file<'a>(
    writer: impl Write,
    comments: &[String],
    lessons: impl Iterator<Item = Lesson<'a>>,
) -> io::Result<()> {
    let mut writer = Readable::new(writer, DUMP);
    writer.write_all(first_line().as_bytes())?;
    writeln!(writer, "{}", LEGENDS[VERSION as usize - 1])?;
    for comment in comments {
        writeln!(writer, "{}", Escaped(&comment.replace('\t', " ")))?;
    }
    for lesson in lessons {
        write_lesson(&mut writer, &lesson)?;
    }
    writeln!(writer, "{END}")
}

/// Returns the bytes to append for one change. No lessons take none.
pub(super) fn change(lessons: &[Lesson]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if lessons.is_empty() {
        return Ok(bytes);
    }
    let mut writer = Readable::new(&mut bytes, DUMP);
    writeln!(writer, "{CHANGE}")?;
    for lesson in lessons {
        write_lesson(&mut writer, lesson)?;
    }
    writeln!(writer, "{END}")?;
    Ok(bytes)
}

fn write_lesson(writer: &mut impl Write, lesson: &Lesson) -> io::Result<()> {
    match lesson {
        Lesson::Entry(entry) => write_entry(writer, entry),
        Lesson::Hide(text) => writeln!(writer, "hidden\t{}", stored(text)),
        Lesson::Unhide(text) => writeln!(writer, "unhide\t{}", stored(text)),
        Lesson::Unpin(typed) => writeln!(writer, "unpin\t{}", stored(typed)),
        Lesson::Pin { typed, name } => {
            write!(writer, "pin\t{}", stored(typed))?;
            write_name(writer, name)?;
            writeln!(writer)
        }
    }
}

fn write_entry(writer: &mut impl Write, entry: &LearnedEntry) -> io::Result<()> {
    if entry.added.is_none() && entry.uses == 0 && entry.faded.is_empty() {
        return Ok(());
    }
    write!(writer, "entry")?;
    write_name(writer, &entry.name)?;
    if let Some(weight) = entry.added {
        write!(writer, "\tadded={weight}")?;
        for alias in &entry.aliases {
            write!(writer, "\talias={}", stored(alias))?;
        }
        for tag in &entry.tags {
            write!(writer, "\ttag={}", stored(tag))?;
        }
        if let Some(code) = &entry.code {
            write!(writer, "\tcode={}", stored(code))?;
        }
    }
    if entry.uses > 0 {
        write!(writer, "\tuses={}", entry.uses)?;
    }
    for faded in &entry.faded {
        write!(writer, "\tfaded={:?}@{}", faded.sum(), faded.time())?;
    }
    writeln!(writer)
}

fn write_name(writer: &mut impl Write, name: &EntryName) -> io::Result<()> {
    write!(writer, "\t{}", stored(&name.text))?;
    if name.key != name.text {
        write!(writer, "\tkey={}", stored(&name.key))?;
    }
    if let Some(id) = &name.external_id {
        write!(writer, "\tid={}", stored(id))?;
    }
    Ok(())
}

fn stored(text: &str) -> Stored<'_> {
    Stored {
        text,
        keeps_inner_spaces: true,
    }
}
