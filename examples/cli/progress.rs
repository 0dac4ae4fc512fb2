//! A spinner on the terminal, for work that takes over a second.
//!
//! The spinner is global, so that inputs can count their bytes on it and messages can hide it
//! without its being passed to them.

use std::io::{self, IsTerminal, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that is done within this time shows no spinner.
const DELAY: Duration = Duration::from_secs(1);

const TIME_BETWEEN_FRAMES: Duration = Duration::from_millis(100);

/// The spinner of the latest work, or `None` if there has been none on a terminal.
static SPINNER: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn latest_spinner() -> MutexGuard<'static, Option<ProgressBar>> {
    SPINNER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work`, which must not write to standard output. Once it has taken a second, shows what it
/// is `doing`, the time taken and the bytes read.
pub(crate) fn show_progress<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }

    let style = ProgressStyle::with_template("{spinner} {msg}: {elapsed}, {bytes} read")
        .expect("the template is valid");
    let spinner = ProgressBar::hidden().with_style(style).with_message(doing);
    *latest_spinner() = Some(spinner.clone());

    thread::scope(|scope| {
        // Nothing is ever sent. The sender is dropped when the work returns or panics, and that
        // wakes the spinner's thread.
        let (_sender, end_of_work) = mpsc::channel();

        // Where no thread can be started, the work goes on without a spinner.
        _ = thread::Builder::new().spawn_scoped(scope, move || spin(&spinner, &end_of_work));
        work()
    })
}

/// Draws the spinner from the end of the delay to the end of the work.
fn spin(spinner: &ProgressBar, end_of_work: &Receiver<()>) {
    if is_working_after(DELAY, end_of_work) {
        spinner.set_draw_target(ProgressDrawTarget::stderr());
        while is_working_after(TIME_BETWEEN_FRAMES, end_of_work) {
            spinner.tick();
        }
    }
    spinner.finish_and_clear();
}

/// Waits for this long or until the work ends, and returns whether it is still going on.
fn is_working_after(time: Duration, end_of_work: &Receiver<()>) -> bool {
    end_of_work.recv_timeout(time) == Err(RecvTimeoutError::Timeout)
}

/// Hides the spinner while `write` uses the terminal.
pub(super) fn suspend(write: impl FnOnce()) {
    match &*latest_spinner() {
        Some(spinner) => spinner.suspend(write),
        None => write(),
    }
}

/// An input that adds what is read from it to the spinner's count of bytes.
pub(super) struct Counted<R>(pub(super) R);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(buffer)?;
        if let Some(spinner) = &*latest_spinner() {
            spinner.inc(len as u64);
        }
        Ok(len)
    }
}
