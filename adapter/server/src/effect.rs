//! The kinds of tool.

use std::time::Duration;

/// Many clients give up at 60 s.
const LONG_TIMEOUT: Duration = Duration::from_secs(55);
/// The plugin looks for an adapter twice a second.
const QUICK_REDIAL: Duration = Duration::from_millis(1500);
/// After an adapter has turned it away, it pauses for five seconds.
const SLOW_REDIAL: Duration = Duration::from_secs(6);

/// What a tool does, which settles its annotations, timeout, place in the queue and advice after a timeout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Answers from the adapter's own knowledge, without the editor.
    Help,
    /// Reports on the connection, without waiting for earlier calls.
    Status,
    /// Waits for a person, without holding up later calls.
    Proposal,
    Read,
    /// Renders, and only returns the picture.
    Look,
    /// Renders, and may save the picture.
    Capture,
    /// Only adds to a project, or makes or selects one.
    Add,
    /// Changes or removes what a project has, or closes it.
    Edit,
    /// Makes a tab from a file.
    Open,
    /// Writes files.
    Write,
}

impl Effect {
    pub fn is_queued(self) -> bool {
        !matches!(self, Self::Help | Self::Status | Self::Proposal)
    }

    pub fn is_read_only(self) -> bool {
        matches!(self, Self::Help | Self::Status | Self::Read | Self::Look)
    }

    /// In MCP's sense: it may do more than add. A capture may replace a file.
    pub fn is_destructive(self) -> bool {
        matches!(self, Self::Capture | Self::Edit | Self::Write)
    }

    /// Whether the call goes along with a person's change of tab.
    pub fn follows_person(self) -> bool {
        matches!(self, Self::Read | Self::Look | Self::Capture)
    }

    pub fn timeout(self, configured: Duration) -> Duration {
        if matches!(self, Self::Proposal | Self::Look | Self::Capture) { LONG_TIMEOUT } else { configured }
    }

    /// How long after the adapter's start, or the loss of its editor, a call still waits for one to dial.
    pub fn patience_for_redial(self) -> Option<Duration> {
        match self {
            Self::Help => None,
            Self::Status => Some(QUICK_REDIAL),
            _ => Some(SLOW_REDIAL),
        }
    }

    /// The tool that shows whether a call took effect, when its answer was lost.
    pub fn reconciled_by(self) -> Option<&'static str> {
        match self {
            Self::Help | Self::Status | Self::Read | Self::Look => None,
            Self::Proposal => Some("get_plugin_status"),
            Self::Capture | Self::Open | Self::Write => Some("read_file"),
            Self::Add | Self::Edit => Some("get_project_state"),
        }
    }
}
