//! What Postgres refuses, whoever types the SQL.

use copydesk::domain::lifecycle::State;
use copydesk::pipeline::advance::{Scope, advance};
use copydesk::pipeline::review::{self, Seen};
use copydesk::store::history;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use strum::IntoEnumIterator;

use crate::harness::web::Web;
use crate::harness::{Desk, EDITOR, article, article_saying};

/// A site with one revision in each state, each under the state's name.
async fn one_in_each_state() -> Desk {
    let desk = Desk::open().await;
    let site = desk.site().await;
    desk.submit("replaced", &article("replaced")).await;
    desk.submit("replaced", &article_saying("replaced", "A second thought.")).await;
    desk.publish("published").await;
    desk.publish("retracted").await;
    review::retract(&site, "retracted", EDITOR).await.unwrap();
    for (slug, to) in [("ready", State::Ready), ("verified", State::Verified)] {
        desk.submit(slug, &article(slug)).await;
        advance(&site, Scope { slugs: Some(&[slug.into()]), to }, &()).await.unwrap();
    }
    desk.submit("quarantined", &article("quarantined")).await;
    review::reject(&site, Seen::slug("quarantined"), EDITOR).await.unwrap();
    desk.submit("draft", &article("draft")).await;
    desk
}

fn the(state: State) -> String {
    format!("standings WHERE slug = '{state}' AND state = '{state}'")
}

fn go(from: State, to: State) -> String {
    format!(
        "INSERT INTO transitions SELECT revision_id, step + 1, state, '{to}', 'hand', 'why not', now() FROM {};",
        the(from)
    )
}

fn result(state: State, checks: &str, verdict: &str) -> String {
    format!(
        "INSERT INTO check_results (revision_id, step, check_name, verdict, examined, findings, checked_at)
         SELECT revision_id, step, unnest('{{{checks}}}'::text[]), '{verdict}', 1, '[]', now() FROM {};",
        the(state)
    )
}

fn begin_delivery(state: State) -> String {
    format!(
        "INSERT INTO deliveries (revision_id, destination, purpose, takes_slot, begun_at)
         SELECT revision_id, 'folder', 'publish', true, now() FROM {};",
        the(state)
    )
}

const CONFIRM: &str =
    "UPDATE deliveries SET outcome = 'confirmed', ended_at = now() WHERE purpose = 'publish' AND ended_at IS NULL;";
const EVERY_CHECK: &str = "secrets,markup,links,figures,headline,model,approval,schedule,quota,live";

/// Runs `sql` and takes it back. The error is Postgres's own message.
async fn attempt(conn: &mut PgConnection, sql: &str) -> Result<(), String> {
    let mut tx = conn.begin().await.unwrap();
    let done = sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut *tx).await;
    tx.rollback().await.unwrap();
    let refusal = |error: sqlx::Error| {
        error.into_database_error().filter(|error| error.is_check_violation()).unwrap().message().into()
    };
    done.map(|done| assert!(done.rows_affected() > 0, "nothing matched: {sql}")).map_err(refusal)
}

async fn refuses(conn: &mut PgConnection, sql: &str, because: &str) {
    let refusal = attempt(conn, sql).await.expect_err(sql);
    assert!(refusal.contains(because), "{refusal}");
}

#[tokio::test]
async fn every_pair_of_states_is_pinned() {
    use State::{Draft, Published, Quarantined, Ready, Replaced, Retracted, Verified};
    let allowed = [
        (Draft, vec![Verified, Quarantined, Replaced]),
        (Verified, vec![Ready, Quarantined, Replaced]),
        (Ready, vec![Draft, Published, Quarantined, Retracted, Replaced]),
        // `published` to `replaced` needs a newer live revision, so the test of corrections covers it.
        (Published, vec![Retracted]),
        (Quarantined, vec![Draft, Replaced]),
        (Retracted, vec![]),
        (Replaced, vec![]),
    ];
    let desk = one_in_each_state().await;
    let mut conn = desk.sql().await;
    for (from, allowed) in allowed {
        for to in State::iter() {
            // Everything else that a move may need is supplied, so only the edge decides.
            let mut sql = result(from, EVERY_CHECK, "pass");
            sql += &format!(
                "INSERT INTO revisions (slug, sha256, title, text, size, file, kind, submitted_at)
                 VALUES ('{from}', '', '', '', 0, '', 'article', now());"
            );
            if from == Ready && matches!(to, Published | Retracted) {
                sql += &(begin_delivery(Ready) + CONFIRM);
            }
            let answer = attempt(&mut conn, &(sql + &go(from, to))).await;
            let cause = if (from, to) == (Published, Replaced) { "no newer revision is live" } else { "no such edge" };
            assert_eq!(answer.is_ok(), allowed.contains(&to), "{from} to {to}: {answer:?}");
            assert!(answer.as_ref().err().is_none_or(|refusal| refusal.ends_with(cause)), "{answer:?}");
        }
    }
}

