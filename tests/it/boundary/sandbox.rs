//! What the sandbox lets in, and what happens where there can be none.

use std::os::unix::fs::symlink;

use tempfile::TempDir;

use super::write_with_mode;
use crate::harness::{Desk, Ran, scratch_folder};

/// Runs the binary with `folder` first on its PATH.
async fn run_with_path(desk: &Desk, folder: &std::path::Path, arguments: &[&str]) -> Ran {
    Ran::of(desk.command(arguments).env("PATH", format!("{}:/usr/bin:/bin", folder.display()))).await
}

#[tokio::test]
async fn a_script_and_its_interpreters_installation_come_along_and_their_neighbours_do_not() {
    let (desk, home) = (Desk::open().await, scratch_folder());
    let at = |path: &str| home.path().join(path);
    let interpreter =
        format!("#!/bin/sh\ncat {} \"$@\" {}\n", at("base/lib/library").display(), at("base/share/diary").display());
    write_with_mode(&at("base/bin/python3"), &interpreter, 0o755);
    write_with_mode(&at("base/lib/library"), "the library, ", 0o644);
    write_with_mode(&at("base/share/diary"), "the diary", 0o644);
    write_with_mode(&at("base/include/header"), "", 0o644);
    write_with_mode(&at("venv/pyvenv.cfg"), "", 0o644);
    std::fs::create_dir(at("venv/bin")).unwrap();
    symlink("../../base/bin/python3", at("venv/bin/python")).unwrap();
    desk.write("agent.py", "the script");
    desk.write("notes.txt", "the notes");
    write_with_mode(&desk.path("start.sh"), "#!/bin/sh\nset -u\npython start.sh", 0o755);

    for (command, expected) in [
        (&["python", "agent.py", "notes.txt"][..], "the library, the script"),
        (&["sh", "-c", "cd . && A=b exec python agent.py"], "the library, the script"),
        (&["./start.sh"], "the library, #!/bin/sh"),
    ] {
        let arguments = [&["run", "daily", "--"], command].concat();
        let ran = run_with_path(&desk, &at("venv/bin"), &arguments).await.says(expected);
        assert!(!ran.stdout.contains("the diary") && !ran.stdout.contains("the notes"), "{ran:?}");
    }
}

#[tokio::test]
async fn a_program_in_the_operators_own_bin_comes_without_the_scripts_beside_it() {
    let (desk, home) = (Desk::open().await, scratch_folder());
    let local = home.path().join(".local");
    write_with_mode(&local.join("bin/agent"), "#!/bin/sh\ncd ${0%/*}/.. && echo */*", 0o755);
    for file in ["bin/deploy", "lib/python3.12/package", "lib/keys", "include/header"] {
        write_with_mode(&local.join(file), "", 0o755);
    }
    run_with_path(&desk, &local.join("bin"), &["run", "daily", "--", "agent"]).await.says("bin/agent lib/python3.12\n");
}

#[tokio::test]
async fn a_file_that_is_only_an_argument_is_hidden_until_the_task_lists_it() {
    let desk = Desk::open().await;
    desk.write("facts/notes.md", "the notes");
    let cat = async || desk.run(&["run", "daily", "--", "cat", "facts/notes.md"]).await;
    assert!(!cat().await.says("the sandbox hides [\"facts/notes.md\"]").stdout.contains("the notes"));
    desk.configure("tasks.daily.read = ['facts']");
    cat().await.says("the notes");
    desk.run(&["run", "daily", "--", "touch", "facts/planted"]).await.says("Read-only file system");
}

