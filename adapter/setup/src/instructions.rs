//! What a person has to do inside Blockbench.

use std::path::Path;

use crate::{System, host, plugin, process::Program};

pub async fn print(system: System, config_file: &Path, port: u16, secret: Option<&str>) {
    let on_windows = async |path: &Path| match system {
        System::Wsl => host::windows_form(path).await.map(|form| format!("\n     On Windows: {form}")),
        _ => None,
    };
    let plugin_file = plugin::path_beside(config_file);
    let plugin_on_windows = on_windows(&plugin_file).await.unwrap_or_default();
    let config_on_windows = on_windows(config_file).await.unwrap_or_default();
    let folder = config_file.parent().unwrap_or(config_file).display();
    let locating = match system {
        System::Wsl => "With Blockbench on Windows, choose Tools > Locate MCP Config File, and pick",
        _ => "If it does not connect, choose Tools > Locate MCP Config File, and pick",
    };
    let reaching = how_to_reach_the_folder(system);
    say!(
        "
In Blockbench:
  1. Choose File > Plugins, then Load Plugin from File, and pick
     {}{plugin_on_windows}
     {reaching}
  2. When it asks for permission to a folder, choose \"Always allow for this plugin\". It reads the secret from
     {folder}
  3. {locating}
     {}{config_on_windows}
Or, in place of 2 and 3, enter these under File > Preferences > Settings > General:
  MCP Adapter Port:  {port}
  MCP Shared Secret: {}
",
        plugin_file.display(),
        config_file.display(),
        secret.unwrap_or("******** (--show-secret prints it, --clipboard copies it)"),
    );
}

/// File dialogs hide the config folder, each in its own way.
fn how_to_reach_the_folder(system: System) -> &'static str {
    match system {
        System::MacOs => {
            "The Library folder is hidden: in the file dialog, press Cmd+Shift+G and paste this path."
        }
        System::Linux => "If the folder is hidden, press Ctrl+L in the file dialog and paste this path.",
        System::Windows | System::Wsl => {
            "The folder may be hidden: paste the path into the dialog's File name box."
        }
    }
}

fn clipboard_commands(system: System) -> &'static [&'static [&'static str]] {
    match system {
        System::Wsl => &[&["clip.exe"]],
        System::Windows => &[&["clip"]],
        System::MacOs => &[&["pbcopy"]],
        System::Linux => &[&["wl-copy"], &["xclip", "-selection", "clipboard"]],
    }
}

pub async fn copy_to_clipboard(system: System, secret: &str) {
    let mut failures = Vec::new();
    for command in clipboard_commands(system) {
        match Program::new(command[0], &command[1..]).input(secret).unheard().output().await {
            Ok(_) => return say!("The secret is on the clipboard."),
            Err(failure) => failures.push(failure),
        }
    }
    say!("Could not copy the secret to the clipboard ({}). Use --show-secret.", failures.join("; "));
}
