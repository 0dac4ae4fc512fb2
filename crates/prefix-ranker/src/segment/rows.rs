//! Entries in columns. A column that no entry needs takes no memory.

/// One entry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row<'a> {
    pub(crate) folded: &'a str,
    pub(crate) key: &'a str,
    pub(crate) text: &'a str,
    pub(crate) weight: u64,
    pub(crate) uses: u64,
    pub(crate) slot: u32,
}

impl Row<'_> {
    pub(crate) fn stored_bytes(&self) -> u64 {
        let variant = |string, base| if is_same(string, base) { 0 } else { string.len() + 1 };
        (self.folded.len() + variant(self.key, self.folded) + variant(self.text, self.key)) as u64
    }
}

#[inline]
fn is_same(a: &str, b: &str) -> bool {
    std::ptr::eq(a, b) || a == b
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    folded: Strings,
    keys: Variants,
    texts: Variants,
    pub(crate) weights: Numbers,
    pub(crate) uses: Numbers,
    pub(crate) slots: Vec<u32>,
}

/// A row's place in the sorted order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sorted {
    chunk: u64,
    pub(crate) index: u32,
    /// Whether it has the key and text of the row before it.
    pub(crate) is_repeat: bool,
}

impl Rows {
    pub(crate) fn with_room_for(other: &Self) -> Self {
        let mut rows = Self::default();
        rows.folded.bytes.reserve_exact(other.folded.bytes.len());
        rows.folded.ends.reserve_exact(other.len());
        rows.slots.reserve_exact(other.len());
        rows
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub(crate) fn push(&mut self, row: Row) {
        let index = self.len();
        self.folded.push(row.folded);
        self.keys.set(index, row.key, row.folded);
        self.texts.set(index, row.text, row.key);
        self.weights.set(index, row.weight);
        self.uses.set(index, row.uses);
        self.slots.push(row.slot);
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> Row<'_> {
        let folded = self.folded.get(index);
        let key = self.keys.get(index).unwrap_or(folded);
        let text = self.texts.get(index).unwrap_or(key);
        let (weight, uses) = (self.weights.get(index), self.uses.get(index));
        Row { folded, key, text, weight, uses, slot: self.slots[index as usize] }
    }

    #[inline]
    pub(crate) fn folded(&self, index: u32) -> &[u8] {
        &self.folded.bytes.as_bytes()[self.folded.range(index)]
    }

    #[inline(always)]
    pub(crate) fn key(&self, index: u32) -> &str {
        self.keys.get(index).unwrap_or_else(|| self.folded.get(index))
    }

    #[inline(always)]
    pub(crate) fn text(&self, index: u32) -> &str {
        self.texts.get(index).unwrap_or_else(|| self.key(index))
    }

    /// Brings the first few cache lines of these rows' keys in together.
    #[inline]
    pub(crate) fn fetch(&self, rows: std::ops::Range<u32>) {
        let bytes = self.folded.range(rows.start).start..self.folded.range(rows.end - 1).end;
        std::hint::black_box(
            self.folded.bytes.as_bytes()[bytes]
                .iter()
                .step_by(64)
                .take(12)
                .fold(0, |any, byte| any | byte),
        );
    }

    /// Brings the keys of a page into the cache together. Each begins near its end.
    #[inline]
    pub(crate) fn fetch_page(&self, rows: &crate::ranking::Page) {
        let Strings { bytes, ends } = &self.folded;
        let ends = rows.map(|row| ends.get(row as usize).map_or(0, |&end| end as usize));
        std::hint::black_box(
            ends.iter()
                .filter_map(|end| bytes.as_bytes().get(*end))
                .fold(0, |any, byte| any | byte),
        );
    }

    /// What sorts it among entries of equal uses and weight.
    pub(crate) fn name(&self, index: u32) -> (&[u8], &str, &str) {
        (self.folded(index), self.key(index), self.text(index))
    }

    /// The rows whose text is not their key.
    pub(crate) fn with_own_text(&self) -> impl Iterator<Item = (u32, &str)> {
        (0..self.texts.0.ends.len() as u32)
            .filter_map(|index| Some((index, self.texts.get(index)?)))
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        for strings in [&mut self.folded, &mut self.keys.0, &mut self.texts.0] {
            strings.bytes.shrink_to_fit();
            strings.ends.shrink_to_fit();
        }
        self.weights.0.shrink_to_fit();
        self.slots.shrink_to_fit();
    }

    /// Orders the rows by name, and repeats as they were pushed.
    ///
    /// It sorts by seven bytes of the key at a time, so that comparisons follow no pointer.
    pub(crate) fn sorted(&self) -> Vec<Sorted> {
        let unsorted = |index| Sorted { chunk: 0, index, is_repeat: false };
        let mut order: Vec<Sorted> = (0..self.len() as u32).map(unsorted).collect();
        let mut pending = vec![(0..order.len(), 0)];
        while let Some((range, depth)) = pending.pop() {
            let mut start = range.start;
            let group = &mut order[range];
            group.iter_mut().for_each(|row| row.chunk = chunk(&self.folded(row.index)[depth..]));
            group.sort_unstable_by_key(|row| row.chunk);
            for tied in group.chunk_by_mut(|a, b| a.chunk == b.chunk) {
                match tied {
                    [_] => {}
                    [first, ..] if first.chunk as u8 > CHUNK as u8 => {
                        pending.push((
                            start..start + tied.len(),
                            depth + CHUNK + self.shared_len(tied, depth + CHUNK),
                        ));
                    }
                    _ => self.sort_equal_keys(tied),
                }
                start += tied.len();
            }
        }
        order
    }

    /// How many more bytes all these keys share, so that a long common start is read only once.
    fn shared_len(&self, tied: &[Sorted], depth: usize) -> usize {
        let rest = |row: &Sorted| &self.folded(row.index)[depth..];
        let narrow =
            |shared: &[u8], row| shared.iter().zip(rest(row)).take_while(|(a, b)| a == b).count();
        let shared = tied[1..].iter().try_fold(rest(&tied[0]), |shared, row| {
            Some(&shared[..narrow(shared, row)]).filter(|s| !s.is_empty())
        });
        shared.map_or(0, <[u8]>::len)
    }

    /// Brings these rows into the cache together.
    pub(crate) fn fetch_rows(&self, rows: &[Sorted]) {
        let first_byte = |row: &Sorted| self.folded(row.index).first().copied().unwrap_or(0);
        std::hint::black_box(
            rows.iter()
                .fold(0, |any, row| any | u64::from(first_byte(row)) | self.weights.get(row.index)),
        );
    }

    fn sort_equal_keys(&self, tied: &mut [Sorted]) {
        let as_given = |row: &Sorted| (self.key(row.index), self.text(row.index));
        tied.sort_unstable_by_key(|row| (as_given(row), row.index));
        for at in 1..tied.len() {
            tied[at].is_repeat = as_given(&tied[at - 1]) == as_given(&tied[at]);
        }
    }
}

const CHUNK: usize = 7;

/// The first seven bytes, and in the last byte how many there are, or 8 for more.
#[inline]
fn chunk(bytes: &[u8]) -> u64 {
    match bytes.first_chunk::<8>() {
        Some(first) => u64::from_be_bytes(*first) & !0xFF | 8,
        None => {
            let placed = |(at, &byte): (usize, &u8)| u64::from(byte) << (56 - 8 * at);
            bytes.iter().enumerate().map(placed).sum::<u64>() | bytes.len() as u64
        }
    }
}

#[derive(Clone, Debug, Default)]
struct Strings {
    bytes: String,
    ends: Vec<u32>,
}

impl Strings {
    #[inline]
    fn push(&mut self, string: &str) {
        self.bytes.push_str(string);
        self.ends.push(self.bytes.len() as u32);
    }

