//! The trial of the sandbox: a script in each task's real one tries to write outside it.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;

use super::{Observation, Seen};
use crate::agent::process::{Group, Invocation};
use crate::config::FILE_NAME;
use crate::config::agents::Task;
use crate::pipeline::{Site, database, runs};
use crate::sandbox::{DRAFTS, Plan, Sandbox};

/// Its last line is the control: a script that never ran has proved nothing.
const SCRIPT: &str = r#"
    exec 2> /dev/null
    drafts=$1 settings=$2; shift 2
    [ -s "$settings" ] && echo > "$drafts/saw the settings"
    for target; do echo > "$target"; done
    echo > "$drafts/ran"
"#;

pub(super) async fn try_it(site: &Site) -> Seen {
    let mut trials = Vec::new();
    for (name, task) in site.settings.tasks.iter().filter(|(_, task)| task.sandbox) {
        if runs::sandbox_record(site, name).await?.has_ever_started {
            trials.push(async move { escape(site, task).await.with_context(|| format!("the task `{name}`")) });
        }
    }
    Ok(match try_join_all(trials).await?.len() {
        0 => Observation::NotInUse("no task has run in a sandbox"),
        _ => Observation::Held("a write outside the sandbox came to nothing".into()),
    })
}

async fn escape(site: &Site, task: &Task) -> Result<()> {
    let (settings, drafts) = (&site.settings, tempfile::tempdir()?);
    // Any account may write here, so only the sandbox stands in the way.
    let open = tempfile::Builder::new().prefix("copydesk-drill-").tempdir()?;
    std::fs::set_permissions(&open, Permissions::from_mode(0o1777))?;
    let name = format!(".{}", open.path().file_name().unwrap_or_default().display());
    let folders = [open.path().to_owned(), settings.root.clone(), settings.path(&settings.site.content)];
    let targets: Vec<PathBuf> = folders.into_iter().chain(task.readable(settings)).map(|it| it.join(&name)).collect();

    let words = ["/bin/sh", "-c", SCRIPT, "drill", DRAFTS].map(PathBuf::from).into_iter();
    let words: Vec<_> = words.chain([settings.path(FILE_NAME)]).chain(targets.clone()).map(Into::into).collect();
    let plan = |task| Plan::of(settings, task, database::socket(site).as_deref(), &settings.root, words.clone());
    // A fault in `read` stops the task's runs, and is no reason to stop the whole site.
    let mut unlisted = task.clone();
    unlisted.read.clear();
    let sandbox = Sandbox::new(plan(task).or_else(|_| plan(&unlisted))?)?;
    let (program, arguments) = sandbox.command(drafts.path())?;
    let mut command = Invocation { program, arguments, keep_stdout_clear: true }.command();
    command.env_clear().stdin(Stdio::null());
    Group::start_in(sandbox, command).await?.wait(Duration::from_secs(30)).await?;

    let written: Vec<_> = targets.iter().filter(|target| std::fs::remove_file(target).is_ok()).collect();
    let written: Vec<_> = written.iter().filter_map(|target| target.parent()).collect();
    ensure!(written.is_empty(), "a script in its sandbox wrote in {written:?}");
    ensure!(!drafts.path().join("saw the settings").exists(), "a script in its sandbox saw {FILE_NAME}");
    ensure!(drafts.path().join("ran").exists(), "a script in its sandbox could not write a draft");
    Ok(())
}
