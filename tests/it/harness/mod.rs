//! A scratch site on real Postgres, driven through the library or the binary.

pub mod account;
pub mod browser;
pub mod platform;
pub mod postgres;
mod ran;
pub mod web;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Mutex;

use chrono::{DateTime, Utc};
use copydesk::clock::Clock;
use copydesk::config::Settings;
use copydesk::domain::lifecycle::{Standing, State};
use copydesk::drafts;
use copydesk::pipeline::authorship::Evidence;
use copydesk::pipeline::nightly::{Night, Report, nightly};
use copydesk::pipeline::review::Person;
use copydesk::pipeline::submit::{Answer, Offer, Submission, submit};
use copydesk::pipeline::{Server, Site};
use copydesk::view;
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;
use tokio::process::Command;
use tokio::sync::OnceCell;
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

pub use self::ran::Ran;

pub const BINARY: &str = env!("CARGO_BIN_EXE_copydesk");
pub const EDITOR: Person<'static> = Person { name: "editor", reason: Some("a test says so") };

pub const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1f\x15\xc4\x89";

const SETTINGS: &str = r#"
[site]
base_url = "https://example.org"
timezone = "Europe/Madrid"

[quota]
weekly_limit = 5

[sources]
allow_hosts = ["127.0.0.1"]

[tasks.daily]
models = ["big-model"]
"#;

pub struct Desk {
    folder: TempDir,
    /// A schema of its own, as an ordinary role.
    pub database_url: String,
    clock: Mutex<Clock>,
    sources: OnceCell<MockServer>,
    site: Mutex<Option<Site>>,
}

impl Desk {
    /// A site with a weekly limit of 5 and the task `daily`, whose model is `big-model`.
    pub async fn open() -> Self {
        let desk = Self {
            folder: scratch_folder(),
            database_url: postgres::new_schema().await,
            clock: Mutex::new(Clock::system()),
            sources: OnceCell::new(),
            site: Mutex::new(None),
        };
        desk.write("copydesk.toml", SETTINGS);
        desk
    }

    /// The same, with `settings` merged over those.
    pub async fn with(settings: &str) -> Self {
        let desk = Self::open().await;
        desk.configure(settings);
        desk
    }

    /// Merges `settings` into copydesk.toml, key by key.
    pub fn configure(&self, settings: &str) {
        fn merge(into: &mut toml::Table, from: toml::Table) {
            for (key, value) in from {
                match (into.get_mut(&key), value) {
                    (Some(toml::Value::Table(into)), toml::Value::Table(from)) => merge(into, from),
                    (_, value) => drop(into.insert(key, value)),
                }
            }
        }
        let mut all: toml::Table = self.read("copydesk.toml").parse().unwrap();
        merge(&mut all, settings.parse().unwrap());
        self.write("copydesk.toml", all.to_string());
        *self.site.lock().unwrap() = None;
    }

    /// Sets the library's clock to an RFC 3339 time. The binary always reads the system's.
    pub fn at(&self, time: &str) {
        self.at_instant(time.parse().unwrap());
    }

    pub fn at_instant(&self, instant: DateTime<Utc>) {
        let mut clock = self.clock.lock().unwrap();
        if clock.is_system() {
            *clock = Clock::stopped_at(instant);
            *self.site.lock().unwrap() = None;
        }
        clock.set(instant);
    }

    pub fn days_pass(&self, days: i64) {
        let now = self.clock.lock().unwrap().now();
        self.at_instant(now + chrono::TimeDelta::days(days));
    }

    pub async fn site(&self) -> Site {
        if let Some(site) = self.site.lock().unwrap().clone() {
            return site;
        }
        let (settings, clock) = (Settings::find(self.root()).unwrap().unwrap(), self.clock.lock().unwrap().clone());
        let site = Site::open_on(Server::at(&self.database_url).unwrap(), settings, clock).await.unwrap();
        self.site.lock().unwrap().insert(site).clone()
    }

