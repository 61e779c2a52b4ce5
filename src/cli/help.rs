//! `--help` in groups, shell completions and the man page.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::CommandFactory;

use super::Cli;
use super::output::{BOLD, Exit, Output};

const GROUPS: [(&str, &[&str]); 6] = [
    ("Write", &["init", "check", "submit"]),
    ("Publish", &["nightly", "advance", "sitemap", "reconcile"]),
    ("Inspect", &["status", "list", "show", "gate", "drill"]),
    ("Decide", &["approve", "reject", "waive", "retry", "retract", "freeze", "thaw", "import"]),
    ("Agents", &["run", "serve", "mcp", "token", "lock", "guard"]),
    ("Maintain", &["db", "completions", "man"]),
];

const EXIT_CODES: &str =
    "Exit codes: 0 done, 1 refused by a check or rule, 2 wrong usage or settings, 3 could not tell yet, 4 broken.";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page, or write one for each command into a folder
    Man { folder: Option<PathBuf> },
}

pub fn run(request: Command, out: Output) -> Result<Exit> {
    let mut text = Vec::new();
    match request {
        Command::Completions { shell } => clap_complete::generate(shell, &mut command(), "copydesk", &mut text),
        Command::Man { folder: None } => clap_mangen::Man::new(command()).render(&mut text)?,
        Command::Man { folder: Some(folder) } => {
            let written = std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command(), &folder));
            written.with_context(|| format!("cannot write in {}", folder.display()))?;
            text = format!("Wrote the pages in {}.", folder.display()).into();
        }
    }
    let text = String::from_utf8(text)?;
    out.emit(&serde_json::json!({ "text": text }), || text.trim_end());
    Ok(Exit::Done)
}

/// clap lists subcommands under one heading, so the groups are drawn here from its own descriptions.
pub fn command() -> clap::Command {
    let command = Cli::command();
    let mut groups = String::new();
    for (heading, names) in GROUPS {
        let _ = writeln!(groups, "{BOLD}{heading}{BOLD:#}");
        for subcommand in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let about = subcommand.get_about().map(ToString::to_string).unwrap_or_default();
            let _ = writeln!(groups, "  {:<12} {about}", subcommand.get_name());
        }
        groups.push('\n');
    }
    let template =
        format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}{BOLD}Options{BOLD:#}\n{{options}}{{after-help}}");
    command.help_template(template).after_help(EXIT_CODES)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn every_command_is_in_a_group() {
        let command = super::command();
        let listed: BTreeSet<_> = super::GROUPS.iter().flat_map(|(_, names)| names.iter().copied()).collect();
        let visible = command.get_subcommands().filter(|subcommand| !subcommand.is_hide_set());
        assert_eq!(visible.map(clap::Command::get_name).collect::<BTreeSet<_>>().difference(&listed).next(), None);
        command.debug_assert();
    }
}
