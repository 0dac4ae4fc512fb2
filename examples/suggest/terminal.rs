//! The terminal in raw mode, for as long as it is there and nobody says stop.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Result, ensure};
use crossterm::event::{self, Event};
use crossterm::execute;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};

/// Puts the terminal back as it was when dropped, after an error or a panic too.
pub(crate) struct Terminal {
    is_stopped: Arc<AtomicBool>,
    events: mpsc::Receiver<io::Result<Event>>,
}

fn is_there() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

impl Terminal {
    pub(crate) fn enter() -> Result<Self> {
        ensure!(
            is_there(),
            "expected a terminal; `suggest list` works without one"
        );
        let is_stopped = Arc::new(AtomicBool::new(false));
        for &signal in signal_hook::consts::TERM_SIGNALS {
            signal_hook::flag::register(signal, Arc::clone(&is_stopped))?;
        }
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&is_stopped))?;

        terminal::enable_raw_mode()?;
        let (sender, events) = mpsc::sync_channel(0);
        let this = Self { is_stopped, events };
        // On a terminal that has closed, crossterm's read never returns.
        std::thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
        execute!(io::stderr(), EnterAlternateScreen)?;
        Ok(this)
    }

    /// Waits for an event. Returns `None` after a signal, or once the terminal is gone.
    pub(crate) fn next_event(&self) -> io::Result<Option<Event>> {
        while !self.is_stopped.load(Ordering::Relaxed) && is_there() {
            if let Ok(event) = self.events.recv_timeout(Duration::from_millis(100))
                && is_there()
            {
                return event.map(Some);
            }
        }
        Ok(None)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = execute!(io::stderr(), LeaveAlternateScreen);
        _ = terminal::disable_raw_mode();
    }
}
