//! `suggest type`: the completions on the terminal, as one types.

use std::io::{self, Write};
use std::ops::Range;

use anyhow::Result;
use crossterm::cursor::MoveTo;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use crossterm::queue;
use crossterm::style::{Print, Stylize};
use crossterm::terminal::{self, Clear, ClearType};
use nextup_io::Escaped;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::arguments::Asking;
use crate::learner::{Learner, record_use};
use crate::terminal::Terminal;

const KEYS: &str = "Up/Down move, PgUp/PgDn page, Enter picks, Esc quits";

/// Returns the texts that were picked.
pub(crate) fn run(learner: &mut Learner, asking: &Asking) -> Result<Vec<String>> {
    let terminal = Terminal::enter()?;
    let mut screen =
        Screen { learner, asking, typed: String::new(), selected: 0, picked: Vec::new() };
    screen.draw()?;
    while let Some(event) = terminal.next_event()? {
        if let Some(key) = event.as_key_press_event()
            && !screen.press(key)?
        {
            break;
        }
        screen.draw()?;
    }
    Ok(screen.picked)
}

struct Screen<'a, 'c> {
    learner: &'a mut Learner<'c>,
    asking: &'a Asking,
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

impl Screen<'_, '_> {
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
        self.selected = if self.typed.len() == typed_before {
            self.selected.min(self.count().saturating_sub(1))
        } else {
            0
        };
        Ok(true)
    }

    fn count(&self) -> usize {
        let completer = &self.learner.completer;
        let key = completer.as_key(&self.typed);
        completer.ranker().search(self.asking.query(completer, &key)).count()
    }

    fn pick(&mut self) -> Result<()> {
        let completer = &self.learner.completer;
        let key = completer.as_key(&self.typed);
        let query = self.asking.query(completer, &key);
        let Some(chosen) = completer.ranker().search(query).nth(self.selected) else {
            return Ok(());
        };
        let id = chosen.id();
        let text = chosen.text().to_owned();
        let time = self.learner.time();
        // Another process may have hidden it meanwhile.
        if self.learner.learn(|completer| Ok(record_use(completer, id, time)))?.is_some() {
            self.picked.push(text);
        }
        self.typed.clear();
        self.selected = 0;
        Ok(())
    }

    fn draw(&self) -> io::Result<()> {
        let (width, page) = room();
        let completer = &self.learner.completer;
        let typed = completer.as_key(&self.typed);
        let first = self.selected / page * page;
        let matches = completer.ranker().search(self.asking.query(completer, &typed));
        let shown: Vec<_> = matches.skip(first).take(page).collect();
        // The text, and the key that matched if that is another. Either has its parts to mark.
        let cells = Vec::from_iter(shown.iter().map(|found| match found.highlight() {
            matched if matched.key == found.text() => {
                [(matched.key, matched.ranges), ("", Vec::new())]
            }
            matched => [(found.text(), Vec::new()), (matched.key, matched.ranges)],
        }));
        let widths = [0, 1]
            .map(|at| cells.iter().map(|row| fit(row[at].0, width / 3).width()).max().unwrap_or(0));

        let prompt = fit(&format!("> {}", self.typed), width);
        let mut lines = vec![prompt.clone()];
        for ((found, row), rank) in shown.iter().zip(&cells).zip(first..) {
            let start =
                format!("{} {:>7}  ", if rank == self.selected { '*' } else { ' ' }, rank + 1);
            let [text, key] = [0, 1].map(|at| marked(row[at].0, &row[at].1, widths[at]));
            let numbers = format!("  {:>12}  {:>4}", found.weight(), found.uses());
            lines.push(match width.checked_sub(start.len() + widths[0] + 2 + widths[1]) {
                Some(left) => format!("{start}{text}  {key}{}", fit(&numbers, left)),
                None => fit(&format!("{start}{}", found.text()), width),
            });
        }
        lines.push(fit(&format!("{} completion(s). {KEYS}", self.count()), width));
        lines.extend(self.picked.last().map(|text| fit(&format!("picked {text}"), width)));

        let mut frame = Vec::new();
        for (row, line) in (0..).zip(&lines) {
            queue!(frame, MoveTo(0, row), Print(line), Clear(ClearType::UntilNewLine))?;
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

/// `text` in just so many columns, with these parts of it underlined.
fn marked(text: &str, parts: &[Range<usize>], columns: usize) -> String {
    let (mut cell, mut left, mut start) = (String::new(), columns, 0);
    let ends = parts.iter().flat_map(|part| [(part.start, false), (part.end, true)]);
    for (end, is_marked) in ends.chain([(text.len(), false)]) {
        let whole = &text[std::mem::replace(&mut start, end)..end];
        let piece = fit(whole, left);
        left = left.saturating_sub(piece.width());
        let is_cut = piece.len() < whole.len();
        cell += &if is_marked { piece.underlined().to_string() } else { piece };
        if is_cut {
            break;
        }
    }
    cell + &" ".repeat(left)
}
