//! What every stored form is made of. `docs/formats.md` describes the forms themselves.
//!
//! Every file has the same [`frame`]: a magic number, a version, a body and a checksum. A form
//! declares its [`Format`], writes its body through a [`FrameWriter`], and has one of two kinds of
//! body:
//!
//! - *Columns* are arrays that are used where they lie, as in a memory map. See [`ColumnReader`].
//! - A *stream* of [variable-length numbers](varint) is smaller, and is read through a
//!   [`FrameReader`] into memory.

mod aligned;
mod column;
mod column_file;
mod frame;
mod frame_reader;
pub(crate) mod varint;

pub(crate) use aligned::Aligned;
pub(crate) use column::Column;
pub(crate) use column_file::{ColumnReader, ColumnWriter};
pub(crate) use frame::{CUT_SHORT, Format, FrameWriter, Problem};
pub(crate) use frame_reader::FrameReader;
