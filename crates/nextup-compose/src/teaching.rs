//! Teaches the ranker a reading, so that the same keys give it the next time.
//!
//! Each word gets a use, which makes it a little likelier everywhere. Where that is not enough, the
//! words that come out wrong become a learned phrase, with a neighbour on each side. Its bonus is
//! raised until it just wins. So it changes another sentence only where all of it is typed, and even
//! there the language model can overrule it.

use std::collections::BTreeSet;
use std::ops::Range;

use prefix_ranker::{Entry, EntryId, Error};

use crate::reading::Question;
use crate::search::Lattice;
use crate::word::join;
use crate::words::{Anchor, Language, Phrase, breaks_of};
use crate::{Reading, Word};

/// The least by which a phrase's weight is raised, and the margin that it gets once it wins.
const LEAST_RAISE: u64 = 50;
/// After so many rounds, all of the sentence becomes one phrase. By then the runs are in each
/// other's way, or need a bonus that no context could overrule.
const ROUNDS_FOR_RUNS: usize = 8;
/// A weight grows by half in each round, so that is far more than any reading can need.
const MOST_ROUNDS: usize = 48;

pub(crate) fn teach<T: Default>(
    language: &mut Language<T>,
    reading: &Reading,
) -> Result<(), Error> {
    for id in reading.words().iter().filter_map(|word| word.entry) {
        if phrase_of(language, id).is_some() {
            language.phrases_mut().record_use(id);
        } else {
            language.record_use(id);
        }
    }

    // No keys lead to a word that was predicted, so there is nothing to correct about it.
    let mut wanted = reading.words().to_vec();
    wanted.retain(|word| !word.typed.is_empty());
    // A phrase that is taken back below may be one of these words, so they are spelt out first.
    let lesson = Lesson::new(language, &reading.question, wanted);

    if language.options.is_spaced {
        add_new_words(language, &lesson)?;
    }
    let raised = correct(language, &lesson)?;
    if raised.is_empty() {
        return Ok(());
    }
    // The margin outlasts the uses that other words will get. A phrase may occur twice in a
    // sentence, and then its margin can make a new mistake.
    for id in raised {
        raise(language, id, |_| LEAST_RAISE);
    }
    correct(language, &lesson)?;
    Ok(())
}

/// Adds each word that the user has kept as it was typed, where it would have been mended. It is then
/// no typo in other sentences either.
fn add_new_words<T: Default>(language: &mut Language<T>, lesson: &Lesson) -> Result<(), Error> {
    let best = lesson.best_words(language);
    let stretches = lesson.compare(&best).into_iter();
    for stretch in stretches.filter(|stretch| stretch.differs) {
        for word in &lesson.words[stretch.words] {
            let is_hidden = language.ranker().is_hidden(&word.text);
            if word.entry.is_none() && word.text.contains(char::is_alphabetic) && !is_hidden {
                let text = word.text.trim_matches(|c: char| !c.is_alphanumeric());
                let id = language
                    .ranker_mut()
                    .add(Entry::new(text).with_payload(T::default()))?;
                language.record_use(id);
            }
        }
    }
    Ok(())
}

/// Raises phrases until the lesson comes out right, and returns them.
fn correct<T: Default>(
    language: &mut Language<T>,
    lesson: &Lesson,
) -> Result<BTreeSet<EntryId>, Error> {
    let mut raised = BTreeSet::new();
    for round in 0..MOST_ROUNDS {
        let best = lesson.best_words(language);
        let mut runs = lesson.runs_to_correct(&best);
        if round >= ROUNDS_FOR_RUNS && !runs.is_empty() {
            let all_words = 0..lesson.words.len();
            runs = vec![all_words];
        }
        runs.retain(|run| lesson.can_teach(language, run.clone()));
        if runs.is_empty() {
            break;
        }

        for run in runs {
            // Without its rival, the run may win by itself. The next round shows that.
            if lesson.take_back_rival(language, run.clone(), &best) {
                continue;
            }
            let id = lesson.add_phrase(language, run)?;
            raise(language, id, |weight| LEAST_RAISE.max(weight / 2));
            raised.insert(id);
        }
    }
    Ok(raised)
}

