use super::Folder;
use crate::harness::{Desk, Ran, command_in};

fn exposure(site: &str, other_files: &[(&str, &str)]) -> String {
    Folder::with(&[&[("copydesk.toml", &*format!("[site]\n{site}"))], other_files].concat()).exposure()
}

#[test]
fn each_generator_is_kept_from_what_it_would_render() {
    assert_eq!(exposure("generator = 'hugo'", &[]), "");
    assert!(exposure("inbox = 'public/in'", &[]).contains("lies in public/"));
    assert!(exposure("quarantine = 'x/../content/held'", &[]).contains("lies in content/"));
    assert!(exposure("generator = 'hugo'\ninbox = 'static/in'", &[]).contains("static/in lies in static/"));
    assert!(exposure("generator = 'astro'\nfacts = 'src/facts'", &[]).contains("src/facts lies in src/"));
    assert!(exposure("generator = 'jekyll'\ninbox = '_drafts'", &[]).contains("_drafts lies in _drafts/"));
    assert!(exposure("generator = 'jekyll'", &[]).contains("add `copydesk.toml` to the `exclude` list"));
    assert!(exposure("generator = 'eleventy'", &[]).contains("add the line `facts/` to .eleventyignore"));
}

#[test]
fn a_generator_that_the_settings_do_not_name_still_counts() {
    assert!(exposure("", &[("_config.yml", "title: A")]).contains("Jekyll would publish inbox"));
    assert!(exposure("", &[("hugo.toml", "")]).contains("add `generator = \"hugo\"`"));
}

#[test]
fn a_link_into_the_site_is_seen_through() {
    let site = Folder::with(&[("copydesk.toml", "site.generator = 'hugo'"), ("static/held/a.md", "")]);
    std::os::unix::fs::symlink("static/held", site.0.path().join("quarantine")).unwrap();
    assert!(site.exposure().contains("quarantine lies in static/"));
}

#[tokio::test]
async fn git_itself_is_asked_what_it_would_push() {
    let site = Folder::with(&[("copydesk.toml", "site.generator = 'hugo'"), ("inbox/daily/a.md", "# A")]);
    for arguments in [&["init", "-q"], &["add", "inbox"]] {
        Ran::of(&mut command_in(site.0.path(), "git", arguments)).await.exits(0);
    }
    assert!(site.exposure().contains("add the line `/.copydesk/` to .gitignore"));
    site.run(&["init"]).await.exits(0);
    assert_eq!(site.exposure(), "git tracks files in inbox; run `git rm -r --cached inbox`");
}

#[tokio::test]
async fn nightly_refuses_an_exposed_site() {
    let desk = Desk::with("site.generator = 'jekyll'").await;
    desk.run(&["nightly"]).await.exits(2).says("Jekyll would publish quarantine");
}
