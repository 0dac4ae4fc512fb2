//! Knows the files of other programs, which would otherwise be misread as tables of ours.

use super::description::{Request, TableKind};
use super::headings::is_known;
use crate::error::{Error, Setting};
use crate::table::cells::filled_lines;
use crate::table::number::is_digits;
use crate::text::json_start::JsonStart;

/// How many lines are looked at.
const TOP: usize = 500;

pub(super) fn refuse(text: &str, request: &Request) -> Result<(), Error> {
    let top: Vec<&str> = filled_lines(text).map(|(_, line)| line).take(TOP).collect();
    let json = top
        .first()
        .and_then(|first| JsonStart::of(first.as_bytes()));
    let found = match (request.kind, json) {
        // The first word of a run can be anything.
        (TableKind::Counts, _) => None,
        (_, Some(json)) => Some(format!(
            "{}; make a table of it, as `jq -r` can",
            json.name()
        )),
        _ if !request.chosen.is_empty() => None,
        (TableKind::Sources, None) if is_yaml(&top) => {
            Some("YAML; make a table of it, with the header `name,weight`".to_owned())
        }
        (TableKind::Sources, None) => None,
        (TableKind::Dictionary, None) => other_word_list(&top).map(String::from),
    };
    let Some(found) = found else { return Ok(()) };
    let error = Error::unsuitable("a list or a table", found);
    if request.kind == TableKind::Dictionary {
        return Err(error.settled_by(&[Setting::Format]));
    }
    Err(error)
}

fn other_word_list(top: &[&str]) -> Option<&'static str> {
    if is_hunspell(top) {
        Some("a Hunspell dictionary; `unmunch` lists its words")
    } else if top
        .iter()
        .take(2)
        .any(|line| line.starts_with("word=") && line.contains(",f="))
    {
        Some("an Android word list; make a table of its `word=` and `f=`")
    } else if is_fcitx_table(top) || is_fcitx_pinyin(top) {
        Some("a word list of fcitx; make a table of it, with the header `text`, `key`, `weight`")
    } else {
        None
    }
}

/// Most lines are `key:`, `key: value` or `- item`, and none is a header of ours.
fn is_yaml(top: &[&str]) -> bool {
    let is_of_yaml = |line: &str| {
        let first_word = line.split_ascii_whitespace().next().unwrap_or_default();
        let key = line
            .split_once(": ")
            .map_or(line.strip_suffix(':'), |(key, _)| Some(key));
        let has_cells = line.contains([',', ';', '\t']) && !line.ends_with([']', '}']);
        ["-", "---"].contains(&first_word) || key.is_some() && !has_cells
    };
    let lines = top.iter().filter(|line| !line.starts_with('#'));
    let has_header = top
        .iter()
        .any(|line| line.split([',', ';', '\t']).any(is_known));
    !has_header && lines.clone().filter(|line| is_of_yaml(line)).count() * 2 > lines.count()
}

/// A number of words, and then words that may have flags behind a slash. Or its file of affixes.
fn is_hunspell(top: &[&str]) -> bool {
    let [first, words @ ..] = top else {
        return false;
    };
    let has_flags = |line: &&str| {
        let word = line
            .split_whitespace()
            .next()
            .and_then(|word| word.split_once('/'));
        word.is_some_and(|(stem, flags)| !is_digits(stem) && !stem.is_empty() && !flags.is_empty())
    };
    let is_affix = |line: &&str| line.starts_with("SFX ") || line.starts_with("PFX ");
    is_digits(first) && words.iter().filter(|line| has_flags(line)).count() * 10 > words.len()
        || top.iter().any(|line| line.starts_with("SET ")) && top.iter().any(is_affix)
}

fn is_fcitx_table(top: &[&str]) -> bool {
    top.iter()
        .any(|line| line.starts_with("KeyCode=") || line.starts_with("键码="))
        && top.iter().any(|line| ["[Data]", "[数据]"].contains(line))
}

/// `你好 ni'hao 0`, or in older versions `ni'hao 你好`.
fn is_fcitx_pinyin(top: &[&str]) -> bool {
    let is_entry = |word: &str, code: &str| {
        word.contains(is_han)
            && code
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte == b'\'')
    };
    let fits = |line: &&&str| {
        let mut fields = line.split_ascii_whitespace();
        fields
            .next()
            .zip(fields.next())
            .is_some_and(|(a, b)| is_entry(a, b) || is_entry(b, a))
    };
    top.first().is_some_and(|first| fits(&first))
        && top.iter().filter(fits).count() * 10 >= top.len() * 9
        && top.iter().filter(fits).any(|line| line.contains('\''))
}

pub(super) fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9FFF}' | '\u{20000}'..='\u{3FFFF}')
}
