use std::fs::File;
use std::io;
use std::path::Path;

/// Maps a file into memory, for a stored form that opens in place.
///
/// # Safety
///
/// No program may write to the file or cut it short while the map, or anything that was opened from
/// it, lives. Bytes that were checked could then change, and reading past a new end kills the
/// process. Replacing the file by a rename, as `write_atomically` does, is safe, and so is removing
/// it. Where you cannot be sure of other programs, a [`Watch`](crate::Watch) notices a change, though
/// only after it has been made.
///
/// # Errors
///
/// If the file cannot be opened or mapped, as a pipe cannot.
#[allow(unsafe_code)]
pub unsafe fn map(path: impl AsRef<Path>) -> io::Result<impl AsRef<[u8]> + Send + Sync + 'static> {
    let file = File::open(path)?;
    // SAFETY: The caller has promised that the file does not change.
    let map = unsafe { memmap2::Mmap::map(&file) }?;
    // Lookups go all over the file, and are far faster on huge pages. It is only advice.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}
