use std::fs::File;
use std::io;
use std::path::Path;

/// Maps a file into memory, for a stored form that opens in place.
///
/// The file must not be changed while the map lives: that may give wrong answers, and cutting it
/// short kills the process. Replace it by renaming, as `write_atomically` does, and maps stay good.
///
/// # Errors
///
/// If the file cannot be opened or mapped, as a pipe cannot.
pub fn map(path: impl AsRef<Path>) -> io::Result<impl AsRef<[u8]> + Send + Sync + 'static> {
    let file = File::open(path)?;
    #[allow(unsafe_code)]
    // SAFETY: no program can keep another from changing a file. The docs above put that on the
    // caller, and all writers here replace a file by renaming. Reading it instead would cost each
    // process a copy.
    let map = unsafe { memmap2::Mmap::map(&file) }?;
    // Lookups go all over the file, and are far faster on huge pages. It is only advice.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}
