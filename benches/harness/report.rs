//! Prints the results as Markdown tables. If `NEXTUP_REPORT` names the manual's page of benchmarks,
//! it puts them there too, with a chart.

use std::fs;
use std::path::Path;

use super::chart;
use super::figures::{amount, duration, figure, megabytes};
use super::outcome::{Outcome, Sizes, Timing};

pub(super) fn write(suite: &str, outcomes: &[Outcome], sizes: &[Sizes]) {
    let (growths, comparisons): (Vec<_>, Vec<_>) =
        outcomes.iter().partition(|outcome| outcome.is_growth);
    let tables = comparison_table(&comparisons) + &sizes_table(sizes) + &growth_table(growths);
    println!("\n{tables}");

    if let Some(page) = std::env::var_os("NEXTUP_REPORT") {
        // Cargo runs a benchmark in its own folder, and the path is from the workspace's root.
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        update_page(&root.join(page), suite, &tables, chart::draw(&comparisons));
    }
}

/// Replaces what the page has between the suite's two markers. The chart goes in a file of its own.
fn update_page(page: &Path, suite: &str, tables: &str, chart: Option<String>) {
    let marker = format!("<!-- {suite} -->\n");
    let old_text = fs::read_to_string(page).expect("NEXTUP_REPORT names a page");
    let parts: Vec<&str> = old_text.split(&marker).collect();
    let [before, _, after] = parts[..] else {
        panic!("the page needs {marker} twice")
    };

    let mut section = String::new();
    if let Some(chart) = chart {
        let image = format!("charts/{suite}.svg");
        fs::write(page.with_file_name(&image), chart).expect("the chart can be written");
        section += &format!("![Each peer's time over ours]({image})\n\n");
    }
    section += tables;

    let new_text = format!("{before}{marker}{section}{marker}{after}");
    fs::write(page, new_text).expect("the page can be written");
}

fn comparison_table(outcomes: &[&Outcome]) -> String {
    let mut table = String::new();
    table += "| Work | Size | Ours | Others, and their time over ours |\n";
    table += "| --- | --- | --- | --- |\n";
    for outcome in outcomes {
        let work = &outcome.work;
        let size = amount(outcome.size);
        let ours = describe(outcome.ours());
        let others: Vec<String> = outcome
            .others()
            .iter()
            .map(|other| compare(other, outcome.ours()))
            .collect();
        let others = others.join("<br>");
        table += &format!("| {work} | {size} | {ours} | {others} |\n");
    }
    table
}

fn sizes_table(rows: &[Sizes]) -> String {
    let mut table = String::new();
    if rows.is_empty() {
        return table;
    }
    table += "\n| Space | Ours | The peer |\n";
    table += "| --- | --- | --- |\n";

    let show = |size: Option<u64>| match size {
        Some(bytes) => format!("{} MB", megabytes(bytes)),
        None => "not measured".to_owned(),
    };
    for row in rows {
        let Sizes { what, peer, .. } = row;
        let ours = show(row.ours);
        let theirs = show(row.theirs);
        table += &format!("| {what} | {ours} | {peer}: {theirs} |\n");
    }
    table
}

/// One row for each work, with its times from the smallest size to the largest.
fn growth_table(mut outcomes: Vec<&Outcome>) -> String {
    let mut table = String::new();
    if outcomes.is_empty() {
        return table;
    }
    table += "\n| How the time grows | Small | 10 times that | 100 times |\n";
    table += "| --- | --- | --- | --- |\n";

    outcomes.sort_by_key(|outcome| (&outcome.work, outcome.size));
    for of_one_work in outcomes.chunk_by(|a, b| a.work == b.work) {
        let work = &of_one_work[0].work;
        let smallest = amount(of_one_work[0].size);
        let times: Vec<String> = of_one_work
            .iter()
            .map(|outcome| describe(outcome.ours()))
            .collect();
        let times = times.join(" | ");
        table += &format!("| {work}, from {smallest} | {times} |\n");
    }
    table
}

/// An entrant's time, and its memory if that was measured: `85 ms, 31 MB (peak 54)`.
fn describe(timing: &Timing) -> String {
    let time = duration(timing.median_seconds());
    let Some(memory) = timing.memory else {
        return time;
    };
    let held = megabytes(memory.held);
    let peak = megabytes(memory.peak);
    format!("{time}, {held} MB (peak {peak})")
}

/// Another entrant's time, and its ratio to ours: `markov: 1.20 s, **14.1×** (13.8–14.6)`.
fn compare(other: &Timing, ours: &Timing) -> String {
    let ratio = other.over(ours);
    let median = figure(ratio.median);
    let low = figure(ratio.low);
    let high = figure(ratio.high);
    let time = describe(other);
    format!("{}: {time}, **{median}×** ({low}–{high})", other.who)
}
