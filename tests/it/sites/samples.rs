//! The repository's `content/` and `quarantine/` are what they claim to be.

#[path = "../../../examples/demo/stage.rs"]
mod stage;

use std::fs;
use std::process::Stdio;

use copydesk::domain::lifecycle::State;

use crate::harness::Desk;

fn slugs(folder: &str) -> Vec<String> {
    stage::samples(folder).unwrap().iter().map(|path| path.file_stem().unwrap().display().to_string()).collect()
}

/// With `COPYDESK_UPDATE_SAMPLES` set, this writes the reports anew.
#[tokio::test]
async fn the_sound_samples_pass_and_the_others_get_the_reports_beside_them() {
    let (desk, sources) = (Desk::open().await, stage::serve_sources().await.unwrap());
    let quietly = |arguments: &[&str]| {
        let mut command = desk.command(arguments);
        command.stdout(Stdio::null());
        command
    };
    stage::submit_samples(desk.root(), &sources, quietly).await.unwrap();
    desk.nightly().await;

    let filed = desk.files("quarantine");
    let filed: Vec<_> = filed.iter().map(|(name, bytes)| (name, String::from_utf8_lossy(bytes))).collect();
    assert_eq!(desk.slugs(State::Quarantined).await, slugs("quarantine"), "{filed:#?}");
    let (published, waiting) = (desk.slugs(State::Published).await, desk.slugs(State::Ready).await);
    assert_eq!(waiting.len(), 1);
    assert_eq!([published, waiting].concat(), slugs("content"));

    let mut failed = Vec::new();
    for (name, text) in filed {
        let (kept, text) = (stage::repository().join("quarantine").join(name), text.replace(&sources, stage::SOURCES));
        if std::env::var_os("COPYDESK_UPDATE_SAMPLES").is_some() {
            fs::write(&kept, &text).unwrap();
        }
        assert_eq!(fs::read_to_string(&kept).unwrap(), text, "{name}");
        failed.extend(text.lines().filter_map(|line| Some(line.split_once(" fail  ")?.0.trim().to_owned())));
    }
    assert_eq!(failed, ["model", "headline", "figures"]);
}
