//! A Blockbench of the rig's own, with the person played over DevTools.

use std::{fs, path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use bbmcp_devtools::{Launch, Owned, Page, PluginFile, allow_folder};
use bbmcp_protocol::PersonAction;
use bbmcp_setup::plugin;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{
    sync::{Mutex, OwnedMutexGuard},
    time::timeout,
};

use crate::{paths::slashed, session::OwnLink, sha256};

const PERSON: &str = include_str!("../../scripts/person.js");
const PERSON_EDIT: &str = include_str!("../../../../plugin/dist/person_edit.js");
/// Generous, as software rendering on a busy machine stalls the page for many seconds.
const PATIENCE: Duration = Duration::from_secs(180);

#[derive(Clone, Debug, Default)]
pub struct LiveOptions {
    pub blockbench: PathBuf,
    pub geckolib_plugin: Option<PathBuf>,
    /// A bundle to load in place of the embedded one.
    pub plugin_file: Option<PathBuf>,
}

pub struct Live {
    // Declared before `scratch`, so that Blockbench has gone when its profile is deleted.
    blockbench: Arc<Mutex<Option<Running>>>,
    options: LiveOptions,
    pub sandboxes: PathBuf,
    pub plugin_sha256: String,
    scratch: TempDir,
}

struct Running {
    page: Page,
    process: Owned,
}

/// The sole use of the Blockbench, for one session.
pub struct Lease {
    blockbench: OwnedMutexGuard<Option<Running>>,
    plugin: PluginFile,
}

impl Live {
    pub async fn start(options: LiveOptions) -> Result<Self> {
        let scratch = tempfile::Builder::new().prefix("bbmcp-live-").tempdir()?;
        let bundle = match &options.plugin_file {
            Some(file) => fs::read(file).with_context(|| file.display().to_string())?,
            None => plugin::BUNDLE.into(),
        };
        fs::write(scratch.path().join(plugin::FILE_NAME), &bundle)?;
        let sandboxes = scratch.path().join("sandboxes");
        fs::create_dir(&sandboxes)?;
        let sandboxes = if cfg!(unix) { sandboxes.canonicalize()? } else { sandboxes };
        let live =
            Self { blockbench: Arc::default(), options, sandboxes, plugin_sha256: sha256(bundle), scratch };
        *live.blockbench.lock().await = Some(live.launch().await?);
        Ok(live)
    }

    async fn launch(&self) -> Result<Running> {
        let profile = tempfile::tempdir_in(self.scratch.path())?.keep().join("Blockbench");
        fs::create_dir(&profile)?;
        // Blockbench's own permission box is native, and would block DevTools.
        for spelling in [slashed(&self.sandboxes), self.sandboxes.to_string_lossy().into_owned()] {
            allow_folder(&profile, plugin::ID, &spelling)?;
        }
        let (process, page) =
            Launch::new(&self.options.blockbench).user_data(profile).owned(PATIENCE).await?;
        let running = Running { page, process };
        running.run(json!("calm_down")).await?;
        if let Some(file) = &self.options.geckolib_plugin {
            // A plugin's id is its file's name.
            let copy = self.scratch.path().join("geckolib.js");
            fs::copy(file, &copy).with_context(|| file.display().to_string())?;
            running.load(&PluginFile::new(copy)).await?;
        }
        Ok(running)
    }

    /// Puts Blockbench back as it started, with the plugin dialling `link`.
    pub async fn lease(&self, link: &OwnLink) -> Result<Lease> {
        let mut blockbench = self.blockbench.clone().lock_owned().await;
        let running = match blockbench.take() {
            Some(running) if running.run(json!({"start_over": plugin::ID})).await.is_ok() => running,
            // It crashed or hung in an earlier scenario, which must not fail the later ones.
            broken => {
                drop(broken);
                self.launch().await?
            }
        };
        let plugin = PluginFile::new(self.scratch.path().join(plugin::FILE_NAME))
            .setting(format!("{}_port", plugin::ID), link.port)
            .setting(format!("{}_secret", plugin::ID), link.secret.as_str());
        blockbench.insert(running).load(&plugin).await?;
        Ok(Lease { blockbench, plugin })
    }
}

impl Running {
    async fn run(&self, action: Value) -> Result<Value> {
        let needs_bundle = action == "project" || action.get("edit").is_some();
        let script = [if needs_bundle { PERSON_EDIT } else { "" }, PERSON].concat();
        self.run_script(&script, &action).await
    }

    async fn run_script(&self, script: &str, argument: &Value) -> Result<Value> {
        patiently(self.page.run(script, argument)).await
    }

    async fn load(&self, plugin: &PluginFile) -> Result<()> {
        patiently(self.page.load_plugin(plugin)).await
    }
}

async fn patiently<T>(request: impl Future<Output = Result<T, bbmcp_devtools::Error>>) -> Result<T> {
    Ok(timeout(PATIENCE, request).await.context("Blockbench does not answer.")??)
}

impl Lease {
    fn running(&self) -> Result<&Running> {
        self.blockbench.as_ref().context("Blockbench is not running.")
    }

    pub async fn act(&self, action: &PersonAction) -> Result<()> {
        match action {
            PersonAction::ReloadPlugin => self.running()?.load(&self.plugin).await,
            _ => self.running()?.run(json!(action)).await.map(drop),
        }
    }

    pub async fn run_script(&self, script: &str, argument: &Value) -> Result<Value> {
        self.running()?.run_script(script, argument).await
    }

    pub async fn command(&self, method: &str, params: Value) -> Result<Value> {
        patiently(self.running()?.page.command(method, params)).await
    }

    pub fn kill(&mut self) {
        if let Some(running) = self.blockbench.take() {
            running.process.kill();
        }
    }

    /// Starts another Blockbench, on a new profile, in place of a killed one.
    pub async fn restart(&mut self, live: &Live) -> Result<()> {
        self.blockbench.insert(live.launch().await?).load(&self.plugin).await
    }

    pub async fn project(&self) -> Result<Value> {
        self.running()?.run(json!("project")).await
    }
}
