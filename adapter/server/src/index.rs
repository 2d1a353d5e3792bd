//! A running tool's way to the index of the approved folder.

use bbmcp_assets::index::{Granted, Question};
use bbmcp_protocol::{Error, GetStatus, ScopeState, raw};
use serde_json::json;

use crate::{Result, call::Call};

impl Call<'_> {
    /// Answers from the folder that the editor grants this client now, and without one as for an empty folder.
    pub async fn ask_index<Q: Question>(&mut self, question: Q) -> Result<Q::Answer> {
        let scope = self.ask(GetStatus::default()).await?.scope;
        let Some(folder) = scope.normalized_path.filter(|_| scope.state == ScopeState::Confirmed) else {
            return Ok(Q::Answer::default());
        };
        let tapped =
            self.server.options.tap.as_ref().map(|tap| (tap, raw(&json!({"index": {Q::NAME: &question}}))));
        let answer = match tapped.as_ref().and_then(|(tap, asked)| tap.foretold(asked)) {
            Some(answer) => serde_json::from_str(answer.get()).map_err(|cause| Error::wrong_shape(&cause))?,
            None => {
                let folder = Granted::new(&folder, self.server.index_memory.clone());
                let scan = tokio::task::spawn_blocking(move || question.answer(&folder));
                scan.await.unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()))
            }
        };
        if let Some((tap, asked)) = tapped {
            tap.exchanged(self.number, &asked, Ok(&raw(&answer)));
        }
        Ok(answer)
    }
}
