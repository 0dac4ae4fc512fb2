//! Chooses the few values that stand for all the probabilities, or all the weights, of one order.
//!
//! The values are tallied in fine bins. Then the two neighbours whose joining adds the least squared
//! error are joined, again and again, which is Ward's method. Each code stands for the mean of its
//! values, so the errors in a long text tend to cancel.

/// A bin takes the values that share their sign, their exponent and so many more bits.
const MANTISSA_BITS: u32 = 8;
const DROPPED_BITS: u32 = f32::MANTISSA_DIGITS - 1 - MANTISSA_BITS;
/// Lesser magnitudes share a bin with this one, and greater ones count as that.
const LEAST_MAGNITUDE: f32 = 1.0 / 4096.0;
const GREATEST_MAGNITUDE: f32 = 127.0;

const BINS_PER_SIGN: usize = bits_of(GREATEST_MAGNITUDE) - bits_of(LEAST_MAGNITUDE) + 1;

const fn bits_of(magnitude: f32) -> usize {
    (magnitude.to_bits() >> DROPPED_BITS) as usize
}

/// Greater values have greater bins. Any number has one, even in a file that was tampered with.
#[inline]
fn bin_of(value: f32) -> usize {
    let bits = bits_of(value.abs()).clamp(bits_of(LEAST_MAGNITUDE), bits_of(GREATEST_MAGNITUDE));
    let distance = bits - bits_of(LEAST_MAGNITUDE);
    if value < 0.0 {
        BINS_PER_SIGN - 1 - distance
    } else {
        BINS_PER_SIGN + distance
    }
}

/// The values of some neighbouring bins.
#[derive(Clone, Copy, Default)]
struct Cluster {
    count: f64,
    sum: f64,
    last_bin: usize,
}

impl Cluster {
    fn mean(self) -> f64 {
        self.sum / self.count
    }

    /// Each cluster weighs only the root of its count. The most probable n-grams are few, but a text
    /// meets them all the time.
    fn cost_of_joining(self, next: Self) -> f64 {
        let weight = self.count.sqrt();
        let next_weight = next.count.sqrt();
        (self.mean() - next.mean()).powi(2) * weight * next_weight / (weight + next_weight)
    }
}

pub(super) struct Tally {
    bins: Vec<Cluster>,
}

impl Tally {
    pub(super) fn new() -> Self {
        let bins = vec![Cluster::default(); 2 * BINS_PER_SIGN];
        Self { bins }
    }

    #[inline]
    pub(super) fn add(&mut self, value: f32) {
        let bin = &mut self.bins[bin_of(value)];
        bin.count += 1.0;
        bin.sum += f64::from(value.clamp(-GREATEST_MAGNITUDE, GREATEST_MAGNITUDE));
    }

    /// Returns a codebook of at most so many values.
    pub(super) fn into_codebook(self, most: usize) -> Codebook {
        let mut clusters = Vec::new();
        for (last_bin, &bin) in self.bins.iter().enumerate() {
            if bin.count > 0.0 {
                clusters.push(Cluster { last_bin, ..bin });
            }
        }
        join_down_to(&mut clusters, most);

        let mut codes = Vec::new();
        for (cluster, code) in clusters.iter().zip(0..=u8::MAX) {
            codes.resize(cluster.last_bin + 1, code);
        }
        let values = clusters
            .iter()
            .map(|cluster| cluster.mean() as f32)
            .collect();
        Codebook { values, codes }
    }
}

fn join_down_to(clusters: &mut Vec<Cluster>, most: usize) {
    let cost_of = |pair: &[Cluster]| pair[0].cost_of_joining(pair[1]);
    let mut costs: Vec<f64> = clusters.windows(2).map(cost_of).collect();
    while clusters.len() > most {
        let indexes = 0..costs.len();
        let cheapest = indexes.min_by(|&one, &other| costs[one].total_cmp(&costs[other]));
        let index = cheapest.expect("there are at least two clusters");

        let first = clusters.remove(index);
        costs.remove(index);
        clusters[index].count += first.count;
        clusters[index].sum += first.sum;
        for changed in index.saturating_sub(1)..costs.len().min(index + 1) {
            costs[changed] = cost_of(&clusters[changed..]);
        }
    }
}

pub(super) struct Codebook {
    /// The value of each code, ascending.
    pub(super) values: Vec<f32>,
    /// The code of each bin, up to the last that has a value.
    codes: Vec<u8>,
}

impl Codebook {
    /// Returns the code of a value that was tallied.
    #[inline]
    pub(super) fn code(&self, value: f32) -> u8 {
        self.codes[bin_of(value)]
    }
}
