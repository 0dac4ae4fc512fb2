//! Prints the results as tables. If `NEXTUP_REPORT` names the manual's page of benchmarks, puts
//! them there too, with a chart.

use std::path::Path;

use super::heap::Heap;
use super::quantile;

pub(super) struct Outcome {
    pub(super) work: String,
    pub(super) size: usize,
    pub(super) is_growth: bool,
    /// Ours comes first.
    pub(super) timings: Vec<Timing>,
}

pub(super) struct Timing {
    pub(super) who: String,
    /// For one operation, in each round.
    pub(super) seconds: Vec<f64>,
    pub(super) heap: Option<Heap>,
}

impl Timing {
    /// Its time over that of `ours` in the same round: the quartiles and the median.
    fn ratios(&self, ours: &Self) -> [f64; 3] {
        let ratios = || {
            self.seconds
                .iter()
                .zip(&ours.seconds)
                .map(|(theirs, ours)| theirs / ours)
        };
        [0.24, 0.5, 0.76].map(|share| quantile(share, ratios()))
    }

    fn describe(&self) -> String {
        let megabytes = |bytes: isize| figure(bytes as f64 / 1e6);
        let heap = |heap: Heap| {
            format!(
                ", {} MB (peak {})",
                megabytes(heap.held),
                megabytes(heap.peak)
            )
        };
        duration(quantile(0.5, self.seconds.clone())) + &self.heap.map(heap).unwrap_or_default()
    }
}

pub(super) fn write(suite: &str, outcomes: &[Outcome]) {
    let (growth, compared): (Vec<_>, Vec<_>) =
        outcomes.iter().partition(|outcome| outcome.is_growth);
    let mut section = table(&compared) + &growth_table(growth);
    println!("\n{section}");
    let Some(page) = std::env::var_os("NEXTUP_REPORT") else {
        return;
    };
    // Cargo runs a benchmark in its own folder, and the path is from the root.
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(page);
    let (marker, image) = (format!("<!-- {suite} -->\n"), format!("charts/{suite}.svg"));
    let text = std::fs::read_to_string(&page).expect("NEXTUP_REPORT names a page");
    let [before, _, after] = text.split(&marker).collect::<Vec<_>>()[..] else {
        panic!("the page needs {marker} twice")
    };
    if let Some(chart) = chart(&compared) {
        std::fs::write(page.with_file_name(&image), chart).expect("the chart can be written");
        section = format!("![Each peer's time over ours]({image})\n\n{section}");
    }
    std::fs::write(&page, [before, &section, after].join(&marker))
        .expect("the page can be written");
}

fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e3, "ms"), (1e6, "µs")];
    let (scale, unit) = units
        .into_iter()
        .find(|unit| seconds * unit.0 >= 1.0)
        .unwrap_or((1e9, "ns"));
    format!("{} {unit}", figure(seconds * scale))
}

/// Two or three significant digits.
fn figure(value: f64) -> String {
    let places = if value < 0.1 && value > 0.0 {
        1 - value.log10().floor() as i32
    } else {
        i32::from(value < 2.0) + i32::from(value < 20.0)
    };
    format!("{value:.*}", places as usize)
}

fn amount(size: usize) -> String {
    match size as f64 {
        size @ 1e6.. => format!("{}M", (size / 1e5).round() / 10.0),
        size @ 1e4.. => format!("{:.0}k", size / 1e3),
        _ => size.to_string(),
    }
}

fn table(outcomes: &[&Outcome]) -> String {
    let mut rows = String::from(
        "| Work | Size | Ours | Others, and their time over ours |\n| --- | --- | --- | --- |\n",
    );
    for Outcome {
        work,
        size,
        timings,
        ..
    } in outcomes
    {
        let other = |other: &Timing| {
            let [low, ratio, high] = other.ratios(&timings[0]).map(figure);
            format!(
                "{}: {}, **{ratio}×** ({low}–{high})",
                other.who,
                other.describe()
            )
        };
        let others = Vec::from_iter(timings[1..].iter().map(other)).join("<br>");
        rows += &format!(
            "| {work} | {} | {} | {others} |\n",
            amount(*size),
            timings[0].describe()
        );
    }
    rows
}

fn growth_table(mut outcomes: Vec<&Outcome>) -> String {
    if outcomes.is_empty() {
        return String::new();
    }
    let mut rows = String::from(
        "\n| How the time grows | Small | 10 times that | 100 times |\n| --- | --- | --- | --- |\n",
    );
    outcomes.sort_by_key(|outcome| (&outcome.work, outcome.size));
    for sizes in outcomes.chunk_by(|a, b| a.work == b.work) {
        let times = Vec::from_iter(sizes.iter().map(|outcome| outcome.timings[0].describe()));
        rows += &format!(
            "| {}, from {} | {} |\n",
            sizes[0].work,
            amount(sizes[0].size),
            times.join(" | ")
        );
    }
    rows
}

/// One bar for each peer, on a logarithmic scale, with a line for its spread.
fn chart(outcomes: &[&Outcome]) -> Option<String> {
    const AXIS: f64 = 620.0;
    let (mut svg, mut y) = (String::new(), 30);
    for Outcome {
        work,
        size,
        timings,
        ..
    } in outcomes
    {
        for peer in timings
            .iter()
            .filter(|other| !other.who.starts_with("ours"))
        {
            let ratios = peer.ratios(&timings[0]);
            let [low, end, high] = ratios.map(|ratio| (AXIS + 120.0 * ratio.log10()).round());
            let (left, width) = (end.min(AXIS), (end - AXIS).abs().max(1.0));
            let colour = if end < AXIS { "#c8553d" } else { "#2a7f62" };
            let (baseline, right) = (y + 12, high.max(AXIS) + 6.0);
            svg += &format!(
                "<text x='8' y='{baseline}'>{work} ({}): {}</text>",
                amount(*size),
                peer.who
            );
            svg +=
                &format!("<rect x='{left}' y='{y}' width='{width}' height='15' fill='{colour}'/>");
            svg += &format!("<path d='M{low} {}H{high}' stroke='black'/>", y + 7);
            svg += &format!(
                "<text x='{right}' y='{baseline}'>{}×</text>\n",
                figure(ratios[1])
            );
            y += 21;
        }
    }
    (!svg.is_empty()).then(|| format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='1000' height='{y}' font-family='sans-serif' font-size='12'>\n\
         <rect width='1000' height='{y}' fill='white'/><path d='M{AXIS} 24V{y}' stroke='gray'/>\n\
         <text x='8' y='16' font-weight='bold'>The peer's time over ours (logarithmic). To the right of the line, we are faster</text>\n{svg}</svg>\n"
    ))
}
