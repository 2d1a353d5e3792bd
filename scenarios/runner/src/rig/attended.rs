//! A real person at their own Blockbench.

use std::io;

use anyhow::{Result, ensure};
use bbmcp_protocol::{PersonAction, json};

use crate::report::printable;

pub async fn prepare() -> Result<()> {
    prompt(
        "Save and close every tab, choose Tools > Revoke MCP Scoped Directory, then reload the MCP plugin. \
         Have the GeckoLib plugin enabled.",
    )
    .await
}

pub async fn ask(action: &PersonAction) -> Result<()> {
    let enable = |on: &bool| if *on { "Enable" } else { "Disable" };
    let request = match action {
        PersonAction::Allow => {
            "Press \"Allow this session\", and grant Blockbench's own request if it asks.".into()
        }
        PersonAction::Deny => "Press \"Deny\".".into(),
        PersonAction::SeeProposal => "Wait for the folder dialog, and leave it open.".into(),
        PersonAction::Revoke => "Choose Tools > Revoke MCP Scoped Directory.".into(),
        PersonAction::ReloadPlugin => "Reload the MCP plugin in File > Plugins.".into(),
        PersonAction::EnableGeckolib(on) => format!("{} the GeckoLib plugin in File > Plugins.", enable(on)),
        PersonAction::Undo => "Choose Edit > Undo.".into(),
        PersonAction::Redo => "Choose Edit > Redo.".into(),
        PersonAction::SwitchTab(name) => format!("Select the tab {name:?}."),
        PersonAction::NewTab { format, name } => format!("Create an empty {format} project named {name:?}."),
        PersonAction::CloseTab => "Close the selected tab without saving.".into(),
        PersonAction::MoveCube { name, by } => format!("Move the cube {name:?} by {by:?} in one drag."),
        PersonAction::PlayTimeline(true) => "Play the timeline.".into(),
        PersonAction::PlayTimeline(false) => "Pause the timeline.".into(),
        other => format!("Do this, as one step: {}", json::compact(other)),
    };
    prompt(&request).await
}

async fn prompt(request: &str) -> Result<()> {
    eprintln!("In Blockbench: {} Then press Enter here.", printable(request));
    // Not one of the runtime's threads, which it would wait for when interrupted.
    let (sender, read) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || sender.send(io::stdin().read_line(&mut String::new())));
    let read = read.await??;
    ensure!(
        read > 0,
        "Nobody is at the terminal. Pass --blockbench-path to start a Blockbench that needs no person."
    );
    Ok(())
}
