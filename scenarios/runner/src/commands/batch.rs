//! Working through many cases at once, with progress, a summary and a report.

use std::{num::NonZeroUsize, path::PathBuf, process::ExitCode, time::Instant};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::task::JoinSet;

use super::say;
use crate::{Rig, Verdict, report::write_page};

#[derive(clap::Args)]
pub struct Batch {
    /// Only those whose name holds this text
    #[arg(long, value_name = "TEXT")]
    pub filter: Option<String>,
    /// How many to play at once [default: one per core; on Blockbench, always 1]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The folder for the report and any other output
    #[arg(long, value_name = "DIR", default_value = "out")]
    pub out: PathBuf,
}

pub struct Case {
    pub name: String,
    pub path: PathBuf,
}

pub struct Finished {
    verdicts: Vec<(String, Verdict)>,
    start: Instant,
}

impl Finished {
    pub fn passed(&self) -> Vec<String> {
        let passed = self.verdicts.iter().filter(|(_, it)| it.failure.is_none() && it.waiting.is_none());
        passed.map(|(name, _)| name.clone()).collect()
    }
}

impl Batch {
    pub fn select(
        &self,
        paths: Vec<PathBuf>,
        name: impl Fn(&PathBuf) -> String,
        kind: &str,
    ) -> Result<Vec<Case>> {
        let mut cases: Vec<_> = paths.into_iter().map(|path| Case { name: name(&path), path }).collect();
        ensure!(!cases.is_empty(), "There is no {kind} there.");
        cases.retain(|case| self.filter.as_ref().is_none_or(|text| case.name.contains(text)));
        ensure!(!cases.is_empty(), "No {kind} has a name that matches --filter.");
        cases.sort_by(|left, right| left.name.cmp(&right.name));
        if let Some(pair) = cases.windows(2).find(|pair| pair[0].name == pair[1].name) {
            anyhow::bail!("{} and {} have the same name.", pair[0].path.display(), pair[1].path.display());
        }
        Ok(cases)
    }

    /// `work` gives a verdict, and a remark for the case's line.
    pub async fn each<F>(
        &self,
        rig: &Rig,
        cases: Vec<Case>,
        work: impl Fn(Rig, Case) -> F,
    ) -> Result<Finished>
    where
        F: Future<Output = Result<(Verdict, String)>> + Send + 'static,
    {
        let cores = || std::thread::available_parallelism().ok();
        let jobs = self.jobs.or_else(cores).filter(|_| !rig.is_blockbench()).map_or(1, usize::from);
        let (total, start) = (cases.len(), Instant::now());
        let bar = if rig.is_attended() { ProgressBar::hidden() } else { ProgressBar::new(total as u64) };
        bar.set_style(ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed}")?);
        bar.tick();
        let (mut cases, mut running, mut verdicts) = (cases.into_iter(), JoinSet::new(), Vec::new());
        loop {
            for case in cases.by_ref().take(jobs - running.len()) {
                let (name, work) = (case.name.clone(), work(rig.clone(), case));
                running.spawn(async { (name, work.await) });
            }
            let Some(finished) = running.join_next().await else { break };
            let (name, outcome) = finished?;
            let (verdict, remark) = outcome.unwrap_or_else(|error| (Verdict::broken(error), String::new()));
            let mut line = match (&verdict.failure, &verdict.waiting) {
                (Some(failure), _) => format!("FAILED  {name}\n{failure}\n"),
                (None, Some(why)) => format!("waiting {name}{remark}\n{why}\n"),
                (None, None) => format!("ok      {name} ({} steps){remark}", verdict.steps.len()),
            };
            line.insert_str(0, &format!("[{:>1$}/{total}] ", verdicts.len() + 1, total.to_string().len()));
            bar.suspend(|| say(&line));
            bar.inc(1);
            verdicts.push((name, verdict));
        }
        bar.finish_and_clear();
        Ok(Finished { verdicts, start })
    }

    /// Prints the summary and writes `report.html`.
    pub fn conclude(&self, title: &str, finished: &Finished, notices: &[String]) -> Result<ExitCode> {
        let failed = finished.verdicts.iter().filter(|(_, verdict)| verdict.failure.is_some());
        let failed: Vec<_> = failed.map(|(name, _)| name.as_str()).collect();
        let (passed, seconds) = (finished.passed().len(), finished.start.elapsed().as_secs_f64());
        let waiting = match finished.verdicts.len() - passed - failed.len() {
            0 => String::new(),
            count => format!("{count} waiting for a recording, "),
        };
        let mut summary = format!("{passed} passed, {waiting}{} failed in {seconds:.1} s", failed.len());
        if !failed.is_empty() {
            summary += &format!(": {}", failed.join(", "));
        }
        let page = self.out.join("report.html");
        notices.iter().for_each(|notice| say(&format!("note: {notice}")));
        say(&format!("{title}: {summary}"));
        write_page(&page, title, &summary, notices, &finished.verdicts)?;
        say(&format!("Report: {}", page.display()));
        Ok(if failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
