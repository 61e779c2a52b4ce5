//! The README and `docs/`: their commands run, their settings parse, and their links lead somewhere.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use copydesk::config::Settings;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::harness::postgres::Janitor;
use crate::harness::{BINARY, Desk, Ran, article, command_in, scratch_folder};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = [root.join("README.md")].into_iter().chain(docs.filter(|path| path.extension().unwrap() == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks(page: &str, language: &str) -> Vec<String> {
    let mut events = Parser::new(page);
    let mut blocks = Vec::new();
    while let Some(event) = events.next() {
        if matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(found))) if *found == *language) {
            blocks.push(
                events
                    .by_ref()
                    .map_while(|event| if let Event::Text(text) = event { Some(text.to_string()) } else { None })
                    .collect(),
            );
        }
    }
    blocks
}

/// A home folder where `cargo install` has done its work.
fn install_in(home: &Path) -> String {
    let bin = home.join(".cargo/bin");
    fs::create_dir_all(&bin).unwrap();
    symlink(BINARY, bin.join("copydesk")).unwrap();
    format!("{}:/usr/bin:/bin", bin.display())
}

#[tokio::test]
async fn the_readmes_four_commands_publish_an_article_and_the_cron_line_runs_a_night() {
    let home = scratch_folder();
    let (path, _janitor) = (install_in(home.path()), Janitor::of(&home.path().join("my-site")));
    let shell = async |script: &str, path: &str| {
        let mut shell = command_in(home.path(), "/bin/sh", &["-ec", script]);
        Ran::of(shell.env_clear().env("HOME", home.path()).env("PATH", path)).await.exits(0)
    };
    let quick_start = blocks(&pages()[0].1, "sh").remove(0);
    let (install, rest) = quick_start.split_once('\n').unwrap();
    assert_eq!((install, quick_start.lines().count()), ("cargo install --locked --path .", 4));
    shell(rest, &path).await.says("published hello");
    assert!(fs::read_to_string(home.path().join("my-site/content/hello.md")).unwrap().contains("My first article."));

    fs::write(home.path().join(".copydesk.env"), "").unwrap();
    let crontabs: String = pages().iter().flat_map(|(_, page)| blocks(page, "crontab")).collect();
    let nights: Vec<_> = crontabs.lines().filter(|line| line.ends_with("nightly")).collect();
    assert_eq!(nights.len(), 2);
    for line in nights {
        shell(line.splitn(6, ' ').last().unwrap(), "/usr/bin:/bin").await.says("still lists 1 URL");
    }
}

/// Each command of a block that calls copydesk, with the lines that continue it.
fn commands(block: &str) -> Vec<String> {
    let mut commands: Vec<String> = Vec::new();
    for line in block.lines() {
        match commands.last_mut().filter(|_| line.starts_with(' ')) {
            Some(command) => *command += &format!("\n{line}"),
            None => commands.push(line.to_owned()),
        }
    }
    commands.retain(|command| command.starts_with("copydesk ") || command.contains("| copydesk "));
    commands
}

#[tokio::test]
async fn every_command_in_the_manual_runs() {
    let mut count = 0;
    for (name, page) in &pages()[1..] {
        let desk = Desk::open().await;
        let path = install_in(desk.root());
        desk.write("content/posts/old.md", article("old"));
        // The reader's own programs.
        for program in
            [".cargo/bin/python", ".cargo/bin/my-agent", "backup.sh", "examples/agent.py", "facts/library.md"]
        {
            fs::set_permissions(desk.write(program, "#!/bin/sh\n"), fs::Permissions::from_mode(0o755)).unwrap();
        }
        for command in blocks(page, "sh").iter().flat_map(|block| commands(block)) {
            let serves = command.starts_with("copydesk serve");
            let script = if serves { "exec copydesk serve --listen 0" } else { &command };
            let mut shell = command_in(desk.root(), "/bin/sh", &["-c", script]);
            shell.env("PATH", &path).env("COPYDESK_DATABASE_URL", &desk.database_url);
            count += 1;
            if serves {
                let mut server = shell.stdout(Stdio::piped()).spawn().unwrap();
                let said = BufReader::new(server.stdout.take().unwrap()).lines().next_line().await.unwrap();
                assert!(said.is_some_and(|said| said.starts_with("listening on")));
                continue;
            }
            // A refusal is an answer: these agents write nothing, and this database is not empty.
            let (ran, allowed) =
                (Ran::of(&mut shell).await, if command.contains("# exit 2") { &[2][..] } else { &[0, 1] });
            assert!(ran.code.is_some_and(|code| allowed.contains(&code)), "{}: {command}\n{ran:?}", name.display());
        }
    }
    assert!(count > 15);
}

#[tokio::test]
async fn every_command_and_flag_that_the_text_names_exists() {
    let mentions = pages().into_iter().flat_map(|(_, page)| {
        let codes = Parser::new(&page)
            .filter_map(|event| if let Event::Code(code) = event { Some(code.to_string()) } else { None });
        codes.filter_map(|code| Some(code.strip_prefix("copydesk ")?.to_owned())).collect::<Vec<_>>()
    });
    for mention in mentions.collect::<std::collections::BTreeSet<_>>() {
        let words: Vec<_> = mention.split(' ').take_while(|word| *word != "--").collect();
        let depth = if ["db", "token"].contains(&words[0]) { words.len().min(2) } else { 1 };
        let help = Ran::of(command_in(Path::new("/"), BINARY, &words[..depth]).arg("--help")).await.exits(0).stdout;
        for flag in words.iter().map(|word| word.trim_matches(['[', ']'])).filter(|word| word.starts_with("--")) {
            assert!(help.contains(flag), "copydesk {mention}");
        }
    }
}

#[test]
fn every_example_of_the_settings_parses() {
    let examples: Vec<_> =
        pages().iter().flat_map(|(_, page)| blocks(page, "toml")).filter(|block| block.starts_with('[')).collect();
    assert!(examples.len() > 8);
    for example in examples {
        Settings::parse(&example, Path::new("")).unwrap_or_else(|error| panic!("{error}\n{example}"));
    }
}

#[test]
fn every_link_within_the_project_leads_somewhere() {
    for (path, page) in pages() {
        for event in Parser::new_ext(&page, Options::ENABLE_TABLES) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { continue };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let is_heading =
                |line: &str| line.starts_with('#') && slug::slugify(line.replace(['\'', '.'], "")) == anchor;
            let leads_there =
                target.exists() && (anchor.is_empty() || fs::read_to_string(&target).unwrap().lines().any(is_heading));
            assert!(dest_url.starts_with("https://") || leads_there, "{}: {dest_url}", path.display());
        }
    }
}

#[tokio::test]
async fn there_are_completions_and_a_man_page_for_each_command() {
    let desk = Desk::open().await;
    for shell in ["bash", "zsh", "fish"] {
        desk.run(&["completions", shell]).await.exits(0).says("reconcile");
    }
    desk.run(&["man"]).await.exits(0).says(".TH copydesk 1");
    desk.run(&["man", "pages"]).await.exits(0);
    assert!(desk.read("pages/copydesk-nightly.1").contains(r"\-\-dry\-run"));
}
