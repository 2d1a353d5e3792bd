use std::{env, fs, time::Duration};

use bbmcp_devtools::{Error, Launch, PluginFile};
use serde_json::{Value, json};

const LIMIT: Duration = Duration::from_secs(120);

#[tokio::test]
async fn a_missing_executable_is_named() {
    let error = Launch::new("/no/such/blockbench").owned(LIMIT).await.err().unwrap();
    assert!(error.to_string().starts_with("could not start /no/such/blockbench: "), "{error}");
}

#[cfg(unix)]
#[tokio::test]
async fn a_crash_ends_the_wait_at_once() {
    assert!(matches!(Launch::new("false").owned(LIMIT).await, Err(Error::Exited { .. })));
}

const PLUGIN: &str = r#"
    let setting;
    Plugin.register("probe", {
        title: "Probe",
        onload() {
            setting = new Setting("probe_text", { type: "text", value: "default", category: "general" });
            (window.seen ??= []).push(setting.value);
        },
        onunload() { setting.delete(); },
    });
"#;

#[tokio::test]
#[ignore = "needs Blockbench"]
async fn real_blockbench_loads_replaces_and_remembers_a_plugin() {
    let executable =
        env::var_os("BLOCKBENCH_MCP_TEST_BLOCKBENCH").expect("BLOCKBENCH_MCP_TEST_BLOCKBENCH is not set");
    let scratch = tempfile::tempdir().unwrap();
    let launch = Launch::new(executable).user_data(scratch.path().join("Blockbench"));
    let plugin = |name: &str, code: &str| {
        fs::write(scratch.path().join(name), code).unwrap();
        PluginFile::new(scratch.path().join(name))
    };
    let seen = "function main() { settings.fps_limit.set(1); return window.seen ?? []; }";

    let (blockbench, page) = launch.owned(LIMIT).await.unwrap();
    assert_eq!(page.run::<Value>(seen, &()).await.unwrap(), json!([]));
    let awkward = json!({ "__proto__": "`${x}` \"); throw 1 // \\ \u{2028} é\n" });
    assert_eq!(page.run::<Value>("const main = async (x) => x;", &awkward).await.unwrap(), awkward);
    for text in ["first", "second"] {
        page.load_plugin(&plugin("probe.js", PLUGIN).setting("probe_text", text)).await.unwrap();
    }
    assert_eq!(page.run::<Value>(seen, &()).await.unwrap(), json!(["first", "second"]));
    let broken = page.load_plugin(&plugin("broken.js", "throw new Error('out of order');")).await;
    assert!(
        matches!(&broken, Err(Error::Load { cause, .. }) if cause.contains("out of order")),
        "{broken:?}"
    );
    drop(blockbench);

    let (_blockbench, page) = launch.owned(LIMIT).await.unwrap();
    assert_eq!(page.run::<Value>(seen, &()).await.unwrap(), json!(["second"]));
    let missing = page.load_plugin(&plugin("probe.js", PLUGIN).setting("probe_absent", 1)).await;
    assert!(matches!(missing, Err(Error::SettingMissing(_))));
}
