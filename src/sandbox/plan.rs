//! What one task's sandbox holds.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::layout::Layout;
use super::needs::Needs;
use crate::config::agents::Task;
use crate::config::{FILE_NAME, PRIVATE_FOLDER, Settings};
use crate::domain::stop::Stop;

const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /nix/store /gnu/store";
/// What programs need from `/etc`. The rest of it is where services keep their passwords.
const SYSTEM_SETTINGS: &str = "alternatives ca-certificates crypto-policies fonts group hosts ld.so.cache localtime \
    mime.types nsswitch.conf os-release passwd pki/ca-trust pki/tls/cert.pem pki/tls/certs protocols resolv.conf services \
    ssl/cert.pem ssl/certs ssl/openssl.cnf timezone";

pub struct Plan {
    pub(super) layout: Layout,
    pub(super) root: PathBuf,
    /// An empty folder at the path of the operator's home, so that `~` still leads to what is shown there.
    pub(super) home: PathBuf,
    /// The working folder, which likewise keeps its path.
    pub(super) folder: PathBuf,
    pub(super) binary: PathBuf,
    pub(super) words: Vec<OsString>,
    pub(super) has_network: bool,
}

impl Plan {
    /// For the command `words`, started in `folder`. `database` is Postgres's socket, if it has one.
    pub fn of(
        settings: &Settings,
        task: &Task,
        database: Option<&Path>,
        folder: &Path,
        words: Vec<OsString>,
    ) -> Result<Self> {
        let root = settings.root.canonicalize()?;
        let operators_home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        let home = operators_home.filter(|home| home.parent().is_some() && !home.starts_with(&root));
        let mut layout = hiding(settings, &root, home.as_deref(), database);

        let system_settings = SYSTEM_SETTINGS.split_whitespace().map(|name| Path::new("/etc").join(name));
        let needs = Needs::of(&words, folder);
        let system = SYSTEM.split(' ').map(PathBuf::from).chain(system_settings);
        for path in system.chain(needs.surroundings) {
            let _ = layout.show(&path);
        }
        let binary = std::env::current_exe()?;
        ensure_nobody_can_read(&binary)?;
        for real in needs.files.iter().filter_map(|file| layout.show(file).ok()) {
            // The system's own programs are as they should be.
            if !real.starts_with("/usr") {
                ensure_nobody_can_read(&real)?;
            }
        }
        for (listed, path) in task.read.iter().zip(task.readable(settings)) {
            let fault = |why| Stop::Usage(format!("the task's `read` lists {}, which {why}", listed.display()));
            ensure_nobody_can_read(&layout.show(&path).map_err(fault)?)?;
        }
        // The facts are hidden unless they are listed, which the rule of two then counts.
        layout.cover(&settings.path(&settings.site.facts));

        let (home, folder) = (home.unwrap_or_else(|| "/tmp".into()), folder.canonicalize()?);
        let folder = if layout.is_sealed(&folder) { root.clone() } else { folder };
        Ok(Self { layout, root, home, folder, binary, words, has_network: task.network })
    }

    /// What to tell the operator if the command fails. It names the arguments that are files out of the agent's sight.
    pub fn hint(&self) -> String {
        let is_unseen = |word: &&OsString| {
            let real = self.folder.join(word).canonicalize();
            real.is_ok_and(|real| real.is_file() && !self.layout.shows(&real) && !self.layout.is_sealed(&real))
        };
        let unseen: Vec<_> = self.words[1..].iter().filter(is_unseen).collect();
        let network = if self.has_network { "" } else { ", and `network = true` opens the network" };
        match unseen[..] {
            [] => format!("the command ran in a sandbox; the task's `read = [...]` shows it more files{network}"),
            _ => format!("the sandbox hides {unseen:?}; list what the command needs under the task's `read`"),
        }
    }
}

/// A layout in which these stay hidden, whatever is shown above them.
fn hiding(settings: &Settings, root: &Path, home: Option<&Path>, database: Option<&Path>) -> Layout {
    let (mut layout, site, private) = (Layout::default(), &settings.site, Path::new(PRIVATE_FOLDER));
    layout.cover(root);
    [Path::new("/tmp")].into_iter().chain(home).for_each(|folder| layout.scratch(folder));
    // Any of these may be a link to somewhere else.
    let own = [FILE_NAME.as_ref(), private, &private.join("postgres"), &site.content, &site.inbox, &site.quarantine];
    let kernel = ["/proc", "/sys", "/dev"].map(Path::new);
    for path in own.into_iter().chain(kernel).chain(database).chain([settings.sitemap.path.as_path()]) {
        layout.seal(&root.join(path));
    }
    // A socket can be connected to through a read-only mount, and a restarted server makes a new one.
    [Path::new("/run")].into_iter().chain(database.and_then(Path::parent)).for_each(|folder| layout.cover(folder));
    layout
}

fn ensure_nobody_can_read(path: &Path) -> Result<()> {
    if super::is_root() && path.metadata()?.mode() & 0o004 == 0 {
        let path = path.display();
        let why = "under root the agent runs as `nobody`";
        return Err(Stop::Usage(format!("{why}, who may not read {path}; run `chmod -R o+rX {path}`")).into());
    }
    Ok(())
}
