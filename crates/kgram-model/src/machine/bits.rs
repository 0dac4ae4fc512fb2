use crate::machine::threads::collect;

/// A set of numbers below some length, with room for two more.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bits(pub(crate) Vec<u64>);

impl Bits {
    pub(crate) fn new(len: u32) -> Self {
        Self(vec![0; (len as usize + 2).div_ceil(64)])
    }

    /// The numbers below `len` for which `is_member` holds.
    pub(crate) fn from_fn(len: u32, is_member: impl Fn(u32) -> bool + Sync) -> Self {
        Self(collect((len as usize + 2).div_ceil(64), 64, |word| {
            let numbers = (64 * word as u32..len).take(64).rev();
            numbers.fold(0, |word, number| word << 1 | u64::from(is_member(number)))
        }))
    }

    #[inline]
    pub(crate) fn contains(&self, number: u32) -> bool {
        self.0[number as usize / 64] >> (number % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn insert_if(&mut self, number: u32, condition: bool) {
        self.0[number as usize / 64] |= u64::from(condition) << (number % 64);
    }

    /// Returns whether it was there.
    #[inline]
    pub(crate) fn remove(&mut self, number: u32) -> bool {
        let was_there = self.contains(number);
        self.0[number as usize / 64] &= !(1 << (number % 64));
        was_there
    }

    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The least member above `number`, which must exist.
    #[inline]
    pub(crate) fn after(&self, number: u32) -> u32 {
        let mut at = (number as usize + 1) / 64;
        let mut word = self.0[at] & u64::MAX << ((number + 1) % 64);
        while word == 0 {
            at += 1;
            word = self.0[at];
        }
        at as u32 * 64 + word.trailing_zeros()
    }

    /// The greatest member that is not above `number`, which must exist.
    #[inline]
    pub(crate) fn at_or_before(&self, number: u32) -> u32 {
        let mut at = number as usize / 64;
        let mut word = self.0[at] & u64::MAX >> (63 - number % 64);
        while word == 0 {
            at -= 1;
            word = self.0[at];
        }
        at as u32 * 64 + word.ilog2()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter().zip((0..).step_by(64)).flat_map(|(&word, base)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| base + rest.trailing_zeros())
        })
    }
}
