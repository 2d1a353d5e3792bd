//! Two editors, each in a process of its own, in one folder: at the same moment, or one after the other was killed.

use std::{fs, path::Path, process::Command};

use anyhow::{Result, bail, ensure};
use bbmcp_scenarios::{Adapter, Reply, Rig};
use bbmcp_setup::config::RECOVERY_VARIABLE;
use serde_json::{Value, json};

use crate::{
    rigs::{EXECUTABLE, blockbench_rig, mock_rig},
    scope::Scope,
};

async fn mock_in(folder: &Path) -> Result<Adapter> {
    let mut command = Command::new(EXECUTABLE);
    command
        .args(["--mock", "--allow-dir"])
        .arg(folder)
        .env(RECOVERY_VARIABLE, folder.with_file_name(".recovery"));
    let mut adapter = Adapter::spawn(command).await?;
    adapter.call("propose_scoped_directory", json!({"path": folder})).await?.result()?;
    Ok(adapter)
}

/// Kills a mock between two files of a batch, and has the rig's editor use the folder next.
async fn half_a_batch_is_undone(rig: Rig) -> Result<()> {
    let mut scope = Scope::on(&rig).await;
    let names = Vec::from_iter((0..50).map(|number| format!("pack/{number}.txt")));
    // Setting a large file aside takes long enough for the kill to arrive.
    let old = "old ".repeat(50_000);
    let files =
        Value::from_iter(names.iter().map(|path| json!({"path": path, "content": "new", "overwrite": true})));
    let folder = scope.folder.clone();
    let is_new = |name: &&String| fs::metadata(folder.join(name)).is_ok_and(|file| file.len() == 3);
    for _ in 0..50 {
        names.iter().for_each(|name| scope.put(name, &old));
        let mut victim = mock_in(&folder).await?;
        let _never_answered = victim.start("write_files", json!({"files": files})).await?;
        let start = std::time::Instant::now();
        while !is_new(&&names[0]) {
            ensure!(start.elapsed().as_secs() < 60, "The batch never began.");
            tokio::task::yield_now().await;
        }
        victim.kill().await?;
        let replaced = names.iter().filter(is_new).count();
        scope.succeed("list_files", json!({})).await;
        ensure!(
            fs::read_dir(&folder)?.count() == 1 && fs::read_dir(folder.join("pack"))?.count() == names.len()
        );
        if replaced < names.len() {
            ensure!(names.iter().all(|name| scope.get(name) == old.as_bytes()), "The batch is not undone.");
            return Ok(());
        }
    }
    bail!("Every kill came too late.")
}

async fn at_once(editors: &mut [&mut Adapter; 2], tool: &str, arguments: [Value; 2]) -> Result<[Reply; 2]> {
    let ([first, second], [of_first, of_second]) = (editors, arguments);
    let (first, second) = tokio::try_join!(first.call(tool, of_first), second.call(tool, of_second))?;
    Ok([first, second])
}

/// The rig's editor and a mock, which has the folder `pack` alone, each add a clip to one file.
async fn no_acknowledged_clip_is_lost(rig: Rig) -> Result<()> {
    let mut scope = Scope::on(&rig).await;
    let description = json!({"identifier": "geometry.newt", "texture_width": 16, "texture_height": 16});
    let geometry = json!([{"description": description, "bones": [{"name": "body", "pivot": [0, 0, 0]}]}]);
    let [model, clips] =
        ["geo/newt.geo.json", "animations/newt.animation.json"].map(|path| format!("pack/assets/m/{path}"));
    scope.put(&model, json!({"format_version": "1.12.0", "minecraft:geometry": geometry}).to_string());
    scope.put(&clips, json!({"format_version": "1.8.0", "animations": {"idle": {"loop": true}}}).to_string());
    let [model, clips] = [model, clips].map(|path| scope.folder.join(path));
    let mut other = mock_in(&scope.folder.join("pack")).await?;
    let editors = &mut [&mut scope.session.adapter, &mut other];
    for round in 0..20 {
        let names = [0, 1].map(|editor| format!("wave_{round}_{editor}"));
        let bones = json!({"body": {"rotation": [{"time": 0, "value": [0, 0, 5]}]}});
        for (editor, name) in editors.iter_mut().zip(&names) {
            editor.call("open_geckolib_model", json!({"path": model})).await?.result()?;
            let clip = json!({"name": name, "length": 1, "bones": bones});
            editor.call("upsert_geckolib_animation", clip).await?.result()?;
        }
        let export = json!({"path": clips, "overwrite": true});
        let replies = at_once(editors, "export_geckolib_animations", [export.clone(), export]).await?;
        let file: Value = serde_json::from_slice(&fs::read(&clips)?)?;
        ensure!(replies.iter().any(Reply::is_ok), "Neither succeeded: {}", replies[0].envelope);
        for (reply, name) in replies.iter().zip(&names) {
            ensure!(reply.is_ok() == file["animations"][name].is_object(), "{name}: {}", reply.envelope);
            ensure!(reply.error_code().is_none_or(|code| code == "E_FILE_EXISTS"), "{}", reply.envelope);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_mock_undoes_half_a_batch_of_another() -> Result<()> {
    half_a_batch_is_undone(mock_rig()).await
}

#[tokio::test]
async fn two_mocks_lose_no_acknowledged_clip() -> Result<()> {
    no_acknowledged_clip_is_lost(mock_rig()).await
}

#[tokio::test]
#[ignore = "needs Blockbench"]
async fn blockbench_undoes_half_a_batch_of_a_mock() -> Result<()> {
    half_a_batch_is_undone(blockbench_rig().await).await
}

#[tokio::test]
#[ignore = "needs Blockbench"]
async fn blockbench_and_a_mock_lose_no_acknowledged_clip() -> Result<()> {
    no_acknowledged_clip_is_lost(blockbench_rig().await).await
}
