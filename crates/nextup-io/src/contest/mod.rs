//! The three contest formats. Each is a stream of tokens between ASCII white space.
//!
//! The files count ranks, positions and values from 1. These readers and writers count them from 0,
//! as the libraries do. Writers write in small pieces, so give them a `Vec` or a `BufWriter`.

pub mod chatnoi;
mod cursor;
pub mod input_method;
pub mod min_append;
mod scanner;
