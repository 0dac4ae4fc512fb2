//! Prints the results as a table. If `NEXTUP_REPORT` names the manual's page of benchmarks, puts
//! the table there too, with a chart beside it.

use std::path::Path;

use super::{Case, Timing};

pub(super) fn write(suite: &str, data: &str, cases: &[Case]) {
    let (table, chart) = (table(cases), chart(cases));
    println!("\n{table}");
    let Some(page) = std::env::var_os("NEXTUP_REPORT") else { return };
    // Cargo runs a benchmark in its own folder, and the path is from the root.
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(page);
    let (marker, image) =
        (format!("<!-- {suite} {data} -->\n"), format!("charts/{suite}-{data}.svg"));
    let text = std::fs::read_to_string(&page).expect("NEXTUP_REPORT names a page");
    let [before, _, after] = text.split(&marker).collect::<Vec<_>>()[..] else {
        panic!("the page needs {marker} twice")
    };
    std::fs::write(page.with_file_name(&image), chart).expect("the chart can be written");
    let section = format!("![Each peer's time over ours]({image})\n\n{table}");
    std::fs::write(&page, [before, &section, after].join(&marker))
        .expect("the page can be written");
}

fn duration(seconds: f64) -> String {
    let (scale, unit) = [(1.0, "s"), (1e3, "ms"), (1e6, "µs")]
        .into_iter()
        .find(|unit| seconds * unit.0 >= 1.0)
        .unwrap_or((1e9, "ns"));
    format!("{} {unit}", figure(seconds * scale))
}

/// Two or three significant digits.
fn figure(value: f64) -> String {
    format!("{value:.*}", if value < 2.0 { 2 } else { usize::from(value < 20.0) })
}

fn table(cases: &[Case]) -> String {
    let describe = |timing: &Timing| {
        let megabytes = |bytes: isize| figure(bytes as f64 / 1e6);
        let heap = timing
            .heap
            .map(|heap| format!(", {} MB (peak {})", megabytes(heap.held), megabytes(heap.peak)));
        duration(timing.seconds) + &heap.unwrap_or_default()
    };
    let mut rows = String::from(
        "| Work | Size | Ours | Others, and their time over ours |\n| --- | --- | --- | --- |\n",
    );
    for Case { work, size, results, .. } in cases {
        let other = |other: &Timing| {
            format!(
                "{}: {}, **{}×**",
                other.who,
                describe(other),
                figure(other.seconds / results[0].seconds)
            )
        };
        let others: Vec<String> = results[1..].iter().map(other).collect();
        rows +=
            &format!("| {work} | {size} | {} | {} |\n", describe(&results[0]), others.join("<br>"));
    }
    rows
}

/// One bar for each peer at the largest size of each work, on a logarithmic scale.
fn chart(cases: &[Case]) -> String {
    const AXIS: f64 = 560.0;
    let is_largest = |&(index, case): &(usize, &Case)| {
        cases[index + 1..].iter().all(|later| later.work != case.work)
    };
    let mut svg = String::new();
    let mut y = 30;
    for (_, case) in cases.iter().enumerate().filter(is_largest) {
        for peer in case.results[1..].iter().filter(|other| !other.who.starts_with("ours")) {
            let ratio = peer.seconds / case.results[0].seconds;
            let (length, colour) =
                (60.0 * ratio.log10(), if ratio < 1.0 { "#c8553d" } else { "#2a7f62" });
            let (left, right, baseline) =
                (AXIS + length.min(0.0), AXIS + length.max(0.0) + 6.0, y + 12);
            svg += &format!("<text x='8' y='{baseline}'>{}: {}</text>", case.work, peer.who);
            svg += &format!(
                "<rect x='{left:.0}' y='{y}' width='{:.0}' height='15' fill='{colour}'/>",
                length.abs().max(1.0)
            );
            svg += &format!("<text x='{right:.0}' y='{baseline}'>{}×</text>\n", figure(ratio));
            y += 21;
        }
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='1000' height='{y}' font-family='sans-serif' font-size='12'>\n\
         <rect width='1000' height='{y}' fill='white'/><path d='M{AXIS} 24V{y}' stroke='gray'/>\n\
         <text x='8' y='16' font-weight='bold'>The peer's time over ours, at the largest size (logarithmic)</text>\n{svg}</svg>\n"
    )
}
