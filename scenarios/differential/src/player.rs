//! Playing steps one at a time on one back end.

use anyhow::Result;
use bbmcp_scenarios::{Reply, Rig, Session, Step};
use serde_json::Value;

/// What a step gave.
pub struct Turn {
    /// Of a call.
    pub reply: Option<Reply>,
    /// Of a person's action that could not be done, such as closing a tab with none open.
    pub impossible: bool,
    /// The selected tab afterwards, as a canonical `.bbmodel`.
    pub project: Value,
}

impl Turn {
    pub fn succeeded(&self) -> bool {
        self.reply.as_ref().map_or(!self.impossible, Reply::is_ok)
    }
}

pub struct Player {
    pub session: Session,
}

impl Player {
    pub async fn start(rig: &Rig) -> Result<Self> {
        Ok(Self { session: rig.session().await? })
    }

    /// Knows the reference `${scope}`, and of `meanwhile` only the person's steps.
    pub async fn play(&mut self, step: &Step) -> Result<Turn> {
        self.session.sandbox.put(&step.files)?;
        let impossible = step.person.is_some() && self.act(step).await.is_err();
        let mut reply = None;
        if let Some(tool) = &step.call {
            let args = serde_json::to_string(&step.args)?.replace("${scope}", &self.session.sandbox.scope());
            let pending = self.session.start_call(tool, serde_json::from_str(&args)?).await?;
            for step in &step.meanwhile {
                self.act(step).await?;
            }
            reply = Some(self.session.finish(pending).await?);
        }
        Ok(Turn { reply, impossible, project: self.session.project().await? })
    }

    async fn act(&mut self, step: &Step) -> Result<()> {
        self.session.act(&serde_json::from_value(step.person.clone().unwrap_or_default())?).await
    }
}
