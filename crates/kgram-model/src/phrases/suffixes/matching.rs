//! Finds the phrases of a text that a suffix array has, without asking at every place.
//!
//! Both questions slide a window over the text. If the array lacks a window, it lacks some shortest
//! ending of it, and with that every window that holds this ending. So the next window to ask about
//! begins just within the ending.

use std::ops::Range;

use super::array::SuffixArray;

/// Returns the greatest length, up to `most`, for which `holds` does. It has to hold for all lengths
/// up to some point, and is taken to hold for `known`. Few lengths past the answer are tried.
pub(crate) fn longest_length(known: usize, most: usize, holds: impl Fn(usize) -> bool) -> usize {
    let mut longest = known;
    let mut step = 1;
    while step <= most - longest && holds(longest + step) {
        longest += step;
        step *= 2;
    }
    let mut too_long = (longest + step).min(most + 1);
    while too_long - longest > 1 {
        let middle = longest.midpoint(too_long);
        if holds(middle) {
            longest = middle;
        } else {
            too_long = middle;
        }
    }
    longest
}

/// Returns the first of the longest phrases of a text, if that has at least `least` symbols.
pub(crate) fn longest_phrase(
    array: &SuffixArray,
    text: &[u32],
    least: usize,
) -> Option<Range<usize>> {
    let mut longest = None;
    let mut start = 0;
    let mut window_len = least;
    while let Some(phrase) = next_phrase(array, text, start, window_len) {
        start = phrase.start + 1;
        window_len = phrase.len() + 1;
        longest = Some(phrase);
    }
    longest
}

/// Gives phrases of at least `least` symbols, in order, that together cover all such phrases.
pub(crate) fn covered(
    array: &SuffixArray,
    text: &[u32],
    least: usize,
    mut visit: impl FnMut(Range<usize>),
) {
    let mut start = 0;
    while let Some(phrase) = next_phrase(array, text, start, least) {
        // Only a window that ends past this phrase can cover more.
        start = phrase.end + 1 - least;
        visit(phrase);
    }
}

/// Returns the first phrase from `start` on that has at least `window_len` symbols, as far as it goes.
fn next_phrase(
    array: &SuffixArray,
    text: &[u32],
    mut start: usize,
    window_len: usize,
) -> Option<Range<usize>> {
    let mut cycle = Cycle::new(start);
    loop {
        let end = start.checked_add(window_len)?;
        let window = text.get(start..end)?;
        let has_ending = |len| array.has(&window[window_len - len..]);
        let ending_len = longest_length(0, window_len, has_ending);
        if ending_len == window_len {
            let has_start = |len| array.has(&text[start..start + len]);
            return Some(start..start + longest_length(window_len, text.len() - start, has_start));
        }
        start = cycle.skip_repeats(text, end - ending_len, window_len);
    }
}

/// Notices that a search goes round in a text that repeats itself, by Brent's method.
///
/// A long run of one token, of which the array has a shorter run, would otherwise be asked about at
/// every place, and each time nearly the whole window would be compared.
struct Cycle {
    /// An earlier start. The array lacks each window from it up to the current one.
    anchor: usize,
    steps: usize,
}

impl Cycle {
    fn new(anchor: usize) -> Self {
        Self { anchor, steps: 0 }
    }

    /// Returns the first start from `start` on whose window does not just repeat an earlier one.
    fn skip_repeats(&mut self, text: &[u32], start: usize, window_len: usize) -> usize {
        let pairs = text[start..].iter().zip(&text[self.anchor..]);
        let repeated_len = pairs.take_while(|(now, earlier)| now == earlier).count();
        let next = start + (repeated_len + 1).saturating_sub(window_len);

        self.steps += 1;
        if self.steps.is_power_of_two() {
            self.anchor = next;
        }
        next
    }
}
