//! One real PostgreSQL server for the whole test process, with a schema for each test.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use copydesk::config::Settings;
use copydesk::store::cluster::Cluster;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use url::Url;

use super::{BINARY, scratch_folder};

/// A private cluster with an ordinary role on it.
pub struct Postgres {
    pub folder: PathBuf,
    pub cluster: Cluster,
    /// As the superuser.
    pub admin: Url,
    _janitor: Janitor,
}

impl Postgres {
    pub async fn start() -> Self {
        let folder = scratch_folder().keep();
        std::fs::write(folder.join("copydesk.toml"), "").unwrap();
        let janitor = Janitor::of(&folder);
        let cluster = Cluster::of(&Arc::new(Settings::find(&folder).unwrap().unwrap()));
        let admin = cluster.start().await.unwrap().url().clone();
        let postgres = Self { folder, cluster, admin, _janitor: janitor };
        postgres.administer("CREATE ROLE desk LOGIN PASSWORD 'desk'").await;
        postgres.administer("GRANT CREATE ON DATABASE postgres TO desk").await;
        postgres
    }

    pub async fn administer(&self, sql: &str) {
        let mut conn = PgConnection::connect(self.admin.as_str()).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut conn).await.unwrap();
    }

    fn as_ordinary_role(&self) -> Url {
        let mut url = self.admin.clone();
        url.set_username("desk").and_then(|()| url.set_password(Some("desk"))).unwrap();
        url
    }

    /// The URL of an empty schema.
    pub async fn new_schema(&self) -> String {
        let name = unique_name();
        self.administer(&format!("CREATE SCHEMA {name} AUTHORIZATION desk")).await;
        format!("{}&options=-csearch_path%3D{name}", self.as_ordinary_role())
    }

    /// The URL of an empty database.
    pub async fn new_database(&self) -> String {
        let name = unique_name();
        self.administer(&format!("CREATE DATABASE {name} OWNER desk")).await;
        let mut url = self.as_ordinary_role();
        url.set_path(&name);
        url.into()
    }
}

/// Stops a site's private cluster and removes both, when it is dropped or the test process ends in any way.
pub struct Janitor(Child);

impl Janitor {
    pub fn of(site: &Path) -> Self {
        let script =
            r#"cat; "$0" -C "$1" db stop; kept=$(readlink "$1/.copydesk/postgres") && rm -rf "$kept"; rm -rf "$1""#;
        let mut shell = Command::new("sh");
        shell.args(["-c", script, BINARY]).arg(site).process_group(0);
        Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        // Waiting closes its input first, which is its cue.
        self.0.wait().unwrap();
    }
}

fn unique_name() -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    format!("site_{}", COUNT.fetch_add(1, Ordering::Relaxed))
}

pub fn shared() -> &'static Postgres {
    static SHARED: OnceLock<Postgres> = OnceLock::new();
    let start = async {
        let mut postgres = Postgres::start().await;
        // These tests kill processes, never the machine, and many of them run at once.
        postgres.administer("ALTER SYSTEM SET fsync = off").await;
        postgres.administer("ALTER SYSTEM SET max_connections = 500").await;
        // Tests that run as another account must reach it too.
        let sockets = postgres.folder.join("sockets");
        std::fs::create_dir(&sockets).unwrap();
        std::fs::set_permissions(&sockets, PermissionsExt::from_mode(0o1777)).unwrap();
        postgres.administer(&format!("ALTER SYSTEM SET unix_socket_directories = '.', '{}'", sockets.display())).await;
        postgres.cluster.stop().await.unwrap();
        postgres.cluster.start().await.unwrap();
        postgres.admin.set_query(Some(&format!("host={}", sockets.display())));
        postgres
    };
    // Each test has a runtime of its own, which cannot be blocked on from within.
    SHARED
        .get_or_init(|| std::thread::spawn(|| tokio::runtime::Runtime::new().unwrap().block_on(start)).join().unwrap())
}

pub async fn new_schema() -> String {
    shared().new_schema().await
}