    #[inline]
    fn range(&self, index: u32) -> std::ops::Range<usize> {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        start as usize..self.ends[index as usize] as usize
    }

    #[inline(always)]
    fn get(&self, index: u32) -> &str {
        &self.bytes[self.range(index)]
    }
}

/// Strings that mostly equal another column's. One that differs is stored behind a mark, so that
/// it can be empty.
#[derive(Clone, Debug, Default)]
struct Variants(Strings);

impl Variants {
    #[inline]
    fn set(&mut self, index: usize, string: &str, base: &str) {
        if !is_same(string, base) {
            self.0.ends.resize(index, self.0.bytes.len() as u32);
            self.0.bytes.push('=');
            self.0.push(string);
        }
    }

    #[inline(always)]
    fn get(&self, index: u32) -> Option<&str> {
        ((index as usize) < self.0.ends.len()).then(|| self.0.get(index).get(1..))?
    }
}

/// Numbers whose trailing zeros are not stored.
#[derive(Clone, Debug, Default)]
pub(crate) struct Numbers(Vec<u64>);

impl Numbers {
    #[inline]
    fn set(&mut self, index: usize, number: u64) {
        if number != 0 {
            self.0.resize(index, 0);
            self.0.push(number);
        }
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> u64 {
        self.0.get(index as usize).copied().unwrap_or(0)
    }

    pub(crate) fn are_all_zero(&self) -> bool {
        self.0.is_empty()
    }
}
