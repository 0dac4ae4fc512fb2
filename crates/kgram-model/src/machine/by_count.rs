use std::cmp::Reverse;

/// The pairs by falling count, and then by their first halves. Few are sorted if few are taken.
pub(crate) fn by_count(mut pairs: Vec<(u32, u64)>) -> impl ExactSizeIterator<Item = (u32, u64)> {
    const FIRST: usize = 128;
    let order = |&(item, count): &(u32, u64)| (Reverse(count), item);
    let head = pairs.len().min(FIRST);
    (0..pairs.len()).map(move |at| {
        if at == 0 {
            pairs.select_nth_unstable_by_key(head - 1, order);
            pairs[..head].sort_unstable_by_key(order);
        } else if at == head {
            pairs[head..].sort_unstable_by_key(order);
        }
        pairs[at]
    })
}
