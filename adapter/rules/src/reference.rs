//! The manual's list of checks.

use crate::{Check, Profile};

/// The text of `docs/checks.md`.
pub fn check_reference() -> String {
    let mut page = String::from(include_str!("reference_head.md"));
    for profile in Profile::ALL {
        let [first, last] = profile.versions();
        let versions = if first == last { first.to_string() } else { format!("{first} to {last}") };
        page += &format!("| `{}` | {versions} | {} |\n", profile.name(), profile.basis());
    }
    for checks in Check::ALL.chunk_by(|a, b| a.description()[0] == b.description()[0]) {
        page += &format!("\n## {}\n\n| Id | Severity | Finds |\n|---|---|---|\n", checks[0].description()[0]);
        for check in checks {
            let [_, severity, trigger] = check.description();
            page += &format!("| `{}` | {severity} | {trigger} |\n", check.id());
        }
    }
    page
}
