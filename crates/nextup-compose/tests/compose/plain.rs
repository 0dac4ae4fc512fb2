//! Every reading of an input, found by trying each entry on each stretch, and scored as the README says.

use std::collections::BTreeMap;

use kgram_model::State;

use crate::random::{Case, Item};

/// A word that can stand for the keys from some place up to `end`.
struct Step<'a> {
    end: usize,
    text: String,
    item: Option<&'a Item>,
    cost: f64,
}

struct Search<'a> {
    case: &'a Case,
    typed: Vec<char>,
    /// The index of each key among the typed characters.
    keys: Vec<usize>,
}

fn is_separator(character: char) -> bool {
    character == ' ' || character == '\''
}

/// Returns the best score of each text, without its spaces.
pub(crate) fn all_readings(case: &Case, context: &str, typed: &str) -> BTreeMap<String, f64> {
    let typed: Vec<char> = typed.chars().collect();
    let keys = (0..typed.len())
        .filter(|&index| !is_separator(typed[index]))
        .collect();
    let search = Search { case, typed, keys };
    let steps: Vec<Vec<Step>> = (0..search.keys.len())
        .map(|at| search.steps_from(at))
        .collect();

    let mut state = case.model.start();
    for token in case.tokens(context) {
        case.model.advance(&mut state, &token);
    }
    let mut readings = BTreeMap::new();
    let mut unfinished = vec![(0, String::new(), state, 0.0)];
    while let Some((place, text, mut state, mut score)) = unfinished.pop() {
        let Some(next_steps) = steps.get(place) else {
            if !case.may_be_unfinished {
                let end = case.model.advance_by_id(&mut state, case.model.end_id());
                score += f64::from(end.log10_probability);
            }
            let best = readings.entry(text.replace(' ', "")).or_insert(score);
            *best = score.max(*best);
            continue;
        };
        for step in next_steps {
            let mut state = state;
            let word_score = score_of(case, &mut state, &step.text, step.item) - step.cost;
            unfinished.push((
                step.end,
                text.clone() + &step.text,
                state,
                score + word_score,
            ));
        }
    }
    readings
}

pub(crate) fn score_of(case: &Case, state: &mut State, text: &str, item: Option<&Item>) -> f64 {
    let weight = item.map_or(0, |item| item.weight) as f64 + 1.0;
    let total_weight = 1 + case.items.iter().map(|item| item.weight + 1).sum::<u64>();
    let of_any_unknown = case
        .model
        .advance(&mut State::default(), "?")
        .log10_probability;

    let mut score = 0.0;
    let mut is_known = true;
    for token in case.tokens(text) {
        let word = case.model.advance(state, &token);
        score += f64::from(word.log10_probability);
        if word.is_unknown {
            score += (weight / total_weight as f64).log10() - 1.0 - f64::from(of_any_unknown);
            is_known = false;
        }
    }
    let Some(item) = item else {
        return score;
    };
    if is_known && item.key != item.text {
        let others = case
            .items
            .iter()
            .filter(|other| other.text == text && other.key != text);
        let heaviest = others.map(|other| other.weight).max().unwrap();
        score += (weight / (heaviest as f64 + 1.0)).log10();
    }
    let all_uses: u64 = case.items.iter().map(|item| item.uses).sum();
    (10_f64.powf(score) + 0.01 * item.uses as f64 / (all_uses as f64 + 10_000.0)).log10()
}

