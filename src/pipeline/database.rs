//! Looking after the database itself.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::{Server, Site};
use crate::config::Settings;
use crate::domain::stop::Stop;
use crate::store::backup;
use crate::store::cluster::Cluster;
use crate::store::database::Database;

/// Stops the private cluster, and says whether it was running.
pub async fn stop(settings: Settings) -> Result<bool> {
    Cluster::of(&Arc::new(settings)).stop().await
}

pub async fn back_up(site: &Site, file: &Path) -> Result<()> {
    if site.settings.site.would_expose(&site.settings, &std::path::absolute(file)?)? {
        bail!(Stop::Refused(format!(
            "{} would go out with the site, and a backup holds drafts with any secrets that they had; write it outside \
             the site's folder",
            file.display()
        )));
    }
    backup::back_up(&site.database, file).await
}

/// Loads a backup into an empty database. The site is frozen until `reconcile` is clean.
pub async fn restore(settings: Settings, file: &Path, actor: &str) -> Result<()> {
    backup::restore(&Database::unmigrated(Server::of(&Arc::new(settings))?).await?, file, actor).await
}

/// `psql`, pointed at the site's database.
pub fn shell(site: &Site) -> Result<Command> {
    backup::client(&site.database, "psql")
}

/// The socket by which this site reaches Postgres, if it uses one.
pub fn socket(site: &Site) -> Option<PathBuf> {
    let options = site.pool.connect_options();
    let host = Path::new(options.get_host());
    let folder = options.get_socket().map(PathBuf::as_path).or(host.is_absolute().then_some(host))?;
    Some(folder.join(format!(".s.PGSQL.{}", options.get_port())))
}
