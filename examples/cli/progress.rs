//! A spinner on the terminal, for work that takes over a second.

use std::io::{self, IsTerminal, Read};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

static SPINNER: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn spinner() -> std::sync::MutexGuard<'static, Option<ProgressBar>> {
    SPINNER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work`, which must not write to standard output. From its second second on, shows the time
/// taken and the bytes read.
pub(crate) fn show_progress<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let style = ProgressStyle::with_template("{spinner} {msg}: {elapsed}, {bytes} read")
        .expect("it is valid");
    let bar = ProgressBar::hidden().with_style(style).with_message(doing);
    *spinner() = Some(bar.clone());
    std::thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        // Where no thread can be started, the work goes on without a spinner.
        _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            let is_working = |millis| {
                done.recv_timeout(Duration::from_millis(millis))
                    == Err(mpsc::RecvTimeoutError::Timeout)
            };
            if is_working(1000) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while is_working(100) {
                    bar.tick();
                }
            }
            bar.finish_and_clear();
        });
        work()
    })
}

/// Hides the spinner while `write` uses the terminal.
pub(super) fn suspend(write: impl FnOnce()) {
    match &*spinner() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Counts what is read on the spinner.
pub(crate) struct Counted<R>(pub(crate) R);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0
            .read(buffer)
            .inspect(|&read| spinner().iter().for_each(|bar| bar.inc(read as u64)))
    }
}
