//! From a file on disk to the verdict of `check`.

mod command;
mod files;
mod front_matter;
mod markup;
mod outcomes;
mod secrets;
mod sources;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, Respond, ResponseTemplate};

const LOOPBACK: &str = "[sources]\nallow_hosts = [\"127.0.0.1\"]\n";

/// A scratch folder in which the real binary runs.
struct Folder(TempDir);

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with_settings(settings: &str) -> Self {
        let folder = Self::empty();
        folder.write("copydesk.toml", settings);
        folder
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    fn check(&self, args: &[&str]) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_copydesk"));
        Run::of(command.current_dir(self.path()).arg("check").args(args))
    }

    /// The JSON report on one file that holds `bytes`.
    fn report(&self, bytes: impl AsRef<[u8]>) -> Value {
        self.write("draft.md", bytes);
        self.check(&["--format", "json", "draft.md"]).reports().remove(0)
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    fn reports(&self) -> Vec<Value> {
        assert_eq!(self.stderr, "");
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn article(body: &str) -> String {
    format!("---\ntitle: Harbour traffic\nlang: en\n---\n\n{body}\n")
}

fn page(body: &str) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_raw(format!("<html><body><p>{body}</p></body></html>"), "text/html")
}

/// Answers requests for `route`, and gives its URL.
async fn serve(server: &MockServer, route: &str, response: impl Respond + 'static) -> String {
    Mock::given(path(route)).respond_with(response).mount(server).await;
    format!("{}{route}", server.uri())
}

async fn requests(server: &MockServer) -> usize {
    server.received_requests().await.unwrap().len()
}

/// The verdict and each finding's check and code, as in `fail links:banned`.
fn gist(report: &Value) -> String {
    let word = |value: &Value| value.as_str().unwrap().to_owned();
    let findings = report["findings"].as_array().unwrap().iter();
    let findings = findings.map(|finding| format!("{}:{}", word(&finding["check"]), word(&finding["code"])));
    [word(&report["verdict"])].into_iter().chain(findings).collect::<Vec<_>>().join(" ")
}