#[tokio::test]
async fn an_edge_needs_a_passing_result_of_each_of_its_checks() {
    let desk = one_in_each_state().await;
    let conn = &mut desk.sql().await;
    for (from, to, checks) in [
        (State::Draft, State::Verified, "secrets,markup,links,figures,headline,model"),
        (State::Verified, State::Ready, "approval,schedule"),
    ] {
        for check in checks.split(',') {
            let others = checks.split(',').filter(|other| *other != check).collect::<Vec<_>>().join(",");
            let cause = format!("no passing result for {check}");
            refuses(conn, &(result(from, &others, "pass") + &go(from, to)), &cause).await;
            for later in ["hold", "fail"] {
                refuses(conn, &(result(from, checks, "pass") + &result(from, check, later) + &go(from, to)), &cause)
                    .await;
            }
        }
    }
}

#[tokio::test]
async fn results_from_before_the_revision_last_entered_draft_count_for_nothing() {
    let desk = one_in_each_state().await;
    let again = "INSERT INTO transitions SELECT revision_id, step + 1, state, 'verified', 'hand', NULL, now() FROM standings WHERE slug = 'ready';";
    refuses(&mut desk.sql().await, &(go(State::Ready, State::Draft) + again), "no passing result for secrets").await;
}

#[tokio::test]
async fn nothing_is_published_without_a_slot_and_a_confirmed_delivery() {
    let desk = one_in_each_state().await;
    let conn = &mut desk.sql().await;
    let (publish, begin) = (go(State::Ready, State::Published), begin_delivery(State::Ready));
    let passes = |checks| result(State::Ready, checks, "pass");
    refuses(conn, &publish, "no passing result for quota, live").await;
    refuses(conn, &(passes("quota,live") + &publish), "no delivery has begun").await;
    refuses(conn, &(passes("quota,live") + &begin + &publish), "has not confirmed").await;
    refuses(conn, &(passes("quota") + &begin + CONFIRM + &publish), "no passing result for live").await;
    refuses(conn, &begin, "no passing result for quota").await;
    refuses(conn, &(passes("quota") + &begin.replace("true", "false")), "takes a slot").await;
    refuses(conn, &begin_delivery(State::Draft), "it is draft").await;
    refuses(conn, &begin_delivery(State::Quarantined).replace("'publish'", "'follow'"), "it is quarantined").await;
    refuses(conn, &begin_delivery(State::Published).replace("'publish'", "'remove'"), "it is published").await;
    review::freeze(&desk.site().await, EDITOR).await.unwrap();
    refuses(conn, &(passes("quota") + &begin), "frozen").await;
}

#[tokio::test]
async fn a_revision_in_delivery_leaves_only_for_published_or_retracted() {
    let desk = Desk::with(&Web::destination("exit 1")).await;
    desk.submit("ready", &article("ready")).await;
    desk.troubled_nightly().await;
    let conn = &mut desk.sql().await;
    for to in [State::Draft, State::Quarantined, State::Replaced] {
        refuses(conn, &go(State::Ready, to), "its delivery has begun").await;
    }
    attempt(conn, &go(State::Ready, State::Retracted)).await.unwrap();
}

