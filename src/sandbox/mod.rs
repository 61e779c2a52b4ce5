//! The sandbox around an agent, on bubblewrap.

pub mod inside;
mod layout;
mod needs;
mod plan;

use std::ffi::OsString;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{UnixListener, UnixStream};

pub use self::plan::Plan;
use crate::domain::stop::Stop;

/// The hidden subcommand that runs [`inside::run`].
pub const SUBCOMMAND: &str = "inside-sandbox";

/// The one folder in which what an agent writes is kept, as the agent sees it.
pub const DRAFTS: &str = "/run/copydesk/drafts";
/// Where an agent with no network finds the gateway and MCP.
pub const PORT: u16 = 8470;

const PROGRAMS: &str = "/run/copydesk/bin";
const BINARY: &str = "/run/copydesk/bin/copydesk";
const DOOR: &str = "/run/copydesk/door";
const LEASH: &str = "/run/copydesk/leash";

/// What comes up the leash once the agent runs. Any other line says why it does not.
const STARTED: &str = "started";
const NOBODY: u32 = 65534;

/// Why this machine cannot make a sandbox.
#[derive(Debug, thiserror::Error)]
#[error("{cause}; {help}")]
pub struct Impossible {
    pub cause: String,
    pub help: &'static str,
}

/// Finds bubblewrap, without starting it.
pub fn bubblewrap() -> Result<PathBuf, Impossible> {
    which::which("bwrap").map_err(|_| Impossible {
        cause: "no sandbox is possible, because bubblewrap is not installed".into(),
        help: "run `sudo apt install bubblewrap` (on Fedora, `sudo dnf install bubblewrap`; it needs Linux)",
    })
}

/// Makes an empty sandbox, to see whether the system allows one.
pub async fn probe() -> Result<(), Impossible> {
    let mut command = tokio::process::Command::new(bubblewrap()?);
    command.args(isolation(false)).args([
        "--ro-bind",
        "/",
        "/",
        "--proc",
        "/proc",
        "--dev",
        "/dev",
        "/bin/sh",
        "-c",
        ":",
    ]);
    let said = match command.stdin(Stdio::null()).output().await {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        Err(error) => error.to_string(),
    };
    let help = if is_root() {
        "in a container, root needs CAP_SYS_ADMIN for one; or run copydesk as an ordinary account"
    } else {
        "install bubblewrap 0.5 or later and let it make user namespaces (on Ubuntu, enable the profile \
         `bwrap-userns-restrict` from `apparmor-profiles`)"
    };
    Err(Impossible { cause: format!("no sandbox is possible here ({said})"), help })
}

fn is_root() -> bool {
    rustix::process::getuid().is_root()
}

/// A user namespace would leave root's user id, and so its files, to the agent. Root therefore makes none. It lays out
/// the files, which may lie where only it can go, and keeps just what [`inside`] needs to become `nobody`.
fn isolation(has_network: bool) -> impl Iterator<Item = &'static str> {
    let always =
        "--unshare-pid --unshare-ipc --unshare-uts --unshare-cgroup-try --as-pid-1 --new-session --die-with-parent";
    let account = match is_root() {
        true => "--cap-drop ALL --cap-add CAP_SETUID --cap-add CAP_SETGID --cap-add CAP_SETPCAP",
        false => "--unshare-user",
    };
    always.split(' ').chain(account.split(' ')).chain((!has_network).then_some("--unshare-net"))
}

/// A sandbox that is ready to be entered once.
pub struct Sandbox {
    plan: Plan,
    sockets: TempDir,
    leash: UnixListener,
}

impl Sandbox {
    pub fn new(plan: Plan) -> Result<Self> {
        // Not in the site, whose path may be too long for a socket.
        let sockets =
            tempfile::Builder::new().prefix("copydesk-").permissions(Permissions::from_mode(0o700)).tempdir()?;
        let leash = UnixListener::bind(sockets.path().join("leash")).context("cannot make a socket for the sandbox")?;
        Ok(Self { plan, sockets, leash })
    }

    /// Where to listen for an agent that has no network. Its connections to [`PORT`] arrive there.
    pub fn door(&self) -> Option<PathBuf> {
        (!self.plan.has_network).then(|| self.sockets.path().join("door"))
    }

    /// The command that runs the agent inside, with the folder `drafts` at [`DRAFTS`].
    pub fn command(&self, drafts: &Path) -> Result<(OsString, Vec<OsString>)> {
        let Plan { layout, root, home, folder, binary, words, has_network } = &self.plan;
        let door = self.door().filter(|door| door.exists());
        let (lay_out, lock_up) = layout.arguments(&[root]);
        let mut arguments: Vec<OsString> = isolation(*has_network).map(Into::into).chain(lay_out).collect();
        let mut add = |flags: &str, paths: &[&Path]| {
            arguments.extend(flags.split(' ').map(Into::into).chain(paths.iter().map(Into::into)));
        };
        add("--proc /proc --dev /dev --perms 1777 --tmpfs /dev/shm --dir", &[folder]);
        add("--dir", &[PROGRAMS.as_ref()]);
        add("--ro-bind", &[binary, BINARY.as_ref()]);
        add("--bind", &[drafts, DRAFTS.as_ref()]);
        for (socket, place) in
            [(self.sockets.path().join("leash"), LEASH)].into_iter().chain(door.clone().zip(Some(DOOR)))
        {
            // Outside, their folder keeps other accounts away.
            std::fs::set_permissions(&socket, Permissions::from_mode(0o666))?;
            add("--ro-bind", &[&socket, place.as_ref()]);
        }
        let mut path = std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
        path.push(format!(":{PROGRAMS}"));
        add("--setenv PATH", &[path.as_ref()]);
        add("--setenv TMPDIR /tmp --setenv HOME", &[home]);
        add("--chdir", &[folder]);
        arguments.extend(lock_up);
        arguments.extend(["--remount-ro", "/", "--", BINARY, SUBCOMMAND].map(Into::into));
        arguments
            .extend(door.map(|_| "--forward".into()).into_iter().chain(["--".into()]).chain(words.iter().cloned()));
        if is_root() {
            std::os::unix::fs::lchown(drafts, Some(NOBODY), Some(NOBODY))?;
        }
        Ok((bubblewrap()?.into(), arguments))
    }

    /// Waits until the agent runs. `ended` is bubblewrap's end, which comes first only if it could make no sandbox.
    pub async fn started(self, ended: impl Future) -> Result<Leash> {
        let mut leash = tokio::select! {
            accepted = self.leash.accept() => Leash(accepted?.0),
            _ = ended => {
                probe().await?;
                bail!("bubblewrap could not lay out the sandbox; it has said why on standard error");
            }
        };
        // The first tug lets the agent start.
        leash.tug().await;
        let mut word = String::new();
        BufReader::new(&mut leash.0).read_line(&mut word).await?;
        if word.trim_end() == STARTED {
            // The sockets are mounted by now, so their names can go.
            return Ok(leash);
        }
        let (program, why) = (self.plan.words[0].display(), word.trim_end());
        let help = "if it or its interpreter lies outside the system's folders, list that under the task's `read`";
        Err(Stop::Usage(format!("cannot start {program} in the sandbox: {why}; {help}")).into())
    }
}

/// Dropping it kills every process in the sandbox, and so does the death of this one.
pub struct Leash(UnixStream);

impl Leash {
    /// Asks every process in the sandbox to end.
    pub async fn tug(&mut self) {
        // The only error is a sandbox that has ended.
        let _ = self.0.write_u8(0).await;
    }
}
