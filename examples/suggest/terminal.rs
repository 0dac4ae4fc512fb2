//! The terminal in raw mode, and its events until it closes or a signal asks the program to end.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use crossterm::event::{self, Event};
use crossterm::execute;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};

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
    pub(crate) fn enter() -> Result<Self> {
        ensure!(
            has_terminal(),
            "expected a terminal; `suggest list` works without one"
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
