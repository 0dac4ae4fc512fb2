//! The plain twin of the texts that a key is found by. It knows only the letters of the trials, in
//! which a space and a full stop part words, and folding keeps every position.

use std::ops::Range;

use super::item::fold;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Start,
    LaterWord,
    Glued,
    Initials,
}

pub(super) struct Term {
    pub(super) text: String,
    pub(super) form: Form,
    /// Whether it stands for all of its key.
    pub(super) is_whole: bool,
}

pub(super) fn word_ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    for word in text.split([' ', '.']) {
        if !word.is_empty() {
            ranges.push(start..start + word.len());
        }
        start += word.len() + 1;
    }
    ranges
}

pub(super) fn words(text: &str) -> Vec<&str> {
    let ranges = word_ranges(text).into_iter();
    ranges.map(|range| &text[range]).collect()
}

/// Returns whether no letter stands before a position, which then counts as the start of the text.
pub(super) fn is_at_start(text: &str, position: usize) -> bool {
    position <= text.find(char::is_alphabetic).unwrap_or(0)
}

/// Returns the terms of a key as it was written.
pub(super) fn terms(written: &str, is_alias: bool, by_words: bool) -> Vec<Term> {
    let key = fold(written);
    let mut terms = vec![Term {
        text: key.clone(),
        form: Form::Start,
        is_whole: true,
    }];
    if !by_words {
        return terms;
    }
    let mut push = |text: String, form, is_whole| {
        if !text.is_empty() {
            terms.push(Term {
                text,
                form,
                is_whole,
            });
        }
    };
    let form_at = |start| {
        if is_at_start(&key, start) {
            Form::Start
        } else {
            Form::LaterWord
        }
    };

    let mut parted_key = key.clone();
    for word in word_ranges(&key).into_iter().rev() {
        let after = &key[word.end..];
        let end = key.len() - after.trim_start_matches('.').len();
        if word.start > 0 {
            let text = &key[word.start..end];
            push(text.to_owned(), form_at(word.start), false);
            push(text.replace('\'', ""), form_at(word.start), false);
        }
        for position in (word.start + 1..word.end).rev() {
            if is_inner_start(&written[word.clone()], position - word.start) {
                push(key[position..end].to_owned(), form_at(position), false);
                parted_key.insert(position, ' ');
            }
        }
    }

    push(key.replace('\'', ""), Form::Start, true);
    push(parted_key.clone(), Form::Start, true);
    if words(&key).len() > 1 {
        push(words(&key).concat().replace('\'', ""), Form::Glued, true);
    }
    for spelling in [&key, &parted_key] {
        let initial = |word: &str| word.chars().find(|c| c.is_alphabetic());
        let initials: String = words(spelling).into_iter().filter_map(initial).collect();
        if !is_alias && initials.chars().count() > 1 {
            push(initials, Form::Initials, false);
        }
    }
    terms
}

/// Returns whether people see another word begin inside one, as it was written.
fn is_inner_start(word: &str, position: usize) -> bool {
    let Some((before, after)) = word.split_at_checked(position) else {
        return false;
    };
    if before.ends_with('\'') {
        return after.chars().count() >= 3;
    }
    let mut letters = after.chars();
    let is_capital = letters.next().is_some_and(char::is_uppercase);
    let is_before_small_letter = letters.next().is_some_and(char::is_lowercase);
    is_capital && (before.ends_with(char::is_lowercase) || is_before_small_letter)
}
