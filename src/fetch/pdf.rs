//! Reads a PDF in a process of its own. The library panics on odd files, recurses on circular ones, and inflates whatever
//! it is given, and only a process can be held to a limit of memory and time.

use std::io::{Read, Seek, Write};
use std::process::Stdio;
use std::time::Duration;

use anyhow::Result;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::sync::Semaphore;

use super::MAX_SOURCE_BYTES;
use crate::domain::source::{self, Content, Unreadable};

/// The hidden command that calls [`read_standard_input`].
pub const SUBCOMMAND: &str = "read-pdf";

const MEMORY: u64 = 512 << 20;
const TIME: Duration = Duration::from_mins(1);
static AT_ONCE: Semaphore = Semaphore::const_new(2);

pub async fn read(bytes: &[u8]) -> Result<Content, Unreadable> {
    let _turn = AT_ONCE.acquire().await;
    let unreadable = "the PDF is damaged, encrypted, or needs over 512 MB or a minute to read";
    ask_a_child(bytes).await.unwrap_or_else(|_| Err(Unreadable::Unavailable(unreadable.into())))
}

async fn ask_a_child(bytes: &[u8]) -> Result<Result<Content, Unreadable>> {
    let mut input = tempfile::tempfile()?;
    input.write_all(bytes)?;
    input.rewind()?;
    let mut child = tokio::process::Command::new("/proc/self/exe");
    child.arg(SUBCOMMAND).env_clear().stdin(input).stderr(Stdio::null()).kill_on_drop(true);
    let output = tokio::time::timeout(TIME, child.output()).await??;
    // The library may print, so the answer is the last line.
    Ok(serde_json::from_slice(output.stdout.rsplit(|byte| *byte == b'\n').next().unwrap_or_default())?)
}

/// The child's side.
pub fn read_standard_input() -> Result<()> {
    for (resource, limit) in [(Resource::Data, MEMORY), (Resource::Cpu, TIME.as_secs()), (Resource::Core, 0)] {
        let limit = Some(getrlimit(resource).current.map_or(limit, |inherited| inherited.min(limit)));
        setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let read = match source::read(&bytes, Some("application/pdf"), "") {
        Ok(content) if content.text.len() > MAX_SOURCE_BYTES => {
            Err(Unreadable::Unavailable("its text is over the limit of 20 MB".into()))
        }
        read => read,
    };
    Ok(write!(std::io::stdout(), "\n{}", serde_json::to_string(&read)?).and_then(|()| std::io::stdout().flush())?)
}
