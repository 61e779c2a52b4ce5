//! The private PostgreSQL cluster: made on first use, started on demand and left running.

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use sqlx::{Connection, PgConnection};

use super::address::Address;
use super::programs::{Programs, succeed};
use crate::config::{PRIVATE_FOLDER, Settings};
use crate::domain::stop::Stop;

const ROLE: &str = "copydesk";
/// Where root's cluster goes when the database's account cannot reach the site.
const SYSTEM_STATE: &str = "/var/lib/copydesk";
/// Crash recovery on a small machine can take this long.
const PATIENCE: Duration = Duration::from_mins(2);
/// The server's working folder is its data folder, so `.` holds for any path and survives a move.
const TUNING: &str = "
listen_addresses = ''
unix_socket_directories = '.'
shared_buffers = 64MB
jit = off
";

#[derive(Clone, Debug)]
pub struct Cluster {
    /// `.copydesk/postgres`: holds `data`, `password` and `log`, or links to the folder that does.
    home: PathBuf,
    settings: Arc<Settings>,
}

impl Cluster {
    pub fn of(settings: &Arc<Settings>) -> Self {
        Self { home: settings.path(PRIVATE_FOLDER).join("postgres"), settings: settings.clone() }
    }

    fn data(&self) -> PathBuf {
        self.home.join("data")
    }

    /// Where the server listens, if the cluster has been made. It may not be running.
    pub fn address(&self) -> Result<Option<Address>> {
        let data = self.data();
        if !data.try_exists().with_context(|| format!("cannot read {}", self.home.display()))? {
            return Ok(None);
        }
        let password = fs::read_to_string(self.home.join("password")).context("cannot read the database's password")?;
        Address::of_socket(&data, ROLE, &password).map(Some)
    }

