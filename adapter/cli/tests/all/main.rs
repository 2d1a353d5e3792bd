//! One test binary, as each further one would link the whole workspace again.

mod fidelity;
mod frame_fidelity;
mod generated;
mod record_session;
mod render;
mod replay;
mod rigs;
mod invariants;
mod record_session;
mod replay;
#[cfg(target_os = "linux")]
mod setup;
mod several_clients;
#[cfg(target_os = "linux")]
mod setup;
mod several_clients;
mod smoke;
mod stdio;
mod suites;
#[cfg(target_os = "linux")]
mod wsl_paths;
mod record_session;
mod replay;
mod suites;
mod render;
mod smoke;
mod validate;
