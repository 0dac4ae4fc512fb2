//! The header's `encoder`, by which a table such as Wubi's makes the code of a phrase.
//!
//! A formula is a list of pairs. The capital of a pair chooses a character of the phrase, and the
//! small letter a letter of that character's code: `AaAbBaZz`. From `U` and `u` on they count from
//! the end, so `Z` is the last.

use std::ops::RangeInclusive;

use regex_lite::Regex;

use super::settings::{Settings, Value};
use crate::error::Error;

/// A formula could otherwise make codes of any length.
const MOST_STEPS: usize = 64;

pub(super) struct Rules {
    rules: Vec<Rule>,
    /// The codes that are never used for a character of a phrase.
    excluded: Vec<Regex>,
    /// These do not count as letters, and counting from the end begins before the next of them.
    anchors: String,
}

struct Rule {
    /// The numbers of characters that it is for.
    lengths: RangeInclusive<usize>,
    steps: Vec<Step>,
}

/// One pair of a formula.
#[derive(Clone, Copy, Default, PartialEq)]
struct Step {
    character: Choice,
    letter: Choice,
}

/// One of a row of things, by how many lie between it and an end.
#[derive(Clone, Copy, Default, PartialEq)]
struct Choice {
    skipped: usize,
    is_from_end: bool,
}

/// A letter among the codes of a phrase's characters.
#[derive(Clone, Copy, Default)]
struct Position {
    character: usize,
    letter: usize,
}

impl Rules {
    /// Returns `None` if the header has no rules.
    pub(super) fn of(settings: &Settings) -> Result<Option<Self>, Error> {
        let mut rules = Vec::new();
        while let Some(rule) = Rule::of(settings, &format!("encoder/rules/{}", rules.len()))? {
            rules.push(rule);
        }
        if rules.is_empty() {
            return Ok(None);
        }

        let mut excluded = Vec::new();
        for pattern in settings.values("encoder/exclude_patterns") {
            let whole_code = Regex::new(&format!("^(?:{})$", pattern.text));
            let expected = "a regular expression without look-around or back-references";
            let refusal = |_| Error::unexpected(pattern.line, expected, &pattern.text);
            excluded.push(whole_code.map_err(refusal)?);
        }
        Ok(Some(Self {
            rules,
            excluded,
            anchors: settings.text("encoder/tail_anchor").unwrap_or("").into(),
        }))
    }

    pub(super) fn excludes(&self, code: &str) -> bool {
        self.excluded.iter().any(|pattern| pattern.is_match(code))
    }

    /// Returns the code of a phrase whose characters have these, by the first rule that gives any.
    pub(super) fn apply(&self, codes: &[&str]) -> Option<String> {
        let codes: Vec<Vec<char>> = codes.iter().map(|code| code.chars().collect()).collect();
        self.rules
            .iter()
            .filter(|rule| rule.lengths.contains(&codes.len()))
            .map(|rule| self.spell(&rule.steps, &codes))
            .find(|code| !code.is_empty())
    }

    /// A step is passed over if its letter does not exist, or if counting from the end leads back
    /// among the letters that were taken. Only a step that is written twice repeats its letter.
    fn spell(&self, steps: &[Step], codes: &[Vec<char>]) -> String {
        let mut spelt = String::new();
        let mut latest = Position::default();
        let mut latest_step = Step::default();
        for &step in steps {
            let Some(position) = self.locate(step, codes, latest) else {
                continue;
            };
            let is_earlier_character = position.character < latest.character;
            let is_taken_letter =
                position.character == latest.character && position.letter <= latest.letter;
            let counts_from_end = step.character.is_from_end || step.letter.is_from_end;
            if step.character.is_from_end && is_earlier_character {
                continue;
            }
            if counts_from_end && is_taken_letter && step != latest_step {
                continue;
            }
            spelt.push(codes[position.character][position.letter]);
            latest = position;
            latest_step = step;
        }
        spelt
    }

    /// Returns the letter that a step chooses, after the one at `latest` was taken.
    fn locate(&self, step: Step, codes: &[Vec<char>], latest: Position) -> Option<Position> {
        let mut characters = 0..codes.len();
        let character = if step.character.is_from_end {
            characters.nth_back(step.character.skipped)?
        } else {
            characters.nth(step.character.skipped)?
        };

        let code = &codes[character];
        let is_anchor = |&index: &usize| self.anchors.contains(code[index]);
        let is_letter = |index: &usize| !is_anchor(index);
        let letter = if step.letter.is_from_end {
            // The end is the first anchor that has an untaken letter before it.
            let first_untaken = if character == latest.character {
                latest.letter + 1
            } else {
                0
            };
            let anchor = (first_untaken + 1..code.len()).find(is_anchor);
            let end = anchor.unwrap_or(code.len());
            (0..end).filter(is_letter).nth_back(step.letter.skipped)?
        } else {
            (0..code.len()).filter(is_letter).nth(step.letter.skipped)?
        };
        Some(Position { character, letter })
    }
}

impl Rule {
    /// Returns `None` if there is no rule at this path.
    fn of(settings: &Settings, path: &str) -> Result<Option<Self>, Error> {
        let values = |key: &str| settings.values(&format!("{path}/{key}"));
        let formula = values("formula").first();
        let lengths = match (values("length_equal"), values("length_in_range")) {
            ([length], _) => Some((length, length)),
            ([], [least, most]) => Some((least, most)),
            _ => None,
        };
        match (formula, lengths) {
            (None, None) => Ok(None),
            (Some(formula), Some((least, most))) => Ok(Some(Self {
                lengths: least.number()?..=most.number()?,
                steps: steps_of(formula)?,
            })),
            (Some(only), None) | (None, Some((only, _))) => {
                let expected = "a rule with `formula`, and `length_equal` or two `length_in_range`";
                Err(Error::described(only.line, expected, "one without"))
            }
        }
    }
}

fn steps_of(formula: &Value) -> Result<Vec<Step>, Error> {
    let mut steps = Vec::new();
    for pair in formula.text.as_bytes().chunks(2) {
        match *pair {
            [character @ b'A'..=b'Z', letter @ b'a'..=b'z'] if steps.len() < MOST_STEPS => {
                steps.push(Step {
                    character: Choice::of(character - b'A'),
                    letter: Choice::of(letter - b'a'),
                });
            }
            _ => {
                let expected = format!("a formula of up to {MOST_STEPS} pairs, such as `AaAbBaZz`");
                return Err(Error::unexpected(formula.line, expected, &formula.text));
            }
        }
    }
    Ok(steps)
}

impl Choice {
    /// Reads a letter by its place in the alphabet, from 0.
    fn of(place: u8) -> Self {
        let is_from_end = place >= b'u' - b'a';
        let skipped = if is_from_end {
            b'z' - b'a' - place
        } else {
            place
        };
        Self {
            skipped: skipped.into(),
            is_from_end,
        }
    }
}
