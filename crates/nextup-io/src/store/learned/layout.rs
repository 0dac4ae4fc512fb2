//! The lines that frame the rows of a learned file.

pub(super) const MAGIC: &str = "nextup-learned";
pub(super) const VERSION: u64 = 3;

/// The comment under the first line, for each version.
pub(super) const LEGENDS: [&str; VERSION as usize] = [
    "# Rows, with tabs between fields: uses N TEXT [KEY], added WEIGHT TEXT [KEY], hidden TEXT",
    "# Rows, with tabs between fields: uses N NAME, faded SUM TIME NAME, added WEIGHT NAME, hidden TEXT. NAME is TEXT [KEY [ID]]",
    "# Rows, with tabs between fields: hidden TEXT, pin TYPED TEXT [key= id=], entry TEXT [key= id= added=WEIGHT alias= tag= code= uses=N faded=SUM@TIME]",
];

/// Begins the rows of a change that was appended.
pub(super) const CHANGE: &str = "change";
/// Ends the first rows, and those of each change.
pub(super) const END: &str = "end";

/// Returns the first line as it is written, with its line feed.
pub(super) fn first_line() -> String {
    format!("{MAGIC} {VERSION}\n")
}
