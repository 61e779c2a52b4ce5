//! How to reach a PostgreSQL server, for sqlx and for PostgreSQL's own programs.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::Result;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use sqlx::postgres::PgConnectOptions;
use url::Url;

/// A socket's path has 107 bytes, and Postgres takes 14 for the name.
const LONGEST_SOCKET_FOLDER: usize = 93;

#[derive(Clone)]
pub struct Address {
    pub options: PgConnectOptions,
    url: Url,
    /// Keeps the short name of a long socket path valid.
    _socket_folder: Option<Arc<File>>,
}

impl Address {
    pub fn parse(url: &str) -> Option<Self> {
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "postgres" | "postgresql"))?;
        Some(Self { options: url.as_str().parse().ok()?, url, _socket_folder: None })
    }

    /// The `postgres` database, through the Unix socket in `folder`.
    pub fn of_socket(folder: &Path, role: &str, password: &str) -> Result<Self> {
        let opened = (folder.as_os_str().len() > LONGEST_SOCKET_FOLDER).then(|| File::open(folder)).transpose()?;
        let short = opened.as_ref().map(|opened| format!("/proc/{}/fd/{}", std::process::id(), opened.as_raw_fd()));
        let host = short.as_ref().map_or(folder.as_os_str().as_encoded_bytes(), String::as_bytes);
        let host = percent_encode(host, NON_ALPHANUMERIC);
        let url =
            Url::parse(&format!("postgres://{role}:{password}@localhost:5432/postgres?host={host}&sslmode=disable"))?;
        Ok(Self { options: url.as_str().parse()?, url, _socket_folder: opened.map(Arc::new) })
    }

    /// The same server, in a schema whose contents need not outlive a crash.
    pub fn scratch_in(&self, schema: &str) -> Self {
        Self {
            options: self.options.clone().options([("search_path", schema), ("synchronous_commit", "off")]),
            ..self.clone()
        }
    }

    /// With its password.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// Points `psql` or one of its kin here. The password goes in the environment, where `ps` does not show it.
    pub fn point(&self, command: &mut Command) {
        let mut url = self.url.clone();
        if let Some(password) = self.url.password() {
            command.env("PGPASSWORD", &*percent_decode_str(password).decode_utf8_lossy());
            let _ = url.set_password(None);
        }
        command.arg("--dbname").arg(url.as_str());
    }
}

impl std::fmt::Debug for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Address").finish_non_exhaustive()
    }
}