    /// Makes the cluster if need be, and returns once it answers.
    pub async fn start(&self) -> Result<Address> {
        let _turn = self.take_turn().await?;
        if self.address()?.is_none() {
            self.create()?;
        }
        let address = self.address()?.context("initdb made no cluster")?;
        let deadline = Instant::now() + PATIENCE;
        let mut failed_starts = 0;
        // Only a connection proves life: after `kill -9` the old server's pid lingers, and a start fails for a while.
        loop {
            let refusal = match PgConnection::connect_with(&address.options).await {
                Ok(conn) => return Ok(conn.close().await.map(|()| address)?),
                Err(refusal) => refusal,
            };
            let is_waking =
                refusal.as_database_error().and_then(|error| error.code()).is_some_and(|code| code == "57P03");
            if refusal.as_database_error().is_some() && !is_waking {
                return Err(refusal).context("the private database refused the connection");
            }
            if !is_waking {
                if self.launch().is_ok() {
                    continue;
                }
                self.pg_ctl()?;
                failed_starts += 1;
            }
            if failed_starts > 50 || Instant::now() > deadline {
                let log = self.end_of_log();
                let is_held = log.contains("\"postmaster.pid\" already exists");
                let hint = if is_held {
                    "\nA copy of a running site cannot start: copy it after `copydesk db stop`, or use `db backup`"
                } else {
                    ""
                };
                bail!("the private database does not start; the end of its log says:\n{log}{hint}");
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    /// Stops the server, and says whether it was running.
    pub async fn stop(&self) -> Result<bool> {
        let Some(address) = self.address()? else { return Ok(false) };
        let _turn = self.take_turn().await?;
        // A stale pid file may name somebody else's process by now.
        if matches!(PgConnection::connect_with(&address.options).await, Err(sqlx::Error::Io(_))) {
            return Ok(false);
        }
        succeed(self.pg_ctl()?.args(["stop", "--mode=fast"]))?;
        Ok(true)
    }

    /// The programs of the version that made this cluster.
    pub fn programs(&self) -> Result<Programs> {
        let version = fs::read_to_string(self.data().join("PG_VERSION"))?;
        Programs::of_version(version.trim().parse().context("cannot read PG_VERSION")?)
    }

    /// Simultaneous starts fail.
    async fn take_turn(&self) -> Result<File> {
        let settings = self.settings.clone();
        tokio::task::spawn_blocking(move || settings.lock_file("postgres")).await?
    }

    fn create(&self) -> Result<()> {
        let programs = Programs::newest_with("initdb")?;
        if !self.home.is_symlink() && !self.home.exists() {
            self.make_home()?;
        }
        let home = self.home.canonicalize().with_context(|| {
            format!("{} links to a database that is gone; remove the link to start afresh", self.home.display())
        })?;
        let owner = fs::metadata(&home)?;
        let password = home.join("password");
        fs::write(&password, random_hex(24)?)?;
        chown(&password, Some(owner.uid()), Some(owner.gid()))?;
        File::open(&password)?.sync_all()?;

        // A cluster gets its real name only when whole, so a killed `initdb` leaves nothing that looks like one.
        let unfinished = home.join(format!("unfinished-{}", random_hex(4)?));
        let mut initdb = self.as_owner(programs.command("initdb"))?;
        initdb.args(["--auth=scram-sha-256", "--data-checksums", "--encoding=UTF8", "--locale=C", "--username", ROLE]);
        succeed(initdb.arg("--pwfile").arg(&password).arg(&unfinished))?;
        let mut tuning = File::options().append(true).open(unfinished.join("postgresql.conf"))?;
        std::io::Write::write_all(&mut tuning, TUNING.as_bytes())?;
        tuning.sync_all()?;
        fs::rename(&unfinished, self.data())?;
        Ok(File::open(&home)?.sync_all()?)
    }

    /// `initdb` refuses root, so root gives the folder to an account that can run it.
    fn make_home(&self) -> Result<()> {
        let make = |folder: &Path| DirBuilder::new().mode(0o700).create(folder);
        if !rustix::process::geteuid().is_root() {
            return Ok(make(&self.home)?);
        }
        let (uid, gid) = account("postgres").or_else(|_| account("nobody"))?;
        let private = self.settings.path(PRIVATE_FOLDER);
        let can_enter = succeed(Command::new("test").arg("-x").arg(&private).uid(uid).gid(gid)).is_ok();
        let home = if can_enter { self.home.clone() } else { Path::new(SYSTEM_STATE).join(random_hex(8)?) };
        if !can_enter {
            fs::create_dir_all(SYSTEM_STATE).with_context(|| format!("cannot create {SYSTEM_STATE}"))?;
            fs::set_permissions(SYSTEM_STATE, std::os::unix::fs::PermissionsExt::from_mode(0o711))?;
        }
        make(&home)?;
        chown(&home, Some(uid), Some(gid))?;
        if !can_enter {
            symlink(&home, &self.home)?;
            eprintln!(
                "note: PostgreSQL cannot run as root, and its account cannot enter {}; this site's database is kept in {}",
                self.settings.root.display(),
                home.display()
            );
        }
        Ok(())
    }

    fn launch(&self) -> Result<()> {
        // The server outlives us, so it must not hold what a wrapper such as flock(1) passed down.
        close_fds::set_fds_cloexec_threadsafe(3, &[]);
        // pg_ctl puts its arguments in a shell line, so the log's path is relative and the data's is in the environment.
        succeed(self.pg_ctl()?.args(["start", "--log=log"])).map(drop)
    }

    fn pg_ctl(&self) -> Result<Command> {
        let mut command = self.as_owner(self.programs()?.command("pg_ctl"))?;
        command.env("PGDATA", self.data().canonicalize()?).arg("--silent");
        Ok(command)
    }

    fn as_owner(&self, mut command: Command) -> Result<Command> {
        let home = self.home.canonicalize()?;
        if rustix::process::geteuid().is_root() {
            let owner = fs::metadata(&home)?;
            if owner.uid() == 0 {
                let home = home.display();
                bail!(Stop::Usage(format!(
                    "PostgreSQL cannot run as root, which owns {home}; run `chown -R postgres: {home}`"
                )));
            }
            command.uid(owner.uid()).gid(owner.gid());
        }
        // The server has no use for the provider keys in our environment.
        command.env_clear().env("PATH", "/usr/bin:/bin").env("LC_ALL", "C").current_dir(home).stdin(Stdio::null());
        Ok(command)
    }

    fn end_of_log(&self) -> String {
        let log = fs::read(self.home.join("log")).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<_> = log.lines().collect();
        lines[lines.len().saturating_sub(6)..].join("\n")
    }
}

fn account(name: &str) -> Result<(u32, u32)> {
    let id = |flag| Ok::<_, anyhow::Error>(succeed(Command::new("id").args([flag, name]))?.trim().parse()?);
    Ok((id("-u")?, id("-g")?))
}

fn random_hex(bytes: usize) -> Result<String> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random)?;
    Ok(hex::encode(random))
}