#[tokio::test]
async fn what_can_never_be_shown_is_refused_by_name() {
    let desk = Desk::open().await;
    desk.write("content/page.md", "");
    symlink("copydesk.toml", desk.path("innocent")).unwrap();
    for (path, why) in [
        ("copydesk.toml", "no agent may see"),
        ("innocent", "no agent may see"),
        (".copydesk/runs", "no agent may see"),
        ("content/page.md", "no agent may see"),
        (".", "is hidden as a whole"),
        ("/tmp", "is hidden as a whole"),
        ("absent", "does not exist"),
    ] {
        desk.configure(&format!("tasks.daily.read = ['{path}']"));
        desk.run(&["run", "daily", "--", "true"]).await.exits(2).says(&format!("lists {path}, which {why}"));
    }
    desk.configure("tasks.daily.read = []");
    let ran = desk.run(&["run", "daily", "--", "sh", "-v", "copydesk.toml"]).await;
    assert!(!ran.stderr.contains("weekly_limit"), "{ran:?}");
}

#[tokio::test]
async fn network_true_opens_the_network_and_nothing_else() {
    let desk = Desk::with("tasks.daily.network = true").await;
    let url = desk.source("tides", "High water at noon.").await;
    let script = r#"curl -s "$0"; curl -s "$COPYDESK_GATEWAY/gate?key=$COPYDESK_TOKEN"; cat copydesk.toml"#;
    let ran = desk.run(&["run", "daily", "--", "sh", "-c", script, &url]).await;
    ran.says("High water").says("\"room\":5").says("copydesk.toml: No such file");
}

/// A folder with a `bwrap` that is this script.
fn bubblewrap_that(script: &str) -> TempDir {
    let folder = scratch_folder();
    write_with_mode(&folder.path().join("script"), &format!("#!/bin/bash\n{script}\n"), 0o755);
    symlink("script", folder.path().join("bwrap")).unwrap();
    folder
}

#[tokio::test]
async fn where_no_sandbox_is_possible_run_refuses_and_status_is_red_only_for_a_task_that_uses_run() {
    let (missing, forbidden) =
        (scratch_folder(), bubblewrap_that("echo 'No permissions to create namespace' >&2; exit 1"));
    for (path, cause) in
        [(&missing, "apt install bubblewrap"), (&forbidden, "no sandbox is possible here (No permissions")]
    {
        let desk = Desk::open().await;
        desk.run(&["nightly"]).await.exits(0);
        let run = async |arguments: &[&str]| Ran::of(desk.command(arguments).env("PATH", path.path())).await;
        run(&["status"]).await.exits(0);
        let ran = run(&["run", "daily", "--", "/bin/echo", "started"]).await.exits(2).says(cause);
        assert!(!ran.stdout.contains("started"));
        run(&["status"]).await.exits(1).says(cause);
        run(&["drill"]).await.exits(0).says("no task has run in a sandbox");
        desk.run(&["status"]).await.exits(0);
    }
}

#[tokio::test]
async fn the_drill_names_a_sandbox_that_leaks() {
    let desk = Desk::open().await;
    desk.run(&["run", "daily", "--", "true"]).await.says("produced nothing");
    desk.configure("tasks.daily.read = ['gone']");
    desk.run(&["drill"]).await.exits(0).says("a write outside the sandbox came to nothing");
    let real = which::which("bwrap").unwrap();
    let script = r#"for word; do [ "$word" = --chdir ] && words+=(--bind "${0%/*}" "${0%/*}"); words+=("$word"); done"#;
    let leaky = bubblewrap_that(&format!("{script}; exec {} \"${{words[@]}}\"", real.display()));
    // The drill's target is a temporary folder, so it lies in the one that leaks.
    Ran::of(desk.command(&["drill"]).env("PATH", leaky.path()).env("TMPDIR", leaky.path()))
        .await
        .exits(1)
        .says("a script in its sandbox wrote in");
    desk.run(&["status"]).await.exits(1).says("the drill `sandbox` failed");
}

#[tokio::test]
async fn the_first_process_refuses_to_run_anywhere_else() {
    Desk::open().await.run(&["inside-sandbox", "--", "true"]).await.exits(4).says("only `copydesk run`");
}
