//! The forms that have only white space between a text and its number.

use super::headings::{WEIGHTS, is_one_of};
use crate::table::cells::filled_lines;
use crate::table::number::{is_digits, is_number};

/// The parts of speech in jieba's own dictionary.
const JIEBA_TAGS: &str = "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw \
    nz o p q r rg rr rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x xc y z zg";

/// `text weight`. A line with a tab before that has more columns, and is not cut.
pub(super) fn weight_last(line: &str) -> [&str; 2] {
    if let Some((text, last)) = line.rsplit_once([' ', '\t'])
        && (is_number(last) || is_one_of(last, WEIGHTS))
        && !text.trim_ascii().contains('\t')
    {
        return [text, last];
    }
    [line, ""]
}

/// `weight text`. What `uniq -c` says of blank lines is a blank line.
pub(super) fn number_first(line: &str) -> [&str; 2] {
    match line.split_once([' ', '\t']) {
        Some((number, text)) if is_number(number) => [text, number],
        None if is_digits(line) => ["", ""],
        _ => [line, ""],
    }
}

/// Returns whether every line is a number and then a text that is none.
pub(super) fn are_numbers_first(text: &str) -> bool {
    let fits = |line| {
        let [rest, number] = number_first(line);
        !number.is_empty() && !is_number(rest)
    };
    let mut lines = filled_lines(text).peekable();
    lines.peek().is_some() && lines.all(|(_, line)| fits(line))
}

/// Finds a line that goes on after its weight and path, as on Megatron's command line.
pub(super) fn first_line_of_pairs(text: &str) -> Option<(u64, &str)> {
    filled_lines(text).find(|(_, line)| {
        line.split_ascii_whitespace()
            .skip(2)
            .any(|word| is_number(word) || word == "\\")
    })
}

/// Returns whether every line begins with a count, padded on the left to one width as `uniq -c`
/// does it.
pub(super) fn is_uniq_output(text: &str) -> bool {
    let mut common_width = None;
    let mut has_text = false;
    for line in text.lines().filter(|line| !line.trim_ascii().is_empty()) {
        let unpadded = line.trim_start_matches(' ');
        let (count, rest) = unpadded.split_once(' ').unwrap_or((unpadded, ""));
        let width = line.len() - unpadded.len() + count.len();
        // A count that is too long for the width has no padding.
        let is_padded = unpadded.len() < line.len();
        if is_padded && common_width.is_none() {
            common_width = Some(width);
        }
        if !is_digits(count) || width < 4 || is_padded && common_width != Some(width) {
            return false;
        }
        has_text |= !rest.trim_ascii().is_empty();
    }
    common_width.is_some() && has_text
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
        is_lower(tag)
            || JIEBA_TAGS
                .split(' ')
                .any(|known| known.eq_ignore_ascii_case(tag))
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
    let (rest, _) = line
        .rsplit_once([' ', '\t'])
        .filter(|(_, tag)| is_tag(tag))?;
    Some(weight_last(rest.trim_ascii_end())).filter(|[_, weight]| !weight.is_empty())
}
