//! The terminal in raw mode, and its events until it closes or a signal asks the program to end.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use crossterm::cursor::MoveTo;
use crossterm::event::{self, Event};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};
use nextup_io::Escaped;
use unicode_width::UnicodeWidthChar;

use crate::cli;

/// How long to wait for an event before looking for a signal, or for a terminal that has closed.
const TIME_BETWEEN_CHECKS: Duration = Duration::from_millis(100);

/// The terminal, in raw mode and on its alternate screen. Dropping this puts it back as it was,
/// after an error or a panic too.
pub(crate) struct Terminal {
    /// Whether a signal has asked the program to end.
    is_stopped: Arc<AtomicBool>,
    /// The events that another thread reads. On a terminal that has closed, crossterm's `read`
    /// never returns, so the main thread must not call it.
    events: mpsc::Receiver<io::Result<Event>>,
}

impl Terminal {
    /// `other_command` is what to suggest if there is no terminal.
    pub(crate) fn enter(other_command: &str) -> Result<Self> {
        ensure!(
            has_terminal(),
            "expected a terminal; `{other_command}` works without one"
        );
        let is_stopped = catch_ending_signals()?;
        let (sender, events) = mpsc::sync_channel(0);

        // The value is made as soon as the mode has changed, so that a failure below restores it.
        terminal::enable_raw_mode()?;
        let entered = Self { is_stopped, events };
        cli::in_use::before_sudden_end(restore);

        thread::Builder::new().spawn(move || forward_events(&sender))?;
        execute!(io::stderr(), EnterAlternateScreen)?;
        Ok(entered)
    }

    /// Waits for an event. Returns `None` after a signal, or once the terminal is gone.
    pub(crate) fn next_event(&self) -> io::Result<Option<Event>> {
        while !self.is_stopped.load(Ordering::Relaxed) && has_terminal() {
            let Ok(event) = self.events.recv_timeout(TIME_BETWEEN_CHECKS) else {
                continue;
            };
            // Reading may fail because the terminal has just closed, which is no error of ours.
            if has_terminal() {
                return event.map(Some);
            }
        }
        Ok(None)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    _ = execute!(io::stderr(), LeaveAlternateScreen);
    _ = terminal::disable_raw_mode();
}

/// Returns whether the keys come from a terminal and the screen goes to one. A terminal that has
/// closed does not count.
fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Makes the signals that would end the process raise the returned flag instead, which leaves time
/// to restore the terminal.
fn catch_ending_signals() -> io::Result<Arc<AtomicBool>> {
    let is_stopped = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&is_stopped))?;
    }
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&is_stopped))?;
    Ok(is_stopped)
}

/// Sends on each of the terminal's events, until the receiver is dropped.
fn forward_events(sender: &mpsc::SyncSender<io::Result<Event>>) {
    loop {
        let event = event::read();
        if sender.send(event).is_err() {
            return;
        }
    }
}

/// How much fits on the screen.
pub(crate) struct Size {
    /// How many columns a line may take.
    pub(crate) width: usize,
    pub(crate) height: usize,
}

impl Size {
    pub(crate) fn measure() -> Self {
        // A terminal that does not know its size says that it has no columns.
        let (columns, rows) = match terminal::size() {
            Ok((0, _)) | Err(_) => (80, 24),
            Ok(size) => size,
        };
        Self {
            // The last column stays empty, since some terminals wrap as soon as it is written.
            width: usize::from(columns) - 1,
            height: rows.into(),
        }
    }
}

/// Escapes `text`, and returns as much of its start as fits in `width` columns.
pub(crate) fn fit(text: &str, width: usize) -> String {
    let mut fitted = String::new();
    let mut used = 0;
    for letter in Escaped(text).to_string().chars() {
        used += letter.width().unwrap_or(0);
        if used > width {
            break;
        }
        fitted.push(letter);
    }
    fitted
}

/// Replaces what the screen shows by `lines`, and leaves the cursor in the first of them.
pub(crate) fn paint(lines: &[String], cursor_column: u16) -> io::Result<()> {
    // The frame is written at once and over the old one, so that the screen does not flicker.
    let mut frame = Vec::new();
    for (row, line) in (0..).zip(lines) {
        queue!(frame, MoveTo(0, row), Print(line))?;
        queue!(frame, Clear(ClearType::UntilNewLine))?;
    }
    queue!(frame, Clear(ClearType::FromCursorDown))?;
    queue!(frame, MoveTo(cursor_column, 0))?;
    io::stderr().write_all(&frame)
}
