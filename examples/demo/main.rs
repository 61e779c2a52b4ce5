//! One night at a scratch site: the sample articles go in as drafts, and the real `copydesk` binary decides.

mod stage;

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use anyhow::{Context, Result, anyhow, ensure};
use tokio::process::Command;

#[tokio::main]
async fn main() -> Result<()> {
    // Cargo puts examples one folder below the binaries.
    let binary = std::env::current_exe()?.ancestors().nth(2).context("not run by cargo")?.join("copydesk");
    ensure!(binary.is_file(), "{} is not built; `make demo` builds it first", binary.display());
    // Started by root, the database runs as another account, which must be able to enter the site.
    let scratch =
        tempfile::Builder::new().prefix("copydesk-demo-").permissions(Permissions::from_mode(0o755)).tempdir();
    let site = scratch?.keep();
    let copydesk = |arguments: &[&str]| {
        println!("\n$ copydesk {}", arguments.join(" "));
        let mut command = Command::new(&binary);
        command.args(arguments).current_dir(&site).env_remove("COPYDESK_DATABASE_URL");
        command
    };

    let night = async {
        stage::submit_samples(&site, &stage::serve_sources().await?, copydesk).await?;
        stage::run(copydesk(&["nightly"])).await?;
        stage::run(copydesk(&["list"])).await
    };
    let night = tokio::select! {
        ended = night => ended,
        _ = tokio::signal::ctrl_c() => Err(anyhow!("interrupted")),
    };
    let stopped = stage::run(copydesk(&["db", "stop"])).await;
    night.and(stopped)?;

    let site = site.display();
    println!("\nWhere to look:");
    println!("  {site}/content/            the published articles");
    println!("  {site}/quarantine/         the stopped ones, each beside its report");
    println!("  {site}/public/sitemap.xml  the sitemap");
    Ok(())
}
