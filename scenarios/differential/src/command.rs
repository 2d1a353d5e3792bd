//! The `differential` command.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use bbmcp_scenarios::commands::{LiveFlags, until_interrupted};
use bbmcp_scenarios::{Rig, Scenario};

use crate::{Divergence, Rigs, Tally, compare_folder};

/// Long enough for a model to grow, and short enough to shrink.
const CALLS_PER_SESSION: usize = 125;

#[derive(clap::Args)]
pub struct Differential {
    /// Compare on every model below this folder, instead of on generated calls
    #[arg(long, value_name = "DIR", conflicts_with_all = ["calls", "seed"])]
    files: Option<PathBuf>,
    /// How many calls to generate
    #[arg(long, default_value_t = 1000)]
    calls: usize,
    /// Of the first session; each further one takes the next [default: random]
    #[arg(long)]
    seed: Option<u32>,
    /// Start no further session after this many minutes
    #[arg(long, conflicts_with = "files")]
    minutes: Option<f64>,
    /// How many runs may be spent on shrinking each divergence
    #[arg(long, value_name = "RUNS", default_value_t = 80)]
    shrink: usize,
    /// Where each divergence is left as a scenario
    #[arg(long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    #[command(flatten)]
    live: LiveFlags,
}

impl Differential {
    pub fn run(self) -> Result<ExitCode> {
        until_interrupted(self.compare())
    }

    async fn compare(self) -> Result<ExitCode> {
        ensure!(
            self.live.starts_blockbench(),
            "Pass --blockbench-path: the comparison needs a Blockbench of its own."
        );
        let reference = self.live.clone().rig().await?;
        // Side by side, so that a relative path to a file elsewhere is the same from both.
        let mock = Rig::mock(std::env::current_exe()?).in_folder(reference.sandbox_parent());
        let rigs = Rigs { reference, mock };
        let divergences = match &self.files {
            Some(folder) => {
                let report = compare_folder(&rigs, folder).await?;
                print!("{report}");
                ensure!(
                    !report.agreed.is_empty() || !report.diverged.is_empty(),
                    "No model in {folder:?} could be opened."
                );
                report.diverged.len()
            }
            None => self.explore(&rigs).await?,
        };
        println!("Divergences: {divergences}");
        Ok(if divergences == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    async fn explore(&self, rigs: &Rigs) -> Result<usize> {
        let (mut tally, mut divergences) = (Tally::default(), 0);
        let mut seed = u64::from(self.seed.unwrap_or_else(|| fastrand::u32(..)));
        println!("Seeds from {seed}");
        let start = Instant::now();
        while tally.calls < self.calls
            && self.minutes.is_none_or(|minutes| start.elapsed().as_secs_f64() < minutes * 60.0)
        {
            let calls = CALLS_PER_SESSION.min(self.calls - tally.calls);
            if let Some(divergence) = rigs.explore(seed, calls, &mut tally).await? {
                divergences += 1;
                self.keep(seed, rigs.shrink(divergence, self.shrink).await?)?;
            }
            eprintln!("{} of {} calls", tally.calls, self.calls);
            seed += 1;
        }
        print!("{tally}");
        Ok(divergences)
    }

    fn keep(&self, seed: u64, Divergence { steps, diff }: Divergence) -> Result<()> {
        let path = self.out.join(format!("divergence-{seed}.jsonc"));
        println!("DIVERGED in {} steps, left as {path:?}. From Blockbench to the mock:\n{diff}", steps.len());
        fs::create_dir_all(&self.out)?;
        let description = format!("Blockbench and the mock differed after the last step (seed {seed}).");
        Ok(fs::write(path, Scenario { description, ..Scenario::new(steps) }.text())?)
    }
}
