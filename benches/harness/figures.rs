//! Writes numbers with no more digits than a measurement deserves.

/// Two or three significant digits: `0.034`, `1.25`, `7.5`, `12.5`, `75`. A
/// larger number keeps all its whole digits.
pub(super) fn figure(value: f64) -> String {
    let decimals = if value > 0.0 && value < 0.1 {
        let place_of_first_digit = -value.log10().floor() as usize;
        place_of_first_digit + 1
    } else if value < 2.0 {
        2
    } else if value < 20.0 {
        1
    } else {
        0
    };
    format!("{value:.decimals$}")
}

/// A time in the largest unit of which it has at least one: `4.2 ms`.
pub(super) fn duration(seconds: f64) -> String {
    for (per_second, unit) in [(1.0, "s"), (1e3, "ms"), (1e6, "µs")] {
        let value = seconds * per_second;
        if value >= 1.0 {
            return format!("{} {unit}", figure(value));
        }
    }
    format!("{} ns", figure(seconds * 1e9))
}

/// The size of an input: `5000`, `20k`, `1.5M`.
pub(super) fn amount(size: usize) -> String {
    if size >= 1_000_000 {
        let tenths_of_millions = (size as f64 / 1e5).round();
        format!("{}M", tenths_of_millions / 10.0)
    } else if size >= 10_000 {
        format!("{:.0}k", size as f64 / 1e3)
    } else {
        size.to_string()
    }
}

/// So many bytes in megabytes, without the unit.
pub(super) fn megabytes(bytes: u64) -> String {
    figure(bytes as f64 / 1e6)
}
