//! Several adapters, each a process of its own, sharing one editor: the mock, or the Blockbench named by
//! `BLOCKBENCH_MCP_TEST_BLOCKBENCH`.

mod isolation;
mod takeover;
mod under_load;

use anyhow::Result;
use bbmcp_scenarios::{Adapter, Rig, Session};
use serde_json::{Value, json};

use crate::rigs::{EXECUTABLE, live_rig};

async fn session() -> Result<Session> {
    live_rig().await.unwrap_or_else(|| Rig::mock(EXECUTABLE)).session().await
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
