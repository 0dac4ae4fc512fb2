//! Replaces a file all at once, or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::access::copy_access;

/// Linux follows as many symbolic links in a row.
const MOST_LINKS: usize = 40;

/// So many first bytes show what kind of file it is.
const START_LEN: u64 = 4096;

/// Who may read a file that did not exist before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Readers {
    /// Those who may read any new file of this user.
    Usual,
    OwnerAlone,
}

/// Replaces a file by what `write` writes, all at once or not at all.
///
/// When this returns `Ok`, the new content is on disk. After an error, a crash or a full disk the
/// old content is still there. A kill may leave a hidden file beside it: on Linux as a rule only in
/// the moment between naming the finished file and renaming it. A symbolic
/// link is followed. Permissions are kept, on Linux with their access control list, and so are the
/// owner and the group, as far as the user may set them. A device or a pipe is simply written to.
///
/// # Errors
///
/// If the file is read-only to this user, or `write` or the file system fails.
pub fn write_atomically<E: From<io::Error>>(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let path = path.as_ref();
    if is_stream(path) {
        return write_buffered(&File::create(path)?, write);
    }
    replace(&follow_links(path)?, Readers::Usual, write)
}

/// Tries all that [`write_atomically`] does before it writes, so that a bad path can be reported
/// before long work. It changes nothing.
///
/// # Errors
///
/// If the file is read-only or a folder, or no file can be made beside it.
pub fn check_writable(path: impl AsRef<Path>) -> io::Result<()> {
    let path = path.as_ref();
    if !is_stream(path) {
        begin_draft(&follow_links(path)?, Readers::OwnerAlone)?;
    }
    Ok(())
}

/// Returns the first bytes of what [`write_atomically`] would replace, or `None` if nothing would be
/// lost. They show its kind, so that a slip need not cost a corpus or a dictionary.
///
/// # Errors
///
/// As [`check_writable`], or if the file cannot be read.
pub fn start_of_replaced(path: impl AsRef<Path>) -> io::Result<Option<Vec<u8>>> {
    let path = path.as_ref();
    check_writable(path)?;
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?.take(START_LEN).read_to_end(&mut start)?;
    }
    Ok(if start.is_empty() { None } else { Some(start) })
}

/// Replaces the regular file at `path`, which is no link.
pub(crate) fn replace<E: From<io::Error>>(
    path: &Path,
    readers: Readers,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let draft = begin_draft(path, readers)?;
    write_buffered(draft.as_file(), write)?;
    // The last step of a commit syncs the folder. Some file systems refuse that with `EINVAL`, and
    // the file is in its place by then.
    let written = draft.metadata()?;
    match draft.commit() {
        Err(error) if error.kind() == ErrorKind::InvalidInput && is_at(&written, path) => Ok(()),
        committed => Ok(committed?),
    }
}

fn write_buffered<E: From<io::Error>>(
    file: &File,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let mut writer = BufWriter::new(file);
    write(&mut writer)?;
    Ok(writer.flush()?)
}

fn is_stream(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| !file.is_file() && !file.is_dir())
}

#[cfg(unix)]
fn is_at(file: &fs::Metadata, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    path.metadata().is_ok_and(|there| there.ino() == file.ino())
}

/// Only Unix syncs a folder, so elsewhere a commit that fails has not replaced the file.
#[cfg(not(unix))]
fn is_at(_: &fs::Metadata, _: &Path) -> bool {
    false
}

fn begin_draft(path: &Path, readers: Readers) -> io::Result<AtomicWriteFile> {
    check_replaceable(path)?;
    let mut options = AtomicWriteFile::options();
    // The draft of an old file is private until it has been given that file's permissions.
    restrict(
        &mut options,
        if path.exists() {
            Readers::OwnerAlone
        } else {
            readers
        },
    );
    let draft = options.open(path).map_err(|error| {
        let folder = path.parent().unwrap_or(path).display();
        io::Error::new(
            error.kind(),
            format!("cannot make a file in {folder}: {}", error.kind()),
        )
    })?;
    copy_access(path, draft.as_file())?;
    Ok(draft)
}

#[cfg(unix)]
fn restrict(options: &mut atomic_write_file::OpenOptions, readers: Readers) {
    use std::os::unix::fs::OpenOptionsExt as _;

    use atomic_write_file::unix::OpenOptionsExt as _;

    // `copy_access` keeps these, and keeps the group where the owner cannot be kept.
    options.preserve_mode(false);
    options.preserve_owner(false);
    if readers == Readers::OwnerAlone {
        options.mode(0o600);
    }
}

/// Elsewhere a new file is open to those whom its folder is open to.
#[cfg(not(unix))]
fn restrict(_: &mut atomic_write_file::OpenOptions, _: Readers) {}

/// A rename asks only for the right to the folder, so the right to the file is tried here.
fn check_replaceable(path: &Path) -> io::Result<()> {
    let refusal = |kind: ErrorKind, found: &str| {
        io::Error::new(
            kind,
            format!("expected a file that can be written, found {found}"),
        )
    };
    if path.is_dir() {
        return Err(refusal(ErrorKind::IsADirectory, "a folder"));
    }
    if path
        .as_os_str()
        .to_string_lossy()
        .ends_with(std::path::is_separator)
    {
        return Err(refusal(ErrorKind::IsADirectory, "the name of a folder"));
    }
    match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied && path.exists() => {
            Err(refusal(error.kind(), "a read-only one"))
        }
        _ => Ok(()),
    }
}

/// Returns the absolute path of the file that `path` leads to, which need not exist.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
