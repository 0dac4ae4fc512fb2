//! `suggest type`: the completions on the terminal, as one types.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, ensure};
use crossterm::cursor::MoveTo;
use crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};
use nextup_io::Escaped;
use prefix_ranker::Typos;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::completer::Completer;

const KEYS: &str = "Up/Down move, PgUp/PgDn page, Enter picks, Esc quits";

/// Returns the texts that were picked.
pub(crate) fn run(completer: &mut Completer, typos: Typos) -> Result<Vec<String>> {
    ensure!(
        io::stdin().is_terminal() && io::stderr().is_terminal(),
        "expected a terminal; `suggest list` works without one"
    );
    let is_stopped = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&is_stopped))?;
    }
    let _terminal = RawTerminal::enter()?;
    let mut screen =
        Screen { completer, typos, typed: String::new(), selected: 0, picked: Vec::new() };
    screen.draw()?;
    while !is_stopped.load(Ordering::Relaxed) {
        if event::poll(Duration::from_millis(100))? {
            if let Some(key) = event::read()?.as_key_press_event()
                && !screen.press(key)?
            {
                break;
            }
            screen.draw()?;
        }
    }
    Ok(screen.picked)
}

/// Puts the terminal back as it was when dropped, after an error or a panic too.
struct RawTerminal;

impl RawTerminal {
    fn enter() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let this = Self;
        execute!(io::stderr(), EnterAlternateScreen).map(|()| this)
    }
}

impl Drop for RawTerminal {
    fn drop(&mut self) {
        _ = execute!(io::stderr(), LeaveAlternateScreen);
        _ = terminal::disable_raw_mode();
    }
}

struct Screen<'a> {
    completer: &'a mut Completer,
    typos: Typos,
    typed: String,
    /// A rank.
    selected: usize,
    picked: Vec<String>,
}

/// The terminal's width, and how many completions make a page.
fn room() -> (usize, usize) {
    let (columns, rows) =
        terminal::size().ok().filter(|&(columns, _)| columns > 0).unwrap_or((80, 24));
    (usize::from(columns) - 1, usize::from(rows).saturating_sub(3).clamp(1, 10))
}

impl Screen<'_> {
    /// Returns whether to go on.
    fn press(&mut self, key: KeyEvent) -> Result<bool> {
        let (page, typed_before) = (room().1, self.typed.len());
        // AltGr, with which people type letters, arrives as Ctrl and Alt together.
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Esc, _) | (KeyCode::Char('c' | 'd'), true) => return Ok(false),
            (KeyCode::Enter | KeyCode::Tab, _) | (KeyCode::Char('j'), true) => self.pick()?,
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => _ = self.typed.pop(),
            (KeyCode::Char('u'), true) => self.typed.clear(),
            (KeyCode::Char(c), false) => self.typed.push(c),
            (KeyCode::Up, _) => self.selected = self.selected.saturating_sub(1),
            (KeyCode::Down, _) => self.selected += 1,
            (KeyCode::PageUp | KeyCode::Left, _) => {
                self.selected = self.selected.saturating_sub(page)
            }
            (KeyCode::PageDown | KeyCode::Right, _) => self.selected += page,
            _ => {}
        }
        let last = self.completer.completions(&self.typed, self.typos).len().saturating_sub(1);
        self.selected = if self.typed.len() == typed_before { self.selected.min(last) } else { 0 };
        Ok(true)
    }

    fn pick(&mut self) -> Result<()> {
        if let Some(chosen) = self.completer.completions(&self.typed, self.typos).nth(self.selected)
        {
            let (id, text) = (chosen.id(), chosen.text().to_owned());
            // Another process may have hidden it meanwhile.
            let recorded = self.completer.learn(|completer| Ok(completer.ranker.record_use(id)))?;
            self.picked.extend(recorded.map(|_| text));
            (self.typed, self.selected) = Default::default();
        }
        Ok(())
    }

    fn draw(&self) -> io::Result<()> {
        let ((width, page), completions) =
            (room(), self.completer.completions(&self.typed, self.typos));
        let (total, first) = (completions.len(), self.selected / page * page);
        let shown: Vec<_> = completions.skip(first).take(page).collect();
        let key = |index: usize| {
            Some(shown[index].key()).filter(|&key| key != shown[index].text()).unwrap_or("")
        };
        let widest = |texts: &mut dyn Iterator<Item = &str>| {
            texts.map(|text| fit(text, width / 3).width()).max().unwrap_or(0)
        };
        let (text_width, key_width) =
            (widest(&mut shown.iter().map(|c| c.text())), widest(&mut (0..shown.len()).map(key)));

        let prompt = fit(&format!("> {}", self.typed), width);
        let mut lines = vec![prompt.clone()];
        for (index, found) in shown.iter().enumerate() {
            let marker = if first + index == self.selected { '*' } else { ' ' };
            let (text, key) = (pad(found.text(), text_width), pad(key(index), key_width));
            lines.push(format!(
                "{marker} {:>7}  {text}  {key}  {:>12}  {:>4}",
                first + index + 1,
                found.weight(),
                found.uses()
            ));
        }
        lines.push(format!("{total} completion(s). {KEYS}"));
        lines.extend(self.picked.last().map(|text| format!("picked {text}")));

        let mut frame = Vec::new();
        for (row, line) in (0..).zip(&lines) {
            queue!(frame, MoveTo(0, row), Print(fit(line, width)), Clear(ClearType::UntilNewLine))?;
        }
        queue!(frame, Clear(ClearType::FromCursorDown), MoveTo(prompt.width() as u16, 0))?;
        io::stderr().write_all(&frame)
    }
}

/// As much of `text`, escaped, as fits in `columns`.
fn fit(text: &str, columns: usize) -> String {
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= columns
    };
    Escaped(text).to_string().chars().take_while(fits).collect()
}

fn pad(text: &str, columns: usize) -> String {
    let text = fit(text, columns);
    format!("{text}{}", " ".repeat(columns.saturating_sub(text.width())))
}
