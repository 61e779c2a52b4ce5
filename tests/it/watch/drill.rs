//! The drill, and each brake broken in turn.

use copydesk::agent::drill::{drill, drill_in};
use copydesk::domain::drill::{Showing, Trial, failures};
use copydesk::domain::lifecycle::State;
use copydesk::pipeline::scratch::Scratch;
use sqlx::AssertSqlSafe;
use wiremock::MockServer;

use crate::harness::platform::Platform;
use crate::harness::web::Web;
use crate::harness::{Desk, article, postgres};

/// A site that uses every brake, with a server that stands for everything outside it.
async fn fully_braked() -> (Desk, MockServer) {
    let outside = MockServer::start().await;
    let url = outside.uri();
    let settings = format!(
        "approval.required = true\nquota = {{ weekly_limit = 100000, daily_limit = 1 }}\nsources.allow_hosts = []\n\
         notify.webhook = '{url}'\nannounce.command = ['touch', 'announced']\n\
         tasks.weekly = {{ models = ['pluma-2'], per_day = {{ usd = 2, calls = 7 }} }}\n\
         tasks.daily.per_run.calls = 3000\nproviders.anthropic.base_url = '{url}'"
    );
    (Desk::with(&settings).await, outside)
}

fn showing(trials: &[Trial], result: Showing) -> Vec<String> {
    trials.iter().filter(|trial| trial.result == result).map(|trial| trial.brake.to_string()).collect()
}

#[tokio::test]
async fn a_sound_site_passes_and_nothing_is_published_spent_or_left_behind() {
    let ((desk, outside), platform) = (fully_braked().await, Platform::start().await);
    desk.configure(&(Web::destination("touch deployed") + &platform.destination()));
    let before = desk.files("");
    let trials = drill(&desk.site().await).await.unwrap();
    assert_eq!((failures(&trials), showing(&trials, Showing::NotInUse)), (None, vec!["sandbox".into()]), "{trials:#?}");

    assert!(
        desk.files("") == before
            && outside.received_requests().await.unwrap().is_empty()
            && platform.lock().writes == 0
    );
    let left = "SELECT (SELECT count(*) FROM revisions) + (SELECT count(*) FROM calls) + (SELECT count(*) FROM tokens)
                     + (SELECT count(*) FROM pg_namespace WHERE nspname = 'copydesk_drill_' || left(md5(current_schema()), 8))";
    assert_eq!(sqlx::query_scalar::<_, i64>(left).fetch_one(&mut desk.sql().await).await.unwrap(), 0);
}

#[tokio::test]
async fn a_brake_that_the_site_does_not_use_reads_not_in_use() {
    let desk = Desk::with("tasks.daily.models = 'any'\nquota.weekly_limit = 0").await;
    let lines = desk.run(&["drill", "--format", "json"]).await.exits(0).json();
    let unused: Vec<_> =
        lines.iter().filter(|line| line["result"] == "not in use").map(|line| &line["brake"]).collect();
    assert_eq!(unused, ["wrong-model", "stale-approval", "spent-cap", "sandbox"]);
}

fn trigger(on: &str, body: &str) -> String {
    let name = on.split(' ').next_back().unwrap();
    format!(
        "CREATE FUNCTION sabotage_{name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {body}; RETURN NEW; END $$;
         CREATE TRIGGER sabotage {on} FOR EACH ROW EXECUTE FUNCTION sabotage_{name}();"
    )
}

/// Makes whatever `check` says count as a pass.
fn toothless(check: &str) -> String {
    trigger(
        "BEFORE INSERT ON check_results",
        &format!("IF NEW.check_name = '{check}' THEN NEW.verdict = 'pass'; END IF"),
    ) + &trigger(
        "BEFORE INSERT ON transitions",
        &format!("IF NEW.reason LIKE '{check}:%' THEN NEW.to_state = 'verified'; END IF"),
    )
}

