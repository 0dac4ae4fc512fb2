use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Replaces a file by what `write` writes, all at once or not at all.
///
/// When this returns `Ok`, the new content is on disk. After an error, a crash or a full disk the
/// old content is still there; a kill may leave a hidden `.tmp` file beside it. A symbolic link is
/// followed, and permissions are kept. A device or a pipe is simply written to.
///
/// # Errors
///
/// If `write` or the file system fails.
pub fn write_atomically<E: From<io::Error>>(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let write_to = |file: &File| {
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        Ok::<(), E>(writer.flush()?)
    };
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return write_to(&File::create(path)?);
    }
    let path = follow_links(path.as_ref())?;
    let folder = path.parent().unwrap_or(&path);
    // Opened like any new file, it gets the permissions of one.
    let new = tempfile::Builder::new()
        .prefix(".")
        .suffix(".tmp")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    write_to(new.as_file())?;
    new.as_file().sync_all()?;
    new.persist(&path).map_err(io::Error::from)?;
    // The rename is on disk once the folder is. Only Unix can open one.
    if cfg!(unix) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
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
