//! Samples and their tables.

use std::{
    fs,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use indexmap::IndexMap;

/// Milliseconds, or MiB, by what was measured.
#[derive(Default)]
pub struct Samples(pub IndexMap<String, Vec<f64>>);

impl Samples {
    pub fn add(&mut self, name: &str, sample: f64) {
        self.0.entry(name.to_owned()).or_default().push(sample);
    }

    pub fn median(&self, name: &str) -> f64 {
        let mut samples = self.0[name].clone();
        samples.sort_by(f64::total_cmp);
        samples[samples.len() / 2]
    }

    pub fn worst(&self, name: &str) -> f64 {
        self.0[name].iter().copied().fold(0.0, f64::max)
    }
}

pub fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

pub fn ms_since(start: Instant) -> f64 {
    ms(start.elapsed())
}

/// A line of Linux's `/proc/PID/status`, in MiB: such as `VmRSS` now, or `VmHWM` at the peak.
pub fn memory(pid: Option<u32>, field: &str) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{}/status", pid.context("The process has exited.")?))?;
    let line = status.lines().find(|line| line.starts_with(field)).context("No such field.")?;
    Ok(line.split_whitespace().nth(1).context("No figure.")?.parse::<f64>()? / 1024.0)
}

/// Three significant digits at most.
fn figure(value: f64) -> String {
    format!("{value:.*}", if value >= 100.0 { 0 } else { 1 + usize::from(value < 10.0) })
}

pub fn print_table(title: &str, columns: &[&str], rows: impl IntoIterator<Item = (String, Vec<f64>)>) {
    println!("\n### {title}\n\n| | {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len()));
    for (name, figures) in rows {
        println!("| {name} | {} |", figures.into_iter().map(figure).collect::<Vec<_>>().join(" | "));
    }
}

/// Medians at each of the three sizes, and how the last step grows.
pub fn print_by_size(title: &str, by_size: &[Samples]) {
    let rows = by_size[0].0.keys().map(|name| {
        let mut figures: Vec<_> = by_size.iter().map(|samples| samples.median(name)).collect();
        figures.push(figures[2] / figures[1]);
        (name.clone(), figures)
    });
    print_table(title, &["Small", "Medium", "Large", "Large ÷ medium"], rows);
}
