//! ARPA files: the text form in which toolkits exchange language models.
//!
//! ```
//! use kgram_model::Ends;
//!
//! let file = "\\data\\\nngram 1=2\n\n\\1-grams:\n-0.5 ahoy\n-0.25 </s>\n\n\\end\\\n";
//! let (model, _warnings) = nextup_io::arpa::read(file.as_bytes())?;
//! assert_eq!(model.score(["ahoy"], Ends::Both).log10_probability(), -0.75);
//! nextup_io::arpa::write(std::io::sink(), &model)?;
//! # Ok::<(), nextup_io::Error>(())
//! ```

mod ngrams;
mod reader;
pub(crate) mod spelling;
mod writer;

pub use reader::{is_arpa, read, read_file};
pub(crate) use reader::{read_start, read_with_split};
pub(crate) use spelling::term;
pub use writer::write;
pub(crate) use writer::write_estimate;
