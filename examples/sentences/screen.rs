//! `sentences type`: an input method in the terminal.
//!
//! The screen has the keys, their best reading, a page of numbered candidates for the first open
//! word, and the latest sentence. It is drawn on standard error, which leaves standard output for the
//! sentences.

use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use nextup_compose::{Composer, Composition, Reading};
use nextup_io::{Escaped, learned};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::arguments::Composing;
use crate::cli;
use crate::cli::dictionary::in_learned_file;
use crate::cli::terminal::{Size, Terminal, fit, paint};

const KEYS: &str =
    "1-9 choose, Up/Down page, Left reopens, Enter commits, Right as typed, Esc quits";
/// The lines that are not candidates: the keys, the reading, the help and the latest sentence.
const OTHER_LINES: usize = 4;
const LONGEST_PAGE: usize = 9;

/// Runs until the user quits, and appends each sentence that is committed.
pub(crate) fn run(
    composer: &mut Composer,
    arguments: &Composing,
    sentences: &mut Vec<String>,
) -> Result<()> {
    let terminal = Terminal::enter("sentences convert")?;
    loop {
        let screen = Screen {
            composition: Composition::new(&*composer),
            first_shown: 0,
            latest_sentence: sentences.last(),
        };
        match screen.compose(&terminal)? {
            Outcome::Reading(reading) => {
                sentences.push(reading.text().to_owned());
                learn(composer, &reading, arguments)?;
            }
            Outcome::AsTyped(keys) => sentences.push(keys),
            Outcome::Quit => return Ok(()),
        }
    }
}

/// How a sentence ends.
enum Outcome {
    Reading(Reading),
    /// The keys themselves, from which nothing is learned.
    AsTyped(String),
    Quit,
}

/// With a learned file, this catches up with other processes first, and has the result on disk.
fn learn(composer: &mut Composer, reading: &Reading, arguments: &Composing) -> Result<()> {
    let Some(file) = &arguments.learned else {
        return Ok(composer.learn(reading)?);
    };
    let outcome = learned::update(file, composer, |composer: &mut Composer| {
        composer.learn(reading)?;
        // Nothing may be learned from an index or a model that has changed.
        cli::in_use::check().map_err(std::io::Error::other)?;
        Ok(())
    });
    outcome.map_err(|error| in_learned_file(file, error))
}

/// What a key asks for.
#[derive(Clone, Copy)]
enum Action {
    Type(char),
    /// The candidate at this index of the page.
    Choose(usize),
    Backspace,
    Reopen,
    PageUp,
    PageDown,
    Commit,
    CommitAsTyped,
    Quit,
}

impl Action {
    /// Returns `None` for a key that does nothing.
    fn of(key: KeyEvent) -> Option<Self> {
        // AltGr, with which people type letters, arrives as Ctrl and Alt together.
        let is_command = key.modifiers == KeyModifiers::CONTROL;
        let has_alt = key.modifiers.contains(KeyModifiers::ALT);
        match key.code {
            KeyCode::Char(digit @ '1'..='9') if !has_alt => {
                Some(Self::Choose(digit as usize - '1' as usize))
            }
            KeyCode::Char(letter) if !is_command => Some(Self::Type(letter)),
            KeyCode::Char('c' | 'd') | KeyCode::Esc => Some(Self::Quit),
            KeyCode::Char('j') | KeyCode::Enter => Some(Self::Commit),
            KeyCode::Char('h') | KeyCode::Backspace => Some(Self::Backspace),
            KeyCode::Tab => Some(Self::Choose(0)),
            KeyCode::Left => Some(Self::Reopen),
            KeyCode::Right => Some(Self::CommitAsTyped),
            KeyCode::Up | KeyCode::PageUp => Some(Self::PageUp),
            KeyCode::Down | KeyCode::PageDown => Some(Self::PageDown),
            _ => None,
        }
    }
}

/// One sentence while it is typed.
struct Screen<'a> {
    composition: Composition<&'a Composer>,
    /// The index of the first candidate on the page.
    first_shown: usize,
    latest_sentence: Option<&'a String>,
}

impl Screen<'_> {
    fn compose(mut self, terminal: &Terminal) -> Result<Outcome> {
        loop {
            // Any event calls for a new frame, since it may be a change of the screen's size.
            self.draw()?;
            let Some(event) = terminal.next_event()? else {
                return Ok(Outcome::Quit);
            };
            cli::in_use::check()?;
            match event.as_key_press_event().and_then(Action::of) {
                Some(Action::Quit) => return Ok(Outcome::Quit),
                Some(Action::Commit) => {
                    let reading = self.composition.best();
                    if !reading.words().is_empty() {
                        return Ok(Outcome::Reading(reading));
                    }
                }
                Some(Action::CommitAsTyped) if !self.composition.typed().is_empty() => {
                    return Ok(Outcome::AsTyped(self.composition.typed().to_owned()));
                }
                Some(action) => self.edit(action),
                None => {}
            }
        }
    }

    fn edit(&mut self, action: Action) {
        let page_len = page_len();
        let first_shown = self.first_shown;
        // Any change of the words brings other candidates, which are shown from the best.
        self.first_shown = 0;
        match action {
            Action::Type(key) => self.composition.push(key),
            Action::Backspace => self.composition.backspace(),
            Action::Reopen => {
                self.composition.reopen();
            }
            Action::Choose(index) => {
                let is_chosen = index < page_len && self.composition.choose(first_shown + index);
                if !is_chosen {
                    self.first_shown = first_shown;
                }
            }
            Action::PageUp => self.first_shown = first_shown.saturating_sub(page_len),
            Action::PageDown => {
                let has_next_page = first_shown + page_len < self.composition.candidates().len();
                self.first_shown = first_shown + if has_next_page { page_len } else { 0 };
            }
            Action::Commit | Action::CommitAsTyped | Action::Quit => {}
        }
    }

    fn draw(&self) -> Result<()> {
        let width = Size::measure().width;
        let fixed: Vec<&str> = self
            .composition
            .fixed()
            .map(|word| word.text.as_str())
            .collect();
        let open_start = self
            .composition
            .fixed()
            .last()
            .map_or(0, |word| word.typed.end);
        let mut keys = self.composition.typed()[open_start..].to_owned();
        if !fixed.is_empty() {
            keys = format!("[{}] {}", fixed.join(" "), keys.trim_start());
        }

        let prompt = fit_end(&format!("> {keys}"), width);
        let cursor_column = prompt.width() as u16;
        let mut lines = vec![
            prompt,
            fit_end(&format!("= {}", self.composition.best()), width),
        ];
        let candidates = self.composition.candidates();
        let page = candidates.iter().skip(self.first_shown).take(page_len());
        for (number, word) in (1..).zip(page) {
            lines.push(fit(&format!("{number} {}", word.text), width));
        }
        lines.push(fit(KEYS, width));
        if let Some(text) = self.latest_sentence {
            lines.push(fit(&format!("committed {text}"), width));
        }

        cli::in_use::check()?;
        Ok(paint(&lines, cursor_column)?)
    }
}

fn page_len() -> usize {
    let free_lines = Size::measure().height.saturating_sub(OTHER_LINES);
    free_lines.clamp(1, LONGEST_PAGE)
}

/// As [`fit`], but it keeps the end of the text, which is where one types.
fn fit_end(text: &str, width: usize) -> String {
    let escaped = Escaped(text).to_string();
    let mut used = 0;
    for (offset, letter) in escaped.char_indices().rev() {
        used += letter.width().unwrap_or(0);
        if used > width {
            return escaped[offset + letter.len_utf8()..].to_owned();
        }
    }
    escaped
}
