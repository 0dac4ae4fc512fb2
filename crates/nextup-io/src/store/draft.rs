//! A file that is being written, and is not yet in its place.

use std::fs::File;
use std::io;
use std::path::Path;

use tempfile::{NamedTempFile, TempPath};

pub(super) struct Draft {
    pub(super) file: File,
    /// On Linux it has no name until it is whole, so that no signal can leave it behind.
    name: Option<TempPath>,
}

/// Makes something with a new, hidden name, which is removed when it is dropped.
fn hidden_in<T>(
    folder: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".").suffix(".tmp").make_in(folder, make)
}

impl Draft {
    /// It gets the permissions of any new file.
    pub(super) fn new_in(folder: &Path) -> io::Result<Self> {
        if let Some(file) = nameless::create_in(folder) {
            return Ok(Self { file, name: None });
        }
        let (file, name) = hidden_in(folder, |path| File::create_new(path))?.into_parts();
        Ok(Self { file, name: Some(name) })
    }

    /// Takes the place of `path`, which is in `folder`, and returns when that is on disk.
    pub(super) fn publish(self, folder: &Path, path: &Path) -> io::Result<()> {
        self.file.sync_all()?;
        let name = match self.name {
            Some(name) => name,
            None => hidden_in(folder, |name| nameless::link(&self.file, name))?.into_temp_path(),
        };
        drop(self.file);
        name.persist(path)?;
        // The rename is on disk once the folder is. Only Unix opens one, and only if it can be listed.
        File::open(folder).map_or(Ok(()), |folder| folder.sync_all())
    }
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, io};

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    /// Not every file system can, and not every machine has `/proc`.
    pub(super) fn create_in(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?.into();
        Path::new(&handle(&file)).exists().then_some(file)
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::{File, Path, io};

    pub(super) fn create_in(_: &Path) -> Option<File> {
        None
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
