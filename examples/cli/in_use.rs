//! Stops a command whose mapped model or index is changed under it.
//!
//! The file is checked before a piece of work, and before any answer is printed. A change in the
//! middle of the work may also show as a panic, or as the signal SIGBUS if the file was cut short.
//! All of these end in one message and the exit code of an error.
//!
//! The watch is global, because a signal handler and a panic hook have to reach it.

use std::io::{self, Write};
use std::panic;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, Once, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use nextup_io::{Escaped, Watch};

use super::EXIT_ERROR;

const TIME_BETWEEN_CHECKS: Duration = Duration::from_secs(1);

/// Each watch keeps a file open, and a process may have only a few hundred open.
const MOST_WATCHED: usize = 100;

struct FileInUse {
    name: String,
    watch: Watch,
}

static FILES_IN_USE: Mutex<Vec<FileInUse>> = Mutex::new(Vec::new());

/// What has to be done before the program ends without unwinding.
static CLEAN_UP: OnceLock<fn()> = OnceLock::new();

fn files_in_use() -> MutexGuard<'static, Vec<FileInUse>> {
    FILES_IN_USE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Begins to watch a file that is about to be opened, and perhaps mapped.
pub(crate) fn watch(path: &Path) -> Result<()> {
    // A pipe is never mapped, and to open one twice could lose what is in it.
    if !path.is_file() || files_in_use().len() == MOST_WATCHED {
        return Ok(());
    }
    let name = path.display().to_string();
    let watch = Watch::open(path).with_context(|| name.clone())?;
    files_in_use().push(FileInUse { name, watch });

    static HANDLERS: Once = Once::new();
    HANDLERS.call_once(|| {
        silence_panics_after_a_change();
        #[cfg(unix)]
        bus_error::catch();
    });
    Ok(())
}

/// Ends the watch of the files that have been read, and so are free to change. Fails if one
/// changed while it was read.
pub(crate) fn release() -> Result<()> {
    check()?;
    files_in_use().clear();
    Ok(())
}

/// Fails if a file in use has changed.
pub(crate) fn check() -> Result<()> {
    for file in files_in_use().iter() {
        file.watch.check().with_context(|| file.name.clone())?;
    }
    Ok(())
}

/// Has `clean_up` called if the program has to end at once, when nothing is dropped.
pub(crate) fn before_sudden_end(clean_up: fn()) {
    CLEAN_UP.get_or_init(|| clean_up);
}

/// Checks the file now and then on a thread of its own, and ends the program if it has changed.
///
/// A search follows the links of an index, and changed ones could lead it in a circle, so that it
/// never came to its next check.
pub(crate) fn check_in_background() {
    // Where no thread can be started, the other checks have to do.
    _ = thread::Builder::new().spawn(|| {
        while check().is_ok() {
            thread::sleep(TIME_BETWEEN_CHECKS);
        }
        // The command has time to notice by itself, and to end in good order.
        thread::sleep(TIME_BETWEEN_CHECKS);
        end_at_once();
    });
}

/// Reports the change and exits, whatever the other threads are doing.
fn end_at_once() -> ! {
    // The lock is never given back, so of several threads that get here only one goes on.
    let files = files_in_use();
    if let Some(clean_up) = CLEAN_UP.get() {
        clean_up();
    }
    let changed = files.iter().find(|file| file.watch.check().is_err());
    let name = changed
        .or(files.first())
        .map_or("a mapped file", |file| &file.name);
    _ = writeln!(
        io::stderr(),
        "error: {}: the file has changed while it was in use, or cannot be read; \
         replace such a file only with `mv`",
        Escaped(name)
    );
    signal_hook::low_level::exit(EXIT_ERROR.into())
}

/// The libraries trust the bytes that they checked on opening, so changed ones can make them panic.
/// That is no fault of theirs, and the change is reported in its place.
fn silence_panics_after_a_change() {
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if check().is_ok() {
            report_panic(panic);
        }
    }));
}

/// Reading a mapped page that lies past the end of its file raises SIGBUS. `cp` empties a file
/// before it fills it, so a busy command is likely to meet that before its next check.
#[cfg(unix)]
mod bus_error {
    pub(super) fn catch() {
        // `signal_hook` would go on to the standard library's handler, which lets the signal kill.
        #[allow(unsafe_code)]
        // SAFETY: The handler never returns. It may lock and allocate, because this signal does not
        // interrupt just any code: it comes from a read of the map, and neither the allocator nor
        // the holder of a lock that the handler takes reads that.
        unsafe {
            libc::signal(libc::SIGBUS, end as *const () as libc::sighandler_t);
        }
    }

    extern "C" fn end(_signal: libc::c_int) {
        super::end_at_once();
    }
}
