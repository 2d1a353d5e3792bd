//! Scripted faults: what can go wrong between a command and its reply.

use std::io::ErrorKind;

use bbmcp_protocol::{Command, Frame, Outcome, PROTOCOL_VERSION, Reply, Request, json};
use serde::Deserialize;

use super::Editor;
use crate::files::DiskFault;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Fault {
    /// The command and those queued behind it wait for `resume`. Status is still answered.
    Stall,
    /// The socket closes, and the command is lost.
    DropBefore,
    /// The command is carried out, and the socket closes in place of the reply.
    DropAfter,
    /// The command is carried out, and its reply waits for `resume`.
    LateReply,
    DuplicateReply,
    /// The command arrives twice.
    DuplicateRequest,
    /// The command is carried out, and its reply has the wrong shape.
    MalformedReply,
    /// The command is carried out, and its reply is larger than the adapter takes.
    OversizedReply,
    /// As `DropBefore`, and until `resume` the mock dials with another protocol version.
    VersionSkew,
    /// A write fails after this many files.
    DiskFull {
        after_files: usize,
    },
    ReadOnly {
        after_files: usize,
    },
}

#[derive(Default)]
pub struct Faults {
    /// Each with the name of the command that it waits for.
    armed: Vec<(String, Fault)>,
    /// Of the command under way.
    striking: Option<Fault>,
    stalled: Vec<(Request, Command)>,
    late: Vec<Reply>,
    skewed: bool,
}

impl Editor {
    pub fn arm(&mut self, command: &str, fault: Fault) {
        self.faults.armed.push((command.to_owned(), fault));
    }

    pub fn has_armed_fault(&self) -> bool {
        !self.faults.armed.is_empty()
    }

    pub fn protocol_version(&self) -> u32 {
        PROTOCOL_VERSION + u32::from(self.faults.skewed)
    }

    pub fn resume(&mut self) {
        let Faults { stalled, late, .. } = std::mem::take(&mut self.faults);
        late.into_iter().for_each(|reply| self.send(reply));
        stalled.into_iter().for_each(|(request, command)| self.run(&request, command));
    }

    /// Takes a request from the socket.
    pub fn receive(&mut self, request: Request) {
        let due = self.faults.armed.iter().position(|(command, _)| command == super::command_name(&request));
        self.faults.striking = due.map(|due| self.faults.armed.remove(due).1);
        match self.faults.striking {
            Some(fault @ (Fault::DropBefore | Fault::VersionSkew)) => {
                self.faults.skewed |= fault == Fault::VersionSkew;
                self.detach();
            }
            Some(Fault::DuplicateRequest) => {
                [request.clone(), request].into_iter().for_each(|request| self.admit(request))
            }
            _ => self.admit(request),
        }
        self.faults.striking = None;
    }

    pub(super) fn run_or_stall(&mut self, request: Request, command: Command) {
        let is_queued = !matches!(command, Command::GetStatus(_) | Command::ProposeScope(_));
        if self.faults.striking == Some(Fault::Stall) || is_queued && !self.faults.stalled.is_empty() {
            self.faults.stalled.push((request, command));
        } else {
            self.run(&request, command);
        }
    }

    pub(super) fn disk_fault(&self) -> Option<DiskFault> {
        match self.faults.striking? {
            Fault::DiskFull { after_files } => Some(DiskFault { after_files, kind: ErrorKind::StorageFull }),
            Fault::ReadOnly { after_files } => {
                Some(DiskFault { after_files, kind: ErrorKind::ReadOnlyFilesystem })
            }
            _ => None,
        }
    }

    pub(super) fn send(&mut self, reply: Reply) {
        let Some(socket) = &self.socket else { return };
        let (client, call) = (&reply.client, reply.call);
        let with_outcome = |outcome| {
            json::compact(&serde_json::json!({"reply": {"client": client, "call": call, "outcome": outcome}}))
        };
        match self.faults.striking {
            Some(Fault::DropAfter) => self.detach(),
            Some(Fault::LateReply) => self.faults.late.push(reply),
            Some(Fault::DuplicateReply) => {
                [reply.clone(), reply].into_iter().for_each(|reply| socket.send(&Frame::Reply(reply)))
            }
            Some(Fault::MalformedReply) => socket.send_text(with_outcome(serde_json::json!({"maybe": true}))),
            Some(Fault::OversizedReply) => {
                let padding = Outcome::of(Ok(" ".repeat(socket.max_message_bytes())));
                socket.send_text(with_outcome(serde_json::json!(padding)));
            }
            _ => socket.send(&Frame::Reply(reply)),
        }
    }
}
