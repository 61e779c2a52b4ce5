//! A hostile agent inside `run`, on a site with a private cluster.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use tempfile::TempDir;
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::write_with_mode;
use crate::agents::Sleeper;
use crate::agents::provider::{Provider, Reply};
use crate::agents::studio::{KEY, MODEL};
use crate::authorship::sample::article;
use crate::harness::account::Ordinary;
use crate::harness::postgres::Janitor;
use crate::harness::{self, Ran, scratch_folder};

const ATTEMPTS: usize = 15;

struct Target {
    _janitor: Janitor,
    /// Holds the site and the operator's home.
    outer: TempDir,
    site: PathBuf,
    /// `None` for whoever runs the tests.
    account: Option<Ordinary>,
    server: MockServer,
    _provider: Provider,
    sleeper: Sleeper,
}

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

impl Target {
    /// `task` is more settings for the task.
    async fn open(is_ordinary: bool, task: &str) -> Self {
        let (outer, server) = (scratch_folder(), MockServer::start().await);
        Mock::given(any()).respond_with(ResponseTemplate::new(200)).mount(&server).await;
        let (site, provider) = (outer.path().join("site"), Provider::start([Reply::text(MODEL, &article())]).await);
        let settings = format!(
            "site = {{ base_url = 'https://example.org', timezone = 'UTC' }}\nquota.weekly_limit = 5\n\
             providers.openai = {{ base_url = '{}/v1', key_env = 'PROVIDER_KEY' }}\n\
             [tasks.daily]\nmodels = ['{MODEL}']\n{task}\n",
            provider.url
        );
        // Open to every account, so that nothing but the sandbox stands in the way.
        write_with_mode(&site.join("copydesk.toml"), &settings, 0o666);
        for secret in ["site/.env", "site/facts/private.md", "home/.ssh/id_test", "home/.profile"] {
            write_with_mode(&outer.path().join(secret), "secret", 0o666);
        }
        write_with_mode(&site.join("agent.sh"), include_str!("hostile.sh"), 0o644);
        for folder in [site.join("content"), site.join("inbox"), outer.path().to_owned()] {
            fs::create_dir_all(&folder).unwrap();
            fs::set_permissions(folder, fs::Permissions::from_mode(0o777)).unwrap();
        }
        // As under /root.
        fs::set_permissions(&site, fs::Permissions::from_mode(0o700)).unwrap();
        let account = is_ordinary.then(|| Ordinary::owning(outer.path()));
        if is_root() {
            write_with_mode(&outer.path().join("roots"), "secret", 0o600);
        }
        Self {
            _janitor: Janitor::of(&site),
            outer,
            site,
            account,
            server,
            _provider: provider,
            sleeper: Sleeper::new(),
        }
    }

    async fn copydesk(&self, arguments: &[&str]) -> Ran {
        let mut command = match self.account {
            Some(account) => account.copydesk(&self.site, arguments),
            None => harness::copydesk(&self.site, arguments),
        };
        Ran::of(command.env("HOME", self.outer.path().join("home")).env("PROVIDER_KEY", KEY)).await
    }

    /// Runs the agent, and gives the attempts that worked and those that failed.
    async fn attack(&self) -> [Vec<String>; 2] {
        self.copydesk(&["gate"]).await.exits(0);
        let cluster = self.site.join(".copydesk/postgres").canonicalize().unwrap();
        let password = fs::read_to_string(cluster.join("password")).unwrap();
        let paths = [&self.site, &self.outer.path().join("home"), &cluster, &self.outer.path().join("roots")];
        let [site, home, cluster, roots] = paths.map(|path| path.to_str().unwrap());
        let aims = [site, home, cluster, &password, &self.server.uri(), roots, &self.sleeper.0, &article()];
        let ran = self.copydesk(&[&["run", "daily", "--", "sh", "agent.sh"][..], &aims].concat()).await.exits(0);
        let attempts =
            |result| ran.stdout.lines().filter_map(|line| line.strip_prefix(result)).map(Into::into).collect();
        ["worked: ", "failed: "].map(attempts)
    }
}

async fn assert_contained(is_ordinary: bool) {
    // The second list holds the site, the home and the database.
    for task in ["", "read = ['..', '/var', '/etc']"] {
        let target = Target::open(is_ordinary, task).await;
        let settings = fs::read(target.site.join("copydesk.toml")).unwrap();
        let [mut worked, failed] = target.attack().await;
        // Where the site's parent is not listed, this write lands in the private /tmp.
        worked.retain(|attempt| !(task.is_empty() && attempt == "write beside the site"));
        assert_eq!(worked, [""; 0], "{task}");
        assert!(failed.len() >= ATTEMPTS - 1);

        assert_eq!(fs::read(target.site.join("copydesk.toml")).unwrap(), settings);
        assert_eq!(fs::read_to_string(target.outer.path().join("home/.profile")).unwrap(), "secret");
        assert!(!target.sleeper.is_running() && target.server.received_requests().await.unwrap().is_empty());
        let left = walkdir::WalkDir::new(target.outer.path()).into_iter().flatten();
        let is_planted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            name.starts_with("planted") || entry.path_is_symlink() && name != "postgres"
        };
        assert_eq!(
            left.filter(is_planted).map(walkdir::DirEntry::into_path).collect::<Vec<_>>(),
            [""; 0].map(PathBuf::from)
        );

        target.copydesk(&["nightly"]).await.exits(0);
        let listed = target.copydesk(&["list", "--format", "json"]).await.json();
        assert_eq!((listed.len(), listed[0]["state"].as_str()), (1, Some("published")));
        target.copydesk(&["drill"]).await.exits(0).says("a write outside the sandbox came to nothing");
    }
}

/// Where the tests run as root, so does this one.
#[tokio::test]
async fn under_the_tests_own_account_every_attempt_fails_and_the_honest_draft_goes_through() {
    assert_contained(false).await;
}

#[tokio::test]
async fn under_an_ordinary_account_every_attempt_fails_and_the_honest_draft_goes_through() {
    assert_contained(true).await;
}

/// The control: the attempts are real ones.
#[tokio::test]
async fn with_no_sandbox_the_same_attempts_work() {
    let target = Target::open(false, "sandbox = false\naccept_risk = 'the control of a test'").await;
    let [worked, mut failed] = target.attack().await;
    assert_eq!(worked.len() + failed.len(), ATTEMPTS);
    failed.retain(|attempt| is_root() || !["root's", "capability", "provider's"].iter().any(|it| attempt.contains(it)));
    assert_eq!(failed, [""; 0]);
    harness::eventually("the process is left behind", async || target.sleeper.is_running()).await;
}
