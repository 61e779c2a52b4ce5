//! Runs the operator's deploy and announce commands. Their data comes on standard input, never in an argument.

use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::config::destinations::CommandLine;
use crate::domain::check::secrets;

/// How much of a failed command's output its error keeps.
const LAST_WORDS: usize = 1000;
/// How much is searched for secrets first, so that the cut cannot take the start off one.
const SEARCHED: u64 = 64 << 10;

/// Runs `command` in `folder`, with `input` as one line of JSON.
pub async fn run(command: &CommandLine, folder: &Path, input: &serde_json::Value, limit: Duration) -> Result<()> {
    let name = &command.program;
    // Files, not pipes: a command need not read its input, and may leave a child holding its output.
    let (mut stdin, mut output) = (tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(format!("{input}\n").as_bytes())?;
    stdin.rewind()?;
    let mut child = tokio::process::Command::new(if name.contains('/') { folder.join(name) } else { name.into() })
        .args(&command.arguments)
        .current_dir(folder)
        .stdin(stdin)
        .stdout(output.try_clone()?)
        .stderr(output.try_clone()?)
        .process_group(0)
        .spawn()
        .with_context(|| format!("cannot run `{name}`"))?;

    let ending = match tokio::time::timeout(limit, child.wait()).await {
        Ok(status) if status.as_ref().is_ok_and(|status| status.success()) => return Ok(()),
        Ok(status) => format!("ended with {}", status?),
        Err(_) => {
            if let Some(group) = child.id().and_then(|id| Pid::from_raw(id.cast_signed())) {
                kill_process_group(group, Signal::KILL)?;
            }
            child.wait().await?;
            format!("was stopped after {}", humantime::format_duration(limit))
        }
    };
    let mut last_words = Vec::new();
    output.seek(SeekFrom::Start(output.metadata()?.len().saturating_sub(SEARCHED)))?;
    output.read_to_end(&mut last_words)?;
    let last_words = String::from_utf8_lossy(&last_words).replace('\0', "");
    let last_words = secrets::blank(last_words.trim());
    bail!(
        "`{name}` {ending}: {}",
        &last_words[last_words.ceil_char_boundary(last_words.len().saturating_sub(LAST_WORDS))..]
    )
}
