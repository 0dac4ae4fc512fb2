//! The lines in which an exported model says what its rows cannot.

use std::io;

use super::whole::no_memory_for;

/// A line `# NAME: VALUE`. It has no tab, so it cannot be a row.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "kgram-model"), allow(dead_code))]
pub(crate) struct Comment {
    pub(crate) line: u64,
    pub(crate) name: &'static str,
    pub(crate) value: String,
}

impl Comment {
    pub(crate) fn parse(text: &str, line: u64) -> Option<Self> {
        let (name, value) = text.trim_ascii().strip_prefix("# ")?.split_once(": ")?;
        let name = ["split", "documents"]
            .into_iter()
            .find(|&known| known == name)?;
        // A spreadsheet gives the line empty cells. With a cell that is filled, it is a row.
        let value = value.trim_end_matches([',', ';']).trim_ascii();
        if value.contains([' ', '\t', ',', ';']) {
            return None;
        }
        Some(Self {
            line,
            name,
            value: value.to_owned(),
        })
    }

    /// Adds it to the comments of a file, unless it only repeats the latest of its name.
    pub(crate) fn add_to(self, comments: &mut Vec<Self>) -> io::Result<()> {
        let latest = comments.iter().rfind(|earlier| earlier.name == self.name);
        if latest.is_some_and(|latest| latest.value == self.value) {
            return Ok(());
        }
        if comments.try_reserve(1).is_err() {
            let what = format_args!("the comments up to line {}", self.line);
            return Err(no_memory_for(what));
        }
        comments.push(self);
        Ok(())
    }
}