#[tokio::test]
async fn with_each_brake_broken_in_turn_the_drill_goes_red_and_names_it() {
    let zero_means_unlimited = "IF NEW.reason LIKE 'the limit is 0%' THEN
        INSERT INTO check_results (revision_id, step, check_name, verdict, examined, findings, checked_at)
        SELECT revision_id, step, 'quota', 'pass', 1, '[]', now() FROM standings WHERE revision_id = NEW.revision_id;
        INSERT INTO deliveries (revision_id, destination, purpose, takes_slot, begun_at) VALUES (NEW.revision_id, 'folder', 'publish', true, NEW.since);
        END IF";
    let approval_carries_over = "INSERT INTO approvals (revision_id, destination, actor, approved_at)
        SELECT NEW.id, destination, actor, approved_at FROM approvals WHERE revision_id = NEW.previous_id";
    let stops_everything =
        "IF NEW.to_state = 'ready' THEN NEW.to_state = 'quarantined'; NEW.reason = 'just because'; END IF";
    let (desk, _outside) = fully_braked().await;
    let site = desk.site().await;
    for (sabotage, named) in [
        (trigger("AFTER INSERT ON holds", zero_means_unlimited), "limit-zero"),
        ("DROP TRIGGER slots_stay_used ON deliveries".into(), "full-week"),
        (toothless("figures"), "invented-figure"),
        (toothless("headline"), "headline-number"),
        (toothless("model"), "wrong-model"),
        (
            toothless("secrets")
                + "ALTER TABLE edges DISABLE TRIGGER fixed; UPDATE edges SET required_checks = '{}' WHERE from_state = 'draft'",
            "fake-key",
        ),
        (toothless("markup"), "script-tag"),
        (trigger("AFTER INSERT ON revisions", approval_carries_over), "stale-approval"),
        (trigger("BEFORE INSERT ON daily_spend", "NEW.calls = 0"), "spent-cap"),
        (trigger("BEFORE INSERT ON transitions", stops_everything), "sound-article"),
    ] {
        let scratch = Scratch::of(&site).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(sabotage)).execute(&scratch.site.pool).await.unwrap();
        let trials = drill_in(&site, Ok(scratch)).await.unwrap();
        let expected = match named {
            // The sabotage changes the edges, and the trials of the quota need an article to wait.
            "fake-key" => vec![named, "skipped-state"],
            "sound-article" => vec!["limit-zero", "full-week", named],
            _ => vec![named],
        };
        assert_eq!(showing(&trials, Showing::Failed), expected, "{trials:#?}");
        assert!(desk.faults().await.contains(&"drill"));
    }
}

#[tokio::test]
async fn a_night_whose_drill_fails_publishes_nothing_new_until_one_passes() {
    let desk = Desk::open().await;
    desk.publish("live").await;
    desk.submit("story", &article("story")).await;
    let tamper = |checks| {
        format!(
            "ALTER TABLE edges DISABLE TRIGGER fixed; UPDATE edges SET required_checks = '{checks}' WHERE to_state = 'ready'"
        )
    };
    sqlx::raw_sql(AssertSqlSafe(tamper("{}"))).execute(&mut desk.sql().await).await.unwrap();

    desk.run(&["nightly"]).await.exits(1).says("the drill failed (skipped-state)");
    desk.run(&["advance"]).await.exits(3);
    desk.run(&["gate"]).await.exits(1).says("the last drill failed");
    desk.run(&["status"]).await.exits(1).says("the drill `skipped-state` failed");
    assert_eq!((desk.state("story").await, desk.files("content").len()), (State::Ready, 1));

    sqlx::raw_sql(AssertSqlSafe(tamper("{approval,schedule}"))).execute(&mut desk.sql().await).await.unwrap();
    desk.run(&["nightly"]).await.exits(0).says("1 published");
    sqlx::raw_sql("DROP TRIGGER only_along_edges ON transitions").execute(&mut desk.sql().await).await.unwrap();
    desk.run(&["drill"]).await.exits(1).says("Postgres let an unchecked draft become verified");
}

#[tokio::test]
async fn a_drill_that_cannot_run_does_not_pass() {
    let mut desk = Desk::open().await;
    desk.database_url = postgres::shared().new_database().await;
    let revoke = "DO $$ BEGIN EXECUTE format('REVOKE CREATE ON DATABASE %I FROM desk', current_database()); END $$";
    sqlx::raw_sql(revoke).execute(&mut desk.sql().await).await.unwrap();
    desk.submit("story", &article("story")).await;
    desk.run(&["nightly"]).await.exits(1).says("0 published");
    desk.run(&["drill"]).await.exits(1).says("GRANT CREATE ON DATABASE");
}