#[tokio::test]
async fn a_move_cannot_lie_about_where_it_starts() {
    let desk = one_in_each_state().await;
    let conn = &mut desk.sql().await;
    for start in ["step + 1, 'ready'", "step + 1, 'import'", "step + 2, 'import'"] {
        let sql = go(State::Draft, State::Published).replace("step + 1, state", start);
        refuses(conn, &(result(State::Draft, EVERY_CHECK, "pass") + &sql), "not where it stands").await;
    }
    refuses(conn, &go(State::Draft, State::Quarantined).replace("step + 1", "step + 5"), "not where it stands").await;
    refuses(
        conn,
        "INSERT INTO transitions VALUES (999, 1, 'import', 'published', 'hand', NULL, now())",
        "no such revision",
    )
    .await;
    refuses(conn, &go(State::Draft, State::Replaced), "no newer revision").await;
    refuses(conn, &go(State::Ready, State::Retracted), "no delivery has begun").await;
    refuses(conn, &go(State::Draft, State::Quarantined).replace("'why not'", "NULL"), "setting_aside_has_a_reason")
        .await;
    refuses(conn, &go(State::Draft, State::Quarantined).replace("'hand'", "''"), "someone_acted").await;

    let revive = "INSERT INTO revisions (slug, sha256, title, text, size, file, kind, submitted_at) VALUES ('retracted', '', '', '', 0, '', 'article', now());
                  INSERT INTO transitions SELECT max(id), 1, 'submit', 'draft', 'hand', NULL, now() FROM revisions;";
    refuses(conn, revive, "its slug was retracted").await;
    let shadow = "CREATE TEMPORARY TABLE edges AS SELECT 'draft' AS from_state, 'ready' AS to_state, '{}'::text[] AS required_checks;";
    refuses(conn, &(shadow.to_owned() + &go(State::Draft, State::Ready)), "no such edge").await;
}

#[tokio::test]
async fn history_cannot_be_rewritten() {
    let desk = one_in_each_state().await;
    review::approve(&desk.site().await, Seen::slug("draft"), EDITOR).await.unwrap();
    let conn = &mut desk.sql().await;
    for (table, change) in [
        ("transitions", "actor = 'nobody'"),
        ("revisions", "text = 'other'"),
        ("images", "path = 'other'"),
        ("check_results", "verdict = 'pass'"),
        ("waivers", "reason = 'other'"),
        ("acts", "actor = 'nobody'"),
        ("edges", "required_checks = '{}'"),
        ("standings", "state = 'published'"),
        ("state_counts", "revisions = 0"),
        ("slots_used", "slots = 0"),
        ("deliveries", "takes_slot = false"),
        ("approvals", "revision_id = 1"),
    ] {
        for sql in [
            format!("UPDATE {table} SET {change}"),
            format!("DELETE FROM {table}"),
            format!("TRUNCATE {table} CASCADE"),
        ] {
            refuses(conn, &sql, "is refused").await;
        }
    }
    refuses(conn, "INSERT INTO edges VALUES ('draft', 'published')", "only a migration").await;
    refuses(
        conn,
        "INSERT INTO standings VALUES (99, 'x', 'published', 1, now(), 1, now())",
        "follows from the history",
    )
    .await;
    refuses(conn, "INSERT INTO images SELECT min(id), 'late.png', '' FROM revisions", "immutable").await;
    refuses(conn, "UPDATE approvals SET spent_at = now(); UPDATE approvals SET spent_at = NULL", "used once").await;
}

#[tokio::test]
async fn a_lost_race_is_a_conflict_and_not_a_crash() {
    let desk = Desk::open().await;
    desk.submit("raced", &article("raced")).await;
    let stale = desk.standing("raced").await.go(State::Quarantined, Some("too late".into()));
    let site = desk.site().await;
    advance(&site, Scope { slugs: None, to: State::Verified }, &()).await.unwrap();

    let moved = history::append(&mut desk.sql().await, &[stale], "slow", site.clock.now()).await.unwrap();
    assert!(moved.is_empty());
    assert_eq!(desk.state("raced").await, State::Verified);
}

#[tokio::test]
async fn the_documented_diagram_is_the_real_machine() {
    let desk = Desk::open().await;
    let query = sqlx::query_scalar(
        "SELECT format('%s --> %s', from_state, to_state) || coalesce(': ' || nullif(array_to_string(required_checks, ', '), ''), '') FROM edges",
    );
    let mut real: Vec<String> = query.fetch_all(&mut desk.sql().await).await.unwrap();
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/states.md")).unwrap();
    let mut drawn: Vec<_> = page.lines().filter(|line| line.contains(" --> ")).map(str::trim).collect();
    real.sort();
    drawn.sort_unstable();
    assert_eq!(drawn, real);
}
