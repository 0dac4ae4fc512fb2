use super::tables::Order;
use crate::machine::Threads;
use crate::vocabulary::PADDING;

/// Calls `take` with each n-gram's symbols, probability and back-off weight: the shorter first, and
/// those of one length in ascending order. It reads nothing but the entries.
pub(crate) fn try_for_each_ngram<E>(
    orders: &[Order],
    mut take: impl FnMut(&[u32], f32, f32) -> Result<(), E>,
) -> Result<(), E> {
    // The symbols of the shorter n-grams in order, and for each of their places its rank.
    let (mut shorter, mut ranks) = (Vec::new(), vec![Some(0)]);
    for (Order { entries, .. }, len) in orders.iter().zip(1..) {
        let mut sorted = Vec::from_iter(entries.iter().zip(0..).filter_map(|(entry, place)| {
            let context: u32 = (*ranks.get(entry.context as usize)?)?;
            (entry.word != PADDING).then_some((
                context,
                entry.word,
                place,
                [entry.probability, entry.backoff],
            ))
        }));
        Threads::all(sorted.len()).sort_by_key(&mut sorted, |&(context, word, ..)| (context, word));
        let mut symbols = Vec::with_capacity(sorted.len() * len);
        ranks = vec![None; entries.len()];
        for (&(context, word, place, [probability, backoff]), rank) in sorted.iter().zip(0..) {
            symbols.extend_from_slice(&shorter[context as usize * (len - 1)..][..len - 1]);
            symbols.push(word);
            ranks[place as u32 as usize] = Some(rank);
            take(&symbols[symbols.len() - len..], probability, backoff + 0.0)?;
        }
        shorter = symbols;
    }
    Ok(())
}
