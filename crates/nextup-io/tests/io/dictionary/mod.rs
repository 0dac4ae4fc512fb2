//! Dictionaries, from a bare list of words to a table with many columns. Under the default options
//! a file is read rightly, or refused with the option that settles it.

mod columns;
mod forms;
mod rime;
mod weights;

use nextup_io::Error;
use nextup_io::dictionary::{Dictionary, Format, Options, read};

fn read_with(text: &str, options: Options) -> Result<Dictionary, Error> {
    read(text.as_bytes(), &options)
}

fn read_as(text: &str, format: Format) -> Result<Dictionary, Error> {
    read_with(text, Options::new().format(format))
}

/// Reads under the default options, which leave everything to be told from the text.
fn detect(text: &str) -> Result<Dictionary, Error> {
    read_with(text, Options::new())
}

/// Shows the entries as `text=weight`, with `|` between them. A key that is not the text stands
/// before it, as in `key:text=weight`.
#[track_caller]
fn listed(dictionary: Result<Dictionary, Error>) -> String {
    let mut shown = Vec::new();
    for entry in dictionary.unwrap().entries() {
        if entry.key == entry.text {
            shown.push(format!("{}={}", entry.text, entry.weight));
        } else {
            shown.push(format!("{}:{}={}", entry.key, entry.text, entry.weight));
        }
    }
    shown.join("|")
}
