//! The forms that have only white space between a text and its number.

use super::columns::WEIGHT_HEADINGS;
use crate::text::number::{is_digits, is_number};

/// The parts of speech in jieba's own dictionary.
const JIEBA_TAGS: &str = "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw \
    nz o p q r rg rr rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x xc y z zg";

/// `text weight`. A line with a tab before that has more columns, and is not cut.
pub(super) fn weight_last(line: &str) -> [&str; 2] {
    let is_heading =
        |cell: &str| WEIGHT_HEADINGS.iter().any(|heading| cell.eq_ignore_ascii_case(heading));
    let is_last = |(text, last): &(&str, &str)| {
        (is_number(last) || is_heading(last)) && !text.trim_ascii().contains('\t')
    };
    line.rsplit_once([' ', '\t']).filter(is_last).unwrap_or((line, "")).into()
}

/// `count text`. What `uniq -c` says of blank lines is a blank line.
pub(super) fn count_first(line: &str) -> [&str; 2] {
    match line.split_once([' ', '\t']) {
        Some((count, text)) if is_digits(count) => [text, count],
        _ if is_digits(line) => ["", ""],
        _ => [line, ""],
    }
}

/// Whether every line begins with a count, padded on the left to one width as `uniq -c` does it.
pub(super) fn is_uniq_output(text: &str) -> bool {
    let mut width = None;
    let fits = |line: &str| {
        let padding = line.bytes().take_while(|&byte| byte == b' ').count();
        let count = line[padding..].split(' ').next().unwrap_or_default();
        let end = padding + count.len();
        is_digits(count) && end >= 4 && (padding == 0 || *width.get_or_insert(end) == end)
    };
    let mut lines = text.lines().filter(|line| !line.trim_ascii().is_empty());
    lines.clone().all(fits) && width.is_some() && lines.any(|line| line.trim_ascii().contains(' '))
}

/// `text weight tag`, where nobody has said that the file is jieba's.
pub(super) fn perhaps_jieba(line: &str) -> [&str; 2] {
    let is_tag = |tag: &str| {
        tag.len() <= 2 && tag.bytes().all(|byte| byte.is_ascii_alphabetic())
            || ["nrt", "nrfg", "eng", "tag", "pos"].contains(&tag)
    };
    with_weight_and_tag(line, is_tag).unwrap_or_else(|| weight_last(line))
}

/// `text [weight] [tag]`. As in jieba, a tag is in lower case and a weight is whole.
pub(super) fn jieba(line: &str) -> [&str; 2] {
    let is_lower = |tag: &str| tag.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_tag = |tag: &str| {
        is_lower(tag) || JIEBA_TAGS.split(' ').any(|known| known.eq_ignore_ascii_case(tag))
    };
    with_weight_and_tag(line, is_tag).unwrap_or_else(|| match line.rsplit_once([' ', '\t']) {
        Some((text, weight)) if is_digits(weight) => [text, weight],
        // The last word of `new york` is no tag.
        Some((text, tag))
            if is_lower(tag)
                && (!text.is_ascii() || JIEBA_TAGS.split(' ').any(|known| known == tag)) =>
        {
            [text, ""]
        }
        _ => [line, ""],
    })
}

fn with_weight_and_tag(line: &str, is_tag: impl Fn(&str) -> bool) -> Option<[&str; 2]> {
    let (rest, _) = line.rsplit_once([' ', '\t']).filter(|(_, tag)| is_tag(tag))?;
    Some(weight_last(rest.trim_ascii_end())).filter(|[_, weight]| !weight.is_empty())
}
