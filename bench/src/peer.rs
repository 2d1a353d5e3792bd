//! Our adapter beside a minimal Node relay. Both talk to an editor that answers at once.

use std::{fs, path::Path, process::Command, time::Instant};

use anyhow::{Context, Result, ensure};
use bbmcp_link::dial;
use bbmcp_protocol::{Backend, Binary, EditorInfo, Frame, Outcome, Peer, Reply, Snapshot, raw};
use bbmcp_scenarios::Adapter;
use serde_json::json;

use crate::{
    inputs::noise,
    measure::{Samples, memory, ms, ms_since, print_table},
};

const SECRET: &str = "benchmark";
const STARTS: usize = 15;
/// Noise of this side makes a PNG of about 1 MB.
const PICTURE_SIDE: u32 = 540;

pub async fn compare(executable: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let tools = scratch.path().join("tools.json");
    let ours = || Command::new(executable);
    let relay = || {
        let mut node = Command::new("node");
        node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/relay/relay.js")).arg(&tools);
        node
    };
    let (mut adapter, _) = start(ours(), scratch.path()).await?;
    fs::write(&tools, adapter.request("tools/list", json!({})).await?.to_string())?;

    let picture = Binary::encode(noise(PICTURE_SIDE, 256));
    let mut samples = [Samples::default(), Samples::default()];
    for round in 0..STARTS {
        for (command, samples) in [ours(), relay()].into_iter().zip(&mut samples) {
            let started = Instant::now();
            let (mut adapter, port) = start(command, scratch.path()).await?;
            adapter.request("tools/list", json!({})).await?;
            samples.add("Spawn to `tools/list` answered (ms)", ms_since(started));
            samples.add("Idle memory (MiB)", memory(adapter.pid(), "VmRSS")?);
            samples.add("The same without mapped files (MiB)", memory(adapter.pid(), "RssAnon")?);
            if round % 5 == 0 {
                attach_editor(port, picture.clone()).await?;
                round_trips(&mut adapter, "undo", 2000, "Small call (ms)", samples).await?;
                round_trips(&mut adapter, "capture_screenshot", 60, "1 MB picture (ms)", samples).await?;
            }
            adapter.kill().await?;
        }
    }
    let [ours, relay] = samples;
    let row = |name: &String| {
        let (ours, relay) = (ours.median(name), relay.median(name));
        (name.clone(), vec![ours, relay, relay / ours])
    };
    print_table("Beside a Node relay", &["Ours", "Node relay", "Ratio"], ours.0.keys().map(row));
    Ok(())
}

async fn start(mut command: Command, home: &Path) -> Result<(Adapter, u16)> {
    let port = bbmcp_devtools::free_port([0]).context("No port is free.")?;
    command
        .env("BLOCKBENCH_MCP_PORT", port.to_string())
        .env("BLOCKBENCH_MCP_SECRET", SECRET)
        .env("XDG_CONFIG_HOME", home);
    Ok((Adapter::spawn(command).await?, port))
}

/// The first half warms up Node's compiler, and is not counted.
async fn round_trips(
    adapter: &mut Adapter,
    tool: &str,
    count: usize,
    name: &str,
    samples: &mut Samples,
) -> Result<()> {
    let arguments =
        if tool == "undo" { json!({}) } else { json!({"width": PICTURE_SIDE, "height": PICTURE_SIDE}) };
    for trip in 0..count {
        let result = adapter.request("tools/call", json!({"name": tool, "arguments": arguments})).await?;
        ensure!(result["isError"] != true, "{result}");
        if trip >= count / 2 {
            samples.add(name, ms(adapter.last_round_trip()));
        }
    }
    Ok(())
}

async fn attach_editor(port: u16, picture: Binary) -> Result<()> {
    let editor = EditorInfo::bare(Backend::Mock, "1");
    let mut socket = dial(port, SECRET, Peer::Editor(editor)).await?;
    let answers =
        [("{\"undo", raw(&["Edit"])), ("{\"read", raw(&Snapshot::default())), ("{\"render", raw(&[picture]))];
    tokio::spawn(async move {
        while let Some(frame) = socket.next().await {
            if let Frame::Request(request) = frame
                && let Some((_, answer)) =
                    answers.iter().find(|(start, _)| request.command.get().starts_with(start))
            {
                let outcome = Outcome::Ok(answer.clone());
                socket.sender().send(&Frame::Reply(Reply {
                    client: request.client,
                    call: request.call,
                    outcome,
                }));
            }
        }
    });
    Ok(())
}
