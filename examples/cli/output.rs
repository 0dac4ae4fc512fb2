//! Standard output, through which every answer goes.

use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use super::in_use;

/// Standard output, behind a buffer that [`run`](super::run) flushes at the end.
pub(crate) type Output = BufWriter<StandardOutput>;

pub(super) fn open() -> Output {
    let standard_output = StandardOutput {
        stdout: io::stdout().lock(),
        failure: None,
    };
    BufWriter::with_capacity(1 << 16, standard_output)
}

/// Throws away what is not yet written, and returns the failure of an earlier write, if any.
pub(super) fn abandon(output: Output) -> Option<io::Error> {
    // A buffer that is dropped whole is flushed, so it is taken apart.
    let (standard_output, _unwritten) = output.into_parts();
    standard_output.failure
}

/// Prints nothing that may have come from a file that has changed.
pub(crate) struct StandardOutput {
    stdout: StdoutLock<'static>,
    /// Why a write failed. On its way up, the error is wrapped by whatever was being done, and gets
    /// the name of the input. So this copy is what is reported.
    failure: Option<io::Error>,
}

impl StandardOutput {
    fn note_failure<T>(&mut self, result: io::Result<T>) -> io::Result<T> {
        if let Err(error) = &result
            && error.kind() != ErrorKind::Interrupted
        {
            self.failure = Some(io::Error::new(error.kind(), error.to_string()));
        }
        result
    }
}

impl Write for StandardOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        in_use::check().map_err(io::Error::other)?;
        let result = self.stdout.write(bytes);
        self.note_failure(result)
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.stdout.flush();
        self.note_failure(result)
    }
}
