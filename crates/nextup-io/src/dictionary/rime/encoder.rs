//! Makes the codes of a phrase from those of its parts, as librime does.
//!
//! A *part* is a text that has a code without spaces: nearly always one character. A phrase gets a
//! code for each way to make it of parts, and to read those.

use ahash::AHashMap;

use super::rules::Rules;

/// The most characters of a phrase that gets a code.
const LONGEST_PHRASE: usize = 32;
/// The most ways to read a phrase that are tried.
const MOST_READINGS: usize = 32;
/// A code with less than this share of its text's weight is too rare to make phrases with. It
/// is 5%, less enough that rounding cannot take a weight of `5%` below it.
const LEAST_SHARE: f64 = 0.05 - 1e-12;

/// A row that has a code.
pub(super) struct CodedRow<'a> {
    pub(super) text: &'a str,
    pub(super) code: &'a str,
    pub(super) weight: f64,
}

pub(super) struct Encoder<'a> {
    /// The codes that phrases are made with, in ascending order for each part.
    codes_by_part: AHashMap<&'a str, Vec<&'a str>>,
    /// The most characters of any part.
    longest_part: usize,
    rules: Option<&'a Rules>,
}

/// A way to read the part that begins at some character of a phrase.
struct Step<'a> {
    code: &'a str,
    /// The index of the character after the part.
    end: usize,
}

impl<'a> Encoder<'a> {
    /// `stems` are texts, each with a code that takes the place of its own in phrases.
    pub(super) fn new(
        rows: impl Iterator<Item = CodedRow<'a>>,
        stems: impl Iterator<Item = (&'a str, &'a str)>,
        rules: Option<&'a Rules>,
    ) -> Self {
        let mut codes_by_part = usual_codes(rows);
        let mut stems_by_part: AHashMap<&str, Vec<&str>> = AHashMap::new();
        for (text, stem) in stems {
            stems_by_part.entry(text).or_default().push(stem);
        }
        codes_by_part.extend(stems_by_part);

        let mut longest_part = 1;
        for (part, codes) in &mut codes_by_part {
            codes.sort_unstable();
            codes.dedup();
            match rules {
                Some(rules) => codes.retain(|code| !rules.excludes(code)),
                // Rules go by characters, and only without them can a part be longer.
                None => longest_part = longest_part.max(part.chars().count()),
            }
        }
        Self {
            codes_by_part,
            longest_part,
            rules,
        }
    }

    /// Returns the codes of a phrase. There may be none, and some may repeat.
    pub(super) fn codes_of(&self, phrase: &str) -> Vec<String> {
        let mut offsets: Vec<usize> = phrase.char_indices().map(|(offset, _)| offset).collect();
        if !(1..=LONGEST_PHRASE).contains(&offsets.len()) {
            return Vec::new();
        }
        offsets.push(phrase.len());

        let mut readings = Vec::new();
        let steps = self.steps_to_end(phrase, &offsets);
        add_readings(&steps, 0, &mut Vec::new(), &mut readings);
        match self.rules {
            Some(rules) => readings
                .iter()
                .filter_map(|codes| rules.apply(codes))
                .collect(),
            None => readings.iter().map(|codes| codes.join(" ")).collect(),
        }
    }

    /// Returns the steps from each character, the longest first. Those from which the end cannot be
    /// reached are left out, or a last character without a code would cost every way to get there.
    fn steps_to_end(&self, phrase: &str, offsets: &[usize]) -> Vec<Vec<Step<'a>>> {
        let len = offsets.len() - 1;
        let mut steps: Vec<Vec<Step>> = (0..len).map(|_| Vec::new()).collect();
        for start in (0..len).rev() {
            for end in (start + 1..=len.min(start + self.longest_part)).rev() {
                let leads_on = end == len || !steps[end].is_empty();
                let part = &phrase[offsets[start]..offsets[end]];
                if leads_on && let Some(codes) = self.codes_by_part.get(part) {
                    let codes = codes.iter().take(MOST_READINGS);
                    steps[start].extend(codes.map(|&code| Step { code, end }));
                }
            }
        }
        steps
    }
}

/// Returns the codes without spaces of each text, but for those that it seldom has.
fn usual_codes<'a>(rows: impl Iterator<Item = CodedRow<'a>>) -> AHashMap<&'a str, Vec<&'a str>> {
    let mut rows_by_text: AHashMap<&str, Vec<CodedRow>> = AHashMap::new();
    for row in rows.filter(|row| !row.code.contains(' ')) {
        rows_by_text.entry(row.text).or_default().push(row);
    }

    let mut codes_by_text = AHashMap::new();
    for (text, rows) in rows_by_text {
        let total_weight: f64 = rows.iter().map(|row| row.weight).sum();
        let usual = rows
            .iter()
            .filter(|row| row.weight >= total_weight * LEAST_SHARE);
        codes_by_text.insert(text, usual.map(|row| row.code).collect());
    }
    codes_by_text
}

/// Adds each way to go on from the character at `start`, after the codes `so_far`.
fn add_readings<'a>(
    steps: &[Vec<Step<'a>>],
    start: usize,
    so_far: &mut Vec<&'a str>,
    readings: &mut Vec<Vec<&'a str>>,
) {
    let Some(next_steps) = steps.get(start) else {
        readings.push(so_far.clone());
        return;
    };
    for step in next_steps {
        if readings.len() == MOST_READINGS {
            return;
        }
        so_far.push(step.code);
        add_readings(steps, step.end, so_far, readings);
        so_far.pop();
    }
}