impl Search<'_> {
    fn is_separated_at(&self, place: usize) -> bool {
        let next = self.keys.get(place).copied().unwrap_or(self.typed.len());
        place > 0 && self.keys[place - 1] + 1 < next
    }

    fn may_end_at(&self, place: usize) -> bool {
        let last = self.keys.len();
        let outer = (0..=last).filter(|&at| at == 0 || at == last || self.is_separated_at(at));
        let mut ways = outer.map(|at| &self.keys[at.min(place)..at.max(place)]);
        !self.case.is_spaced || ways.any(|keys| keys.iter().all(|&key| self.typed[key] == ','))
    }

    fn steps_from(&self, start: usize) -> Vec<Step<'_>> {
        let last = self.keys.len();
        let mut steps = Vec::new();
        let ends: Vec<usize> = (start + 1..=last)
            .filter(|&end| self.may_end_at(end))
            .collect();
        let may_go_on = self.case.may_be_unfinished && !self.is_separated_at(last);
        for item in &self.case.items {
            let mut add = |end, cost| {
                let text = item.text.clone();
                steps.push(Step {
                    end,
                    text,
                    item: Some(item),
                    cost,
                });
            };
            for &end in &ends {
                if let Some(edits) = self.edits(item, start, end, false) {
                    add(end, 4.0 * edits as f64);
                }
            }
            if may_go_on && let Some(edits) = self.edits(item, start, last, true) {
                add(last, 4.0 * edits as f64 + 1.0);
            }
        }

        let end = ends[0];
        let text: String = self.keys[start..end]
            .iter()
            .map(|&key| self.typed[key])
            .collect();
        let is_known = |token: &String| self.case.model.words().any(|word| word == token);
        let is_unlisted_word = self.case.is_spaced
            && self.case.tokens(&text).iter().all(is_known)
            && !steps.iter().any(|step| step.end == end && step.cost == 0.0);
        let cost = if is_unlisted_word {
            1.0
        } else {
            100.0 * (end - start) as f64
        };
        steps.push(Step {
            end,
            text,
            item: None,
            cost,
        });
        steps
    }

    /// Returns the fewest typos with which the keys between two places are an entry's key, or its start.
    fn edits(&self, item: &Item, start: usize, end: usize, is_start: bool) -> Option<usize> {
        let as_typed = self.typed[self.keys[start]..=self.keys[end - 1]].to_vec();
        let joined: Vec<char> = as_typed
            .iter()
            .copied()
            .filter(|&c| !is_separator(c))
            .collect();
        let key: Vec<char> = item.key.chars().collect();
        let edits_of = |typed: &[char]| {
            let shortest = if is_start { 0 } else { key.len() };
            let edits = (shortest..=key.len())
                .map(|len| distance(typed, &key[..len]))
                .min()?;
            let count = |text: &[char], mark| text.iter().filter(|&&c| c == mark).count();
            let keeps_marks = [' ', '\'', ',']
                .iter()
                .all(|&c| count(typed, c) <= count(&key, c));
            let letter_count = typed.iter().filter(|c| c.is_alphabetic()).count();
            let keeps_a_letter = edits == 0 || edits < letter_count;
            (edits <= self.case.typos && keeps_marks && keeps_a_letter).then_some(edits)
        };

        // A code has at most one break.
        let separators: Vec<usize> = (1..end - start)
            .filter(|offset| self.is_separated_at(start + offset))
            .collect();
        let own_break = item
            .code
            .chars()
            .position(|c| c == ' ')
            .filter(|_| item.code != item.key);
        let across_break = match (&separators[..], own_break) {
            (&[separator], Some(at)) => edits_of(&joined).filter(|&e| at.abs_diff(separator) <= e),
            _ => None,
        };
        edits_of(&as_typed).into_iter().chain(across_break).min()
    }
}

/// The edits between two texts, where a swap of neighbours is one.
fn distance(one: &[char], other: &[char]) -> usize {
    match (one, other) {
        ([], rest) | (rest, []) => rest.len(),
        ([first, one_rest @ ..], [other_first, other_rest @ ..]) => {
            let replaced = usize::from(first != other_first) + distance(one_rest, other_rest);
            let left_out = 1 + distance(one_rest, other).min(distance(one, other_rest));
            let is_swap = one.get(1) == Some(other_first) && other.get(1) == Some(first);
            let swapped = is_swap.then(|| 1 + distance(&one[2..], &other[2..]));
            replaced.min(left_out).min(swapped.unwrap_or(usize::MAX))
        }
    }
}
