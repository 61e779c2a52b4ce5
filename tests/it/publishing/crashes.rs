//! `kill -9` between any two steps of a delivery or a removal.
//!
//! Every step ends in a write to the database. A trigger stops the process at its nth write, with the step before it
//! done and not recorded; it is killed there, for each n, and the next batch must finish the job.

use copydesk::domain::lifecycle::State;
use copydesk::pipeline::review;
use copydesk::view::article::Presence;
use sqlx::{AssertSqlSafe, PgConnection};

use crate::harness::platform::Platform;
use crate::harness::web::Web;
use crate::harness::{Desk, EDITOR, article, article_saying, eventually};

const TRAP: &str = "
CREATE SEQUENCE writes;
CREATE TABLE trap (at bigint, lock bigint);
CREATE FUNCTION spring() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(lock) FROM trap WHERE at = nextval('writes');
    RETURN NULL;
END $$;
CREATE TRIGGER trap BEFORE INSERT OR UPDATE ON deliveries EXECUTE FUNCTION spring();
CREATE TRIGGER trap BEFORE INSERT OR UPDATE ON pages EXECUTE FUNCTION spring();
CREATE TRIGGER trap BEFORE INSERT ON transitions EXECUTE FUNCTION spring();
CREATE TRIGGER trap BEFORE UPDATE OF deployed_sitemap ON site EXECUTE FUNCTION spring();
";

struct Rig {
    desk: Desk,
    web: Option<Web>,
    platform: Option<Platform>,
    trap: PgConnection,
}

impl Rig {
    async fn new(deploys: bool, posts: bool) -> Self {
        let desk = Desk::with("quota.weekly_limit = 1000").await;
        let web = if deploys { Some(Web::hosting(&desk).await) } else { None };
        let platform = if posts { Some(Platform::start().await) } else { None };
        if let Some(platform) = &platform {
            desk.configure(
                &(web.as_ref().map(|_| Web::working_destination()).unwrap_or_default() + &platform.destination()),
            );
        }
        let mut trap = desk.sql().await;
        sqlx::raw_sql(TRAP).execute(&mut trap).await.unwrap();
        sqlx::raw_sql("SELECT pg_advisory_lock(pg_backend_pid())").execute(&mut trap).await.unwrap();
        Self { desk, web, platform, trap }
    }

    /// Runs a command and kills it at its nth write. Returns false if it ended before that.
    async fn kill(&mut self, arguments: &[&str], nth: usize) -> bool {
        let set = format!("ALTER SEQUENCE writes RESTART; INSERT INTO trap VALUES ({nth}, pg_backend_pid())");
        sqlx::raw_sql(AssertSqlSafe(set)).execute(&mut self.trap).await.unwrap();
        let mut child = self.desk.command(arguments).stdout(std::process::Stdio::null()).spawn().unwrap();
        let mut caught: Option<i32> = None;
        eventually("the command ends or is caught", async || {
            let waiting =
                "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objid = pg_backend_pid() AND NOT granted";
            caught = sqlx::query_scalar(waiting).fetch_optional(&mut self.trap).await.unwrap();
            caught.is_some() || child.try_wait().unwrap().is_some()
        })
        .await;
        if let Some(backend) = caught {
            child.kill().await.unwrap();
            sqlx::query("SELECT pg_terminate_backend($1, 10000)").bind(backend).execute(&mut self.trap).await.unwrap();
        }
        sqlx::raw_sql("DELETE FROM trap").execute(&mut self.trap).await.unwrap();
        caught.is_some()
    }

    /// The article's text at each destination that has it.
    fn copies(&self, slug: &str) -> Vec<String> {
        let title = format!("Notes on {}", slug.replace('-', " "));
        let folders = ["content"].into_iter().chain(self.web.iter().map(|_| "www"));
        let files =
            folders.flat_map(|folder| self.desk.files(folder)).map(|(_, bytes)| String::from_utf8(bytes).unwrap());
        let posts = self.platform.iter().flat_map(Platform::published).map(|post| post.to_string());
        files.chain(posts).filter(|text| text.contains(&title)).collect()
    }

