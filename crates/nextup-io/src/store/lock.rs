//! The empty file beside a learned file or in a phrase index, whose lock its writers take.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::access::copy_access;

/// Waits for the lock at `path`. A new one is open to those whom `guarded` is open to.
pub(crate) fn acquire(path: &Path, guarded: &Path) -> io::Result<File> {
    let lock = match File::create_new(path) {
        Ok(new) => {
            copy_access(guarded, &new)?;
            new
        }
        Err(_) if path.exists() => open(path)?,
        Err(error) => return Err(error),
    };
    lock.lock()?;
    Ok(lock)
}

/// NFS locks no file that is open only to read, but elsewhere that is enough.
fn open(path: &Path) -> io::Result<File> {
    match File::options().read(true).write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => File::open(path),
        opened => opened,
    }
}
