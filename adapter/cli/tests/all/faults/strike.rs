//! A fault, and the moment of a call at which it comes.

use mock_blockbench::Fault as Scripted;

use super::{real::Real, step::Step};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Scripted(Scripted),
    Real(Real),
}

#[derive(Clone, Copy, Debug)]
pub struct Strike {
    pub fault: Fault,
    pub command: &'static str,
    /// Once the command has been carried out, and not as it arrives. A scripted fault has its own moment.
    pub is_after: bool,
}

impl Fault {
    /// A moment at which this can strike the step, if there is any.
    pub fn aim(self, step: &Step, dice: &mut fastrand::Rng) -> Option<Strike> {
        let commands = step.commands();
        let (change, is_after) = (commands[0], dice.bool());
        let any = if dice.bool() { change } else { commands[dice.usize(..commands.len())] };
        let (suits, command, is_after) = match self {
            // A picture is given most of a minute.
            Self::Scripted(Scripted::Stall | Scripted::LateReply) | Self::Real(Real::Frozen) => {
                (!step.is_picture(), any, is_after)
            }
            Self::Scripted(Scripted::DiskFull { .. }) => (matches!(step, Step::WriteBatch(_)), change, false),
            Self::Scripted(Scripted::ReadOnly { .. }) => (step.writes() && !step.is_picture(), change, false),
            Self::Scripted(_) | Self::Real(Real::PluginReloaded | Real::Hidden) => (true, any, is_after),
            Self::Real(Real::KilledWriting) => (matches!(step, Step::WriteBatch(_)), change, true),
            Self::Real(Real::Drag | Real::EndlessDrag) => (change == "apply", change, false),
            Self::Real(Real::Killed) => (step.changes_model(), any, is_after),
            Self::Real(_) => (step.changes_model() || step.writes() && !step.is_picture(), any, is_after),
        };
        suits.then_some(Strike { fault: self, command, is_after })
    }

    /// Whether a call may end with this error on meeting the fault. Any call may time out.
    pub fn explains(self, code: &str) -> bool {
        let codes: &[&str] = match self {
            Self::Scripted(
                Scripted::DropBefore | Scripted::DropAfter | Scripted::OversizedReply | Scripted::VersionSkew,
            )
            | Self::Real(Real::Killed | Real::KilledWriting) => &["E_PLUGIN_NOT_CONNECTED"],
            Self::Scripted(Scripted::MalformedReply) => &["E_PROTOCOL_MISMATCH"],
            Self::Scripted(Scripted::DiskFull { .. } | Scripted::ReadOnly { .. })
            | Self::Real(Real::EditingDialog) => &["E_BLOCKBENCH_ERROR"],
            Self::Real(Real::PluginReloaded) => &["E_PLUGIN_NOT_CONNECTED", "E_SCOPE_EXPIRED"],
            Self::Real(Real::GeckolibDisabled) => &["E_PLUGIN_DEPENDENCY_MISSING"],
            Self::Real(Real::TabClosed) => &["E_NOT_FOUND", "E_PROJECT_CHANGED"],
            _ => &[],
        };
        codes.contains(&code)
    }

    pub fn kills(self) -> bool {
        matches!(self, Self::Real(Real::Killed | Real::KilledWriting))
    }

    /// Whether the project goes, with whatever was not saved.
    pub fn loses_project(self) -> bool {
        self.kills() || self == Self::Real(Real::TabClosed)
    }

    pub fn name(self) -> String {
        match self {
            Self::Scripted(fault) => format!("{fault:?}").split(' ').take(1).collect(),
            Self::Real(fault) => format!("{fault:?}"),
        }
    }
}