    async fn assert_ends_up(&self, slug: &str, word: Option<&str>) {
        let (shown, copies) = (self.desk.show(slug).await, self.copies(slug));
        if shown.standing.state == State::Published {
            assert!(!copies.is_empty(), "`{slug}` is called published too early");
        }
        self.desk.nightly().await;
        let (shown, copies) = (self.desk.show(slug).await, self.copies(slug));
        let (state, presence) =
            if word.is_some() { (State::Published, Presence::Live) } else { (State::Retracted, Presence::Gone) };
        assert_eq!(shown.standing.state, state);
        assert!(shown.destinations.iter().all(|at| at.state == presence), "{:?}", shown.destinations);
        let places = 1 + usize::from(self.web.is_some()) + usize::from(self.platform.is_some());
        assert_eq!(copies.len(), if word.is_some() { places } else { 0 }, "{copies:?}");
        assert!(copies.iter().all(|copy| copy.contains(word.unwrap())), "{copies:?}");
        let posts = self.platform.iter().flat_map(|platform| platform.lock().posts.clone());
        assert!(posts.filter(|post| post["title"] == shown.standing.title).count() <= 1, "not even a second draft");
        assert_eq!(self.desk.faults().await, [""; 0]);
    }

    async fn survives_every_kill(mut self) {
        let mut kills = [0; 4];
        for nth in 1.. {
            let (slug, before) = (crate::harness::numbered("story", nth), kills);
            self.desk.submit(&slug, &article(&slug)).await;
            kills[0] += usize::from(self.kill(&["advance"], nth).await);
            self.assert_ends_up(&slug, Some("green")).await;

            self.desk.submit(&slug, &article_saying(&slug, "The binder by the door is blue.")).await;
            kills[1] += usize::from(self.kill(&["advance"], nth).await);
            self.assert_ends_up(&slug, Some("blue")).await;

            kills[2] += usize::from(self.kill(&["retract", &slug, "--reason", "wrong"], nth).await);
            // Killed before its intent was committed, the retraction never happened, and the person asks again.
            review::retract(&self.desk.site().await, &slug, EDITOR).await.unwrap();
            self.assert_ends_up(&slug, None).await;

            // A delivery that was cut short is retracted instead of finished.
            let slug = crate::harness::numbered("halted", nth);
            self.desk.submit(&slug, &article(&slug)).await;
            kills[3] += usize::from(self.kill(&["advance"], nth).await);
            let is_retracted = review::retract(&self.desk.site().await, &slug, EDITOR).await.is_ok();
            self.assert_ends_up(&slug, (!is_retracted).then_some("green")).await;
            if kills == before {
                break;
            }
        }
        assert!(kills.iter().all(|kills| *kills >= 5), "{kills:?}");
    }
}

#[tokio::test]
async fn a_folder_survives_every_kill() {
    Rig::new(false, false).await.survives_every_kill().await;
}

#[tokio::test]
async fn a_platform_survives_every_kill() {
    Rig::new(false, true).await.survives_every_kill().await;
}

#[tokio::test]
async fn a_deployed_site_with_a_platform_after_it_survives_every_kill() {
    Rig::new(true, true).await.survives_every_kill().await;
}

#[tokio::test]
async fn a_killed_batch_does_not_keep_the_next_one_out() {
    let mut rig = Rig::new(false, false).await;
    rig.desk.write("inbox/daily/story.md", article("story"));
    rig.desk.configure("tasks.daily.models = 'any'");
    for nth in 1..=3 {
        assert!(rig.kill(&["nightly"], nth).await);
    }
    rig.desk.run(&["nightly"]).await.exits(0).says("1 published");
    assert!(rig.desk.files("inbox").is_empty());
}
