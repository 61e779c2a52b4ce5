//! Finds the system's PostgreSQL programs.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::domain::stop::Stop;

const OLDEST_SUPPORTED: u32 = 15;
/// Distributions keep each version's programs off the `PATH`, in a folder under one of these.
const VERSIONED: [(&str, &str); 3] = [("/usr/lib/postgresql", ""), ("/usr", "pgsql-"), ("/usr/libexec", "postgresql")];

/// One version's `initdb`, `pg_ctl`, `pg_dump` and the rest.
#[derive(Clone, Debug)]
pub struct Programs {
    folder: PathBuf,
    pub version: u32,
}

impl Programs {
    pub fn newest_with(program: &str) -> Result<Self> {
        let usable = installed(program).filter(|programs| programs.version >= OLDEST_SUPPORTED);
        Ok(usable.max_by_key(|programs| programs.version).ok_or_else(|| {
            Stop::Usage(format!(
                "PostgreSQL {OLDEST_SUPPORTED} or later is not installed; run `sudo apt install postgresql` (on Fedora, \
                 `sudo dnf install postgresql-server`), or set COPYDESK_DATABASE_URL to a server of yours"
            ))
        })?)
    }

    pub fn of_version(version: u32) -> Result<Self> {
        Ok(installed("pg_ctl").find(|programs| programs.version == version).ok_or_else(|| {
            Stop::Usage(format!(
                "this site's database was made by PostgreSQL {version}, which is not installed; \
                 run `sudo apt install postgresql-{version}`"
            ))
        })?)
    }

    pub fn command(&self, name: &str) -> Command {
        Command::new(self.folder.join(name))
    }

    fn beside(program: &Path) -> Option<Self> {
        // It prints `pg_ctl (PostgreSQL) 15.18 (Debian …)`.
        let banner = succeed(Command::new(program).arg("--version")).ok()?;
        let version = banner.split_whitespace().nth(2)?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        Some(Self { folder: program.canonicalize().ok()?.parent()?.to_owned(), version })
    }
}

fn installed(program: &str) -> impl Iterator<Item = Programs> {
    let versioned = VERSIONED.into_iter().flat_map(move |(parent, prefix)| {
        let entries = std::fs::read_dir(parent).into_iter().flatten().flatten();
        let folders = entries.filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix));
        folders.flat_map(move |entry| [entry.path().join("bin").join(program), entry.path().join(program)])
    });
    // On Debian, what is on the `PATH` is a wrapper round the versioned programs.
    let on_path = which::which_all(program)
        .into_iter()
        .flatten()
        .filter(|path| !path.canonicalize().is_ok_and(|real| real.ends_with("pg_wrapper")));
    versioned.chain(on_path).filter_map(|program| Programs::beside(&program))
}

/// Runs `command` to its end and returns what it printed. A failure carries its own words.
pub fn succeed(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
