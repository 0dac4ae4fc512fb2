//! The option that bounds memory.

use bytesize::ByteSize;
use nextup_io::DEFAULT_MEMORY;

#[derive(clap::Args)]
pub(crate) struct Budget {
    /// The most memory to allocate, such as 300M or 4G [default: 1G]
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,
}

impl Budget {
    pub(crate) fn bytes(&self) -> usize {
        let bytes_of = |size: ByteSize| usize::try_from(size.as_u64()).unwrap_or(usize::MAX);
        self.memory.map_or(DEFAULT_MEMORY, bytes_of)
    }
}