    /// A connection for hand-typed SQL.
    pub async fn sql(&self) -> PgConnection {
        self.site().await;
        PgConnection::connect(&self.database_url).await.unwrap()
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root().join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    /// Every file under a folder, with its bytes, by its path from there.
    pub fn files(&self, folder: &str) -> std::collections::BTreeMap<String, Vec<u8>> {
        let folder = self.path(folder);
        let files = walkdir::WalkDir::new(&folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let name = |path: &Path| path.strip_prefix(&folder).unwrap().display().to_string();
        files.map(|entry| (name(entry.path()), fs::read(entry.path()).unwrap())).collect()
    }

    /// The server for cited pages.
    pub async fn sources(&self) -> &MockServer {
        self.sources.get_or_init(MockServer::start).await
    }

    /// Serves a page that says `text`, and returns its URL.
    pub async fn source(&self, name: &str, text: &str) -> String {
        self.source_answering(name, page(text)).await
    }

    pub async fn source_answering(&self, name: &str, response: ResponseTemplate) -> String {
        let server = self.sources().await;
        Mock::given(path(format!("/{name}"))).respond_with(response).mount(server).await;
        format!("{}/{name}", server.uri())
    }

    /// The binary, in this site, with nothing on its standard input.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = copydesk(self.root(), arguments);
        command.env("COPYDESK_DATABASE_URL", &self.database_url);
        command
    }

    pub async fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments)).await
    }

    /// Submits `text` as `SLUG.md`, written by a person.
    pub async fn submit(&self, slug: &str, text: &str) -> Answer {
        self.submit_as(Submission::new("editor", None, &Evidence::Human("editor".into())), &[(slug, text)])
            .await
            .remove(0)
    }

    /// Submits `text` as `SLUG.md`, written by the expected model for the task `daily`.
    pub async fn submit_for_task(&self, slug: &str, text: &str) -> Answer {
        let evidence = Evidence::Model("big-model".into());
        self.submit_as(Submission::new("operator", Some("daily"), &evidence), &[(slug, text)]).await.remove(0)
    }

    /// Submits `count` sound articles, named as [`numbered`] names them.
    pub async fn submit_many(&self, prefix: &str, count: usize) {
        let drafts: Vec<_> =
            (0..count).map(|index| numbered(prefix, index)).map(|slug| (article(&slug), slug)).collect();
        let drafts: Vec<_> = drafts.iter().map(|(text, slug)| (slug.as_str(), text.as_str())).collect();
        let answers = self.submit_as(Submission::new("editor", None, &Evidence::Human("editor".into())), &drafts).await;
        assert!(answers.iter().all(|answer| matches!(answer, Answer::Stored(_))), "{answers:?}");
    }

    pub async fn submit_as(&self, submission: Submission<'_>, texts: &[(&str, &str)]) -> Vec<Answer> {
        let offer = |(slug, text): &(&str, &str)| {
            let path = self.write(&format!("drafts/{slug}.md"), text);
            Offer { file: path.display().to_string(), draft: drafts::read(&path) }
        };
        let offers: Vec<_> = texts.iter().map(offer).collect();
        submit(&self.site().await, submission, &offers)
            .await
            .unwrap()
            .into_iter()
            .map(|receipt| receipt.answer)
            .collect()
    }

    /// Runs a batch that must do its whole job.
    pub async fn nightly(&self) -> Report {
        let report = self.troubled_nightly().await;
        assert!(report.progress.troubles.is_empty(), "{:?}", report.progress.troubles);
        report
    }

    /// Runs a batch, without its drill.
    pub async fn troubled_nightly(&self) -> Report {
        match nightly(&self.site().await, &(), async { Ok(()) }).await.unwrap() {
            Night::Done(report) => *report,
            Night::Busy(held) => panic!("another batch is running: {held:?}"),
        }
    }

    /// Takes a sound article all the way to the site.
    pub async fn publish(&self, slug: &str) {
        self.submit(slug, &article(slug)).await;
        self.nightly().await;
        assert_eq!(self.state(slug).await, State::Published);
    }

    pub async fn show(&self, slug: &str) -> view::article::ArticleView {
        view::article::article(&self.site().await, slug, None).await.unwrap()
    }

    /// The slug's newest revision.
    pub async fn standing(&self, slug: &str) -> Standing {
        self.show(slug).await.standing
    }

    pub async fn state(&self, slug: &str) -> State {
        self.standing(slug).await.state
    }

    /// The slugs in `state`, oldest first.
    pub async fn slugs(&self, state: State) -> Vec<String> {
        let listed = view::list(&self.site().await, &[state], i64::MAX, i64::MAX).await.unwrap();
        listed.into_iter().rev().map(|standing| standing.slug).collect()
    }

    /// The codes of the faults that `status` reports.
    pub async fn faults(&self) -> Vec<&'static str> {
        view::status::status(&self.site().await)
            .await
            .unwrap()
            .health
            .faults
            .iter()
            .map(|fault| fault.code.into())
            .collect()
    }
}

