//! Long work, which Ctrl-C can stop.
//!
//! Python handles a signal only on its main thread, and only when that asks. So the work runs on a
//! thread of its own, while the caller's waits and asks. After an interruption, each read and write of
//! the work fails, so it ends soon and leaves no file. Work that is all in memory runs on to the end of
//! its stage, and is dropped.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use nextup_io::{Error, write_atomically};
use pyo3::prelude::*;

use crate::errors::OrRaise;

const TIME_BETWEEN_CHECKS: Duration = Duration::from_millis(50);
/// How long interrupted work is given to remove what it has begun, before the caller goes on.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(1);

/// What the work is lent.
#[derive(Clone, Default)]
pub(crate) struct Job {
    is_interrupted: Arc<AtomicBool>,
}

/// Returns the result of `work`, which runs without the interpreter's lock.
pub(crate) fn run<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&Job) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let job = Job::default();
    let lent = job.clone();
    let (sender, receiver) = mpsc::channel();
    let worker = thread::Builder::new().spawn(move || _ = sender.send(work(&lent)))?;

    py.detach(move || {
        loop {
            match receiver.recv_timeout(TIME_BETWEEN_CHECKS) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    panic::resume_unwind(worker.join().expect_err("it sends unless it panics"));
                }
            }
            if let Err(interruption) = Python::attach(|py| py.check_signals()) {
                job.is_interrupted.store(true, Ordering::Relaxed);
                _ = receiver.recv_timeout(TIME_TO_CLEAN_UP);
                return Err(interruption);
            }
        }
    })
}

impl Job {
    /// Fails once the job has been interrupted.
    pub(crate) fn check(&self) -> io::Result<()> {
        if self.is_interrupted.load(Ordering::Relaxed) {
            return Err(io::Error::other("interrupted"));
        }
        Ok(())
    }

    /// Returns a reader or a writer that checks before each call.
    pub(crate) fn guard<S>(&self, stream: S) -> Guarded<S> {
        Guarded {
            job: self.clone(),
            stream,
        }
    }

    /// Replaces a file by what `write` writes, all at once or not at all.
    pub(crate) fn save(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> PyResult<()> {
        let saved = write_atomically(path, |file| {
            write(&mut self.guard(file))?;
            Ok::<(), Error>(self.check()?)
        });
        saved.or_raise_in(path)
    }
}

pub(crate) struct Guarded<S> {
    job: Job,
    stream: S,
}

impl<S: Read> Read for Guarded<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.job.check()?;
        self.stream.read(buffer)
    }
}

impl<S: Write> Write for Guarded<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.job.check()?;
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
