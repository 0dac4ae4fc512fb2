//! Measures resident memory, which unlike a count of the heap includes what is mapped. It needs Linux.

use std::fs;
use std::process::Command;
use std::time::Duration;

/// How often the memory of another process is looked at.
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(2);

/// The bytes that building something took, on all threads.
#[derive(Clone, Copy)]
pub(super) struct Memory {
    /// What the result holds.
    pub(super) held: u64,
    /// The most that was held at any moment.
    pub(super) peak: u64,
}

pub(super) fn measure<R>(build: impl FnOnce() -> R) -> Option<Memory> {
    /// Writing this to `clear_refs` sets the peak to what is resident now.
    const RESET_PEAK: &str = "5";

    release_free_memory();
    fs::write("/proc/self/clear_refs", RESET_PEAK).ok()?;
    let before = status_field("self", "VmRSS:")?;

    let _built = std::hint::black_box(build());
    let peak = status_field("self", "VmHWM:")?;
    release_free_memory();
    let after = status_field("self", "VmRSS:")?;
    Some(Memory {
        held: after.saturating_sub(before),
        peak: peak.saturating_sub(before),
    })
}

/// Returns the most bytes that some work adds to this process.
pub(crate) fn peak_of<R>(work: impl FnOnce() -> R) -> Option<u64> {
    Some(measure(work)?.peak)
}

/// Runs a program, which has to succeed, and returns the most bytes that it held.
pub(crate) fn peak_of_process(command: &mut Command) -> Option<u64> {
    let mut child = command.spawn().unwrap();
    let id = child.id().to_string();
    let mut peak = None;
    while child.try_wait().unwrap().is_none() {
        peak = peak.max(status_field(&id, "VmHWM:"));
        std::thread::sleep(TIME_BETWEEN_LOOKS);
    }
    assert!(child.wait().unwrap().success(), "{command:?}");
    peak
}

fn status_field(process: &str, name: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(name))?;
    let kibibytes: u64 = value.trim().strip_suffix(" kB")?.parse().ok()?;
    Some(1024 * kibibytes)
}

/// What the allocator keeps for later would otherwise be used again without being counted.
fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: It touches only memory that has been freed.
    unsafe {
        libc::malloc_trim(0);
    }
}
