//! Files that go in come out with the same meaning, and written back with the same bytes.

mod corpus;
mod judge;
mod own_keys;
mod random_edits;

use std::{fs, path::Path};

use bbmcp_scenarios::{Rig, Session};
use serde_json::{Value, json};

use self::judge::Judge;

/// One of a model's files.
#[derive(Clone)]
struct Part {
    path: String,
    export: &'static str,
    judge: Judge,
}

impl Part {
    fn java(path: &str) -> Self {
        Self { path: path.into(), export: "export_model", judge: judge::java_model }
    }

    fn geometry(path: &str) -> Self {
        Self { path: path.into(), export: "export_geckolib_model", judge: judge::geometry }
    }

    fn animations(path: &str) -> Self {
        Self { path: path.into(), export: "export_geckolib_animations", judge: judge::animations }
    }
}

/// A session with its scope granted.
struct Bench(Session);

impl Bench {
    async fn new(rig: &Rig) -> Self {
        let mut session = rig.session().await.unwrap();
        session.grant_scope().await.unwrap();
        Self(session)
    }

    fn put(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.sandbox.resolve(path).unwrap();
        fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn text(&self, path: &str) -> String {
        fs::read_to_string(self.0.sandbox.resolve(path).unwrap()).unwrap()
    }

    /// The envelope. It goes straight to the adapter, as the session would read every file after each call.
    async fn attempt(&mut self, tool: &str, arguments: Value) -> Value {
        let pending = self.0.adapter.start(tool, arguments).await.unwrap();
        self.0.adapter.finish(pending).await.unwrap().envelope
    }

    async fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let mut envelope = self.attempt(tool, arguments.clone()).await;
        assert_eq!(envelope["ok"], true, "{tool} {arguments}: {}", envelope["error"]);
        envelope["result"].take()
    }

    async fn export(&mut self, part: &Part, path: &str) -> String {
        self.call(part.export, json!({"path": path, "overwrite": true})).await;
        self.text(path)
    }

    /// To a file that does not exist, so that nothing is merged into it.
    async fn export_anew(&mut self, part: &Part) -> String {
        let text = self.export(part, "fresh.json").await;
        fs::remove_file(self.0.sandbox.resolve("fresh.json").unwrap()).unwrap();
        text
    }

    /// Writes the part back, checks that it then means what a new export means, and gives its text.
    async fn write_back(&mut self, part: &Part, label: &str) -> String {
        let (fresh, written) = (self.export_anew(part).await, self.export(part, &part.path).await);
        judge::assert_same(part.judge, &fresh, &written, &format!("{label}: {} written back", part.path));
        written
    }
}
