//! Sorts the suffixes of a text, with `libsais`.

use libsais::SuffixArrayConstruction;

use super::array::SuffixArray;
use super::text::Text;
use crate::memory::{Purpose, Shortage};
use crate::store::Aligned;
use crate::vocabulary::PADDING;

/// The symbols have to be fewer than 2³¹, and none may be above `vocabulary_len`.
pub(crate) fn sort(symbols: Vec<u32>, vocabulary_len: u32) -> Result<SuffixArray, Shortage> {
    let len = symbols.len();
    let padding_count = symbols.iter().filter(|&&symbol| symbol == PADDING).count();
    // With a text that is valid, the library fails only if it gets no memory.
    let shortage = Shortage::of::<u32>(len, Purpose::Suffixes);

    let mut suffixes;
    let text = if Text::is_narrow(vocabulary_len) {
        let mut narrow = Aligned::zeroed(len, Purpose::Text)?;
        for (narrow, symbol) in narrow.iter_mut().zip(symbols) {
            *narrow = symbol as u16;
        }
        suffixes = Aligned::<u32>::zeroed(len, Purpose::Suffixes)?;
        let sorting = SuffixArrayConstruction::for_text(&narrow[..]);
        let sorting = sorting.in_borrowed_buffer::<i32>(bytemuck::cast_slice_mut(&mut suffixes));
        sorting.single_threaded().run().map_err(|_| shortage)?;
        Text::Narrow(narrow.freeze())
    } else {
        let mut wide = Aligned::<u32>::zeroed(len, Purpose::Text)?;
        wide.copy_from_slice(&symbols);
        drop(symbols);
        suffixes = Aligned::<u32>::zeroed(len, Purpose::Suffixes)?;
        let signed: &mut [i32] = bytemuck::cast_slice_mut(&mut wide);
        let sorting = SuffixArrayConstruction::for_text_mut(signed);
        let sorting = sorting.in_borrowed_buffer::<i32>(bytemuck::cast_slice_mut(&mut suffixes));
        sorting.single_threaded().run().map_err(|_| shortage)?;
        Text::Wide(wide.freeze())
    };

    // The suffixes that begin with padding sort first.
    suffixes.copy_within(padding_count.., 0);
    suffixes.truncate(len - padding_count);
    SuffixArray::new(text, suffixes.freeze(), vocabulary_len)
}
