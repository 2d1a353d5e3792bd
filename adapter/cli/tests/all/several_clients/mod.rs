//! Several adapters, each a process of its own, sharing one editor: the mock, or the Blockbench named by
//! `BLOCKBENCH_MCP_BLOCKBENCH_PATH`.

mod isolation;
mod takeover;
mod under_load;

use std::env;

use anyhow::Result;
use bbmcp_scenarios::{Adapter, LiveOptions, Rig, Session};
use serde_json::{Value, json};

const EXECUTABLE: &str = env!("CARGO_BIN_EXE_minecraft-blockbench-mcp");

async fn rig() -> Result<Rig> {
    let Some(blockbench) = env::var_os("BLOCKBENCH_MCP_BLOCKBENCH_PATH") else {
        return Ok(Rig::mock(EXECUTABLE));
    };
    Rig::live(EXECUTABLE, LiveOptions { blockbench: blockbench.into(), ..LiveOptions::default() }).await
}

/// One more client of the session's editor.
async fn join(session: &Session) -> Result<Adapter> {
    let mut adapter = Adapter::spawn(session.adapter_command()).await?;
    adapter.wait_for_editor().await?;
    Ok(adapter)
}

async fn ok(adapter: &mut Adapter, tool: &str, arguments: Value) -> Result<Value> {
    Ok(adapter.call(tool, arguments).await?.result()?.clone())
}

async fn error_code(adapter: &mut Adapter, tool: &str, arguments: Value) -> Result<String> {
    Ok(adapter.call(tool, arguments).await?.error_code().unwrap_or("no error").to_owned())
}

async fn create_project(adapter: &mut Adapter, name: &str) -> Result<()> {
    ok(adapter, "create_project", json!({ "format": "java_block", "name": name })).await.map(drop)
}

fn cube(name: &str) -> Value {
    json!({ "cubes": [{ "name": name, "from": [0, 0, 0], "to": [1, 1, 1] }] })
}

/// The cubes of the client's current project.
async fn cube_names(adapter: &mut Adapter) -> Result<Vec<String>> {
    let (mut names, mut offset) = (Vec::new(), json!(0));
    while !offset.is_null() {
        let mut state = ok(adapter, "get_project_state", json!({ "offset": offset })).await?;
        let cubes = state["cubes"].as_array().into_iter().flatten();
        names.extend(cubes.map(|cube| cube["name"].as_str().unwrap_or_default().to_owned()));
        offset = state["next_offset"].take();
    }
    Ok(names)
}
