//! The database that starts itself.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use futures::future::join_all;
use rustix::process::{Pid, Signal, kill_process};

use crate::harness::account::Ordinary;
use crate::harness::postgres::Janitor;
use crate::harness::{Ran, article, copydesk, scratch_folder};

const SETTINGS: &str = "[site]\nbase_url = 'https://example.org'\ntimezone = 'UTC'\n[quota]\nweekly_limit = 5\n";

fn site_in(folder: PathBuf) -> (Janitor, PathBuf) {
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("copydesk.toml"), SETTINGS).unwrap();
    fs::write(folder.join("story.md"), article("story")).unwrap();
    (Janitor::of(&folder), folder)
}

async fn run(site: &Path, arguments: &[&str]) -> Ran {
    Ran::of(&mut copydesk(site, arguments)).await
}

async fn sql(site: &Path, query: &str) -> String {
    run(site, &["db", "shell", "--", "-Atc", query]).await.exits(0).stdout.trim().to_owned()
}

#[tokio::test]
async fn simultaneous_first_commands_share_one_safe_cluster_which_outlives_a_kill() {
    let scratch = scratch_folder();
    let (_janitor, site) = &site_in(scratch.path().join("site"));
    for ran in join_all((0..6).map(|_| run(site, &["gate"]))).await {
        ran.exits(0);
    }
    let settings = "SELECT string_agg(setting, ',' ORDER BY name) FROM pg_settings WHERE name IN ('data_checksums', 'fsync', 'listen_addresses')";
    assert_eq!(sql(site, settings).await, "on,on,");
    assert_eq!(sql(site, "SELECT DISTINCT auth_method FROM pg_hba_file_rules").await, "scram-sha-256");
    assert_eq!(site.join(".copydesk/postgres").metadata().unwrap().mode() & 0o077, 0);

    run(site, &["submit", "story.md", "--human"]).await.exits(0);
    let pid = fs::read_to_string(site.join(".copydesk/postgres/data/postmaster.pid")).unwrap();
    kill_process(Pid::from_raw(pid.lines().next().unwrap().parse().unwrap()).unwrap(), Signal::KILL).unwrap();
    fs::create_dir(site.join("deeper")).unwrap();
    run(&site.join("deeper"), &["nightly"]).await.exits(0).says("1 published");

    run(site, &["db", "stop"]).await.exits(0).says("Stopped");
    run(site, &["db", "stop"]).await.exits(0).says("not running");
    fs::write(site.join(".copydesk/postgres/data/PG_VERSION"), "99\n").unwrap();
    run(site, &["list"]).await.exits(2).says("apt install postgresql-99");
}

#[tokio::test]
async fn a_site_may_lie_behind_a_private_folder() {
    let scratch = scratch_folder();
    let (_janitor, site) = &site_in(scratch.path().join("site"));
    fs::set_permissions(scratch.path(), Permissions::from_mode(0o700)).unwrap();
    let ran = run(site, &["submit", "story.md", "--human"]).await.exits(0);
    assert_eq!(ran.stderr.contains("database is kept in /var/lib/copydesk/"), rustix::process::geteuid().is_root());
    run(site, &["nightly"]).await.exits(0).says("1 published");
    assert_eq!(scratch.path().metadata().unwrap().mode() & 0o777, 0o700);
}

#[tokio::test]
async fn an_ordinary_user_may_keep_a_site_at_a_long_and_awkward_path() {
    let scratch = scratch_folder();
    let (_janitor, site) = &site_in(scratch.path().join("it's a $folder, `with` ñ".repeat(5)));
    let user = Ordinary::owning(site);
    for arguments in
        [&["submit", "story.md", "--human"][..], &["nightly"], &["db", "backup", "site.dump"], &["db", "stop"]]
    {
        Ran::of(&mut user.copydesk(site, arguments)).await.exits(0);
    }
    assert!(site.join("content/story.md").exists() && site.join(".copydesk/postgres/data").is_dir());
    assert_eq!(site.join(".copydesk").metadata().unwrap().mode() & 0o777, 0o700);
}

#[tokio::test]
async fn the_server_keeps_no_lock_that_its_starter_held() {
    let scratch = scratch_folder();
    let (_janitor, site) = &site_in(scratch.path().join("site"));
    for _ in 0..2 {
        let mut flock = tokio::process::Command::new("flock");
        flock
            .args(["--nonblock", "cron.lock", crate::harness::BINARY, "gate"])
            .current_dir(site)
            .env_remove("COPYDESK_DATABASE_URL");
        Ran::of(&mut flock).await.exits(0);
    }
}

#[tokio::test]
async fn an_outside_server_that_cannot_be_reached_is_named_without_its_password() {
    let scratch = scratch_folder();
    let (_janitor, site) = &site_in(scratch.path().join("site"));
    let no_socket = format!("postgres://desk:hunter2@localhost/desk?host={}", site.display());
    for (url, code, message) in
        [(no_socket.as_str(), 4, "cannot connect"), ("mysql://desk:hunter2@x", 2, "must look like")]
    {
        let ran = Ran::of(copydesk(site, &["list"]).env("COPYDESK_DATABASE_URL", url)).await.exits(code).says(message);
        assert!(!ran.stderr.contains("hunter2") && !site.join(".copydesk").exists());
    }
}
