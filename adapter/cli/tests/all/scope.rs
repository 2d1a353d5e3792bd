//! A session with an approved folder, for tests that write their own files into it.

use std::{fs, path::PathBuf, process::Command};

use bbmcp_scenarios::{Reply, Rig, Session};
use serde_json::{Value, json};

use crate::rigs::EXECUTABLE;

pub struct Scope {
    pub session: Session,
    pub folder: PathBuf,
}

impl Scope {
    pub async fn on(rig: &Rig) -> Self {
        let mut session = rig.session().await.unwrap();
        session.grant_scope().await.unwrap();
        Self { folder: session.sandbox.scope().into(), session }
    }

    pub async fn on_mock() -> Self {
        Self::on(&Rig::mock(EXECUTABLE)).await
    }

    pub fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn get(&self, path: &str) -> Vec<u8> {
        fs::read(self.folder.join(path)).unwrap()
    }

    pub async fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        self.session.adapter.call(tool, arguments).await.unwrap()
    }

    pub async fn succeed(&mut self, tool: &str, arguments: Value) -> Value {
        self.call(tool, arguments).await.result().unwrap().clone()
    }

    /// Asserts that the call is refused with `cause` in its message, and that the editor still answers.
    pub async fn refuse(&mut self, tool: &str, arguments: Value, cause: &str) {
        let reply = self.call(tool, arguments).await;
        let message = reply.envelope["error"]["message"].as_str().unwrap_or_default();
        assert!(message.contains(cause), "{tool} should say {cause:?}: {:.600}", reply.envelope.to_string());
        assert_eq!(reply.error_code(), Some("E_INVALID_PARAMS"));
        self.succeed("select_project", json!({})).await;
    }

    /// Runs the executable in the folder, and gives its exit code and all that it printed.
    pub fn run(&self, arguments: &[&str]) -> (Option<i32>, String) {
        let output = Command::new(EXECUTABLE).args(arguments).current_dir(&self.folder).output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }
}
