//! A command in a process group of its own, which cannot outlast its limit or its supervisor.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{Child, Command};
use tokio::signal::unix::{self, SignalKind, signal};
use tokio::time::{sleep, timeout};

use crate::domain::stop::Stop;
use crate::sandbox::{Leash, Sandbox};

/// How long a command has to put its affairs in order before it is killed.
pub const GRACE: Duration = Duration::from_secs(3);

/// Leads the group, and kills it when its input closes, which the kernel sees to even after `kill -9`.
const SENTINEL: &str = "trap '' HUP INT TERM; read _; kill -s KILL 0";

/// What the user asked to have run.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    /// Send its standard output to standard error, because copydesk's own is spoken for.
    pub keep_stdout_clear: bool,
}

impl Invocation {
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        if self.keep_stdout_clear {
            command.stdout(std::io::stderr());
        }
        // Only the foreground group may read the terminal; any other would be stopped until its time ran out.
        if std::io::stdin().is_terminal() {
            command.stdin(Stdio::null());
        }
        command
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    /// The caller's condition came true.
    Stopped,
    /// copydesk itself was told to stop.
    Interrupted,
}

/// The code that a shell would report.
pub fn exit_code(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| 128 + signal)).map_or(u8::MAX, |code| code as u8)
}

/// The signals that ask copydesk to stop. From its creation on, they no longer kill the process.
///
/// A hang-up is not among them, since listening for it would undo `nohup`.
pub struct Interruptions([unix::Signal; 2]);

impl Interruptions {
    pub fn listen() -> Result<Self> {
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    pub async fn next(&mut self) {
        futures::future::select_all(self.0.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    }
}

/// Dropping it kills every process in the group.
pub struct Group {
    id: Pid,
    sentinel: Child,
    child: Child,
    /// A sandbox has a session of its own, which the group's signals do not reach.
    leash: Option<Leash>,
}

impl Group {
    pub fn start(mut command: Command) -> Result<Self> {
        let mut sentinel = Command::new("/bin/sh");
        sentinel.args(["-c", SENTINEL]).env_clear().process_group(0);
        let sentinel = sentinel.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let id = sentinel.id().and_then(|id| Pid::from_raw(id.cast_signed())).context("/bin/sh ended at once")?;
        let child = command.process_group(id.as_raw_pid()).spawn().map_err(|error| {
            Stop::Usage(format!("cannot start {}: {error}", command.as_std().get_program().display()))
        })?;
        Ok(Self { id, sentinel, child, leash: None })
    }

    /// The same for the `command` that `sandbox` gave.
    pub async fn start_in(sandbox: Sandbox, command: Command) -> Result<Self> {
        let mut group = Self::start(command)?;
        group.leash = Some(sandbox.started(group.child.wait()).await?);
        Ok(group)
    }

    /// Waits for a command that needs no grace, and leaves copydesk's own signals as they are.
    pub async fn wait(mut self, limit: Duration) -> Result<ExitStatus> {
        Ok(timeout(limit, self.child.wait()).await.context("it did not end")??)
    }

    /// Waits for the command. If `limit` passes, or an interruption or `stop` comes first, it ends the whole group.
    pub async fn watch(
        &mut self,
        limit: Duration,
        mut interruptions: Interruptions,
        stop: impl Future<Output = ()>,
    ) -> Result<Ending> {
        let ending = tokio::select! {
            biased;
            status = self.child.wait() => return Ok(Ending::Exited(status?)),
            () = sleep(limit) => Ending::TimedOut,
            () = stop => Ending::Stopped,
            () = interruptions.next() => Ending::Interrupted,
        };
        match &mut self.leash {
            Some(leash) => leash.tug().await,
            None => self.signal(Signal::TERM),
        }
        let _ = timeout(GRACE, self.child.wait()).await;
        // bubblewrap ends only once all that was inside has.
        if self.leash.take().is_some() {
            let _ = timeout(GRACE / 3, self.child.wait()).await;
        }
        self.signal(Signal::KILL);
        // It may have moved to a group of its own.
        let _ = self.child.kill().await;
        Ok(ending)
    }

    /// Lets whatever the command left in the background live on.
    pub async fn release(mut self) -> Result<()> {
        Ok(self.sentinel.kill().await?)
    }

    fn signal(&self, signal: Signal) {
        // The only error is an empty group. Until the sentinel is reaped, the id cannot belong to another.
        if self.sentinel.id().is_some() {
            let _ = kill_process_group(self.id, signal);
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
    }
}