fn phrase_of<T>(language: &Language<T>, id: EntryId) -> Option<Phrase<'_>> {
    Phrase::of(&language.ranker().get(id)?)
}

fn raise<T>(language: &mut Language<T>, id: EntryId, raise_of: impl Fn(u64) -> u64) {
    if let Some(weight) = language.ranker().get(id).map(|entry| entry.weight()) {
        language
            .phrases_mut()
            .set_weight(id, weight.saturating_add(raise_of(weight)));
    }
}

/// The words that some keys should give.
struct Lesson<'q> {
    question: &'q Question,
    words: Vec<Word>,
    /// Beside each word, the keys that were typed for it, with a space at each break.
    codes: Vec<String>,
    /// Beside each word, the words that it is scored as. Only a learned phrase has several.
    parts: Vec<Vec<String>>,
}

impl<'q> Lesson<'q> {
    fn new<T>(language: &Language<T>, question: &'q Question, mut words: Vec<Word>) -> Self {
        let mut codes = Vec::new();
        let mut parts = Vec::new();
        for word in &mut words {
            // The capitals that were typed this time are no part of what is learned.
            if let Some(entry) = word.entry.and_then(|id| language.ranker().get(id))
                && language.options.is_spaced
                && entry.text().to_lowercase() == word.text.to_lowercase()
            {
                word.text = entry.text().to_owned();
            }
            codes.push(code_of(language, word, &question.typed[word.typed.clone()]));
            parts.push(match word.entry.and_then(|id| phrase_of(language, id)) {
                Some(phrase) => phrase.words().map(str::to_owned).collect(),
                None => vec![word.text.clone()],
            });
        }
        Self {
            question,
            words,
            codes,
            parts,
        }
    }

    fn best_words<T>(&self, language: &Language<T>) -> Vec<Word> {
        let lattice = Lattice::new(
            language,
            self.question.context.clone(),
            &self.question.typed,
            1,
        );
        lattice
            .readings()
            .next()
            .map(|(words, _)| words)
            .unwrap_or_default()
    }

    /// Cuts its words and another reading's wherever both end a word.
    fn compare(&self, best: &[Word]) -> Vec<Stretch> {
        let mut stretches = Vec::new();
        let mut wanted_start = 0;
        let mut best_start = 0;
        let mut best_end = 0;
        for (index, word) in self.words.iter().enumerate() {
            while best
                .get(best_end)
                .is_some_and(|other| other.typed.end <= word.typed.end)
            {
                best_end += 1;
            }
            let best_run = &best[best_start..best_end];
            if best_run
                .last()
                .is_some_and(|other| other.typed.end == word.typed.end)
            {
                let words = wanted_start..index + 1;
                let differs = self.differs(&self.words[words.clone()], best_run);
                stretches.push(Stretch { words, differs });
                wanted_start = index + 1;
                best_start = best_end;
            }
        }
        stretches
    }

    /// Capitals that were typed decide those that are shown, so there a difference of case is none.
    fn differs(&self, wanted: &[Word], other: &[Word]) -> bool {
        let has_capitals =
            |word: &Word| self.question.typed[word.typed.clone()].contains(char::is_uppercase);
        if wanted.iter().any(has_capitals) {
            return letters_of(wanted).to_lowercase() != letters_of(other).to_lowercase();
        }
        letters_of(wanted) != letters_of(other)
    }

