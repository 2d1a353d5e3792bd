//! Our tools, on Blockbench and on the mock, beside Blockbench's bare API.

use std::{path::Path, time::Instant};

use anyhow::Result;
use bbmcp_protocol::{Cube, CubeShape};
use bbmcp_scenarios::Rig;
use bbmcp_scene::{Preset, glam::DVec3};
use serde_json::json;

use crate::{
    inputs::{BONES, SIZES, clip, cubes, data_url, noise},
    measure::{Samples, memory, ms_since, print_by_size, print_table},
    tools::{Stopwatch, embedded_mock, every_tool, new_mob, texture_everything},
};

/// `on_mock` holds the tools' times at the medium size.
pub async fn against_blockbench(
    executable: &Path,
    rig: &Rig,
    start_up_ms: f64,
    on_mock: &Samples,
) -> Result<()> {
    let medium = SIZES[1];
    let mut live = Vec::new();
    let mut bare = Samples::default();
    for size in SIZES {
        let mut session = rig.clone().env("BLOCKBENCH_MCP_REQUEST_TIMEOUT_MS", 110_000).session().await?;
        session.grant_scope().await?;
        live.push(every_tool(&mut session.adapter, size).await?);
        if size.cubes == medium.cubes {
            let input = json!({
                "cubes": cubes(size.cubes),
                "bones": BONES,
                "texture": data_url(&noise(size.texture_side, 4)),
                "side": size.texture_side,
                "clip": clip(size.keyframes),
                "camera": Preset::Initial.view().fit(&corners(size.cubes)?, 1.0),
                "runs": size.runs,
            });
            bare.0 = serde_json::from_value(
                session.run_script(include_str!("../scripts/bare.js"), &input).await?,
            )?;
        }
    }
    print_by_size("Tools on Blockbench (ms)", &live);
    let row = |tool: &String| {
        let [bare, live, mock] = [&bare, &live[1], on_mock].map(|samples| samples.median(tool));
        (tool.clone(), vec![bare, live, bare * 1.25 + 2.0, mock, bare / mock])
    };
    let columns = ["Bare API", "Tool on Blockbench", "1.25 × bare + 2", "Tool on the mock", "Bare ÷ mock"];
    print_table("Beside Blockbench's bare API, at 1,000 cubes (ms)", &columns, bare.0.keys().map(row));

    let first = first_picture(executable).await?;
    let (ms, mib) = (first.median("ms"), first.median("MiB"));
    let columns = ["Mock (ms)", "Mock (MiB)", "Blockbench's start-up (ms)", "Ratio"];
    print_table(
        "From nothing",
        &columns,
        [("A picture of 1,000 cubes".to_owned(), vec![ms, mib, start_up_ms, start_up_ms / ms])],
    );
    Ok(())
}

/// So that the bare API's pictures are framed as the tools' are.
fn corners(count: usize) -> Result<Vec<DVec3>> {
    let shapes: Vec<CubeShape> = serde_json::from_value(cubes(count).into())?;
    Ok(shapes.iter().flat_map(|shape| bbmcp_scene::Rig::default().corners(&Cube::from(shape))).collect())
}

async fn first_picture(executable: &Path) -> Result<Samples> {
    let (scope, medium) = (tempfile::tempdir()?, SIZES[1]);
    let mut samples = Samples::default();
    for _ in 0..9 {
        let calls = [
            ("create_geckolib_project", new_mob()),
            ("create_cubes", json!({"cubes": cubes(medium.cubes)})),
            ("assign_texture", texture_everything(medium)),
            ("capture_screenshot", json!({})),
        ];
        let started = Instant::now();
        let mut adapter = embedded_mock(executable, scope.path()).await?;
        let mut watch = Stopwatch { adapter: &mut adapter, samples: Samples::default(), runs: 1 };
        for (tool, arguments) in calls {
            watch.untimed(tool, arguments).await?;
        }
        samples.add("ms", ms_since(started));
        samples.add("MiB", memory(adapter.pid(), "VmHWM")?);
    }
    Ok(samples)
}
