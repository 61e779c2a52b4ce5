//! `copydesk lock`.

use std::process::Stdio;

use tokio::process::Child;

use super::is_running;
use super::studio::first_line;
use crate::harness::{BINARY, Desk, Ran, eventually};

/// Holds the lock `daily` with a script that hangs, and gives the id of a process that the script started.
async fn hold(desk: &Desk, limit: &str, prelude: &str) -> (Child, String) {
    let script = format!("{prelude} sleep 600 & echo $!; wait");
    let mut holder = desk.command(&["lock", "daily", "--time-limit", limit, "--", "sh", "-c", &script]);
    let mut holder = holder.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let grandchild = first_line(&mut holder).await;
    (holder, grandchild)
}

async fn try_lock(desk: &Desk, name: &str) -> Ran {
    desk.run(&["lock", name, "--wait", "0s", "--", "true"]).await
}

#[tokio::test]
async fn a_script_started_by_the_holder_goes_on_at_once_and_its_end_releases_nothing() {
    let desk = Desk::open().await;
    let child = format!("'{BINARY}' lock daily --wait 0s -- true &&");
    let (_holder, _) = hold(&desk, "1h", &format!("{child} {child} true || exit;")).await;
    try_lock(&desk, "daily").await.exits(3).says("has the lock `daily`");
    try_lock(&desk, "another").await.exits(0);
}

#[tokio::test]
async fn a_dead_holders_lock_lapses_and_its_script_goes_with_it() {
    let desk = Desk::open().await;
    let (mut holder, grandchild) = hold(&desk, "1h", "").await;
    holder.kill().await.unwrap();
    desk.run(&["lock", "daily", "--wait", "1min", "--", "true"]).await.exits(0);
    eventually("the script has ended", async || !is_running(&grandchild)).await;
}

#[tokio::test]
async fn a_hung_holders_process_group_is_ended_before_its_lock_passes_on() {
    let desk = Desk::open().await;
    let (mut holder, grandchild) = hold(&desk, "1s", "trap '' TERM;").await;
    assert!(is_running(&grandchild));
    desk.run(&["lock", "daily", "--", "true"]).await.exits(0);
    assert!(!is_running(&grandchild));
    assert_eq!(holder.wait().await.unwrap().code(), Some(1));
}

#[tokio::test]
async fn the_scripts_exit_code_is_passed_on_and_the_lock_is_freed() {
    let desk = Desk::open().await;
    desk.run(&["lock", "daily", "--", "sh", "-c", "exit 7"]).await.exits(7);
    desk.run(&["lock", "daily", "--wait", "0s", "--", "./no-such-script"]).await.exits(2).says("cannot start");
    try_lock(&desk, "daily").await.exits(0);
}

#[tokio::test]
async fn a_run_does_not_start_while_another_has_its_tasks_lock() {
    let desk = Desk::open().await;
    let (_holder, _) = hold(&desk, "1h", "").await;
    let ran = desk.run(&["run", "daily", "--", "echo", "started"]).await.exits(3).says("busy");
    assert!(!ran.stdout.contains("started"));
}
