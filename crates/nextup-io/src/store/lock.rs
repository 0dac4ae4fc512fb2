//! The empty file beside a learned file, whose lock its writers take.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::atomic::copy_access;

/// Waits for the lock at `path`. A new one is open to those whom `guarded` is open to.
pub(super) fn acquire(path: &Path, guarded: &Path) -> io::Result<File> {
    // Windows locks no file that is open only to append, and NFS none that is open only to read.
    let mut options = File::options();
    options.read(true).write(true);
    let lock = match options.clone().create_new(true).open(path) {
        Ok(new) => guarded.metadata().map_or(Ok(()), |old| copy_access(&old, &new)).map(|()| new),
        Err(_) if path.exists() => match options.open(path) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => File::open(path),
            opened => opened,
        },
        failed => failed,
    }?;
    lock.lock().map(|()| lock)
}
