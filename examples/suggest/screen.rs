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
    let mut screen = Screen {
        learner,
        asking,
        typed: String::new(),
        selected: 0,
        picked: Vec::new(),
    };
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
    let (columns, rows) = terminal::size()
        .ok()
        .filter(|&(columns, _)| columns > 0)
        .unwrap_or((80, 24));
    (
        usize::from(columns) - 1,
        usize::from(rows).saturating_sub(3).clamp(1, 10),
    )
}

impl Screen<'_, '_> {
    /// Returns whether to go on.
    fn press(&mut self, key: KeyEvent) -> Result<bool> {
        let (_, page) = room();
        let typed_before = self.typed.len();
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
        completer
            .ranker()
            .search(self.asking.query(completer, &key))
            .count()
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
        if self
            .learner
            .learn(|completer| Ok(record_use(completer, id, time)))?
            .is_some()
        {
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
        let matches = completer
            .ranker()
            .search(self.asking.query(completer, &typed));
        let shown: Vec<_> = matches.skip(first).take(page).collect();
        // The text, and the key that matched if that is another. Either has its parts to mark.
        let mut rows = Vec::new();
        for found in &shown {
            let matched = found.highlight();
            let key = Cell {
                text: matched.key,
                parts: matched.ranges,
            };
            if key.text == found.text() {
                rows.push([key, Cell::plain("")]);
            } else {
                rows.push([Cell::plain(found.text()), key]);
            }
        }
        let widest = |column: usize| {
            let widths = rows
                .iter()
                .map(|row| fit(row[column].text, width / 3).width());
            widths.max().unwrap_or(0)
        };
        let text_width = widest(0);
        let key_width = widest(1);

        let prompt = fit(&format!("> {}", self.typed), width);
        let mut lines = vec![prompt.clone()];
        for ((found, [text, key]), rank) in shown.iter().zip(&rows).zip(first..) {
            let start = format!(
                "{} {:>7}  ",
                if rank == self.selected { '*' } else { ' ' },
                rank + 1
            );
            let text = text.marked(text_width);
            let key = key.marked(key_width);
            let numbers = format!("  {:>12}  {:>4}", found.weight(), found.uses());
            lines.push(
                match width.checked_sub(start.len() + text_width + 2 + key_width) {
                    Some(left) => format!("{start}{text}  {key}{}", fit(&numbers, left)),
                    None => fit(&format!("{start}{}", found.text()), width),
                },
            );
        }
        lines.push(fit(
            &format!("{} completion(s). {KEYS}", self.count()),
            width,
        ));
        lines.extend(
            self.picked
                .last()
                .map(|text| fit(&format!("picked {text}"), width)),
        );

        let mut frame = Vec::new();
        for (row, line) in (0..).zip(&lines) {
            queue!(
                frame,
                MoveTo(0, row),
                Print(line),
                Clear(ClearType::UntilNewLine)
            )?;
        }
        queue!(
            frame,
            Clear(ClearType::FromCursorDown),
            MoveTo(prompt.width() as u16, 0)
        )?;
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

/// A text, and the parts of it that match what was typed.
struct Cell<'a> {
    text: &'a str,
    parts: Vec<Range<usize>>,
}

impl<'a> Cell<'a> {
    fn plain(text: &'a str) -> Self {
        Self {
            text,
            parts: Vec::new(),
        }
    }

    /// Returns the text in just so many columns, with its parts underlined.
    fn marked(&self, columns: usize) -> String {
        let mut shown = String::new();
        let mut left = columns;
        let mut start = 0;
        let ends = self
            .parts
            .iter()
            .flat_map(|part| [(part.start, false), (part.end, true)]);
        for (end, is_marked) in ends.chain([(self.text.len(), false)]) {
            let whole = &self.text[start..end];
            start = end;
            let piece = fit(whole, left);
            left = left.saturating_sub(piece.width());
            let is_cut = piece.len() < whole.len();
            if is_marked {
                shown += &piece.underlined().to_string();
            } else {
                shown += &piece;
            }
            if is_cut {
                break;
            }
        }
        shown + &" ".repeat(left)
    }
}