/// The binary, in `folder`, on that folder's private cluster.
pub fn copydesk(folder: &Path, arguments: &[&str]) -> Command {
    command_in(folder, BINARY, arguments)
}

/// Any program, with the surroundings that [`copydesk`] gives the binary.
pub fn command_in(folder: &Path, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder).stdin(Stdio::null()).kill_on_drop(true);
    command.env_remove("COPYDESK_DATABASE_URL").env("COPYDESK_ACTOR", "editor").env("NO_COLOR", "1");
    command
}

/// A folder that other accounts can pass through.
pub fn scratch_folder() -> TempDir {
    tempfile::Builder::new().prefix("copydesk-test-").permissions(fs::Permissions::from_mode(0o755)).tempdir().unwrap()
}

/// An article with no figures, and so no need of sources.
pub fn article(slug: &str) -> String {
    article_saying(
        slug,
        &format!("The harbour office keeps its notes on {} in a green binder by the door.", slug.replace('-', " ")),
    )
}

pub fn article_saying(slug: &str, body: &str) -> String {
    format!("---\ntitle: Notes on {}\n---\n\n{body}\n", slug.replace('-', " "))
}

/// `prefix-aaa`, `prefix-aab` and so on: digits in a slug would have to be figures of the article.
pub fn numbered(prefix: &str, index: usize) -> String {
    let letter = |place: usize| char::from(b'a' + (index / place % 26) as u8);
    format!("{prefix}-{}{}{}", letter(26 * 26), letter(26), letter(1))
}

pub fn page(text: &str) -> ResponseTemplate {
    let html =
        format!("<!doctype html><html lang=\"en\"><title>Harbour report</title><body><p>{text}</p></body></html>");
    ResponseTemplate::new(200).set_body_raw(html, "text/html; charset=utf-8")
}

/// A PDF of one page that draws `content`, whose stream has the entries `keys`. Its form `/X` draws itself.
pub fn pdf(keys: &str, content: &[u8]) -> Vec<u8> {
    let stream =
        [format!("<<{keys}/Length {}>>\nstream\n", content.len()).as_bytes(), content, b"\nendstream"].concat();
    let objects: [&[u8]; 6] = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>/XObject<</X 6 0 R>>>>>>",
        &stream,
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        b"<</Subtype/Form/Length 5>>\nstream\n/X Do\nendstream",
    ];
    let (mut file, mut table) = (b"%PDF-1.4\n".to_vec(), "xref\n0 7\n0000000000 65535 f \n".to_owned());
    for (object, number) in objects.into_iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let end = format!("{table}trailer\n<</Size 7/Root 1 0 R>>\nstartxref\n{}\n%%EOF", file.len());
    [file, end.into_bytes()].concat()
}

/// Waits for something that another process does.
pub async fn eventually(what: &str, mut has_happened: impl AsyncFnMut() -> bool) {
    let deadline = tokio::time::Instant::now() + std::time::Duration::from_mins(1);
    while !has_happened().await {
        assert!(tokio::time::Instant::now() < deadline, "gave up waiting until {what}");
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
}
