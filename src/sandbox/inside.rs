//! The first process in a sandbox. It gives up root, forwards a port to the door, and starts the agent.
//!
//! When it exits, the kernel kills every other process in the sandbox.

use std::ffi::OsString;
use std::net::Ipv4Addr;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rustix::process::{self, DumpableBehavior, Pid, Signal, WaitOptions};
use rustix::thread::{self, CapabilitySet};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, UnixStream};

use super::{BINARY, DOOR, LEASH, NOBODY, PORT, STARTED};

/// Runs `agent`, and gives the exit code that a shell would report.
pub async fn run(agent: &[OsString], forwards: bool) -> Result<u8> {
    // Anywhere else, the signal below would go to every process of the account.
    ensure!(process::getpid().is_init(), "only `copydesk run` starts this command");
    if process::getuid().is_root() {
        return start_again_as_nobody().context("cannot give up root");
    }
    // The agent has the same user id, and could otherwise take this process over.
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    close_fds::set_fds_cloexec_threadsafe(3, &[]);
    if forwards {
        tokio::spawn(forward(TcpListener::bind((Ipv4Addr::LOCALHOST, PORT)).await?));
    }

    let mut leash = UnixStream::connect(LEASH).await?;
    leash.read_u8().await?;
    let (program, arguments) = agent.split_first().context("there is no command")?;
    let spawned = Command::new(program).args(arguments).spawn();
    let word = spawned.as_ref().map_or_else(ToString::to_string, |_| STARTED.to_owned());
    leash.write_all(format!("{word}\n").as_bytes()).await?;
    let Ok(child) = spawned else { return Ok(127) };
    let obey = async {
        while leash.read_u8().await.is_ok() {
            // Group 1 is how `kill` is told "every process but this one".
            let _ = process::kill_process_group(Pid::INIT, Signal::TERM);
        }
    };
    tokio::select! {
        code = tokio::task::spawn_blocking(move || reap_until(Pid::from_child(&child))) => code?,
        () = obey => Ok(128 + Signal::KILL.as_raw() as u8),
    }
}

/// A user id belongs to each thread, so only a new program is sure to have none of root's left.
fn start_again_as_nobody() -> Result<u8> {
    for (_, capability) in CapabilitySet::all().iter_names() {
        // An older kernel knows fewer of them.
        if thread::capability_is_in_bounding_set(capability) == Ok(true) {
            thread::remove_capability_from_bounding_set(capability)?;
        }
    }
    let mut sets = thread::capabilities(None)?;
    sets.inheritable = CapabilitySet::empty();
    thread::set_capabilities(None, sets)?;
    Err(Command::new(BINARY).args(std::env::args_os().skip(1)).uid(NOBODY).gid(NOBODY).exec().into())
}

/// Orphans become this process's children, so it waits for them too.
fn reap_until(agent: Pid) -> Result<u8> {
    loop {
        let ended = rustix::io::retry_on_intr(|| process::wait(WaitOptions::empty()))?;
        if let Some((_, status)) = ended.filter(|(pid, _)| *pid == agent) {
            let code = status.exit_status().or(status.terminating_signal().map(|signal| 128 + signal));
            return Ok(code.map_or(u8::MAX, |code| code as u8));
        }
    }
}

/// SDKs speak to a port, and only a Unix socket crosses into a network of its own.
async fn forward(mut listener: TcpListener) {
    loop {
        // axum's `accept` waits out a lack of descriptors.
        let (mut agent, _) = axum::serve::Listener::accept(&mut listener).await;
        tokio::spawn(async move {
            agent.set_nodelay(true)?;
            tokio::io::copy_bidirectional(&mut agent, &mut UnixStream::connect(DOOR).await?).await
        });
    }
}