    /// Returns the runs of its words that `best` has otherwise, each with its neighbours. Runs that
    /// would share a word are one.
    fn runs_to_correct(&self, best: &[Word]) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        let stretches = self.compare(best);
        for index in (0..stretches.len()).filter(|&index| stretches[index].differs) {
            // A neighbour is a whole stretch, so that a phrase that won there is taken in. Two
            // phrases that overlap cannot both win.
            let before = &stretches[index.saturating_sub(1)];
            let after = stretches.get(index + 1).unwrap_or(&stretches[index]);
            let run = before.words.start..after.words.end;
            match runs.last_mut() {
                Some(last) if run.start < last.end => last.end = run.end,
                _ => runs.push(run),
            }
        }
        runs
    }

    /// A phrase that is hidden, or has a word that is, would never win.
    fn can_teach<T>(&self, language: &Language<T>, run: Range<usize>) -> bool {
        let is_hidden = |text: &String| language.ranker().is_hidden(text);
        let text = join(&self.words[run.clone()], language.options.is_spaced);
        !is_hidden(&text) && !self.parts[run].iter().flatten().any(is_hidden)
    }

    /// Removes a learned phrase that has just the keys of a run, and returns whether there was one.
    /// The user has changed their mind, and the two would outbid each other without end.
    fn take_back_rival<T>(
        &self,
        language: &mut Language<T>,
        run: Range<usize>,
        best: &[Word],
    ) -> bool {
        let typed = self.words[run.start].typed.start..self.words[run.end - 1].typed.end;
        let Some(id) = best
            .iter()
            .find(|word| word.typed == typed)
            .and_then(|word| word.entry)
        else {
            return false;
        };
        // With other breaks, as `xi'an` has beside `xian`, it may have been learned for other keys.
        let code = self.codes[run].join(" ");
        let has_same_code = language
            .ranker()
            .get(id)
            .is_some_and(|entry| entry.code() == code);
        has_same_code
            && phrase_of(language, id).is_some()
            && language.phrases_mut().remove(id).is_some()
    }

    /// Adds the phrase of a run, unless it is there, and returns its id.
    fn add_phrase<T: Default>(
        &self,
        language: &mut Language<T>,
        run: Range<usize>,
    ) -> Result<EntryId, Error> {
        let words = &self.words[run.clone()];
        let parts: Vec<&str> = self.parts[run.clone()]
            .iter()
            .flatten()
            .map(String::as_str)
            .collect();
        let anchor = if parts.len() == 1 {
            let after = self
                .question
                .context
                .last_token
                .as_deref()
                .unwrap_or_default();
            Anchor::Whole { after }
        } else if run.end == self.words.len() && words[words.len() - 1].is_unfinished {
            Anchor::End
        } else {
            Anchor::Anywhere
        };
        let entry = Entry::new(join(words, language.options.is_spaced))
            .with_code(self.codes[run].join(" "))
            .with_external_id(Phrase::id(anchor, &parts))
            .with_payload(T::default());

        let ranker = language.phrases_mut();
        let id = ranker.add(entry)?;
        // An entry that has a use is always tried, however many heavier ones have its key.
        if ranker.get(id).is_some_and(|entry| entry.uses() == 0) {
            ranker.record_use(id);
        }
        Ok(id)
    }
}

/// Returns the keys of a word, with a space wherever a separator was typed or could have been.
fn code_of<T>(language: &Language<T>, word: &Word, typed: &str) -> String {
    let entry = word.entry.and_then(|id| language.ranker().get(id));
    let own_code = match entry {
        Some(entry) if word.edits == 0 => entry.code(),
        _ => "",
    };
    let breaks: Vec<usize> = breaks_of(own_code).collect();

    let mut code = String::new();
    let mut key_count = 0;
    for character in typed.chars() {
        let is_separator = language.options.is_separator(character);
        if (is_separator || breaks.contains(&key_count)) && !code.ends_with(' ') {
            code.push(' ');
        }
        if !is_separator {
            code.push(character);
            key_count += 1;
        }
    }
    code
}

/// Some of the wanted words, which another reading has the same keys for.
struct Stretch {
    words: Range<usize>,
    /// Whether the other reading has another text there.
    differs: bool,
}

/// Returns the text of some words without its spaces.
fn letters_of(words: &[Word]) -> String {
    let characters = words.iter().flat_map(|word| word.text.chars());
    characters
        .filter(|character| !character.is_whitespace())
        .collect()
}
