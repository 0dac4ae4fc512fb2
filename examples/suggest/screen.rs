//! `suggest type`: the completions on the terminal, as one types.
//!
//! The state is only what was typed and which rank is selected. After each key, the completions are
//! looked up again and the whole screen is drawn. It is drawn on standard error, which leaves
//! standard output for what was picked.

use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use unicode_width::UnicodeWidthStr;

use crate::arguments::Asking;
use crate::cli;
use crate::cli::terminal::{Size, Terminal, fit, paint};
use crate::layout::{Cell, Row, lay_out};
use crate::learner::{Clock, Learner};

const KEYS: &str = "Up/Down move, PgUp/PgDn page, Enter picks, Esc quits";

/// Runs until the user quits, and returns the texts that were picked.
pub(crate) fn run(learner: &mut Learner, asking: &Asking) -> Result<Vec<String>> {
    let terminal = Terminal::enter("suggest list")?;
    let mut screen = Screen {
        clock: learner.clock(),
        learner,
        asking,
        typed: String::new(),
        selected_rank: 0,
        picked: Vec::new(),
        has_quit: false,
    };
    screen.draw()?;

    while let Some(event) = terminal.next_event()? {
        cli::in_use::check()?;
        if let Some(action) = event.as_key_press_event().and_then(Action::of) {
            screen.perform(action)?;
        }
        if screen.has_quit {
            break;
        }

        // Any event calls for a new frame, since it may be a change of the screen's size.
        screen.clock = screen.learner.clock();
        screen.draw()?;
    }
    Ok(screen.picked)
}

/// What a key asks for.
#[derive(Clone, Copy)]
enum Action {
    Type(char),
    EraseOne,
    EraseAll,
    Up,
    Down,
    PageUp,
    PageDown,
    Pick,
    Quit,
}

impl Action {
    /// Returns `None` for a key that does nothing.
    fn of(key: KeyEvent) -> Option<Self> {
        // AltGr, with which people type letters, arrives as Ctrl and Alt together. So a letter is a
        // command only with Ctrl alone.
        let is_command = key.modifiers == KeyModifiers::CONTROL;
        match key.code {
            KeyCode::Char(letter) if !is_command => Some(Self::Type(letter)),
            KeyCode::Char('c' | 'd') | KeyCode::Esc => Some(Self::Quit),
            KeyCode::Char('j') | KeyCode::Enter | KeyCode::Tab => Some(Self::Pick),
            KeyCode::Char('h') | KeyCode::Backspace => Some(Self::EraseOne),
            KeyCode::Char('u') => Some(Self::EraseAll),
            KeyCode::Up => Some(Self::Up),
            KeyCode::Down => Some(Self::Down),
            KeyCode::PageUp | KeyCode::Left => Some(Self::PageUp),
            KeyCode::PageDown | KeyCode::Right => Some(Self::PageDown),
            _ => None,
        }
    }
}

/// How much fits on the terminal.
struct Room {
    /// How many columns a line may take.
    width: usize,
    /// How many completions make a page.
    page_len: usize,
}

impl Room {
    /// The lines that are not completions: the prompt, the count and the latest pick.
    const OTHER_LINES: usize = 3;
    const LONGEST_PAGE: usize = 10;

    fn measure() -> Self {
        let Size { width, height } = Size::measure();
        let free_rows = height.saturating_sub(Self::OTHER_LINES);
        Self {
            width,
            page_len: free_rows.clamp(1, Self::LONGEST_PAGE),
        }
    }
}

struct Screen<'a, 'l> {
    learner: &'a mut Learner<'l>,
    asking: &'a Asking,
    /// When the screen was last drawn. The order depends on it, and Enter picks what was shown.
    clock: Clock,
    typed: String,
    /// The rank of the completion that Enter would pick. The page that has it is the one shown.
    selected_rank: usize,
    /// The texts that were picked, the latest last.
    picked: Vec<String>,
    has_quit: bool,
}

impl Screen<'_, '_> {
    fn perform(&mut self, action: Action) -> Result<()> {
        let page_len = Room::measure().page_len;
        let typed_before = self.typed.clone();
        match action {
            Action::Type(letter) => self.typed.push(letter),
            Action::EraseOne => {
                self.typed.pop();
            }
            Action::EraseAll => self.typed.clear(),
            Action::Up => self.selected_rank = self.selected_rank.saturating_sub(1),
            Action::Down => self.selected_rank += 1,
            Action::PageUp => self.selected_rank = self.selected_rank.saturating_sub(page_len),
            Action::PageDown => self.selected_rank += page_len,
            Action::Pick => self.pick()?,
            Action::Quit => {
                self.has_quit = true;
                return Ok(());
            }
        }

        // Other letters have other completions, so the selection starts again at the best.
        if self.typed != typed_before {
            self.selected_rank = 0;
        } else {
            let last_rank = self.count().saturating_sub(1);
            self.selected_rank = self.selected_rank.min(last_rank);
        }
        Ok(())
    }

    /// Returns how many completions there are of what was typed.
    fn count(&self) -> usize {
        let completer = &self.learner.completer;
        let key = completer.as_key(&self.typed);
        let query = self.asking.query(completer, &key, self.clock.now);
        completer.ranker().search(query).count()
    }

    /// Records a use of the selected completion, if there is one, and clears what was typed.
    fn pick(&mut self) -> Result<()> {
        let completer = &self.learner.completer;
        let key = completer.as_key(&self.typed);
        let query = self.asking.query(completer, &key, self.clock.now);
        let Some(entry) = completer.ranker().search(query).nth(self.selected_rank) else {
            return Ok(());
        };
        let id = entry.id();
        let text = entry.text().to_owned();

        // Learning catches up with other processes first, and one of them may have hidden the
        // entry.
        let clock = self.learner.clock();
        let was_recorded = self
            .learner
            .learn(|completer| Ok(clock.record_pick(completer.ranker_mut(), id)))?;
        if was_recorded {
            self.picked.push(text);
        }

        self.typed.clear();
        self.selected_rank = 0;
        Ok(())
    }

    fn draw(&self) -> Result<()> {
        let Room { width, page_len } = Room::measure();
        let prompt = fit(&format!("> {}", self.typed), width);
        let cursor_column = prompt.width() as u16;

        let mut lines = vec![prompt];
        lines.extend(lay_out(&self.page(page_len), width));
        let status = format!("{} completion(s). {KEYS}", self.count());
        lines.push(fit(&status, width));
        if let Some(text) = self.picked.last() {
            lines.push(fit(&format!("picked {text}"), width));
        }

        cli::in_use::check()?;
        paint(&lines, cursor_column)?;
        Ok(())
    }

    /// Returns the rows of the page that has the selected completion.
    fn page(&self, page_len: usize) -> Vec<Row<'_>> {
        let completer = &self.learner.completer;
        let key = completer.as_key(&self.typed);
        let query = self.asking.query(completer, &key, self.clock.now);
        let first_rank = self.selected_rank / page_len * page_len;
        let completions = completer.ranker().search(query);

        let mut rows = Vec::new();
        for (rank, entry) in (first_rank..).zip(completions.skip(first_rank).take(page_len)) {
            let highlight = entry.highlight();
            let matched = Cell::new(highlight.key, highlight.ranges);
            let mut row = Row {
                rank,
                is_selected: rank == self.selected_rank,
                text: Cell::plain(entry.text()),
                other_key: Cell::plain(""),
                weight: entry.weight(),
                uses: entry.uses(),
            };
            if highlight.key == entry.text() {
                row.text = matched;
            } else {
                row.other_key = matched;
            }
            rows.push(row);
        }
        rows
    }
}
