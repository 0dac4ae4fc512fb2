use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::draft::Draft;

/// Replaces a file by what `write` writes, all at once or not at all.
///
/// When this returns `Ok`, the new content is on disk. After an error, a crash or a full disk the
/// old content is still there; except on Linux, a kill may leave a hidden `.tmp` file beside it. A
/// symbolic link is followed. Permissions are kept, and so are the owner and the group, as far as
/// the user may set them. A device or a pipe is simply written to.
///
/// # Errors
///
/// If the file is read-only to this user, or `write` or the file system fails.
pub fn write_atomically<E: From<io::Error>>(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let write_to = |file: &File| {
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        Ok::<(), E>(writer.flush()?)
    };
    if is_stream(path.as_ref()) {
        return write_to(&File::create(path)?);
    }
    let path = follow_links(path.as_ref())?;
    let draft = draft_for(&path)?;
    write_to(&draft.file)?;
    Ok(draft.publish(folder_of(&path), &path)?)
}

/// Tries all that [`write_atomically`] does before it writes, so that a bad path can be reported
/// before long work. It changes nothing.
///
/// # Errors
///
/// If the file is read-only or a folder, or no file can be made beside it.
pub fn check_writable(path: impl AsRef<Path>) -> io::Result<()> {
    if is_stream(path.as_ref()) {
        Ok(())
    } else {
        draft_for(&follow_links(path.as_ref())?).map(drop)
    }
}

fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|old| !old.is_file() && !old.is_dir())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn draft_for(path: &Path) -> io::Result<Draft> {
    let refuse = |kind, found| {
        Err(io::Error::new(kind, format!("expected a file that can be written, found {found}")))
    };
    let old = match path.metadata() {
        Ok(old) if old.is_dir() => return refuse(io::ErrorKind::IsADirectory, "a folder"),
        // A rename asks only for the right to the folder.
        Ok(old) => match File::options().write(true).open(path).map_err(|error| error.kind()) {
            Err(kind @ io::ErrorKind::PermissionDenied) => return refuse(kind, "a read-only one"),
            _ => Some(old),
        },
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        Err(_) if path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) => {
            return refuse(io::ErrorKind::IsADirectory, "the name of a folder");
        }
        Err(_) => None,
    };
    let folder = folder_of(path);
    let draft = Draft::new_in(folder).map_err(|error| {
        io::Error::new(
            error.kind(),
            format!("cannot make a file in {}: {}", folder.display(), error.kind()),
        )
    })?;
    old.iter().try_for_each(|old| copy_access(old, &draft.file))?;
    Ok(draft)
}

pub(super) fn copy_access(old: &Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can give a file away, but any member of a group can keep that.
        _ = fchown(new, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(new, None, Some(old.gid())));
    }
    new.set_permissions(old.permissions())
}

/// The absolute path of the file that `path` leads to, which need not exist.
pub(super) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..40 {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
